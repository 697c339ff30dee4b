if(NOT TANDEM_HOST)
  return()
endif()

tandem_tests(tandem_host)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
target_compile_definitions(cli_test_kit INTERFACE TANDEM_EMULATOR="${emulator}" TANDEM_PROGRAM="$<TARGET_FILE:tandem>"
  TANDEM_COMPILER="${CMAKE_C_COMPILER}" TANDEM_HAS_VIEW=$<BOOL:${TANDEM_VIEW}>)
set_property(SOURCE check_test.c PROPERTY COMPILE_DEFINITIONS TANDEM_SANITIZE="${TANDEM_SANITIZE}")
add_dependencies(cli_test_shared tandem)

tandem_window_test(cli_window window.sh 640x480)
tandem_window_test(cli_rewind rewind.sh 640x480)
tandem_window_test(cli_replay_window replay_window.sh 640x480)

if(TANDEM_VIEW)
  tandem_test_plays_games(cli_replay_test)
  tandem_test_plays_games(cli_run_test)
  tandem_test_plays_games(cli_images_test)
  tandem_test_plays_games(cli_new_test)
  tandem_test_plays_games(cli_preview_test)
  tandem_test_plays_games(cli_compile_test)
endif()
