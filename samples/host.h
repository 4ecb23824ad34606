/* The OpenCL boilerplate that the samples share. Any failure prints its cause and exits. */
#ifndef IOC_SAMPLES_HOST_H
#define IOC_SAMPLES_HOST_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>

struct host {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    char platform_name[256], device_name[256];
};

_Noreturn void host_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void host_check(cl_int status, const char *what);
#define CHECK(call) host_check(call, #call)

/* Returns zeroed memory. The caller frees what these two return. */
void *host_allocate(size_t size);
void *host_read_file(const char *path, size_t *size);

/* Sets host->device to the first device of `type` on a platform whose name starts with `prefix`. */
bool host_find_device(struct host *host, const char *prefix, cl_device_type type);

/* The same, but it is a failure if there is none. */
void host_need_device(struct host *host, const char *prefix, cl_device_type type);

/* Finds such a device, and gives it a context and a queue. */
struct host host_open(const char *platform_prefix, cl_device_type type);
void host_close(const struct host *host);

/* Loads a program binary, such as `ioc -ir` writes, ready for use. */
cl_program host_load_binary(const struct host *host, const char *path);

/* The program is not yet built. */
cl_program host_read_source(cl_context context, const char *path);

/* `path` names the program in a message. */
void host_build(const struct host *host, cl_program program, const char *path);
cl_kernel host_create_kernel(cl_program program, const char *name);

/* `contents` may be NULL. */
cl_mem host_create_buffer(const struct host *host, size_t size, void *contents);
void host_read_buffer(const struct host *host, cl_mem buffer, size_t size, void *contents);

#endif
