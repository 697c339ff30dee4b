# The example's rules, without its view.
set(game ${PROJECT_SOURCE_DIR}/examples/swarm)
add_library(swarm_rules STATIC ${game}/swarm.c ${game}/arena.c ${game}/crowd.c ${game}/lure.c ${game}/rules.c)
target_include_directories(swarm_rules PUBLIC ${game})
target_link_libraries(swarm_rules PUBLIC tandem_sim)
tandem_tests(swarm_rules)
