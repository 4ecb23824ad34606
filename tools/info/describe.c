#include "tools/info/describe.h"

#include "support/text.h"
#include "tools/common/child.h"
#include "tools/common/error_names.h"
#include "tools/common/image_formats.h"
#include "tools/info/properties.h"
#include "tools/info/report.h"

#include <string.h>

/* A driver that claims more than this, in bytes or objects, is wrong. */
enum {
    MOST = 1 << 20
};

/* A platform, or one of its devices. */
struct subject {
    const cl_icd_dispatch *api;
    struct arena *arena;
    cl_platform_id platform;
    cl_device_id device;
};

struct answer {
    cl_int error;
    char *bytes; /* followed by zeros */
    size_t size;
};

static cl_int call(const struct subject *of, cl_uint code, size_t room, void *bytes, size_t *size)
{
    return of->device ? of->api->clGetDeviceInfo(of->device, code, room, bytes, size)
                      : of->api->clGetPlatformInfo(of->platform, code, room, bytes, size);
}

static struct answer ask(const struct subject *of, cl_uint code, const char *name)
{
    child_step("answering for %s", name);
    struct answer answer = {0};
    answer.error = call(of, code, 0, NULL, &answer.size);
    if (!answer.error && answer.size > MOST)
        answer.error = CL_OUT_OF_HOST_MEMORY;
    if (answer.error)
        answer.size = 0;
    answer.bytes = ARENA_NEW(of->arena, char, answer.size + sizeof(cl_ulong));
    if (answer.size)
        answer.error = call(of, code, answer.size, answer.bytes, NULL);
    return answer;
}

#define ASK(of, code) ask(of, code, #code)

/* Any integer of up to 64 bits: the machine is little-endian. */
static unsigned long long number_of(struct answer answer)
{
    unsigned long long number;
    memcpy(&number, answer.bytes, sizeof number);
    return number;
}

static const char *choice_name(struct arena *arena, const struct constant *constants,
                               unsigned long long value)
{
    for (; constants->name; constants++)
        if (constants->value == value)
            return constants->name;
    return arena_format(arena, "%#llx", value);
}

static const char *version_text(struct arena *arena, cl_version version)
{
    return arena_format(arena, "%u.%u.%u", CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version),
                        CL_VERSION_PATCH(version));
}

static const char *bytes_text(struct arena *arena, struct answer answer)
{
    const char *text = "";
    for (size_t i = 0; i < answer.size && i < CL_UUID_SIZE_KHR; i++)
        text = arena_format(arena, "%s%02x", text, (unsigned char)answer.bytes[i]);
    return text;
}

/* Returns "" for a list. */
static const char *value_text(struct arena *arena, const struct property *property,
                              struct answer answer)
{
    if (answer.error)
        return arena_format(arena, "(failed: %s)", error_text(answer.error));
    switch (property->form) {
    case FORM_STRING:
        return answer.bytes;
    case FORM_NUMBER:
        return arena_format(arena, "%llu", number_of(answer));
    case FORM_HEX:
        return arena_format(arena, "%#llx", number_of(answer));
    case FORM_BYTES:
        return bytes_text(arena, answer);
    case FORM_CHOICE:
        return choice_name(arena, property->constants, number_of(answer));
    case FORM_VERSION:
        return version_text(arena, (cl_version)number_of(answer));
    default:
        return "";
    }
}

static void send_items(struct arena *arena, const struct property *property, struct answer answer)
{
    const size_t *numbers = (const size_t *)answer.bytes;
    const cl_name_version *versions = (const cl_name_version *)answer.bytes;
    switch (property->form) {
    case FORM_WORDS:
        for (const char *word; (word = strsep(&answer.bytes, " ;"));)
            if (*word)
                report_send(NODE_ITEM, "", "%s", word);
        break;
    case FORM_FLAGS:
        for (unsigned long long bit = 1; bit; bit <<= 1)
            if (number_of(answer) & bit)
                report_send(NODE_ITEM, "", "%s", choice_name(arena, property->constants, bit));
        break;
    case FORM_NUMBERS:
        for (size_t i = 0; i < answer.size / sizeof *numbers; i++)
            report_send(NODE_ITEM, "", "%zu", numbers[i]);
        break;
    case FORM_CHOICES:
        for (size_t i = 0; i < answer.size / sizeof *numbers && numbers[i]; i++)
            report_send(NODE_ITEM, "", "%s", choice_name(arena, property->constants, numbers[i]));
        break;
    case FORM_VERSIONS:
        for (size_t i = 0; i < answer.size / sizeof *versions; i++)
            report_send(NODE_ITEM, "", "%.*s %s", (int)sizeof versions->name, versions[i].name,
                        version_text(arena, versions[i].version));
        break;
    default:
        break;
    }
}

static void send_properties(const struct subject *of, const struct property *properties)
{
    for (const struct property *property = properties; property->name; property++) {
        struct answer answer = ask(of, property->code, property->name);
        /* That is the answer for a later version's query, or an absent extension's. */
        if (answer.error == CL_INVALID_VALUE)
            continue;
        report_open(NODE_PROPERTY, property->name, value_text(of->arena, property, answer));
        if (!answer.error)
            send_items(of->arena, property, answer);
        report_close();
    }
}

