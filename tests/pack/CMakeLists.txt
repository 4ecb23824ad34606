ioc_add_command_tests(pack route layer command)
