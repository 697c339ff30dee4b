if(TANDEM_HOST)
  tandem_bench(tiled SOURCES main.c LIBRARIES tandem_host)
endif()
