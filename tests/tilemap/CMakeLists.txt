if(NOT TANDEM_HOST)
  return()
endif()

tandem_tests(cook_test_shared)

add_test(NAME tilemap_lua COMMAND tandem test ${CMAKE_CURRENT_SOURCE_DIR}/game)
tandem_test_plays_games(tilemap_lua)
set_tests_properties(tilemap_lua PROPERTIES LABELS tilemap)

tandem_drawing_test(view/drawing_test.c)
