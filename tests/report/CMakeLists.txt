ioc_add_command_tests(report advice xml page)
