if(TANDEM_VIEW AND TANDEM_HOST)
  tandem_bench(streaming SOURCES main.c walk.c LIBRARIES tandem_host)
endif()
