if(NOT TANDEM_HOST)
  return()
endif()

tandem_bench(cook SOURCES main.c LIBRARIES tandem_host)
target_compile_definitions(bench_cook PRIVATE TANDEM_PROGRAM="$<TARGET_FILE:tandem>")
add_dependencies(bench_cook tandem)
