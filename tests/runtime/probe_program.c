/* Wraps the library built from probe.c in a container. */
#include "tests/runtime/harness.h"
#include "tests/runtime/probe.h"

#ifndef PROBE_TARGET
#define PROBE_TARGET "sse42"
#endif

static const struct container_arg simple[] = {
    {"out", "int*", CONTAINER_ARG_GLOBAL, 0, CONTAINER_QUALIFIER_VOLATILE, 8, 0},
    {"value", "int", CONTAINER_ARG_VALUE, 0, 0, 4, 0},
};

static const struct container_arg mixed[] = {
    {"out", "struct report*", CONTAINER_ARG_GLOBAL, 0, 0, 8, 0},
    {"small", "uchar", CONTAINER_ARG_VALUE, 0, 0, 1, 0},
    {"first_local", "char*", CONTAINER_ARG_LOCAL, 0, 0, 8, 0},
    {"wide", "uint8", CONTAINER_ARG_VALUE, 0, 0, 32, 0},
    {"odd", "struct odd", CONTAINER_ARG_VALUE, 0, 0, 6, 0},
    {"second_local", "long16*", CONTAINER_ARG_LOCAL, 0, 0, 8, 0},
};

static const struct container_kernel kernels[] = {
    {"tag", "", simple, 1, {0}, CPU_MAX_GROUP_SIZE, 1, 0, 0, 0, {0}},
    {"report", "", mixed, 6, {0}, CPU_MAX_GROUP_SIZE, PROBE_WIDTH, PROBE_STATIC_LOCAL, 24, 0, {0}},
    {"add", "", simple, 2, {0}, CPU_MAX_GROUP_SIZE, PROBE_WIDTH, 0, 0, 0, {0}},
    {"fused", "", simple, 1, {0}, CPU_MAX_GROUP_SIZE, PROBE_WIDTH, 0, 0, 0, {0}},
    {"meet", "", simple, 2, {0}, CPU_MAX_GROUP_SIZE, 1, 0, 0, 0, {0}},
    {"hungry", "", simple, 1, {0}, CPU_MAX_GROUP_SIZE, 1, 0, 0, 0, {0}},
    {"insatiable", "", simple, 1, {0}, 64, 1, 0, 0, 0, {0}},
    {"place", "", simple, 1, {0}, CPU_MAX_GROUP_SIZE, 1, 0, 0, 0, {0}},
    {"fixed", "reqd_work_group_size(4,2,1)", simple, 1, {4, 2, 1}, 8, 1, 0, 0, 0, {0}},
};

/* The caller frees the code. */
struct container_slice probe_slice(const char *target, cl_uchar tag)
{
    size_t size;
    char *code = read_file(PROBE_PATH, &size);
    cl_uchar *mark = memmem(code, size, PROBE_TAG_MARK, strlen(PROBE_TAG_MARK));
    CHECK(mark);
    mark[strlen(PROBE_TAG_MARK)] = tag;
    return (struct container_slice){
        CONTAINER_SLICE_CPU, CPU_ABI_VERSION, target, kernels, COUNT(kernels), code, size, 0};
}

/* Frees the slices' code. */
cl_program load_slices(const struct container_slice *slices, uint32_t count)
{
    size_t size;
    void *binary = container_write(&(struct container){CONTAINER_EXECUTABLE, slices, count}, &size);
    CHECK(binary);
    cl_program program = load_binary(binary, size);
    free(binary);
    for (uint32_t i = 0; i < count; i++)
        free((void *)slices[i].code);
    return program;
}

cl_program probe_program(cl_uchar tag)
{
    struct container_slice slice = probe_slice(PROBE_TARGET, tag);
    return load_slices(&slice, 1);
}

cl_kernel probe_kernel(const char *name)
{
    return take_kernel(probe_program(1), NULL, name);
}

cl_kernel adding_kernel(cl_mem buffer)
{
    cl_kernel kernel = probe_kernel("add");
    set_buffer(kernel, 0, buffer);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){1}));
    return kernel;
}
