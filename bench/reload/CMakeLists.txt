if(NOT TANDEM_HOST)
  return()
endif()

tandem_bench(reload SOURCES main.c generate.c LIBRARIES tandem_host)
