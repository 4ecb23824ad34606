/* An object holds OpenGL's bytes only while it is acquired, and zeros otherwise. */
#include "tests/gl/mock_sharing.h"

#include "tests/runtime/gpu_harness.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>

struct mock mock;

static cl_icd_dispatch real;
static cl_device_id own_device;
static EGLContext given;

static struct shared {
    cl_mem handle;
    GLuint name;
    GLint level, width, height; /* a buffer has no height */
    GLenum layout;
    bool is_acquired;
} objects[8];

static struct shared *find(cl_mem handle)
{
    for (size_t i = 0; i < COUNT(objects); i++) {
        if (objects[i].handle == handle)
            return &objects[i];
    }
    return NULL;
}

static void check_current(void)
{
    CHECK(given && eglGetCurrentContext() == given);
}

static cl_int describe(cl_device_id id, cl_device_info name, size_t size, void *value,
                       size_t *size_ret)
{
    static const char extensions[] = "cl_khr_spir cl_khr_gl_sharing";
    own_device = id;
    if (name != CL_DEVICE_EXTENSIONS)
        return real.clGetDeviceInfo(id, name, size, value, size_ret);
    if (size_ret)
        *size_ret = sizeof extensions;
    if (value)
        memcpy(value, extensions, sizeof extensions);
    return CL_SUCCESS;
}

static cl_context_properties property(const cl_context_properties *list, cl_context_properties name)
{
    while (list[0] && list[0] != name)
        list += 2;
    return list[0] ? list[1] : 0;
}

static cl_int name_device(const cl_context_properties *list, cl_gl_context_info name, size_t size,
                          void *value, size_t *size_ret)
{
    CHECK(name == CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR && size == sizeof(cl_device_id));
    if (size_ret)
        *size_ret = size;
    CHECK(property(list, CL_GL_CONTEXT_KHR) == (intptr_t)eglGetCurrentContext());
    *(cl_device_id *)value = own_device;
    return CL_SUCCESS;
}

static cl_context create_context(const cl_context_properties *list, cl_uint count,
                                 const cl_device_id *ids,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *status)
{
    given = NULL;
    if (property(list, CL_GL_CONTEXT_KHR) && mock.refuses == REFUSES_CONTEXT) {
        *status = CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
        return NULL;
    }
    if (property(list, CL_GL_CONTEXT_KHR)) {
        given = eglGetCurrentContext();
        CHECK(property(list, CL_GL_CONTEXT_KHR) == (intptr_t)given);
        CHECK(property(list, CL_EGL_DISPLAY_KHR) == (intptr_t)eglGetCurrentDisplay());
    }
    return real.clCreateContext(NULL, count, ids, notify, data, status);
}

static cl_mem keep(struct shared object)
{
    struct shared *room = find(NULL);
    CHECK(room && object.handle);
    *room = object;
    mock.created++;
    return object.handle;
}

static cl_mem refuse(cl_context in, cl_mem_flags flags, cl_GLuint name, cl_int *status)
{
    (void)in, (void)flags, (void)name;
    *status = CL_INVALID_GL_OBJECT;
    return NULL;
}

static cl_mem from_buffer(cl_context in, cl_mem_flags flags, cl_GLuint name, cl_int *status)
{
    check_current();
    if (mock.refuses == REFUSES_OBJECTS)
        return refuse(in, flags, name, status);
    struct shared object = {.name = name};
    glGetNamedBufferParameteriv(name, GL_BUFFER_SIZE, &object.width);
    object.handle = real.clCreateBuffer(in, flags, object.width, NULL, status);
    return keep(object);
}

static cl_mem from_texture(cl_context in, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                           cl_GLuint name, cl_int *status)
{
    check_current();
    if (mock.refuses == REFUSES_OBJECTS || target != GL_TEXTURE_2D)
        return refuse(in, flags, name, status);
    struct shared object = {.name = name, .level = level};
    GLint internal;
    glGetTextureLevelParameteriv(name, level, GL_TEXTURE_WIDTH, &object.width);
    glGetTextureLevelParameteriv(name, level, GL_TEXTURE_HEIGHT, &object.height);
    glGetTextureLevelParameteriv(name, level, GL_TEXTURE_INTERNAL_FORMAT, &internal);
    object.layout = internal == GL_RGBA8UI ? GL_RGBA_INTEGER : GL_RGBA;
    cl_image_format format = {mock.refuses == SWAPS_CHANNELS ? CL_BGRA : CL_RGBA,
                              internal == GL_RGBA8UI ? CL_UNSIGNED_INT8 : CL_UNORM_INT8};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = object.width,
                           .image_height = object.height};
    object.handle = real.clCreateImage(in, flags, &format, &shape, NULL, status);
    return keep(object);
}

