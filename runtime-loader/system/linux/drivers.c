#include "runtime-loader/system/drivers.h"

#include "runtime-loader/base/bytes.h"
#include "support/standard_files.h"

#include <ctype.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The file's first line names a library. */
static void add_icd_file(const char *path, void (*add)(const char *name))
{
    struct bytes text = {0};
    if (bytes_read_file(&text, path)) {
        size_t length = strcspn(text.data, "\n");
        while (length > 0 && isspace((unsigned char)text.data[length - 1]))
            length--;
        text.data[length] = '\0';
        if (length > 0)
            add(text.data);
    }
    bytes_free(&text);
}

static int is_icd_file(const struct dirent *entry)
{
    const char *dot = strrchr(entry->d_name, '.');
    return dot && strcmp(dot, ".icd") == 0;
}

void drivers_list(void (*add)(const char *name))
{
    const char *vendors = secure_getenv("IOC_GPU_VENDORS");
    if (!vendors)
        vendors = "/etc/OpenCL/vendors";
    standard_files_reserve(); /* for the files that the drivers open, too */
    struct dirent **entries = NULL;
    int count = vendors[0] ? scandir(vendors, &entries, is_icd_file, alphasort) : 0;
    if (count < 0 && errno == ENOTDIR)
        add_icd_file(vendors, add);
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%s/%s", vendors, entries[i]->d_name) < (int)sizeof path)
            add_icd_file(path, add);
        free(entries[i]);
    }
    free(entries);
    standard_files_release();
}

void *shared_library_open(const char *name)
{
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

void *shared_library_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

bool is_in_icd_loader(const void *code)
{
    Dl_info library;
    return dladdr(code, &library) && strstr(library.dli_fname, "libOpenCL");
}
