ioc_add_command_tests(spirv writing results reading)
