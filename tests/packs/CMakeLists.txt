tandem_tests(tandem_base)
