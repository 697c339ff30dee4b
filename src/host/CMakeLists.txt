if(NOT TANDEM_HOST)
  return()
endif()

tandem_layer(host)
target_link_libraries(tandem_host PUBLIC tandem_base)
