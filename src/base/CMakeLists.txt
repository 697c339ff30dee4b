tandem_layer(base)
target_link_libraries(tandem_base PUBLIC Threads::Threads m ${CMAKE_DL_LIBS})
