tandem_tests(tandem_sim)
