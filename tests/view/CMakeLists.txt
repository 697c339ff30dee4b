if(NOT TANDEM_VIEW)
  return()
endif()

tandem_tests(tandem_view)
target_link_options(view_frame_test PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

# This one drives a real window, on a display of its own.
find_program(XVFB_RUN xvfb-run REQUIRED)
add_executable(view_window_test desktop/window_test.c)
tandem_own_target(view_window_test)
target_link_libraries(view_window_test PRIVATE view_test_shared)
set_target_properties(view_window_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME view_window_test
  COMMAND ${XVFB_RUN} --auto-servernum "--server-args=-screen 0 640x480x24 -noreset" $<TARGET_FILE:view_window_test>)

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES TIMEOUT 300 LABELS view ENVIRONMENT "${TANDEM_DRAWING_ENVIRONMENT}")
