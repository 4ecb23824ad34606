/* A slice is normally loaded from a file in memory, which is quick and leaves nothing behind. But
 * perf reads code by its path, after the program has ended. So one that is likely to be profiled or
 * debugged is loaded from a file in the cache.
 */
#include "runtime-loader/cpu/library.h"

#include "runtime-loader/source/cache.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MODE = RTLD_NOW | RTLD_LOCAL,
    /* A debugger reads a slice in memory through its descriptor, so those stay open, but only this
     * many: an application may have thousands of programs. */
    MAX_OPEN_FILES = 32,
    MAX_COPIES = 16
};

static atomic_int open_files;

/* The dynamic loader returns a library that is already open if the path is spelled the same, and
 * descriptor numbers are reused. So each path spells a serial number in binary, with "./" and "/".
 * It names the process by number because "self" means something else to a debugger. */
static void append_unique_path(struct bytes *path, int file)
{
    static _Atomic uint64_t serial;
    char text[32] = {0};
    bytes_append_text(path, "/proc/");
    bytes_append_text(path, readlink("/proc/self", text, sizeof text - 1) > 0 ? text : "self");
    bytes_append_text(path, "/fd/");
    for (uint64_t bits = atomic_fetch_add(&serial, 1) + 1; bits; bits >>= 1)
        bytes_append_text(path, bits & 1 ? "./" : "/");
    (void)snprintf(text, sizeof text, "%d", file);
    bytes_append_text(path, text);
}

static cl_int open_from_memory(struct library *library, const struct container_slice *slice,
                               char **why)
{
    int file = memory_file_create("ioc-program", slice->code, slice->code_size);
    if (file < 0) {
        *why = strdup(strerror(errno));
        return CL_OUT_OF_RESOURCES;
    }

    struct bytes path = {0};
    append_unique_path(&path, file);
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    if (!path.failed) {
        library->handle = dlopen(path.data, MODE);
        status = library->handle ? CL_SUCCESS : CL_INVALID_BINARY;
        const char *error = library->handle ? NULL : dlerror();
        if (error)
            *why = strdup(error);
    }
    bytes_free(&path);

    if (atomic_fetch_add(&open_files, 1) < MAX_OPEN_FILES) {
        library->file = file;
    } else {
        atomic_fetch_sub(&open_files, 1);
        close(file);
    }
    return status;
}

static bool should_keep(const struct container_slice *slice)
{
    static const char section[] = ".debug_info";
    const char *setting = getenv("IOC_KEEP_CODE");
    if (setting && setting[0])
        return strcmp(setting, "0") != 0;
    /* perf sets this for the programs that it starts. */
    return getenv("PERF_BUILDID_DIR") ||
           memmem(slice->code, slice->code_size, section, sizeof section);
}

/* The loader opens a file only once, and two programs must not share their variables. So each
 * takes a copy that is not in use. Returns NULL if there is none, or if it cannot be loaded. */
static void *open_from_disk(const struct container_slice *slice)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    void *handle = NULL;
    char path[PATH_MAX];
    pthread_mutex_lock(&lock);
    for (unsigned copy = 0; copy < MAX_COPIES && cache_keep_file(slice->code, slice->code_size,
                                                                 copy, "ioc-kernels.so", path);
         copy++) {
        void *in_use = dlopen(path, MODE | RTLD_NOLOAD);
        if (!in_use) {
            handle = dlopen(path, MODE);
            break;
        }
        dlclose(in_use);
    }
    pthread_mutex_unlock(&lock);
    return handle;
}

cl_int library_open(struct library *library, const struct container_slice *slice, char **why)
{
    *library = (struct library){should_keep(slice) ? open_from_disk(slice) : NULL, -1};
    return library->handle ? CL_SUCCESS : open_from_memory(library, slice, why);
}

void library_close(struct library *library)
{
    if (library->handle)
        dlclose(library->handle);
    if (library->file >= 0) {
        close(library->file);
        atomic_fetch_sub(&open_files, 1);
    }
}
