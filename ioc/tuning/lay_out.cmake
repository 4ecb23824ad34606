# Run with BOLT and PROGRAM set. Rewrites the program, and keeps the original as ioc-as-linked.
file(ARCHIVE_EXTRACT INPUT ${CMAKE_CURRENT_LIST_DIR}/profile.tar.xz)
file(RENAME ${PROGRAM} ioc-as-linked)
execute_process(COMMAND ${BOLT} ioc-as-linked -o ${PROGRAM} -data=profile.yaml -lite
                        -reorder-functions=cdsort -reorder-blocks=ext-tsp -split-functions
                        -split-all-cold
                RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
if(NOT status EQUAL 0)
  file(REMOVE ${PROGRAM})
  message(FATAL_ERROR "${log}BOLT failed: ${status}. It needs 5 GiB of memory. "
                      "To build without it, configure with -DIOC_TUNE_COMPILER=OFF.")
endif()
