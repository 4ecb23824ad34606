#include "tools/analyze/program.h"

#include "support/decode.h"
#include "tools/common/child.h"
#include "tools/common/error_names.h"
#include "tools/common/files.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_PROGRAM_BYTES = 1 << 30
};

static bool starts_with(const struct text *file, const char *magic)
{
    return strncmp(file->bytes, magic, strlen(magic)) == 0;
}

static bool is_spirv(const struct text *file)
{
    return starts_with(file, "\x03\x02\x23\x07") || starts_with(file, "\x07\x23\x02\x03");
}

/* NVIDIA's binaries are text: PTX, which must declare a version and a target. */
static bool is_binary(const struct text *file)
{
    return strlen(file->bytes) < file->length ||
           (strstr(file->bytes, "\n.version ") && strstr(file->bytes, "\n.target "));
}

/* A #line directive puts the file's name in diagnostics. */
static cl_program from_source(cl_context context, const char *path, const struct text *file,
                              cl_int *error)
{
    struct text source = {0};
    text_format(&source, "#line 1 \"");
    for (const char *at = path; *at; at++)
        text_format(&source, strchr("\"\\\n\r", *at) ? "\\%03o" : "%c", *at);
    text_format(&source, "\"\n%s", file->bytes);
    cl_program program =
        clCreateProgramWithSource(context, 1, (const char **)&source.bytes, NULL, error);
    text_free(&source);
    return program;
}

static cl_program from_spirv(cl_context context, const struct tool_device *device, const char *path,
                             const struct text *file, cl_int *error)
{
    size_t size = 0;
    if (clGetDeviceInfo(device->id, CL_DEVICE_IL_VERSION, 0, NULL, &size) || size <= 1)
        tool_fail(EXIT_CANNOT_RUN, "'%s' is SPIR-V, which the device '%s' does not take", path,
                  device->name);
    /* Before OpenCL 2.1 there is only the extension's function. */
    clCreateProgramWithILKHR_fn create =
        (clCreateProgramWithILKHR_fn)clGetExtensionFunctionAddressForPlatform(
            device->platform, "clCreateProgramWithILKHR");
    return (create ? create : clCreateProgramWithIL)(context, file->bytes, file->length, error);
}

/* Not every driver understands quotes, so they are used only where they must be. */
static const char *include_option(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *folder = slash ? arena_strndup(arena, path, (size_t)(slash + 1 - path)) : ".";
    if (strpbrk(folder, "\"\\\n"))
        return "";
    return arena_format(arena, strpbrk(folder, " \t'") ? " -I \"%s\"" : " -I %s", folder);
}

static void print_log(cl_program program, cl_device_id device, struct arena *arena)
{
    size_t size = 0;
    (void)clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = ARENA_NEW(arena, char, size + 1);
    (void)clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    if (*log)
        (void)fprintf(stderr, "%s%s", log, log[strlen(log) - 1] == '\n' ? "" : "\n");
}

cl_program program_build(const struct target *target, const struct tool_device *device,
                         cl_context context, struct arena *arena)
{
    const char *path = target->input, *includes = "";
    child_step("building %s", path);
    struct text file = {0};
    int why = append_file(path, MOST_PROGRAM_BYTES, &file);
    if (why)
        tool_fail(EXIT_USAGE, "cannot read '%s': %s", path, strerror(why));

    struct text source = {0};
    cl_int error = CL_SUCCESS;
    cl_program program;
    if (is_spirv(&file)) {
        program = from_spirv(context, device, path, &file, &error);
    } else if (decode_text(file.bytes, file.length, &source) || is_binary(&source)) {
        program = clCreateProgramWithBinary(context, 1, &device->id, &file.length,
                                            (const unsigned char **)&file.bytes, NULL, &error);
    } else {
        program = from_source(context, path, &source, &error);
        includes = include_option(arena, path);
    }
    text_free(&file);
    text_free(&source);
    if (error)
        tool_fail(EXIT_CANNOT_RUN, "'%s' is not a program for '%s' on the platform '%s': %s", path,
                  device->name, device->platform_name, error_text(error));

    const char *options = arena_format(arena, "-cl-kernel-arg-info%s%s", target->options, includes);
    error = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
    if (error) {
        print_log(program, device->id, arena);
        tool_fail(EXIT_CANNOT_RUN, "cannot build '%s': %s", path, error_text(error));
    }
    return program;
}
