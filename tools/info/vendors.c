/* There are two families of loader. ocl-icd reads OCL_ICD_VENDORS, which may name a folder, an
 * .icd file or a library, and OPENCL_VENDOR_PATH. Khronos's reads OCL_ICD_VENDORS as a folder, and
 * puts the libraries in OCL_ICD_FILENAMES first. */
#include "tools/info/vendors.h"

#include "tools/common/files.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SYSTEM_FOLDER "/etc/OpenCL/vendors"

typedef LIST(const char *) paths;

static bool is_icd_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, ".icd") == 0;
}

static bool is_folder(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

static paths list_icd_files(struct arena *arena, const char *folder)
{
    paths files = {0};
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (is_icd_name(entries[i]->d_name))
            LIST_PUSH(arena, files, arena_format(arena, "%s/%s", folder, entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
    return files;
}

/* Returns the library's name, from which loaders drop one newline and nothing else. Sets `why` if
 * that cannot be right. */
static const char *read_icd_file(struct arena *arena, const char *path, const char **why)
{
    struct stat file;
    if (stat(path, &file) == 0 && !S_ISREG(file.st_mode)) {
        *why = "is not a regular file";
        return "";
    }
    struct text text = {0};
    int error = append_file(path, PATH_MAX, &text);
    size_t length = text.length - (text.length && text.bytes[text.length - 1] == '\n');
    const char *name = arena_strndup(arena, text.bytes, length);
    text_free(&text);

    *why = NULL;
    if (error)
        *why = arena_format(arena, "cannot be read: %s", strerror(error));
    else if (!length)
        *why = "is empty";
    else if (isspace((unsigned char)*name) || isspace((unsigned char)name[length - 1]) ||
             strchr(name, '\n'))
        *why =
            arena_format(arena, "has blanks or line ends that become part of the name: '%s'", name);
    return name;
}

static void add_library(struct report *report, const char *origin, const char *library)
{
    struct node *driver = report_add(report, report->root, NODE_DRIVER, origin, "");
    report_add(report, driver, NODE_PROPERTY, "library", library);
}

static void add_icd_file(struct report *report, const char *path)
{
    const char *why, *library = read_icd_file(report->arena, path, &why);
    if (why)
        report_problem(report, NODE_FAULT, "bad-icd-file",
                       "Make it a readable file whose one line is the driver's library, or remove "
                       "it.",
                       "%s %s", path, why);
    else
        add_library(report, path, library);
}

static void add_folder(struct report *report, const char *folder)
{
    paths files = list_icd_files(report->arena, folder);
    for (unsigned i = 0; i < files.count; i++)
        add_icd_file(report, files.items[i]);
}

/* Returns a variable's value if it is set and has an effect. */
static const char *setting(struct report *report, const struct loader *loader, const char *variable)
{
    const char *value = getenv(variable);
    if (!value || !*value)
        return NULL;
    if (loader_reads(loader, variable))
        return value;
    report_problem(report, NODE_NOTE, "ignored-variable",
                   "Unset it, and register drivers with .icd files in " SYSTEM_FOLDER ".",
                   "%s is set to '%s', which the loader %s ignores but other loaders obey",
                   variable, value, loader->path);
    return NULL;
}

static void add_filenames(struct report *report, const char *list)
{
    char *rest = arena_strdup(report->arena, list);
    for (const char *library; (library = strsep(&rest, ":"));)
        if (*library)
            add_library(report, "OCL_ICD_FILENAMES", library);
    report_problem(report, NODE_NOTE, "reordered-platforms",
                   "Unset it, or have programs choose a platform by name.",
                   "OCL_ICD_FILENAMES puts the platforms of '%s' ahead of the others", list);
}

static void add_vendors(struct report *report, const struct loader *loader, const char *vendors,
                        const char *folder)
{
    const char *in_folder = arena_format(report->arena, "%s/%s", folder, vendors);
    bool is_bare = !strchr(vendors, '/');
    if (is_folder(vendors))
        add_folder(report, vendors);
    else if (!loader_reads(loader, "OPENCL_VENDOR_PATH"))
        report_problem(report, NODE_FAULT, "bad-variable", "Set it to a folder of .icd files.",
                       "OCL_ICD_VENDORS is '%s', but the loader %s takes only a folder", vendors,
                       loader->path);
    else if (is_icd_name(vendors))
        add_icd_file(report, is_bare && access(in_folder, F_OK) == 0 ? in_folder : vendors);
    else if (is_bare || access(vendors, F_OK) == 0)
        add_library(report, "OCL_ICD_VENDORS", vendors);
    else
        report_problem(report, NODE_FAULT, "bad-variable",
                       "Unset it, or set it to a folder of .icd files.",
                       "OCL_ICD_VENDORS is '%s', which does not exist", vendors);
}

static bool is_in_use(const struct report *report, const char *library)
{
    EACH_CHILD (driver, report->root, NODE_DRIVER)
        if (strcmp(report_property(driver, "library"), library) == 0)
            return true;
    return false;
}

static void report_hidden(struct report *report, const char *variable, const char *folder)
{
    paths files = list_icd_files(report->arena, folder);
    for (unsigned i = 0; i < files.count; i++) {
        const char *why, *library = read_icd_file(report->arena, files.items[i], &why);
        if (!is_in_use(report, library))
            report_problem(report, NODE_NOTE, "hidden-driver",
                           arena_format(report->arena, "Unset %s to use that driver.", variable),
                           "%s is set to '%s', which hides %s", variable, getenv(variable),
                           files.items[i]);
    }
}

void vendors_find(struct report *report, const struct loader *loader)
{
    const char *filenames = setting(report, loader, "OCL_ICD_FILENAMES");
    const char *vendors = setting(report, loader, "OCL_ICD_VENDORS");
    const char *moved = setting(report, loader, "OPENCL_VENDOR_PATH");
    const char *folder = moved ? moved : SYSTEM_FOLDER;
    if (filenames)
        add_filenames(report, filenames);
    if (vendors) {
        add_vendors(report, loader, vendors, folder);
        report_hidden(report, "OCL_ICD_VENDORS", folder);
    } else {
        add_folder(report, folder);
    }
    if (moved)
        report_hidden(report, "OPENCL_VENDOR_PATH", SYSTEM_FOLDER);

    static const char *const orderings[] = {"OCL_ICD_PLATFORM_SORT", "OCL_ICD_DEFAULT_PLATFORM"};
    for (size_t i = 0; i < COUNT_OF(orderings); i++)
        if (setting(report, loader, orderings[i]))
            report_problem(report, NODE_NOTE, "reordered-platforms",
                           "Unset it, or have programs choose a platform by name.",
                           "%s is set to '%s', which may change the platform that programs get",
                           orderings[i], getenv(orderings[i]));
}
