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

if(TANDEM_VIEW)
  add_test(NAME console_window COMMAND xvfb-run --server-num=420 --auto-servernum "--server-args=-screen 0 320x240x24 -noreset"
    ${CMAKE_CURRENT_SOURCE_DIR}/window.sh $<TARGET_FILE:tandem>)
  tandem_test_plays_games(console_window)
endif()
