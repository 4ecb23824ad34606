add_test(NAME random-kernels
  COMMAND Python3::Interpreter -m tests.random --build ${PROJECT_BINARY_DIR} --family general
          --count 80
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME random-grids
  COMMAND Python3::Interpreter -m tests.random --build ${PROJECT_BINARY_DIR} --family grids
          --lanes 0 --count 100
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME random-plain
  COMMAND Python3::Interpreter -m tests.random --build ${PROJECT_BINARY_DIR} --family plain
          --count 300
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(random-kernels random-grids random-plain
                     PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2)

# A transformation must be right for any schedule, not only for those that the cost model picks.
foreach(schedule parts=4,rows=8,groups=4,order=2 parts=2,rows=2,groups=2,order=1,axis=1
                 parts=1,order=3,axis=2,apart=1,strips=1)
  add_test(NAME random-schedule/${schedule}
    COMMAND Python3::Interpreter -m tests.random --build ${PROJECT_BINARY_DIR} --family grids
            --lanes 0 --count 40
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(random-schedule/${schedule} PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2
                       ENVIRONMENT "IOC_VERIFY=1;IOC_SCHEDULE=${schedule}")
endforeach()
foreach(schedule calls=1,apart=1 calls=2)
  add_test(NAME random-schedule/${schedule}
    COMMAND Python3::Interpreter -m tests.random --build ${PROJECT_BINARY_DIR} --family general
            --count 15
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(random-schedule/${schedule} PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2
                       ENVIRONMENT "IOC_VERIFY=1;IOC_SCHEDULE=${schedule}")
endforeach()
