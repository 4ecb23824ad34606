/* Preloaded into piglit's program tester, which knows only source. It gets the SPIR-V module that
 * PIGLIT_IL names instead. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LARGEST_MODULE = 64 << 20
};

/* NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) cl_program clCreateProgramWithSource(
    cl_context context, cl_uint count, const char **strings, const size_t *lengths, cl_int *error)
{
    (void)count, (void)strings, (void)lengths;
    static char module[LARGEST_MODULE];
    const char *path = getenv("PIGLIT_IL");
    FILE *file = path ? fopen(path, "rb") : NULL;
    if (!file)
        abort();
    size_t size = fread(module, 1, sizeof module, file);
    (void)fclose(file);
    return clCreateProgramWithIL(context, module, size, error);
}
/* NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name) */
