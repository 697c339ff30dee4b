# Sanitizers bring their own malloc(), and under an emulator this would take minutes.
if(NOT TANDEM_HOST OR IS_SLOW)
  return()
endif()

tandem_tests(tandem_host)
tandem_load_games(idle_resources_test)
tandem_test_plays_games(idle_resources_test)
set_tests_properties(idle_resources_test PROPERTIES COST 50)
