if(NOT TANDEM_HOST)
  return()
endif()

tandem_tests(tandem_host)
target_compile_definitions(record_test_kit INTERFACE _GNU_SOURCE)
tandem_load_games(record_identity_test)
tandem_test_plays_games(record_identity_test)
