if(TANDEM_HOST)
  tandem_tests(cook_test_shared)
endif()
