if(NOT TANDEM_HOST)
  return()
endif()

tandem_tests(tandem_host ${turbojpeg_LIBRARY} ${z_LIBRARY})

tandem_drawing_test(view/drawing_test.c ../view/picture.c)
