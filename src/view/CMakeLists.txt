if(NOT TANDEM_VIEW)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(VIEW_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL sdl2 epoxy libpng)

tandem_layer(view)
target_link_libraries(tandem_view PUBLIC tandem_base PRIVATE PkgConfig::VIEW_LIBRARIES)
