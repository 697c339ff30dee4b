if(TANDEM_HOST)
  tandem_tests(tandem_host)
  target_compile_definitions(script_test_kit INTERFACE TANDEM_EMULATED=$<BOOL:${CMAKE_CROSSCOMPILING}>)
endif()
