#include "tools/common/devices.h"

#include "tools/common/match.h"

enum {
    NAME_SIZE = 1024
};

static void add_devices(tool_devices *devices, cl_platform_id platform, unsigned platform_index,
                        struct arena *arena)
{
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count) != CL_SUCCESS)
        return;
    cl_device_id *ids = ARENA_NEW(arena, cl_device_id, count);
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids, NULL) != CL_SUCCESS)
        return;
    char *platform_name = ARENA_NEW(arena, char, NAME_SIZE + 1);
    (void)clGetPlatformInfo(platform, CL_PLATFORM_NAME, NAME_SIZE, platform_name, NULL);
    for (unsigned i = 0; i < count; i++) {
        char *name = ARENA_NEW(arena, char, NAME_SIZE + 1);
        struct tool_device device = {platform, ids[i], platform_name, name, platform_index, i, 0};
        (void)clGetDeviceInfo(ids[i], CL_DEVICE_NAME, NAME_SIZE, name, NULL);
        (void)clGetDeviceInfo(ids[i], CL_DEVICE_TYPE, sizeof device.type, &device.type, NULL);
        LIST_PUSH(arena, *devices, device);
    }
}

tool_devices devices_list(struct arena *arena)
{
    tool_devices devices = {0};
    cl_uint count = 0;
    if (clGetPlatformIDs(0, NULL, &count) != CL_SUCCESS)
        return devices;
    cl_platform_id *platforms = ARENA_NEW(arena, cl_platform_id, count);
    if (clGetPlatformIDs(count, platforms, NULL) == CL_SUCCESS)
        for (unsigned i = 0; i < count; i++)
            add_devices(&devices, platforms[i], i, arena);
    return devices;
}

static void explain(const tool_devices *devices, const char *platform, const char *device,
                    struct text *why)
{
    if (!devices->count) {
        text_format(why, "there is no OpenCL device; ioc-info says why");
        return;
    }
    text_format(why, "there is no device");
    if (device)
        text_format(why, " '%s'", device);
    if (platform)
        text_format(why, " on a platform '%s'", platform);
    text_format(why, "; the choices are:");
    for (unsigned i = 0; i < devices->count; i++) {
        const struct tool_device *choice = &devices->items[i];
        text_format(why, "\n  platform %u '%s', device %u '%s'", choice->platform_index,
                    choice->platform_name, choice->index, choice->name);
    }
}

const struct tool_device *devices_choose(const tool_devices *devices, const char *platform,
                                         const char *device, struct text *why)
{
    const struct tool_device *best = NULL;
    unsigned best_fit = 0;
    for (unsigned i = 0; i < devices->count; i++) {
        const struct tool_device *choice = &devices->items[i];
        unsigned fit = match_name(platform, choice->platform_name, choice->platform_index, 0) *
                       match_name(device, choice->name, choice->index, choice->type);
        if (fit > best_fit) {
            best = choice;
            best_fit = fit;
        }
    }
    if (!best)
        explain(devices, platform, device, why);
    return best;
}
