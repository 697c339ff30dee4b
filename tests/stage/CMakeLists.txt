if(NOT TANDEM_HOST OR NOT TANDEM_VIEW)
  return()
endif()

tandem_tests(tandem_host)
target_sources(stage_test_shared PRIVATE ../view/picture.c)

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT "${TANDEM_DRAWING_ENVIRONMENT}")
