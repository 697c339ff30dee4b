if(NOT TANDEM_HOST)
  return()
endif()

tandem_tests(tandem_host)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
target_compile_definitions(cli_test_kit INTERFACE TANDEM_EMULATOR="${emulator}" TANDEM_PROGRAM="$<TARGET_FILE:tandem>"
  TANDEM_COMPILER="${CMAKE_C_COMPILER}" TANDEM_HAS_VIEW=$<BOOL:${TANDEM_VIEW}>)
set_property(SOURCE check_test.c PROPERTY COMPILE_DEFINITIONS TANDEM_SANITIZE="${TANDEM_SANITIZE}")
add_dependencies(cli_test_shared tandem)

if(TANDEM_VIEW)
  # The display's number is away from those that other tests, starting at the same time, would pick.
  add_test(NAME cli_window COMMAND xvfb-run --server-num=300 --auto-servernum "--server-args=-screen 0 640x480x24 -noreset"
    ${CMAKE_CURRENT_SOURCE_DIR}/window.sh $<TARGET_FILE:tandem>)
  add_test(NAME cli_rewind COMMAND xvfb-run --server-num=370 --auto-servernum "--server-args=-screen 0 640x480x24 -noreset"
    ${CMAKE_CURRENT_SOURCE_DIR}/rewind.sh $<TARGET_FILE:tandem>)
  tandem_test_plays_games(cli_window)
  tandem_test_plays_games(cli_rewind)
  add_test(NAME cli_replay_window COMMAND xvfb-run --server-num=340 --auto-servernum
    "--server-args=-screen 0 640x480x24 -noreset" ${CMAKE_CURRENT_SOURCE_DIR}/replay_window.sh $<TARGET_FILE:tandem>)
  tandem_test_plays_games(cli_replay_window)
  tandem_test_plays_games(cli_replay_test)
  tandem_test_plays_games(cli_run_test)
  tandem_test_plays_games(cli_images_test)
  tandem_test_plays_games(cli_new_test)
  tandem_test_plays_games(cli_preview_test)
  tandem_test_plays_games(cli_compile_test)
endif()
