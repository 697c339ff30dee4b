if(NOT TANDEM_HOST)
  return()
endif()

tandem_tests(scenes_test_shared)
