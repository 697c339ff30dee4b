if(TANDEM_HOST)
  tandem_bench(scripts SOURCES main.c LIBRARIES tandem_host)
  target_compile_definitions(bench_scripts PRIVATE TANDEM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()
