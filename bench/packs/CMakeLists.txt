tandem_bench(packs SOURCES packs.c)
