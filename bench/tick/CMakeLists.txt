tandem_bench(tick SOURCES main.c tandem_driver.c LIBRARIES tandem_sim)

find_package(flecs QUIET)
tandem_bench_peer(tick flecs FOUND flecs_FOUND SOURCES flecs_driver.c LIBRARIES flecs::flecs_static)
