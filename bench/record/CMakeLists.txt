if(NOT TANDEM_HOST)
  return()
endif()

tandem_bench(record SOURCES record.c)
tandem_load_games(bench_record)
target_compile_definitions(bench_record PRIVATE TANDEM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
