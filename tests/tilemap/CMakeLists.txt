if(NOT TANDEM_HOST)
  return()
endif()

tandem_tests(cook_test_shared)
if(TANDEM_SANITIZE OR CMAKE_CROSSCOMPILING)
  target_compile_definitions(tilemap_test_kit INTERFACE IS_SLOW=1)
else()
  target_compile_definitions(tilemap_test_kit INTERFACE IS_SLOW=0)
endif()

add_test(NAME tilemap_lua COMMAND tandem test ${CMAKE_CURRENT_SOURCE_DIR}/game)
tandem_test_plays_games(tilemap_lua)
set_tests_properties(tilemap_lua PROPERTIES LABELS tilemap)

if(TANDEM_VIEW)
  add_executable(tilemap_drawing_test view/drawing_test.c)
  tandem_own_target(tilemap_drawing_test)
  target_link_libraries(tilemap_drawing_test PRIVATE tilemap_test_shared)
  set_target_properties(tilemap_drawing_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME tilemap_drawing_test COMMAND tilemap_drawing_test)
  set_tests_properties(tilemap_drawing_test PROPERTIES TIMEOUT 300 LABELS tilemap
    ENVIRONMENT "${TANDEM_DRAWING_ENVIRONMENT}")
endif()
