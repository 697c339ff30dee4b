if(TANDEM_VIEW)
  tandem_bench(draw SOURCES main.c LIBRARIES tandem_view)
endif()
