/* What the runtime's tests share. They reach the runtime through the system's ICD loader. */
#ifndef IOC_TESTS_RUNTIME_HARNESS_H
#define IOC_TESTS_RUNTIME_HARNESS_H

#include "container/container.h"
#include "runtime-loader/base/opencl.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#define COUNT(array) (sizeof(array) / sizeof(array)[0])
#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define EXPECT(expected, actual) expect(expected, actual, __FILE__, __LINE__, #actual)
#define OK(call) EXPECT(CL_SUCCESS, call)
/* For a call that creates something, and is given `&error`. */
#define REFUSED(expected, call) (CHECK((call) == NULL), EXPECT(expected, error))

enum {
    SKIPPED = 77
};

_Noreturn void fail(const char *file, int line, const char *what);
_Noreturn void skip(const char *why);
void expect(int64_t expected, int64_t actual, const char *file, int line, const char *what);

extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;
extern _Thread_local cl_int error;

/* The library under test. IOC_TEST_RUNTIME names another build of it. */
const char *runtime_path(void);

/* Moves to a temporary folder, which is also the cache and TMPDIR, and selects the runtime. */
void enter_test_folder(void);

struct suite {
    const char *name;
    void (*run)(void);
};

/* The whole of a test program's main(): runs the suite that is named, in such a folder. */
int run_suite(int argc, char **argv, const struct suite *suites, size_t count);

/* Sets the variables above. A test may change the environment before it. */
void open_device(void);
void close_device(void);

/* Makes the loader use a copy of the runtime in ./lib, which looks for its compiler in ./bin. */
void use_copy_of_runtime(void);

/* Runs ioc, which must succeed, with a list of arguments that ends with NULL. */
void run_ioc(const char *const *arguments);

/* Runs the function in a forked process, which must end well. */
pid_t start_child(void (*run)(int value), int value);
void await_child(pid_t child);

uint32_t next_random(uint64_t *state);
void *allocate(size_t size);
void *read_file(const char *path, size_t *size);
void write_file(const char *path, const void *data, size_t size);
void write_text(const char *path, const char *text);
int count_entries(const char *folder);

/* Sleeps until the value is reached, without calling OpenCL. */
void await_value(const atomic_int *value, int wanted);

cl_command_queue create_queue(cl_command_queue_properties properties);
cl_mem create_buffer(size_t size, const void *contents);
cl_mem create_part(cl_mem parent, size_t origin, size_t size);
cl_event create_user_event(void);
void release_events(const cl_event *events, size_t count);
void read_buffer(cl_mem buffer, size_t size, void *contents);
cl_int status_of(cl_event event);

cl_program load_binary(const void *binary, size_t size);
cl_program source_program(const char *source);
/* Builds the program, and leaves it to the kernel to keep alive. */
cl_kernel take_kernel(cl_program program, const char *options, const char *name);
void set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer);
cl_int launch(cl_kernel kernel, size_t global, size_t local);
/* Runs and releases a kernel whose one argument is an int to write. */
cl_int kernel_result(cl_kernel kernel);

/* The hand-written kernels of probe.c. The kernel `tag` of each slice writes the tag given. */
struct container_slice probe_slice(const char *target, cl_uchar tag);
cl_program load_slices(const struct container_slice *slices, uint32_t count);
cl_program probe_program(cl_uchar tag);
cl_kernel probe_kernel(const char *name);
/* Each of the kernel's groups adds one to its own int of the buffer. */
cl_kernel adding_kernel(cl_mem buffer);

void test_api(void);
void test_binary(void);
void test_buffer(void);
void test_cache(void);
void test_cache_limit(void);
void test_cache_sharing(void);
void test_chain(void);
void test_contest(void);
void test_deal(void);
void test_event(void);
void test_exit(void);
void test_flat_memory(void);
void test_fork(void);
void test_gpu_broken_drivers(void);
void test_gpu_tagged_driver(void);
void test_gpu_drivers(void);
void test_gpu_link(void);
void test_gpu_moves(void);
void test_gpu_no_compiler(void);
void test_gpu_pair(void);
void test_gpu_program(void);
void test_gpu_shared(void);
void test_gpu_slices(void);
void test_gpu_source(void);
void test_gpu_spir_slice(void);
void test_gpu_unhelpful_driver(void);
void test_host(void);
void test_large_buffers(void);
void test_launch(void);
void test_link(void);
void test_local(void);
void test_machine(void);
void test_many(void);
void test_no_compiler(void);
void test_one_core(void);
void test_places(void);
void test_portable(void);
void test_slice_ceiling(void);
void test_source(void);
void test_stored_binary(void);
void test_stress(void);
void test_sub_device(void);
void test_thread_cancel(void);
void test_thread_exit(void);
void test_unordered(void);
void test_tuning(void);
void test_variants(void);
void test_version(void);

#endif
