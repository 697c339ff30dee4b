if(NOT TANDEM_HOST)
  return()
endif()

set(shared ${PROJECT_SOURCE_DIR}/tests/idle)
tandem_bench(idle SOURCES idle.c ${shared}/steady.c ${shared}/heap_calls.c)
tandem_load_games(bench_idle)
target_include_directories(bench_idle PRIVATE ${shared})
target_compile_definitions(bench_idle PRIVATE TANDEM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
