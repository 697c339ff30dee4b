if(NOT TANDEM_HOST OR NOT TANDEM_VIEW)
  return()
endif()

tandem_bench(reload SOURCES main.c art.c generate.c LIBRARIES tandem_host)
