if(NOT TANDEM_HOST)
  return()
endif()

tandem_tests(cook_test_shared)

add_test(NAME scenes_game_test COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:tandem> test ${CMAKE_CURRENT_SOURCE_DIR}/game)
tandem_test_plays_games(scenes_game_test)
if(NOT IS_SLOW)
  add_test(NAME scenes_game_check COMMAND tandem check ${CMAKE_CURRENT_SOURCE_DIR}/game --ticks 200)
  tandem_test_plays_games(scenes_game_check)
endif()
