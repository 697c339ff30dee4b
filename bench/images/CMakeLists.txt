if(NOT TANDEM_HOST)
  return()
endif()

tandem_bench(images SOURCES main.c LIBRARIES tandem_host ${png16_LIBRARY})
target_compile_definitions(bench_images PRIVATE TANDEM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

if(TANDEM_VIEW)
  tandem_bench(uploads SOURCES uploads.c LIBRARIES tandem_host)
endif()
