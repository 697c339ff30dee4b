tandem_tests(tandem_sim)
target_compile_definitions(physics_test_kit INTERFACE
  IS_SLOW=$<OR:$<BOOL:${TANDEM_SANITIZE}>,$<BOOL:${CMAKE_CROSSCOMPILING}>>)
