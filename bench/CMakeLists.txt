if(NOT TANDEM_BENCH)
  return()
endif()

# Peers' drivers are C++; without a compiler for it they are left out like any missing peer.
include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
endif()

add_library(bench_harness STATIC harness.c harness_chart.c)
tandem_own_target(bench_harness)
target_include_directories(bench_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(bench_harness PRIVATE
  BENCH_CHART_FOLDER="${PROJECT_SOURCE_DIR}/docs/charts" BENCH_RESULT_FOLDER="${PROJECT_BINARY_DIR}/results")
target_link_libraries(bench_harness PUBLIC tandem_base)

set(TANDEM_PEER_FLAGS -O3)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND TANDEM_PEER_FLAGS -mavx2)
endif()

# tandem_bench(NAME SOURCES file... [LIBRARIES target...]) makes the program bench_NAME.
function(tandem_bench name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(bench_${name} ${ARG_SOURCES})
  tandem_own_target(bench_${name})
  target_link_libraries(bench_${name} PRIVATE bench_harness ${ARG_LIBRARIES})
endfunction()

# tandem_bench_peer(NAME PEER FOUND variable SOURCES file... [LIBRARIES target...] [INCLUDES folder...])
# If the variable is true, adds a peer's driver to bench_NAME and defines BENCH_HAS_<PEER> there. The driver
# is compiled for speed, without the engine's deterministic flags.
function(tandem_bench_peer name peer)
  cmake_parse_arguments(ARG "" "FOUND" "SOURCES;LIBRARIES;INCLUDES" ${ARGN})
  if(NOT ${ARG_FOUND} OR (ARG_SOURCES MATCHES "\\.cpp" AND NOT CMAKE_CXX_COMPILER))
    message(STATUS "bench_${name}: ${peer} was not found and is left out")
    return()
  endif()
  set(driver bench_${name}_${peer})
  add_library(${driver} OBJECT ${ARG_SOURCES})
  set_target_properties(${driver} PROPERTIES CXX_STANDARD 20)
  target_compile_options(${driver} PRIVATE ${TANDEM_PEER_FLAGS} -Wall -Wextra)
  target_include_directories(${driver} PRIVATE ${PROJECT_SOURCE_DIR}/bench ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${driver} SYSTEM PRIVATE ${ARG_INCLUDES})
  target_link_libraries(${driver} PRIVATE ${ARG_LIBRARIES})
  target_link_libraries(bench_${name} PRIVATE ${driver})
  string(TOUPPER ${peer} upper)
  target_compile_definitions(bench_${name} PRIVATE BENCH_HAS_${upper})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${folders})
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
