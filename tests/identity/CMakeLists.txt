if(NOT TANDEM_HOST)
  return()
endif()

tandem_tests(tandem_host)

tandem_window_test(identity_window window.sh 640x480)
