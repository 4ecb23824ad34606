/* The runtime's own OpenGL context, which shares its objects with the application's. Working in it
 * leaves the application's state alone, and needs no context to be current in the calling thread.
 */
#ifndef IOC_RUNTIME_GL_SHARE_H
#define IOC_RUNTIME_GL_SHARE_H

#include "runtime-loader/base/opencl.h"
#include "runtime-loader/gl/functions.h"

#include <stdbool.h>

/* The application's handles. It gives one of the displays. */
struct gl_origin {
    void *context, *egl_display, *glx_display;
};

struct gl_share;

/* Loads the window system's library. */
cl_int gl_share_create(struct gl_origin origin, struct gl_share **result);
void gl_share_destroy(struct gl_share *share);

/* The application's display, with the runtime's context. */
struct gl_origin gl_share_own(const struct gl_share *share);

/* Runs `work` with the runtime's context current, and returns what it does. */
typedef cl_int gl_work(const struct gl *gl, void *data);
cl_int gl_share_run(struct gl_share *share, gl_work *work, void *data);

/* Whether the calling thread has a context of the application's current. */
bool gl_share_has_current(const struct gl_share *share);

/* Waits for the commands of that context, if there is one. */
void gl_share_finish_current(const struct gl_share *share);

#endif
