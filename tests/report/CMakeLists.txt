ioc_add_command_tests(report advice compare tutorial xml page)
