#include "tools/info/loader.h"

#include "tools/common/child.h"
#include "tools/common/files.h"
#include "tools/info/describe.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LOADER "libOpenCL.so.1"

static const char *const system_loaders[] = {
    "/usr/lib/" MULTIARCH "/" LOADER,
    "/usr/lib64/" LOADER,
    "/usr/lib/" LOADER,
};

/* A function that each version added, newest first. */
static const struct {
    const char *version, *function;
} versions[] = {
    {"3.0", "clCreateBufferWithProperties"},
    {"2.2", "clSetProgramSpecializationConstant"},
    {"2.1", "clCreateProgramWithIL"},
    {"2.0", "clCreateCommandQueueWithProperties"},
    {"1.2", "clCreateImage"},
    {"1.1", "clCreateSubBuffer"},
    {"1.0", "clGetPlatformIDs"},
};

static void *open_loader(const char *path)
{
    child_step("being loaded");
    return dlopen(path, RTLD_LAZY);
}

static void send_identity(const char *path)
{
    void *library = open_loader(path);
    struct link_map *map = NULL;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) != 0) {
        report_send(NODE_PROPERTY, "error", "%s", dlerror());
        return;
    }
    report_send(NODE_PROPERTY, "library", "%s", map->l_name);
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        if (dlsym(library, versions[i].function)) {
            report_send(NODE_PROPERTY, "OpenCL version", "%s", versions[i].version);
            return;
        }
    }
    report_send(NODE_PROPERTY, "error", "%s has no OpenCL functions", map->l_name);
}

static struct loader identify(struct report *report, struct node *node, const char *path)
{
    const char *failure = report_probe(report, node, send_identity, path);
    if (failure)
        report_add(report, node, NODE_PROPERTY, "error",
                   arena_format(report->arena, "%s %s", path, failure));
    const char *version = report_property(node, "OpenCL version");
    return (struct loader){*version ? report_property(node, "library") : "", version};
}

static struct loader find_system_loader(struct report *report)
{
    struct loader loader = {"", ""};
    for (size_t i = 0; i < COUNT_OF(system_loaders) && !*loader.path; i++)
        if (access(system_loaders[i], F_OK) == 0)
            loader =
                identify(report, report_add(report, NULL, NODE_LOADER, "", ""), system_loaders[i]);
    return loader;
}

static bool is_on_library_path(struct arena *arena, const char *path)
{
    const char *folders = getenv("LD_LIBRARY_PATH");
    char *rest = arena_strdup(arena, folders ? folders : "");
    for (const char *folder; (folder = strsep(&rest, ":;"));)
        if (*folder && strncmp(path, folder, strlen(folder)) == 0)
            return true;
    return false;
}

static const char *how_to_avoid(struct arena *arena, const char *path)
{
    const char *preloaded = getenv("LD_PRELOAD");
    if (preloaded && strstr(preloaded, "libOpenCL"))
        return "Take it out of LD_PRELOAD.";
    if (is_on_library_path(arena, path))
        return "Take its folder out of LD_LIBRARY_PATH, or remove that copy of " LOADER ".";
    return "Remove that copy of " LOADER
           ", or its folder from /etc/ld.so.conf.d, and run ldconfig.";
}

struct loader loader_examine(struct report *report)
{
    struct node *node = report_add(report, report->root, NODE_LOADER, "", "");
    struct loader found = identify(report, node, LOADER), system = find_system_loader(report);
    const char *error = report_property(node, "error");
    if (!*found.path)
        report_problem(report, NODE_FAULT, "no-loader",
                       *system.path ? how_to_avoid(report->arena, error)
                                    : "Install one (Debian: ocl-icd-libopencl1).",
                       "programs get no working OpenCL loader: %s", error);
    else if (strcmp(found.version, system.version) < 0)
        report_problem(report, NODE_FAULT, "outdated-loader",
                       how_to_avoid(report->arena, found.path),
                       "the outdated loader %s (OpenCL %s) is found ahead of the system's %s "
                       "(OpenCL %s), so programs that use newer functions will not start",
                       found.path, found.version, system.path, system.version);
    return found;
}

bool loader_reads(const struct loader *loader, const char *variable)
{
    struct text file = {0};
    bool reads = append_file(loader->path, SIZE_MAX, &file) != 0 ||
                 memmem(file.bytes, file.length, variable, strlen(variable) + 1);
    text_free(&file);
    return reads;
}

#define FIND(library, function) .function = (cl_api_##function)dlsym(library, #function)

void loader_send_platforms(const char *path)
{
    void *library = open_loader(path);
    const cl_icd_dispatch api = {
        FIND(library, clGetPlatformIDs), FIND(library, clGetPlatformInfo),
        FIND(library, clGetDeviceIDs),   FIND(library, clGetDeviceInfo),
        FIND(library, clCreateContext),  FIND(library, clGetSupportedImageFormats),
        FIND(library, clReleaseContext),
    };
    if (api.clGetPlatformIDs && api.clGetPlatformInfo)
        describe_platforms(api.clGetPlatformIDs, &api);
}
