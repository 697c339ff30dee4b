if(NOT TANDEM_HOST)
  return()
endif()

tandem_bench(replay SOURCES main.c LIBRARIES tandem_host)
target_compile_definitions(bench_replay PRIVATE PONG_FOLDER="${PROJECT_SOURCE_DIR}/examples/pong")
