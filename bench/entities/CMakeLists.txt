tandem_bench(entities SOURCES main.c work.c tandem_driver.c array_driver.c memory.c LIBRARIES tandem_sim)
set_source_files_properties(work.c array_driver.c PROPERTIES COMPILE_OPTIONS "${TANDEM_PEER_FLAGS}")

find_package(flecs QUIET)
if(CMAKE_CXX_COMPILER)
  find_package(EnTT QUIET)
endif()
tandem_bench_peer(entities flecs FOUND flecs_FOUND SOURCES flecs_driver.c LIBRARIES flecs::flecs_static)
tandem_bench_peer(entities EnTT FOUND EnTT_FOUND SOURCES entt_driver.cpp LIBRARIES EnTT::EnTT)
