tandem_tests(tandem_base)

find_path(MPFR_INCLUDE_DIR mpfr.h)
find_library(MPFR_LIBRARY mpfr)
if(MPFR_INCLUDE_DIR AND MPFR_LIBRARY)
  target_include_directories(base_accuracy_test SYSTEM PRIVATE ${MPFR_INCLUDE_DIR})
  target_link_libraries(base_accuracy_test PRIVATE ${MPFR_LIBRARY})
elseif(CMAKE_CROSSCOMPILING)
  message(STATUS "No MPFR for this target: skipping base_accuracy_test; base_same_bits_test stands in for it")
  set_target_properties(base_accuracy_test PROPERTIES EXCLUDE_FROM_ALL ON)
  set_tests_properties(base_accuracy_test PROPERTIES DISABLED ON)
else()
  message(FATAL_ERROR "The tests need MPFR (libmpfr-dev). Install it, or configure with -DTANDEM_TESTS=OFF.")
endif()

# TD_ID must refuse at compile time what it would otherwise hash wrongly.
function(expect_compile_error name argument message)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  file(WRITE ${source} "#include \"tandem/string_id.h\"\ntd_StringId id(char *text) { return TD_ID(${argument}); }\n")
  add_test(NAME base_${name} COMMAND ${CMAKE_C_COMPILER} -fsyntax-only -I${PROJECT_SOURCE_DIR}/include ${source})
  set_tests_properties(base_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${message}" LABELS base)
endfunction()
string(REPEAT x 65 too_long)
expect_compile_error(id_of_a_long_literal "\"${too_long}\"" "too long for TD_ID")
expect_compile_error(id_of_a_pointer text "expected")

add_library(base_test_plugin MODULE fixtures/plugin.c)
tandem_own_target(base_test_plugin)
target_compile_definitions(base_test_plugin PRIVATE TD_BUILDING_ENGINE)
add_dependencies(base_system_test base_test_plugin)
target_compile_definitions(base_system_test PRIVATE PLUGIN_PATH="$<TARGET_FILE:base_test_plugin>")
# The test runs itself. A program under Wine can do that unaided, but one under qemu must name the emulator.
if(CMAKE_CROSSCOMPILING_EMULATOR AND NOT WIN32)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "\",\"" launcher)
  target_compile_definitions(base_system_test PRIVATE "LAUNCHER=\"${launcher}\",")
endif()

target_link_options(base_jobs_heap_test PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

# Wine can store non-Latin file names only in a UTF-8 locale.
if(WIN32)
  set_tests_properties(base_cgroup_test base_file_test base_system_test PROPERTIES ENVIRONMENT LC_ALL=C.UTF-8)
endif()
