#include "tools/info/driver.h"

#include "tools/common/child.h"
#include "tools/info/describe.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

static void send_platforms(const char *name)
{
    child_step("being loaded");
    void *library = dlopen(name, RTLD_LAZY);
    if (!library) {
        report_send(NODE_PROPERTY, "error", "%s", dlerror());
        return;
    }
    cl_api_clGetExtensionFunctionAddress find =
        (cl_api_clGetExtensionFunctionAddress)dlsym(library, "clGetExtensionFunctionAddress");
    void *list = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    if (list)
        describe_platforms((cl_api_clGetPlatformIDs)list, NULL);
    else
        report_send(NODE_PROPERTY, "lacks", "%s",
                    find ? "clIcdGetPlatformIDsKHR" : "clGetExtensionFunctionAddress");
}

static bool read_header(const char *path, ElfW(Ehdr) * header)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool whole = read(fd, header, sizeof *header) == sizeof *header;
    close(fd);
    return whole && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0;
}

/* dlopen says of a library for another processor only that there is no such file. */
static bool is_foreign(const char *library)
{
    ElfW(Ehdr) ours, its;
    return read_header("/proc/self/exe", &ours) && read_header(library, &its) &&
           (ours.e_machine != its.e_machine || ours.e_ident[EI_CLASS] != its.e_ident[EI_CLASS]);
}

static void report_load_error(struct report *report, const char *origin, const char *library,
                              const char *error)
{
    const char *absent = strstr(error, ": cannot open shared object file: No such file");
    const char *file = absent ? arena_strndup(report->arena, error, (size_t)(absent - error)) : "";
    if ((strchr(library, '/') && is_foreign(library)) ||
        (strncmp(error, library, strlen(library)) == 0 && strstr(error, "wrong ELF class")))
        report_problem(report, NODE_FAULT, "wrong-architecture",
                       "Install the driver's build for this machine, unless this one is meant for "
                       "32-bit programs.",
                       "%s names %s, which is built for another architecture", origin, library);
    else if (strcmp(file, library) == 0)
        report_problem(report, NODE_FAULT, "missing-library",
                       "Reinstall the driver, give the library's full path, or remove the entry.",
                       "%s names the library %s, which is missing", origin, library);
    else if (absent)
        report_problem(report, NODE_FAULT, "missing-dependency",
                       "Install that library, or add its folder to LD_LIBRARY_PATH.",
                       "%s names %s, which needs the missing library %s", origin, library, file);
    else
        report_problem(report, NODE_FAULT, "unloadable-library",
                       "Reinstall the driver, in a build that suits this system.",
                       "%s names %s, which cannot be loaded: %s", origin, library, error);
}

static bool lists_icd_extension(const struct node *platform)
{
    EACH_CHILD (property, platform, NODE_PROPERTY)
        EACH_CHILD (item, property, NODE_ITEM)
            if (strcmp(item->text, "cl_khr_icd") == 0)
                return true;
    return false;
}

bool driver_examine(struct report *report, struct node *driver, struct node *platforms)
{
    const char *origin = driver->name, *library = report_property(driver, "library");
    struct node *found = report_add(report, NULL, NODE_DRIVER, "", "");
    const char *failure = report_probe(report, found, send_platforms, library);
    const char *error = report_property(found, "error"), *lacks = report_property(found, "lacks");

    if (failure)
        report_problem(report, NODE_FAULT, "broken-driver",
                       "Update the driver or remove the entry: it can stop any OpenCL program. If "
                       "it is only slow, raise -timeout.",
                       "%s names %s, which %s", origin, library, failure);
    else if (*error)
        report_load_error(report, origin, library, error);
    else if (*lacks)
        report_problem(report, NODE_FAULT, "not-a-driver",
                       "Name the vendor's ICD library, not a loader or another of its libraries.",
                       "%s names %s, which is not an OpenCL driver: it lacks %s", origin, library,
                       lacks);
    else if (!report_next(found, NULL, NODE_PLATFORM))
        report_problem(report, NODE_NOTE, "idle-driver",
                       "If its hardware is here, check the kernel module, and your access to "
                       "/dev/dri, /dev/kfd or /dev/nvidia*.",
                       "%s names %s, which offers no platform", origin, library);

    EACH_CHILD (platform, found, NODE_PLATFORM) {
        if (!failure && !lists_icd_extension(platform))
            report_problem(report, NODE_FAULT, "not-a-driver", "Update the driver.",
                           "%s names %s, whose platform '%s' lacks cl_khr_icd, so loaders skip it",
                           origin, library, platform->name);
        report_add(report, driver, NODE_PROPERTY, "platform", platform->name);
        report_adopt(report, platforms, platform);
    }
    return !failure;
}
