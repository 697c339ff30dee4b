add_test(NAME project_include_order COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/include_order.sh ${PROJECT_SOURCE_DIR})
