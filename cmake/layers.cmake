# The flags without which the same source gives different bits. Games are compiled with them too.
set(TANDEM_DETERMINISTIC_FLAGS -ffp-contract=off -fno-fast-math -fno-math-errno -fsigned-char -fwrapv)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND TANDEM_DETERMINISTIC_FLAGS -mfpmath=sse)
endif()

add_library(tandem_flags INTERFACE)
target_include_directories(tandem_flags INTERFACE ${PROJECT_SOURCE_DIR}/include)
set(TANDEM_GAME_FLAGS ${TANDEM_DETERMINISTIC_FLAGS})
if(TANDEM_SANITIZE)
  list(APPEND TANDEM_GAME_FLAGS -fsanitize=${TANDEM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # Instrumented code takes three times as long to compile at -O3.
  string(REPLACE -O3 -O2 CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")
  target_link_options(tandem_flags INTERFACE -fsanitize=${TANDEM_SANITIZE})
endif()
target_compile_options(tandem_flags INTERFACE ${TANDEM_GAME_FLAGS})

# Gives one of the project's own targets its warnings and the private headers.
function(tandem_own_target target)
  target_link_libraries(${target} PUBLIC tandem_flags)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE TD_DEVELOPMENT=$<BOOL:${TANDEM_DEVELOPMENT}>)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wvla -Wno-missing-field-initializers
    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes> $<$<BOOL:${TANDEM_WERROR}>:-Werror>)
endfunction()

# Makes the static library tandem_<name> from every C file below the current folder.
function(tandem_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  add_library(tandem_${name} STATIC ${sources})
  tandem_own_target(tandem_${name})
  target_compile_definitions(tandem_${name} PRIVATE TD_BUILDING_ENGINE)
endfunction()

# Lets a target include xxhash.h. The header is used inline, so the build machine's copy serves every
# target; it is set apart so that a cross compiler sees no other header of the build machine.
function(tandem_use_xxhash target)
  find_file(XXHASH_HEADER xxhash.h PATHS /usr/include REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  configure_file(${XXHASH_HEADER} ${PROJECT_BINARY_DIR}/xxhash/xxhash.h COPYONLY)
  target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/xxhash)
endfunction()
