if(NOT TANDEM_HOST)
  return()
endif()

tandem_tests(tandem_host)

if(TANDEM_VIEW)
  add_test(NAME identity_window COMMAND xvfb-run --server-num=430 --auto-servernum
    "--server-args=-screen 0 640x480x24 -noreset" ${CMAKE_CURRENT_SOURCE_DIR}/window.sh $<TARGET_FILE:tandem>)
  tandem_test_plays_games(identity_window)
endif()
