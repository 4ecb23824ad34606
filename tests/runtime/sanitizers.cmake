# The runtime built with AddressSanitizer and UBSan, and with ThreadSanitizer. A test program's
# objects are only linked again for each, with the sanitizer's library.
set(sanitizers asan tsan)
set(asan_flags -fsanitize=address,undefined -fno-sanitize-recover=all)
set(tsan_flags -fsanitize=thread)

foreach(sanitizer IN LISTS sanitizers)
  set(runtime ioc-runtime-${sanitizer})
  add_runtime_library(${runtime})
  target_compile_options(${runtime} PRIVATE ${${sanitizer}_flags} -Og -g1 -fno-omit-frame-pointer)
  target_link_options(${runtime} PRIVATE ${${sanitizer}_flags})
  # From this folder, too, the compiler is ../bin/ioc.
  set_target_properties(${runtime} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/sanitized EXPORT_COMPILE_COMMANDS OFF)
endforeach()

# Registers AREA-SANITIZER/SUITE for each suite of a program that uses harness.c.
function(add_sanitized_tests program area sanitizer)
  set(relinked ${program}-${sanitizer})
  add_executable(${relinked} $<TARGET_OBJECTS:${program}>)
  get_target_property(libraries ${program} LINK_LIBRARIES)
  target_link_libraries(${relinked} PRIVATE ${libraries})
  target_link_options(${relinked} PRIVATE ${${sanitizer}_flags})
  set_target_properties(${relinked} PROPERTIES LINKER_LANGUAGE C)
  add_dependencies(${relinked} ${program} ioc-runtime-${sanitizer})

  # Oclgrind deletes an image as a buffer. The runtime has no C++.
  set(environment
    IOC_TEST_RUNTIME=$<TARGET_FILE:ioc-runtime-${sanitizer}>
    ASAN_OPTIONS=allocator_may_return_null=1:new_delete_type_mismatch=0:suppressions=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/asan.supp
    TSAN_OPTIONS=allocator_may_return_null=1:halt_on_error=1:atexit_sleep_ms=0)
  foreach(suite IN LISTS ARGN)
    add_test(NAME ${area}-${sanitizer}/${suite} COMMAND ${relinked} ${suite})
    set_tests_properties(${area}-${sanitizer}/${suite} PROPERTIES
      TIMEOUT 300 SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
  endforeach()
endfunction()
