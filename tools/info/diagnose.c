#include "tools/info/diagnose.h"

#include "tools/info/driver.h"
#include "tools/info/loader.h"
#include "tools/info/vendors.h"

#include <string.h>

/* Returns NULL if the loader crashed or hung. */
static struct node *ask_loader(struct report *report, const struct loader *loader)
{
    struct node *platforms = report_add(report, NULL, NODE_ROOT, "", "");
    const char *failure = report_probe(report, platforms, loader_send_platforms, loader->path);
    if (!failure)
        return platforms;
    report_problem(report, NODE_FAULT, "broken-loader",
                   "Unset OPENCL_LAYERS, and try fewer drivers at a time with OCL_ICD_VENDORS.",
                   "each driver works alone, but the loader %s %s", loader->path, failure);
    return NULL;
}

static struct node *find_platform(const struct node *platforms, const struct node *after,
                                  const char *name)
{
    struct node *platform = report_next(platforms, after, NODE_PLATFORM);
    while (platform && strcmp(platform->name, name) != 0)
        platform = report_next(platforms, platform, NODE_PLATFORM);
    return platform;
}

static const char *origins_of(const struct report *report, const char *platform)
{
    const char *list = "";
    EACH_CHILD (driver, report->root, NODE_DRIVER)
        EACH_CHILD (property, driver, NODE_PROPERTY)
            if (strcmp(property->name, "platform") == 0 && strcmp(property->text, platform) == 0)
                list = arena_format(report->arena, "%s%s%s (%s)", list, *list ? " and " : ", from ",
                                    driver->name, report_property(driver, "library"));
    return list;
}

static void check_name(struct report *report, const struct node *platform)
{
    const struct node *twin = find_platform(report->root, platform, platform->name);
    if (twin && find_platform(report->root, NULL, platform->name) == platform)
        report_problem(report, NODE_FAULT, "duplicate-name",
                       "Remove the entry that you do not want: a program that chooses by name may "
                       "get either.",
                       "platforms %u and %u have the same name, '%s'%s", platform->index,
                       twin->index, platform->name, origins_of(report, platform->name));
}

static bool has_problem(const struct report *report, const char *name)
{
    EACH_CHILD (fault, report->problems, NODE_FAULT)
        if (strcmp(fault->name, name) == 0)
            return true;
    return false;
}

static void check_version(struct report *report, const struct loader *loader,
                          const struct node *platform)
{
    /* "OpenCL 2.1 ...". A loader that has all the functions known here is not old. */
    const char *version = strchr(report_property(platform, "CL_PLATFORM_VERSION"), ' ');
    if (version && *loader->path && strcmp(loader->version, "3.0") < 0 &&
        strncmp(loader->version, version + 1, strlen(loader->version)) < 0 &&
        !has_problem(report, "outdated-loader"))
        report_problem(report, NODE_FAULT, "outdated-loader", "Install a newer loader.",
                       "the outdated loader %s (OpenCL %s) is older than the platform '%s'",
                       loader->path, loader->version, platform->name);
}

static void check_platforms(struct report *report, const struct loader *loader,
                            const struct node *offered)
{
    EACH_CHILD (platform, report->root, NODE_PLATFORM) {
        check_name(report, platform);
        check_version(report, loader, platform);
        if (!report_next(platform, NULL, NODE_DEVICE) && !has_problem(report, "broken-driver"))
            report_problem(report, NODE_NOTE, "no-device",
                           "Check its hardware, or have programs choose a platform by name.",
                           "the platform '%s' has no device", platform->name);
    }
    EACH_CHILD (platform, offered, NODE_PLATFORM)
        if (!find_platform(report->root, NULL, platform->name))
            report_problem(report, NODE_FAULT, "skipped-platform",
                           "Its driver works alone, so it may clash with another: try it by itself "
                           "with OCL_ICD_VENDORS, or update the loader.",
                           "the loader %s does not list the platform '%s'%s", loader->path,
                           platform->name, origins_of(report, platform->name));
    if (!report_next(report->root, NULL, NODE_PLATFORM))
        report_problem(report, NODE_FAULT, "no-platform",
                       "Mend what is listed above, or install a driver with its .icd file in "
                       "/etc/OpenCL/vendors.",
                       "there is no OpenCL platform");
}

void diagnose(struct report *report)
{
    struct loader loader = loader_examine(report);
    vendors_find(report, &loader);

    struct node *offered = report_add(report, NULL, NODE_ROOT, "", "");
    bool usable = *loader.path;
    EACH_CHILD (driver, report->root, NODE_DRIVER)
        usable &= driver_examine(report, driver, offered);

    /* One broken driver takes the loader with it. Then show what the drivers said by themselves. */
    const struct node *listed = usable ? ask_loader(report, &loader) : NULL;
    EACH_CHILD (platform, listed ? listed : offered, NODE_PLATFORM)
        report_adopt(report, report->root, platform);
    check_platforms(report, &loader, offered);
}
