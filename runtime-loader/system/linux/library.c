/* A slice is normally loaded from a file in memory, which is quick and leaves nothing behind. But
 * perf reads code by its path, after the program has ended. So one that is likely to be profiled or
 * debugged is loaded from a file in the cache.
 *
 * The system's loader slows down with each library that is open, and a debugger needs a descriptor
 * for each. So once there are many, ours takes over.
 */
#include "runtime-loader/system/library.h"

#include "runtime-loader/source/cache.h"
#include "runtime-loader/system/linux/files.h"
#include "runtime-loader/system/linux/own_loader.h"
#include "support/standard_files.h"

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

enum cpu_isa library_isa(enum cpu_isa isa)
{
    return isa;
}

/* The dynamic loader returns a library that is already open if the path is spelled the same, and
 * descriptor numbers are reused. So each path spells a serial number in binary, with "./" and "/".
 * It names `owner`, a link in /proc, by number because "self" means something else to a debugger.
 */
static void append_unique_path(struct bytes *path, const char *owner, int file)
{
    static _Atomic uint64_t serial;
    char text[48] = {0};
    bytes_append_text(path, "/proc/");
    bytes_append_text(path, readlink(owner, text, sizeof text - 1) > 0 ? text : "self");
    bytes_append_text(path, "/fd/");
    for (uint64_t bits = atomic_fetch_add(&serial, 1) + 1; bits; bits >>= 1)
        bytes_append_text(path, bits & 1 ? "./" : "/");
    (void)snprintf(text, sizeof text, "%d", file);
    bytes_append_text(path, text);
}

/* The process's folder lists no descriptors once its first thread has ended, but a thread's does.
 */
static cl_int open_descriptor(struct library *library, int file, char **why)
{
    static const char *const owners[] = {"/proc/self", "/proc/thread-self"};
    for (size_t i = 0; i < sizeof owners / sizeof owners[0]; i++) {
        struct bytes path = {0};
        append_unique_path(&path, owners[i], file);
        bool has_path = !path.failed;
        library->handle = has_path ? dlopen(path.data, MODE) : NULL;
        int error = errno;
        bool is_final = !has_path || library->handle || access(path.data, F_OK) == 0;
        bytes_free(&path);
        errno = error;
        if (!has_path)
            return CL_OUT_OF_HOST_MEMORY;
        if (is_final)
            break;
    }
    if (library->handle)
        return CL_SUCCESS;
    const char *message = dlerror();
    *why = message ? strdup(message) : NULL;
    return CL_INVALID_BINARY;
}

static cl_int open_from_memory(struct library *library, const struct container_slice *slice,
                               char **why)
{
    int file = memory_file_create("ioc-program", slice->code, slice->code_size);
    if (file < 0) {
        *why = strdup(strerror(errno));
        return CL_OUT_OF_RESOURCES;
    }

    cl_int status = open_descriptor(library, file, why);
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

static cl_int open_somehow(struct library *library, const struct container_slice *slice, char **why)
{
    if (should_keep(slice))
        library->handle = open_from_disk(slice);
    else if (atomic_load(&open_files) >= MAX_OPEN_FILES)
        library->own = own_library_open(slice);
    return library->handle || library->own ? CL_SUCCESS : open_from_memory(library, slice, why);
}

cl_int library_open(struct library *library, const struct container_slice *slice, char **why)
{
    *library = (struct library){.file = -1};
    standard_files_reserve();
    cl_int status = open_somehow(library, slice, why);
    standard_files_release();
    return status;
}

const void *library_symbol(const struct library *library, const char *name)
{
    return library->own ? own_library_symbol(library->own, name) : dlsym(library->handle, name);
}

void library_close(struct library *library)
{
    if (library->own)
        own_library_close(library->own);
    if (library->handle)
        dlclose(library->handle);
    if (library->file >= 0) {
        close(library->file);
        atomic_fetch_sub(&open_files, 1);
    }
}
