if(TANDEM_HOST)
  tandem_tests(script_test_shared)
endif()
