set(layouts ${PROJECT_SOURCE_DIR}/tests/physics)
tandem_bench(physics
  SOURCES physics.c awkward.c gas.c quality.c run.c scene.c tandem.c tune.c zones.c
    ${layouts}/layout.c ${layouts}/layout_world.c
  LIBRARIES tandem_sim)
target_include_directories(bench_physics PRIVATE ${PROJECT_SOURCE_DIR}/tests)

find_package(box2d 3.2 CONFIG QUIET)
tandem_bench_peer(physics box2d FOUND box2d_FOUND SOURCES box2d.c LIBRARIES box2d::box2d
  INCLUDES ${PROJECT_SOURCE_DIR}/tests)

find_library(CHIPMUNK_LIBRARY chipmunk)
find_path(CHIPMUNK_INCLUDE_DIR chipmunk/chipmunk.h)
tandem_bench_peer(physics chipmunk FOUND CHIPMUNK_INCLUDE_DIR SOURCES chipmunk.c LIBRARIES ${CHIPMUNK_LIBRARY}
  INCLUDES ${CHIPMUNK_INCLUDE_DIR} ${PROJECT_SOURCE_DIR}/tests)
