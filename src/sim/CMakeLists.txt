tandem_layer(sim)
target_link_libraries(tandem_sim PUBLIC tandem_base)
tandem_kernels(tandem_sim)
tandem_use_xxhash(tandem_sim)
