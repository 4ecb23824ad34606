#include "tests/memory/memory.h"

#include <stdio.h>
#include <unistd.h>

const size_t corner[3];
const cl_image_format rgba_bytes = {CL_RGBA, CL_UNSIGNED_INT8};

cl_mem create_image(cl_mem_flags flags, cl_image_format format, cl_image_desc desc, void *host)
{
    return clCreateImage(context, flags, &format, &desc, host, &error);
}

cl_mem create_2d(cl_mem_flags flags, cl_image_format format, size_t width, size_t height)
{
    return create_image(flags, format, desc_2d(width, height, NULL), NULL);
}

cl_image_desc desc_2d(size_t width, size_t height, cl_mem source)
{
    return (cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = width,
                           .image_height = height,
                           .mem_object = source};
}

cl_int read_image(cl_mem image, const size_t origin[3], const size_t size[3], void *pixels)
{
    return clEnqueueReadImage(queue, image, CL_TRUE, origin, size, 0, 0, pixels, 0, NULL, NULL);
}

cl_int fill_image(cl_mem image, const void *colour, const size_t size[3])
{
    return clEnqueueFillImage(queue, image, colour, corner, size, 0, NULL, NULL);
}

size_t image_info(cl_mem image, cl_image_info name)
{
    size_t value = 0;
    OK(clGetImageInfo(image, name, sizeof value, &value, NULL));
    return value;
}

size_t memory_info(cl_mem memory, cl_mem_info name)
{
    size_t value = 0;
    OK(clGetMemObjectInfo(memory, name, sizeof value, &value, NULL));
    return value;
}

void *extension_function(const char *name)
{
    void *address = clGetExtensionFunctionAddressForPlatform(platform, name);
    CHECK(address);
    return address;
}

static void translate(int step)
{
    if (step == 0)
        execlp("clang-15", "clang-15", "--target=spir64", "-cl-std=CL2.0", "-DFOREIGN", "-O0", "-c",
               "-emit-llvm", "-Xclang", "-no-opaque-pointers", "k.cl", NULL);
    else
        execlp("llvm-spirv-15", "llvm-spirv-15", "k.bc", NULL);
    _exit(1);
}

cl_program build_by(enum route route, const char *source)
{
    write_text("k.cl", source);
    if (route == THROUGH_OUR_SPIRV)
        run_ioc(
            (const char *[]){"-cmd=compile", "k.cl", "-bo=-cl-std=CL2.0", "-spirv64=k.spv", NULL});
    if (route >= THROUGH_TRANSLATOR &&
        (access("/usr/bin/clang-15", X_OK) != 0 || access("/usr/bin/llvm-spirv-15", X_OK) != 0))
        skip("clang-15 or llvm-spirv-15 is not installed");
    for (int step = 0; route >= THROUGH_TRANSLATOR && step < 2; step++)
        await_child(start_child(translate, step));
    if (route == THROUGH_BOTH) {
        CHECK(rename("k.spv", "theirs.spv") == 0);
        run_ioc((const char *[]){"-cmd=compile", "theirs.spv", "-bo=-cl-opt-disable",
                                 "-spirv64=k.spv", NULL});
    }

    size_t size;
    void *module = route >= THROUGH_OUR_SPIRV ? read_file("k.spv", &size) : NULL;
    cl_program program =
        module ? clCreateProgramWithIL(context, module, size, &error) : source_program(source);
    free(module);
    const char *options =
        route == FOR_DEBUGGING ? "-cl-std=CL3.0 -cl-opt-disable -g" : "-cl-std=CL2.0";
    OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return program;
}
