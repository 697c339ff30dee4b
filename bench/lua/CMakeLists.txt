if(TANDEM_HOST)
  tandem_bench(lua SOURCES main.c scene.c LIBRARIES tandem_host)
  target_compile_definitions(bench_lua PRIVATE TANDEM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()
