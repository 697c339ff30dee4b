if(NOT TANDEM_TESTS)
  return()
endif()

find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

# Under a sanitizer or an emulator the longest tests take a sample. Their C has this as a macro too.
if(TANDEM_SANITIZE OR CMAKE_CROSSCOMPILING)
  set(IS_SLOW 1)
else()
  set(IS_SLOW 0)
endif()

# The tests' own code takes longer to compile and link than to run.
string(REGEX REPLACE "-O[23]" -O1 CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")
include(CheckLinkerFlag)
check_linker_flag(C -fuse-ld=mold HAS_MOLD)
if(HAS_MOLD AND NOT WIN32)
  add_link_options(-fuse-ld=mold)
endif()

include(left_out.cmake)

function(tandem_test_program name folder library)
  add_executable(${name} ${ARGN})
  tandem_own_target(${name})
  target_link_libraries(${name} PRIVATE ${library})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 LABELS ${folder})
endfunction()

# Makes a test program of each *_test.c in the current folder, named <folder>_<file>. The folder's other
# C files are shared by all of them.
function(tandem_tests)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB tests CONFIGURE_DEPENDS *_test.c)
  file(GLOB shared CONFIGURE_DEPENDS *.c)
  list(FILTER shared EXCLUDE REGEX "_test\\.c$")
  add_library(${folder}_test_kit INTERFACE)
  target_include_directories(${folder}_test_kit INTERFACE ${PROJECT_SOURCE_DIR}/tests ${CMOCKA_INCLUDE_DIR})
  target_compile_definitions(${folder}_test_kit INTERFACE TANDEM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" IS_SLOW=${IS_SLOW})
  target_link_libraries(${folder}_test_kit INTERFACE ${ARGN} ${CMOCKA_LIBRARY})
  set(kit ${folder}_test_kit)
  if(shared)
    add_library(${folder}_test_shared STATIC EXCLUDE_FROM_ALL ${shared})
    tandem_own_target(${folder}_test_shared)
    target_link_libraries(${folder}_test_shared PUBLIC ${kit})
    set(kit ${folder}_test_shared)
  endif()
  foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    tandem_test_program(${folder}_${name} ${folder} ${kit} ${source})
  endforeach()
  cmake_language(DEFER CALL tandem_leave_out_tests)
endfunction()

# Where there is a view, makes <folder>_drawing_test of the sources given and the folder's shared files.
function(tandem_drawing_test)
  if(TANDEM_VIEW)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    tandem_test_program(${folder}_drawing_test ${folder} ${folder}_test_shared ${ARGN})
    set_tests_properties(${folder}_drawing_test PROPERTIES ENVIRONMENT "${TANDEM_DRAWING_ENVIRONMENT}")
  endif()
endfunction()

# Has a test's games compiled as the engine was, and what they cache and save kept inside the build folder.
function(tandem_test_plays_games test)
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT CC=${CMAKE_C_COMPILER} XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache
    XDG_DATA_HOME=${PROJECT_BINARY_DIR}/data ${TANDEM_DRAWING_ENVIRONMENT})
  set_tests_properties(${test} PROPERTIES TIMEOUT 600)
endfunction()

# Adds a test that gives `tandem` to a script on an X display of its own. Each test looks for a free display from
# another number, so that two which start together cannot pick the same.
function(tandem_window_test name script size)
  if(TANDEM_VIEW)
    get_property(earlier GLOBAL PROPERTY TANDEM_WINDOW_TESTS)
    set_property(GLOBAL APPEND PROPERTY TANDEM_WINDOW_TESTS ${name})
    list(LENGTH earlier count)
    math(EXPR display "300 + 20 * ${count}")
    add_test(NAME ${name} COMMAND xvfb-run --server-num=${display} --auto-servernum
      "--server-args=-screen 0 ${size}x24 -noreset" ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_FILE:tandem>)
    tandem_test_plays_games(${name})
  endif()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${folders})
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
