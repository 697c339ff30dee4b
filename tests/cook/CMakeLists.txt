if(NOT TANDEM_HOST)
  return()
endif()

tandem_tests(tandem_host)
target_link_libraries(cook_json_test PRIVATE ${JANSSON_LIBRARY})
