/* Buffers, textures and renderbuffers of OpenGL's. Each function is for work in gl_share_run(). */
#ifndef IOC_RUNTIME_GL_OBJECTS_H
#define IOC_RUNTIME_GL_OBJECTS_H

#include "runtime-loader/core/memory.h"
#include "runtime-loader/gl/share.h"

struct gl_description {
    struct gl_object object;
    cl_image_format format;
    cl_image_desc desc;
    size_t size; /* of a buffer, or of a texture's buffer */
};

/* Fills in a description, given its object's target, name and level. */
cl_int gl_describe(const struct gl *gl, void *description);

struct gl_transfer {
    const cl_mem *objects;
    cl_uint count;
    bool is_to_gl;
};

/* Copies the objects that no driver shares. */
cl_int gl_transfer(const struct gl *gl, const struct gl_transfer *transfer);

/* Whether the OpenGL object is still there, with the size that it had. */
bool gl_is_intact(const struct gl *gl, cl_mem memory);

cl_int gl_await_fence(const struct gl *gl, void *fence);

#endif
