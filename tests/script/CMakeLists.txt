if(TANDEM_HOST)
  tandem_tests(tandem_host)
  target_compile_definitions(script_test_kit INTERFACE TANDEM_EMULATED=$<BOOL:${CMAKE_CROSSCOMPILING}>)
  if(CMAKE_CROSSCOMPILING)
    # Together these take minutes under an emulator. The cases run data and scripts there.
    set_tests_properties(script_advice_test script_data_test script_machine_test script_machine_errors_test
      script_machine_reload_test script_mistakes_test PROPERTIES DISABLED ON)
  endif()
endif()
