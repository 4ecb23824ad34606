ioc_add_command_tests(intel code driver tools)
