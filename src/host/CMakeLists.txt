if(NOT TANDEM_HOST)
  return()
endif()

find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_path(LUAJIT_INCLUDE_DIR luajit.h PATH_SUFFIXES luajit-2.1 REQUIRED)
find_library(LUAJIT_LIBRARY luajit-5.1 REQUIRED)

# Later versions are numbered by date, and Debian 12's luajit2 is OpenResty's branch of January 2023.
file(STRINGS ${LUAJIT_INCLUDE_DIR}/luajit.h luajit_marks REGEX "define.*(OPENRESTY_LUAJIT|LuaJIT 2\\.1\\.[1-9])")
if(NOT luajit_marks)
  message(FATAL_ERROR "This LuaJIT is too old: before 2023 it miscompiles code that games run. "
    "On Debian 12, install libluajit2-5.1-dev.")
endif()

tandem_layer(host)
tandem_use_xxhash(tandem_host)
target_include_directories(tandem_host SYSTEM PUBLIC ${JANSSON_INCLUDE_DIR} ${ZSTD_INCLUDE_DIR} ${LUAJIT_INCLUDE_DIR})
target_link_libraries(tandem_host PUBLIC tandem_sim PRIVATE ${JANSSON_LIBRARY} ${ZSTD_LIBRARY} ${LUAJIT_LIBRARY} m)

# What the cook and its importers use.
foreach(library expat png16 sndfile sqlite3 turbojpeg z)
  find_library(${library}_LIBRARY ${library} REQUIRED)
  target_link_libraries(tandem_host PRIVATE ${${library}_LIBRARY})
endforeach()

tandem_embed(tandem_host tdi_engine_lua ${CMAKE_CURRENT_SOURCE_DIR}/script/lua)
target_compile_definitions(tandem_host PRIVATE TANDEM_HAS_VIEW=$<BOOL:${TANDEM_VIEW}>)

if(TANDEM_VIEW)
  target_link_libraries(tandem_host PUBLIC tandem_view)
else()
  file(GLOB view_sources */view/*.c)
  set_source_files_properties(${view_sources} PROPERTIES HEADER_FILE_ONLY ON)
endif()

list(JOIN TANDEM_GAME_FLAGS " " game_flags)
set_property(SOURCE compile/compile.c compile/includes.c record/describe.c PROPERTY COMPILE_DEFINITIONS TANDEM_GAME_FLAGS="${game_flags}"
  TANDEM_INCLUDE_FOLDER="${PROJECT_SOURCE_DIR}/include" TANDEM_VERSION="${PROJECT_VERSION}")

string(REPLACE "," "_" sanitizers "${TANDEM_SANITIZE}") # a comma would split the expression
set_property(SOURCE check/builds.c PROPERTY COMPILE_DEFINITIONS TANDEM_SANITIZED=$<BOOL:${sanitizers}>)
set_property(SOURCE saves/format.c PROPERTY COMPILE_DEFINITIONS TANDEM_VERSION="${PROJECT_VERSION}")

# Links all of the engine into a program and exports its public API, for the games that the program loads.
function(tandem_load_games target)
  foreach(layer tandem_base tandem_sim tandem_view tandem_host)
    if(TARGET ${layer})
      target_link_libraries(${target} PRIVATE $<TARGET_OBJECTS:${layer}> ${layer})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES ENABLE_EXPORTS ON)
endfunction()