static const char *format_name(struct arena *arena, cl_image_format format)
{
    const struct channel_order *order = channel_orders;
    while (order->name && order->code != format.image_channel_order)
        order++;
    const struct channel_type *type = channel_types;
    while (type->name && type->code != format.image_channel_data_type)
        type++;
    return arena_format(
        arena, "%s %s",
        order->name ? order->name : arena_format(arena, "%#x", format.image_channel_order),
        type->name ? type->name : arena_format(arena, "%#x", format.image_channel_data_type));
}

struct format_use {
    cl_image_format format;
    const char *uses;
};

typedef LIST(struct format_use) format_uses;

static void add_use(struct arena *arena, format_uses *all, cl_image_format format, const char *use)
{
    for (unsigned i = 0; i < all->count; i++) {
        if (memcmp(&all->items[i].format, &format, sizeof format) == 0) {
            all->items[i].uses = arena_format(arena, "%s %s", all->items[i].uses, use);
            return;
        }
    }
    LIST_PUSH(arena, *all, (struct format_use){format, use});
}

static void send_formats_of_type(const struct subject *of, cl_context context,
                                 const struct constant *type, bool read_write)
{
    static const struct constant uses[] = {{CL_MEM_READ_ONLY, "read"},
                                           {CL_MEM_WRITE_ONLY, "write"},
                                           {CL_MEM_KERNEL_READ_AND_WRITE, "read_write"}};
    cl_api_clGetSupportedImageFormats list = of->api->clGetSupportedImageFormats;
    cl_mem_object_type code = (cl_mem_object_type)type->value;
    format_uses all = {0};
    for (const struct constant *use = uses; use < uses + COUNT_OF(uses) - !read_write; use++) {
        cl_uint count = 0;
        if (list(context, use->value, code, 0, NULL, &count) || !count || count > MOST)
            continue;
        cl_image_format *formats = ARENA_NEW(of->arena, cl_image_format, count);
        if (list(context, use->value, code, count, formats, NULL) == CL_SUCCESS)
            for (cl_uint i = 0; i < count; i++)
                add_use(of->arena, &all, formats[i], use->name);
    }
    report_open(NODE_IMAGE_FORMATS, type->name, "");
    for (unsigned i = 0; i < all.count; i++)
        report_send(NODE_FORMAT, format_name(of->arena, all.items[i].format), "%s",
                    all.items[i].uses);
    report_close();
}

static void send_formats(const struct subject *of)
{
    if (!number_of(ASK(of, CL_DEVICE_IMAGE_SUPPORT)) || !of->api->clCreateContext ||
        !of->api->clGetSupportedImageFormats || !of->api->clReleaseContext)
        return;
    bool read_write = number_of(ASK(of, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS)) != 0;

    child_step("creating a context");
    cl_context_properties platform[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)of->platform,
                                        0};
    cl_int error = CL_SUCCESS;
    cl_context context = of->api->clCreateContext(platform, 1, &of->device, NULL, NULL, &error);
    if (!context) {
        report_send(NODE_PROPERTY, "clCreateContext", "(failed: %s)", error_text(error));
        return;
    }
    child_step("listing image formats");
    for (const struct constant *type = image_types; type->name; type++)
        send_formats_of_type(of, context, type, read_write);
    (void)of->api->clReleaseContext(context);
}

static void send_devices(struct subject of, cl_device_type type)
{
    child_step("listing its devices");
    cl_uint count = 0;
    if (of.api->clGetDeviceIDs(of.platform, type, 0, NULL, &count) || !count || count > MOST)
        return;
    cl_device_id *devices = ARENA_NEW(of.arena, cl_device_id, count);
    if (of.api->clGetDeviceIDs(of.platform, type, count, devices, NULL) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count; i++) {
        of.device = devices[i];
        /* "All" leaves out custom devices, though some drivers include them. */
        cl_device_type own = number_of(ASK(&of, CL_DEVICE_TYPE));
        if ((own == CL_DEVICE_TYPE_CUSTOM) != (type == CL_DEVICE_TYPE_CUSTOM))
            continue;
        report_open(NODE_DEVICE, ASK(&of, CL_DEVICE_NAME).bytes, "");
        send_properties(&of, device_properties);
        send_formats(&of);
        report_close();
    }
}

static void send_platform(struct subject of)
{
    report_open(NODE_PLATFORM, ASK(&of, CL_PLATFORM_NAME).bytes, "");
    send_properties(&of, platform_properties);
    if (of.api->clGetDeviceIDs && of.api->clGetDeviceInfo) {
        send_devices(of, CL_DEVICE_TYPE_ALL);
        send_devices(of, CL_DEVICE_TYPE_CUSTOM);
    }
    report_close();
}

void describe_platforms(cl_api_clGetPlatformIDs list, const cl_icd_dispatch *api)
{
    child_step("listing its platforms");
    cl_uint count = 0;
    if (list(0, NULL, &count) != CL_SUCCESS || !count || count > MOST)
        return;
    struct arena arena = {0};
    cl_platform_id *platforms = ARENA_NEW(&arena, cl_platform_id, count);
    if (list(count, platforms, NULL) == CL_SUCCESS)
        for (cl_uint i = 0; i < count; i++)
            send_platform((struct subject){api ? api : *(const cl_icd_dispatch **)platforms[i],
                                           &arena, platforms[i], NULL});
    arena_free(&arena);
}
