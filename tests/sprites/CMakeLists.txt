if(NOT TANDEM_HOST)
  return()
endif()

tandem_tests(cook_test_shared ${z_LIBRARY})

if(TANDEM_VIEW)
  add_executable(sprites_drawing_test view/drawing_test.c ../view/picture.c)
  tandem_own_target(sprites_drawing_test)
  target_link_libraries(sprites_drawing_test PRIVATE sprites_test_shared)
  set_target_properties(sprites_drawing_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME sprites_drawing_test COMMAND sprites_drawing_test)
  set_tests_properties(sprites_drawing_test PROPERTIES TIMEOUT 300 LABELS sprites
    ENVIRONMENT "${TANDEM_DRAWING_ENVIRONMENT}")
endif()
