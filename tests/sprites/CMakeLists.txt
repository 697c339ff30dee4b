if(NOT TANDEM_HOST)
  return()
endif()

tandem_tests(cook_test_shared ${z_LIBRARY})

tandem_drawing_test(view/drawing_test.c ../view/picture.c)
