if(NOT TANDEM_HOST)
  return()
endif()

tandem_tests(tandem_host ${turbojpeg_LIBRARY} ${z_LIBRARY})

if(TANDEM_VIEW)
  add_executable(images_drawing_test view/drawing_test.c ../view/picture.c)
  tandem_own_target(images_drawing_test)
  target_link_libraries(images_drawing_test PRIVATE images_test_shared)
  set_target_properties(images_drawing_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME images_drawing_test COMMAND images_drawing_test)
  set_tests_properties(images_drawing_test PROPERTIES TIMEOUT 300 LABELS images
    ENVIRONMENT "${TANDEM_DRAWING_ENVIRONMENT}")
endif()
