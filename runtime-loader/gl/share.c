#include "runtime-loader/gl/share.h"

#include "runtime-loader/system/drivers.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    EGL_CONFIG_ID = 0x3028,
    EGL_NONE = 0x3038,
    EGL_CONTEXT_CLIENT_TYPE = 0x3097,
    EGL_OPENGL_API = 0x30A2,
    GLX_SCREEN = 0x800C,
    GLX_FBCONFIG_ID = 0x8013,
    GLX_RGBA_TYPE = 0x8014
};

// clang-format off
#define EGL_FUNCTIONS(F) \
    F(void *, eglGetProcAddress, const char *) \
    F(void *, eglGetCurrentContext, void) \
    F(unsigned, eglQueryContext, void *, void *, int, int *) \
    F(unsigned, eglChooseConfig, void *, const int *, void **, int, int *) \
    F(unsigned, eglBindAPI, unsigned) \
    F(void *, eglCreateContext, void *, void *, void *, const int *) \
    F(unsigned, eglMakeCurrent, void *, void *, void *, void *) \
    F(unsigned, eglDestroyContext, void *, void *) \
    F(unsigned, eglReleaseThread, void)
#define GLX_FUNCTIONS(F) \
    F(void *, glXGetProcAddressARB, const char *) \
    F(void *, glXGetCurrentContext, void) \
    F(int, glXQueryContext, void *, void *, int, int *) \
    F(void **, glXChooseFBConfig, void *, int, const int *, int *) \
    F(void *, glXCreateNewContext, void *, void *, int, void *, int) \
    F(unsigned, glXMakeContextCurrent, void *, unsigned long, unsigned long, void *) \
    F(void, glXDestroyContext, void *, void *) \
    F(int, XFree, void *)
// clang-format on

struct gl_share {
    struct gl_origin origin;
    void *context;
    pthread_mutex_t lock; /* a context is current in one thread at a time */
    struct gl gl;
    EGL_FUNCTIONS(GL_DECLARE)
    GLX_FUNCTIONS(GL_DECLARE)
};

struct job {
    struct gl_share *share;
    gl_work *work;
    void *data;
    cl_int status;
};

/* The library stays loaded: drivers do not survive being unloaded. */
static bool load(struct gl_share *share)
{
    bool is_egl = share->origin.egl_display;
    void *library = shared_library_open(is_egl ? "libEGL.so.1" : "libGL.so.1");
    bool found = library;
#define FROM_LIBRARY(result, name, ...)                                                            \
    found = found && (*(void **)&share->name = shared_library_symbol(library, #name));
    if (is_egl) {
        EGL_FUNCTIONS(FROM_LIBRARY)
    } else {
        GLX_FUNCTIONS(FROM_LIBRARY)
    }
    void *(*find)(const char *) = is_egl ? share->eglGetProcAddress : share->glXGetProcAddressARB;
#define FROM_DRIVER(result, name, ...)                                                             \
    found = found && (*(void **)&share->gl.name = find("gl" #name));
    GL_FUNCTIONS(FROM_DRIVER)
    return found;
}

static cl_int create_egl_context(struct gl_share *share)
{
    void *display = share->origin.egl_display, *config = NULL;
    int kind, id = 0, count;
    if (!share->eglQueryContext(display, share->origin.context, EGL_CONTEXT_CLIENT_TYPE, &kind))
        return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    if (kind != EGL_OPENGL_API)
        return CL_INVALID_OPERATION; /* OpenGL ES cannot read a texture back */
    if (share->eglQueryContext(display, share->origin.context, EGL_CONFIG_ID, &id) && id)
        share->eglChooseConfig(display, (int[]){EGL_CONFIG_ID, id, EGL_NONE}, &config, 1, &count);
    share->context = share->eglCreateContext(display, config, share->origin.context, NULL);
    return share->context ? CL_SUCCESS : CL_INVALID_OPERATION;
}

static cl_int create_glx_context(struct gl_share *share)
{
    void *display = share->origin.glx_display;
    int screen, id = 0, count;
    if (share->glXQueryContext(display, share->origin.context, GLX_SCREEN, &screen) != 0)
        return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    share->glXQueryContext(display, share->origin.context, GLX_FBCONFIG_ID, &id);
    void **configs = share->glXChooseFBConfig(display, screen,
                                              (int[]){id > 0 ? GLX_FBCONFIG_ID : 0, id, 0}, &count);
    if (!configs)
        return CL_INVALID_OPERATION;
    share->context =
        share->glXCreateNewContext(display, configs[0], GLX_RGBA_TYPE, share->origin.context, true);
    share->XFree((void *)configs);
    return share->context ? CL_SUCCESS : CL_INVALID_OPERATION;
}

static bool make_current(const struct gl_share *share, void *context)
{
    return share->origin.egl_display
               ? share->eglMakeCurrent(share->origin.egl_display, NULL, NULL, context)
               : share->glXMakeContextCurrent(share->origin.glx_display, 0, 0, context);
}

static void *run_job(void *data)
{
    struct job *job = data;
    struct gl_share *share = job->share;
    bool is_egl = share->origin.egl_display;
    if (is_egl)
        share->eglBindAPI(EGL_OPENGL_API);
    if (!share->context)
        job->status = is_egl ? create_egl_context(share) : create_glx_context(share);
    if (share->context && make_current(share, share->context)) {
        job->status = job->work ? job->work(&share->gl, job->data) : CL_SUCCESS;
        make_current(share, NULL);
    } else if (share->context) {
        job->status = CL_INVALID_OPERATION;
    }
    if (is_egl)
        share->eglReleaseThread();
    return NULL;
}

/* The caller may be the application's thread, whose own context must stay current. */
cl_int gl_share_run(struct gl_share *share, gl_work *work, void *data)
{
    struct job job = {share, work, data, CL_OUT_OF_RESOURCES};
    int cancelling = 0;
    pthread_t thread;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    pthread_mutex_lock(&share->lock);
    if (pthread_create(&thread, NULL, run_job, &job) == 0)
        pthread_join(thread, NULL);
    pthread_mutex_unlock(&share->lock);
    pthread_setcancelstate(cancelling, NULL);
    return job.status;
}

cl_int gl_share_create(struct gl_origin origin, struct gl_share **result)
{
    struct gl_share *share = calloc(1, sizeof *share);
    if (!share)
        return CL_OUT_OF_HOST_MEMORY;
    share->origin = origin;
    pthread_mutex_init(&share->lock, NULL);
    cl_int status =
        load(share) ? gl_share_run(share, NULL, NULL) : CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    if (status == CL_SUCCESS)
        *result = share;
    else
        gl_share_destroy(share);
    return status;
}

void gl_share_destroy(struct gl_share *share)
{
    if (share->context && share->origin.egl_display)
        share->eglDestroyContext(share->origin.egl_display, share->context);
    else if (share->context)
        share->glXDestroyContext(share->origin.glx_display, share->context);
    pthread_mutex_destroy(&share->lock);
    free(share);
}

struct gl_origin gl_share_own(const struct gl_share *share)
{
    struct gl_origin own = share->origin;
    own.context = share->context;
    return own;
}

bool gl_share_has_current(const struct gl_share *share)
{
    return share->origin.egl_display ? share->eglGetCurrentContext()
                                     : share->glXGetCurrentContext();
}

void gl_share_finish_current(const struct gl_share *share)
{
    if (gl_share_has_current(share))
        share->gl.Finish();
}
