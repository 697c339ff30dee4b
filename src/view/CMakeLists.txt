if(NOT TANDEM_VIEW)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(VIEW_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL sdl2 epoxy libpng)

tandem_layer(view)
target_link_libraries(tandem_view PUBLIC tandem_base PRIVATE PkgConfig::VIEW_LIBRARIES)
if(TANDEM_SANITIZE MATCHES address)
  target_compile_definitions(tandem_view PRIVATE TD_LEAK_CHECK)
endif()

# For every test that draws: Mesa's software driver, held to the oldest OpenGL that we support. It is built
# without the sanitizers, so it gets no threads of its own.
set(TANDEM_DRAWING_ENVIRONMENT
  LIBGL_ALWAYS_SOFTWARE=1 MESA_GL_VERSION_OVERRIDE=3.3 LP_NUM_THREADS=0 MESA_SHADER_CACHE_DISABLE=true PARENT_SCOPE)
