tandem_bench(rules SOURCES main.c LIBRARIES tandem_sim)
