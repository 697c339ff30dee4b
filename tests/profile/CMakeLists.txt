if(NOT TANDEM_HOST)
  return()
endif()

tandem_tests(tandem_host ${JANSSON_LIBRARY})
tandem_test_plays_games(profile_run_test)
if(TANDEM_VIEW)
  add_subdirectory(overlay)
endif()
