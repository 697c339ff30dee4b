tandem_bench(movers SOURCES movers.c LIBRARIES tandem_sim)
