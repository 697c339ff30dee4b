tandem_bench(rays SOURCES main.c LIBRARIES tandem_sim)

find_package(box2d 3.2 CONFIG QUIET)
tandem_bench_peer(rays box2d FOUND box2d_FOUND SOURCES box2d.c LIBRARIES box2d::box2d)
