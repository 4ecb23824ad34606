/* Sharing with OpenGL through a GPU's driver. The driver's object for the OpenGL one is that GPU's
 * replica, so acquiring and releasing move no bytes. Any other device gets them from there.
 *
 * Drivers differ in which OpenGL context must be current when they are called. So the driver is
 * given the runtime's own, which has the application's objects, and that is current in every call.
 */
#ifndef IOC_RUNTIME_GPU_OPENGL_H
#define IOC_RUNTIME_GPU_OPENGL_H

#include "runtime-loader/gl/objects.h"

/* Whether the GPU's driver says that this OpenGL context runs on it. */
bool gpu_gl_is_home(cl_device_id device, struct gl_origin origin);

/* Sets gl_link in a new context, to the first GPU whose driver agrees to share. */
void gpu_gl_open(cl_context context);

/* Sets gl.is_in_driver in a new memory object, if that driver can share it. */
void gpu_gl_adopt(cl_mem memory);
void gpu_gl_forget(cl_mem memory);

/* Acquires or releases the objects that it shares. Only for work in gl_share_run(). */
cl_int gpu_gl_transfer(const struct gl *gl, const struct gl_transfer *transfer);

#endif
