add_executable(bench-host
  data.c launch.c main.c
  tables/array.c tables/finance.c tables/grid.c tables/integer.c
  tables/matrix.c tables/physics.c tables/render.c tables/signal.c)
target_link_libraries(bench-host PRIVATE sample-host m)
set_target_properties(bench-host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME bench
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/bench.py
          --build ${PROJECT_BINARY_DIR} --rounds 0)
