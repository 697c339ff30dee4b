if(NOT TANDEM_HOST)
  return()
endif()

# Sanitizers and emulators are slow, so they take a sample. ThreadSanitizer misses races on vectors wider than
# four lanes. An example that is not named here is checked for `ticks`.
if(IS_SLOW)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(extent sse2)
  else()
    set(extent neon)
  endif()
  set(check_flags --simd ${extent} --only rollback,load,pinned,splits-1,no-jit,simd-scalar)
  set(ticks 8)
  set(only_sandbox "the hand")
  set(only_isles "streams out")
  set(ticks_swarm 2)
else()
  set(extent all)
  set(ticks 300)
  set(ticks_isles 60)
  set(ticks_swarm 16)
  set(ticks_sandbox 285)
  set(flags_sandbox --input ${CMAKE_CURRENT_SOURCE_DIR}/sandbox.tour)
endif()

list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
file(GLOB examples CONFIGURE_DEPENDS LIST_DIRECTORIES true ${PROJECT_SOURCE_DIR}/examples/*)
foreach(example ${examples})
  get_filename_component(name ${example} NAME)
  if(NOT IS_DIRECTORY ${example})
    continue()
  elseif(NOT DEFINED ticks_${name})
    set(ticks_${name} ${ticks})
  endif()
  add_test(NAME proof_check_${name} COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:tandem> check ${example}
    --ticks ${ticks_${name}} --timeout 200 ${check_flags} ${flags_${name}})
  tandem_test_plays_games(proof_check_${name})
  set_property(TEST proof_check_${name} APPEND PROPERTY ENVIRONMENT "TANDEM_EMULATOR=${emulator}")
  if(IS_DIRECTORY ${example}/tests)
    add_test(NAME proof_${name} COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:tandem> test ${example}
      ${only_${name}})
    tandem_test_plays_games(proof_${name})
  endif()
endforeach()

if(TANDEM_SANITIZE MATCHES "thread")
  # The 120 ticks of the pinned hash would take minutes.
  add_test(NAME proof_swarm COMMAND tandem run ${PROJECT_SOURCE_DIR}/examples/swarm --headless --ticks 15 --threads 3
    --simd ${extent} --input random)
else()
  add_test(NAME proof_swarm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/swarm.sh ${extent} ${CMAKE_CROSSCOMPILING_EMULATOR}
    $<TARGET_FILE:tandem>)
endif()
tandem_test_plays_games(proof_swarm)
set_tests_properties(proof_swarm PROPERTIES COST 100) # the longest, so it starts first

add_test(NAME proof_sandbox_hashes COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/sandbox.sh ${extent}
  ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:tandem>)
tandem_test_plays_games(proof_sandbox_hashes)

if(TANDEM_VIEW)
  add_test(NAME proof_manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh $<TARGET_FILE:tandem>)
  tandem_test_plays_games(proof_manual)
endif()

add_test(NAME proof_cook COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cook.sh "${TANDEM_REFERENCE}"
  ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:tandem>)
tandem_test_plays_games(proof_cook)

tandem_leave_out_tests()