static void move(cl_command_queue on, const struct shared *object, void *bytes, bool writes)
{
    const size_t corner[3] = {0}, size[3] = {object->width, object->height, 1};
    if (object->height && writes)
        OK(real.clEnqueueWriteImage(on, object->handle, CL_TRUE, corner, size, 0, 0, bytes, 0, NULL,
                                    NULL));
    else if (object->height)
        OK(real.clEnqueueReadImage(on, object->handle, CL_TRUE, corner, size, 0, 0, bytes, 0, NULL,
                                   NULL));
    else if (writes)
        OK(real.clEnqueueWriteBuffer(on, object->handle, CL_TRUE, 0, size[0], bytes, 0, NULL,
                                     NULL));
    else
        OK(real.clEnqueueReadBuffer(on, object->handle, CL_TRUE, 0, size[0], bytes, 0, NULL, NULL));
}

static void pass(cl_command_queue on, struct shared *object, bool acquires)
{
    check_current();
    CHECK(object && object->is_acquired != acquires);
    object->is_acquired = acquires;
    GLsizei size = object->height ? object->width * object->height * 4 : object->width;
    void *bytes = allocate(size);
    if (!acquires)
        move(on, object, bytes, false);
    if (acquires && object->height)
        glGetTextureImage(object->name, object->level, object->layout, GL_UNSIGNED_BYTE, size,
                          bytes);
    else if (acquires)
        glGetNamedBufferSubData(object->name, 0, size, bytes);
    else if (object->height)
        glTextureSubImage2D(object->name, object->level, 0, 0, object->width, object->height,
                            object->layout, GL_UNSIGNED_BYTE, bytes);
    else
        glNamedBufferSubData(object->name, 0, size, bytes);
    move(on, object, acquires ? bytes : memset(bytes, 0, size), true);
    free(bytes);
}

static cl_int acquire(cl_command_queue on, cl_uint count, const cl_mem *handles, cl_uint waits,
                      const cl_event *list, cl_event *event)
{
    CHECK(!waits && !list && !event);
    bool fails = mock.fails_next;
    mock.fails_next = false;
    for (cl_uint i = 0; !fails && i < count; i++)
        pass(on, find(handles[i]), true);
    return fails ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static cl_int release(cl_command_queue on, cl_uint count, const cl_mem *handles, cl_uint waits,
                      const cl_event *list, cl_event *event)
{
    CHECK(!waits && !list && !event);
    for (cl_uint i = 0; i < count; i++)
        pass(on, find(handles[i]), false);
    return CL_SUCCESS;
}

/* Oclgrind's own commands retain and release without the table. */
static cl_int destroy(cl_mem handle)
{
    struct shared *object = find(handle);
    if (object) {
        CHECK(!object->is_acquired && eglGetCurrentContext());
        object->handle = NULL;
        mock.destroyed++;
    }
    return real.clReleaseMemObject(handle);
}

static void count_transfer(cl_mem handle)
{
    const struct shared *object = find(handle);
    CHECK(!object || object->is_acquired);
    mock.host_transfers++;
}

#define WHEN cl_uint waits, const cl_event *list, cl_event *event
#define COUNTED_BUFFER(name, function, pointer)                                                    \
    static cl_int name(cl_command_queue on, cl_mem handle, cl_bool blocks, size_t offset,          \
                       size_t size, pointer bytes, WHEN)                                           \
    {                                                                                              \
        count_transfer(handle);                                                                    \
        return real.function(on, handle, blocks, offset, size, bytes, waits, list, event);         \
    }
#define COUNTED_IMAGE(name, function, pointer)                                                     \
    static cl_int name(cl_command_queue on, cl_mem handle, cl_bool blocks, const size_t *origin,   \
                       const size_t *size, size_t row, size_t slice, pointer bytes, WHEN)          \
    {                                                                                              \
        count_transfer(handle);                                                                    \
        return real.function(on, handle, blocks, origin, size, row, slice, bytes, waits, list,     \
                             event);                                                               \
    }
COUNTED_BUFFER(read_bytes, clEnqueueReadBuffer, void *)
COUNTED_BUFFER(write_bytes, clEnqueueWriteBuffer, const void *)
COUNTED_IMAGE(read_pixels, clEnqueueReadImage, void *)
COUNTED_IMAGE(write_pixels, clEnqueueWriteImage, const void *)

void mock_install(void)
{
    cl_icd_dispatch *table = intercept_oclgrind();
    memcpy(&real, table, offsetof(cl_icd_dispatch, clSVMAlloc));
    table->clGetDeviceInfo = describe;
    table->clGetGLContextInfoKHR = name_device;
    table->clCreateContext = create_context;
    table->clCreateFromGLBuffer = from_buffer;
    table->clCreateFromGLTexture = from_texture;
    table->clCreateFromGLRenderbuffer = refuse;
    table->clEnqueueAcquireGLObjects = acquire;
    table->clEnqueueReleaseGLObjects = release;
    table->clReleaseMemObject = destroy;
    table->clEnqueueReadBuffer = read_bytes;
    table->clEnqueueWriteBuffer = write_bytes;
    table->clEnqueueReadImage = read_pixels;
    table->clEnqueueWriteImage = write_pixels;
}
