if(TANDEM_VIEW AND TANDEM_HOST)
  tandem_bench(tilemap SOURCES main.c LIBRARIES tandem_host)
endif()
