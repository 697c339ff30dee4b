if(NOT TANDEM_VIEW)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(VIEW_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL sdl2 epoxy)

tandem_layer(view)
target_link_libraries(tandem_view PUBLIC tandem_sim PRIVATE PkgConfig::VIEW_LIBRARIES)
if(TANDEM_SANITIZE MATCHES address)
  target_compile_definitions(tandem_view PRIVATE TD_LEAK_CHECK)
endif()

# For every test that draws: Mesa's software driver, held to the oldest OpenGL that we support. It is built
# without the sanitizers, so it gets no threads of its own.
set(environment LIBGL_ALWAYS_SOFTWARE=1 __GLX_VENDOR_LIBRARY_NAME=mesa MESA_GL_VERSION_OVERRIDE=3.3
  LP_NUM_THREADS=0 MESA_SHADER_CACHE_DISABLE=true)
find_file(MESA_EGL_VENDOR glvnd/egl_vendor.d/50_mesa.json PATHS /usr/share)
if(MESA_EGL_VENDOR)
  list(APPEND environment __EGL_VENDOR_LIBRARY_FILENAMES=${MESA_EGL_VENDOR})
endif()
set(TANDEM_DRAWING_ENVIRONMENT ${environment} PARENT_SCOPE)
