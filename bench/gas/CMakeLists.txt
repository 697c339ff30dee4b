tandem_bench(gas SOURCES gas.c awkward.c scene.c span.c ${PROJECT_SOURCE_DIR}/tests/physics/pair_oracle.c
  LIBRARIES tandem_sim)
target_include_directories(bench_gas PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_options(bench_gas PRIVATE -Wl,--wrap=td_parallel_for)

find_library(CHIPMUNK_LIBRARY chipmunk)
find_path(CHIPMUNK_INCLUDE_DIR chipmunk/chipmunk.h)
tandem_bench_peer(gas chipmunk FOUND CHIPMUNK_INCLUDE_DIR SOURCES chipmunk.c
  LIBRARIES ${CHIPMUNK_LIBRARY} INCLUDES ${CHIPMUNK_INCLUDE_DIR})

find_package(box2d 3 CONFIG QUIET)
tandem_bench_peer(gas box2d FOUND box2d_FOUND SOURCES box2d.c LIBRARIES box2d::box2d)
