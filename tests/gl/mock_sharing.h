/* Gives Oclgrind's driver a strict cl_khr_gl_sharing, for buffers and 2D textures of RGBA bytes. */
#ifndef IOC_TESTS_GL_MOCK_SHARING_H
#define IOC_TESTS_GL_MOCK_SHARING_H

#include <stdatomic.h>
#include <stdbool.h>

extern struct mock {
    enum {
        REFUSES_NOTHING,
        REFUSES_CONTEXT,
        REFUSES_OBJECTS,
        SWAPS_CHANNELS
    } refuses;
    bool fails_next;               /* acquisition */
    atomic_int created, destroyed; /* shared objects */
    atomic_int host_transfers;     /* reads and writes that the runtime asked for */
} mock;

void mock_install(void);

#endif
