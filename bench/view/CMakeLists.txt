if(TANDEM_VIEW AND TANDEM_HOST)
  tandem_bench(view SOURCES main.c LIBRARIES tandem_host)
endif()
