if(NOT TANDEM_HOST)
  return()
endif()

tandem_tests(tandem_host)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
foreach(test console_script_test console_terminal_test)
  target_compile_definitions(${test} PRIVATE _GNU_SOURCE TANDEM_EMULATOR="${emulator}" TANDEM_PROGRAM="$<TARGET_FILE:tandem>")
  add_dependencies(${test} tandem)
  tandem_test_plays_games(${test})
endforeach()

tandem_window_test(console_window window.sh 320x240)
