/* What the tests of images, shared virtual memory and kernel objects share. */
#ifndef IOC_TESTS_MEMORY_MEMORY_H
#define IOC_TESTS_MEMORY_MEMORY_H

#include "tests/runtime/harness.h"

extern const size_t corner[3];
extern const cl_image_format rgba_bytes;

/* These two set `error`. */
cl_mem create_image(cl_mem_flags flags, cl_image_format format, cl_image_desc desc, void *host);
cl_mem create_2d(cl_mem_flags flags, cl_image_format format, size_t width, size_t height);

cl_image_desc desc_2d(size_t width, size_t height, cl_mem source);
cl_int read_image(cl_mem image, const size_t origin[3], const size_t size[3], void *pixels);
cl_int fill_image(cl_mem image, const void *colour, const size_t size[3]);

/* The answer to a query of up to eight bytes. */
size_t image_info(cl_mem image, cl_image_info name);
size_t memory_info(cl_mem memory, cl_mem_info name);

/* The ways to build an OpenCL C 2.0 program. */
enum route {
    FROM_SOURCE,
    FOR_DEBUGGING, /* with -g */
    THROUGH_OUR_SPIRV,
    THROUGH_TRANSLATOR, /* Clang 15's, with FOREIGN defined; skips if it is not installed */
    THROUGH_BOTH,       /* that module, written again by ioc and not optimised */
    ROUTE_COUNT
};
cl_program build_by(enum route route, const char *source);

/* Each declares a variable for an extension's function. USE takes its type from the headers. */
#define EXTENSION(type, name) type *name = extension_function(#name)
#define USE(name) name##_fn name = extension_function(#name)
void *extension_function(const char *name);

void test_block(void);
void test_buffer_3_0(void);
void test_colour(void);
void test_command_buffer(void);
void test_command_buffer_among_gpus(void);
void test_enqueue(void);
void test_gpu(void);
void test_image(void);
void test_image_errors(void);
void test_kernel(void);
void test_mapping(void);
void test_no_memory(void);
void test_pipe(void);
void test_sampler(void);
void test_svm(void);
void test_threads(void);
void test_usm(void);

#endif
