#include "tools/analyze/kernel.h"

#include "tools/analyze/program.h"
#include "tools/common/child.h"
#include "tools/common/error_names.h"

#include <stdio.h>
#include <string.h>

/* The longer names come first, since a name only has to start with one. */
static const struct image_shape shapes[] = {
    {"image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1},
    {"image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
    {"image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3},
    {"image1d", CL_MEM_OBJECT_IMAGE1D, 1},
    {"image2d", CL_MEM_OBJECT_IMAGE2D, 2},
    {"image3d", CL_MEM_OBJECT_IMAGE3D, 3},
};

const struct image_shape *image_shape_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (strncmp(name, shapes[i].name, strlen(shapes[i].name)) == 0)
            return &shapes[i];
    return NULL;
}

void kernel_check(cl_int error, const char *what)
{
    if (error)
        tool_fail(EXIT_CANNOT_RUN, "cannot %s: %s", what, error_text(error));
}

void kernel_blame(const struct kernel *kernel, unsigned index, const char *format, ...)
{
    struct text message = {0};
    va_list args;
    va_start(args, format);
    text_vformat(&message, format, args);
    va_end(args);
    tool_fail(EXIT_USAGE, "argument '%s': %s\n  %s", kernel->parameters[index].name, message.bytes,
              kernel->signature);
}

unsigned kernel_find(const struct kernel *kernel, const char *name, const char *option)
{
    unsigned long long position;
    if (tool_read_number(name, &position) && position < kernel->parameter_count)
        return (unsigned)position;
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        if (strcmp(kernel->parameters[i].name, name) == 0)
            return i;
    tool_fail(EXIT_USAGE, "-%s: the kernel has no argument '%s'\n  %s", option, name,
              kernel->signature);
}

static char *parameter_string(const struct kernel *kernel, unsigned index, cl_kernel_arg_info what)
{
    size_t size = 0;
    (void)clGetKernelArgInfo(kernel->id, index, what, 0, NULL, &size);
    char *text = ARENA_NEW(kernel->arena, char, size + 1);
    (void)clGetKernelArgInfo(kernel->id, index, what, size, text, NULL);
    return text;
}

struct qualifiers {
    cl_kernel_arg_address_qualifier space; /* 0 if the driver does not say */
    cl_kernel_arg_access_qualifier access;
    cl_kernel_arg_type_qualifier type;
};

static struct qualifiers qualifiers_of(cl_kernel id, unsigned index)
{
    struct qualifiers of = {0, CL_KERNEL_ARG_ACCESS_NONE, 0};
    (void)clGetKernelArgInfo(id, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof of.space, &of.space,
                             NULL);
    (void)clGetKernelArgInfo(id, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof of.access,
                             &of.access, NULL);
    (void)clGetKernelArgInfo(id, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof of.type, &of.type,
                             NULL);
    return of;
}

static enum kind kind_of(struct qualifiers of, const char *type)
{
    if (!of.space)
        return KIND_UNKNOWN;
    if (of.type & CL_KERNEL_ARG_TYPE_PIPE || strcmp(type, "queue_t") == 0)
        return KIND_UNSUPPORTED;
    if (of.access != CL_KERNEL_ARG_ACCESS_NONE && !strchr(type, '*'))
        return KIND_IMAGE;
    if (strcmp(type, "sampler_t") == 0)
        return KIND_SAMPLER;
    if (of.space == CL_KERNEL_ARG_ADDRESS_PRIVATE)
        return KIND_VALUE;
    return of.space == CL_KERNEL_ARG_ADDRESS_LOCAL ? KIND_LOCAL : KIND_BUFFER;
}

static const char *qualifier_text(struct qualifiers of, enum kind kind)
{
    if (kind == KIND_IMAGE && of.access == CL_KERNEL_ARG_ACCESS_READ_WRITE)
        return "read_write ";
    if (kind == KIND_IMAGE)
        return of.access == CL_KERNEL_ARG_ACCESS_READ_ONLY ? "read_only " : "write_only ";
    if (kind == KIND_BUFFER && of.space == CL_KERNEL_ARG_ADDRESS_CONSTANT)
        return "constant ";
    if (kind == KIND_BUFFER)
        return of.type & CL_KERNEL_ARG_TYPE_CONST ? "global const " : "global ";
    return kind == KIND_LOCAL ? "local " : "";
}

static void read_parameter(struct kernel *kernel, unsigned index)
{
    struct qualifiers of = qualifiers_of(kernel->id, index);
    const char *name = parameter_string(kernel, index, CL_KERNEL_ARG_NAME);
    const char *type = parameter_string(kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    struct parameter *parameter = &kernel->parameters[index];
    *parameter = (struct parameter){
        .name = *name ? name : arena_format(kernel->arena, "%u", index),
        .type = arena_strndup(kernel->arena, type, strcspn(type, "*")),
        .kind = kind_of(of, type),
        /* A kernel may cast `const` away. */
        .read_only = of.space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                     of.access == CL_KERNEL_ARG_ACCESS_READ_ONLY,
    };
    kernel->signature =
        arena_format(kernel->arena, "%s%s%s%s %s", kernel->signature, index ? ", " : "",
                     qualifier_text(of, parameter->kind), *type ? type : "?", parameter->name);
}

static void create(struct kernel *kernel, cl_program program, const char *name)
{
    cl_int error;
    kernel->id = clCreateKernel(program, name, &error);
    kernel_check(error, "create the kernel");
    kernel_check(clGetKernelInfo(kernel->id, CL_KERNEL_NUM_ARGS, sizeof kernel->parameter_count,
                                 &kernel->parameter_count, NULL),
                 "count the kernel's arguments");
    kernel->name = name;
    kernel->parameters = ARENA_NEW(kernel->arena, struct parameter, kernel->parameter_count);
    kernel->signature = arena_format(kernel->arena, "kernel void %s(", name);
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        read_parameter(kernel, i);
    kernel->signature = arena_format(kernel->arena, "%s)", kernel->signature);
}

static tool_words kernel_names(cl_program program, const char *path, struct arena *arena)
{
    size_t size = 0;
    (void)clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    char *list = ARENA_NEW(arena, char, size + 1);
    (void)clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, list, NULL);
    tool_words names = {0};
    for (const char *name; (name = strsep(&list, ";"));)
        if (*name)
            LIST_PUSH(arena, names, name);
    if (!names.count)
        tool_fail(EXIT_USAGE, "'%s' has no kernel", path);
    return names;
}

static const char *signatures(struct kernel kernel, cl_program program, tool_words names,
                              const char *indent)
{
    const char *text = "";
    for (unsigned i = 0; i < names.count; i++) {
        create(&kernel, program, names.items[i]);
        text =
            arena_format(kernel.arena, "%s%s%s%s", text, i ? "\n" : "", indent, kernel.signature);
    }
    return text;
}

static cl_program build(struct kernel *kernel, const struct target *target)
{
    child_step("looking for the device (ioc-info finds broken drivers)");
    tool_devices devices = devices_list(kernel->arena);
    struct text why = {0};
    const struct tool_device *device =
        devices_choose(&devices, target->platform, target->device, &why);
    if (!device)
        tool_fail(devices.count ? EXIT_USAGE : EXIT_CANNOT_RUN, "%s", why.bytes);
    kernel->device = *device;

    cl_int error;
    cl_context_properties on[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)device->platform, 0};
    kernel->context = clCreateContext(on, 1, &device->id, NULL, NULL, &error);
    kernel_check(error, "create a context");
    kernel->queue =
        clCreateCommandQueue(kernel->context, device->id, CL_QUEUE_PROFILING_ENABLE, &error);
    kernel_check(error, "create a queue");
    return program_build(target, device, kernel->context, kernel->arena);
}

static void read_limits(struct kernel *kernel)
{
    cl_device_id device = kernel->device.id;
    size_t sizes[16] = {1, 1, 1}, *required = kernel->required_local.at;
    const cl_int errors[] = {
        clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(size_t), &kernel->most_bytes,
                        NULL),
        clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof(size_t), &kernel->most_local_bytes,
                        NULL),
        clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL),
        clGetKernelWorkGroupInfo(kernel->id, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof(size_t),
                                 &kernel->most_items, NULL),
        clGetKernelWorkGroupInfo(kernel->id, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                 3 * sizeof(size_t), required, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        kernel_check(errors[i], "read the device's limits");
    memcpy(kernel->most_per_dimension, sizes, sizeof kernel->most_per_dimension);
    kernel->required_local.dimensions = required[0] ? 3 : 0;
}

struct kernel kernel_open(const struct target *target, const char *usual, struct arena *arena)
{
    struct kernel kernel = {.arena = arena};
    cl_program program = build(&kernel, target);
    tool_words names = kernel_names(program, target->input, arena);
    const char *name = target->kernel;
    if (!name)
        name = names.count == 1 ? names.items[0] : usual;
    if (!name)
        tool_fail(EXIT_USAGE, "'%s' has several kernels; choose one with -kernel:\n%s",
                  target->input, signatures(kernel, program, names, "  "));
    for (unsigned i = 0; i < names.count; i++) {
        if (strcmp(name, names.items[i]) == 0) {
            create(&kernel, program, name);
            read_limits(&kernel);
            return kernel;
        }
    }
    tool_fail(EXIT_USAGE, "'%s' has no kernel '%s'; it has:\n%s", target->input, name,
              signatures(kernel, program, names, "  "));
}

void kernel_list(const struct target *target, struct arena *arena)
{
    struct kernel kernel = {.arena = arena};
    cl_program program = build(&kernel, target);
    puts(signatures(kernel, program, kernel_names(program, target->input, arena), ""));
}
