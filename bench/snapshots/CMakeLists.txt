if(NOT TANDEM_HOST)
  return()
endif()

tandem_bench(snapshots SOURCES main.c scene.c swarm.c)
tandem_load_games(bench_snapshots)
target_compile_definitions(bench_snapshots PRIVATE TANDEM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
