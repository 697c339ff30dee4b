if(NOT TANDEM_HOST)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS cli/*.c)
add_executable(tandem ${sources})
tandem_own_target(tandem)
tandem_load_games(tandem)
target_compile_definitions(tandem PRIVATE TANDEM_VERSION="${PROJECT_VERSION}")
