if(TANDEM_HOST)
  tandem_tests(tandem_host)
endif()
