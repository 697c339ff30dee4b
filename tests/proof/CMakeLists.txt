if(NOT TANDEM_HOST)
  return()
endif()

# Sanitizers and emulators are slow, so they take a sample of the thread counts and schedules.
if(TANDEM_SANITIZE OR CMAKE_CROSSCOMPILING)
  set(extent sample)
else()
  set(extent all)
endif()
add_test(NAME proof_swarm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/swarm.sh ${extent} ${CMAKE_CROSSCOMPILING_EMULATOR}
  $<TARGET_FILE:tandem>)
tandem_test_plays_games(proof_swarm)
set_tests_properties(proof_swarm PROPERTIES COST 100) # the longest, so it starts first

add_test(NAME proof_pong COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:tandem> test
  ${PROJECT_SOURCE_DIR}/examples/pong)
tandem_test_plays_games(proof_pong)

if(TANDEM_VIEW)
  add_test(NAME proof_manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh $<TARGET_FILE:tandem>)
  tandem_test_plays_games(proof_manual)
endif()
