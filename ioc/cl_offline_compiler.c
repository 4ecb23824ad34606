/* The program that Khronos' conformance tests call to compile their kernels offline. It turns their
 * command line and their description of the device into a request of ioc's own. */
#include "codegen-gpu/host.h"
#include "codegen-gpu/vendors.h"
#include "ioc/input.h"
#include "ioc/serve.h"

#include <stdlib.h>
#include <string.h>

enum key {
    MODE,
    SOURCE,
    OUTPUT,
    DEVICE_INFO,
    KEY_COUNT
};

static const char *const keys[KEY_COUNT] = {"--mode", "--source", "--output", "--cl-device-info"};

static const char usage_line[] = "cl_offline_compiler --mode=binary|spir-v --source=FILE "
                                 "--output=FILE --cl-device-info=FILE [-- BUILD_OPTIONS...]";

static const char help[] = "Compile a kernel for Khronos' conformance tests.\n\nOptions:\n"
                           "  --mode=MODE            binary or spir-v\n"
                           "  --source=FILE          read OpenCL C from FILE\n"
                           "  --output=FILE          write the program to FILE\n"
                           "  --cl-device-info=FILE  read the description of the device from FILE\n"
                           "  --help                 list these options\n";

struct call {
    const char *values[KEY_COUNT];
    const char *info; /* the text of the device's description */
    struct arena *arena;
    struct diag *diag;
};

/* Returns the build options, which follow. */
static char **read_keys(struct call *call, char **words)
{
    for (; *words && strcmp(*words, "--") != 0; words++) {
        size_t length = strcspn(*words, "="), key = 0;
        while (key < KEY_COUNT && (strncmp(*words, keys[key], length) != 0 || keys[key][length]))
            key++;
        if (key == KEY_COUNT) {
            diag_error(call->diag, NOWHERE, "unknown option '%s'; usage: %s", *words, usage_line);
            return words;
        }
        if ((*words)[length])
            call->values[key] = *words + length + 1;
        else if (words[1])
            call->values[key] = *++words;
    }
    for (size_t key = 0; key < KEY_COUNT && !call->diag->errors; key++)
        if (!call->values[key] || !*call->values[key])
            diag_error(call->diag, NOWHERE, "%s is missing; usage: %s", keys[key], usage_line);
    return *words ? words + 1 : words;
}

/* A shell has split the words already, so they are quoted to stay as they are. */
static const char *join_options(struct arena *arena, char **words)
{
    struct text text = {0};
    for (; *words; words++) {
        /* A last backslash would escape the closing quote, or a space after it, but not a tab. */
        const char *end = *words + strlen(*words);
        while (end > *words && end[-1] == '\\')
            end--;
        text_format(&text, " \"");
        for (const char *at = *words; at < end; at++)
            text_format(&text, "%s%c", *at == '"' ? "\\" : "", *at);
        text_format(&text, "\"%s%s", end, *end ? "\t" : "");
    }
    const char *options = arena_strndup(arena, text.bytes, text.length);
    text_free(&text);
    return options;
}

/* Returns the value on the line KEY=VALUE, less any quotes; "" after reporting that there is none.
 */
static char *device_info(const struct call *call, const char *key)
{
    for (char *lines = arena_strdup(call->arena, call->info); lines;) {
        char *value = strsep(&lines, "\r\n");
        if (strcmp(strsep(&value, "="), key) != 0 || !value)
            continue;
        size_t length = strlen(value);
        if (length < 2 || value[0] != '"' || value[length - 1] != '"')
            return value;
        return arena_strndup(call->arena, value + 1, length - 2);
    }
    diag_error(call->diag, NOWHERE, "'%s' does not give %s", call->values[DEVICE_INFO], key);
    return arena_strdup(call->arena, "");
}

static bool has_images(const struct call *call)
{
    return strcmp(device_info(call, "CL_DEVICE_IMAGE_SUPPORT"), "1") == 0;
}

/* The description lists no features of OpenCL C 3.0, so all are assumed that it does not rule out.
 */
static bool device_has(const struct call *call, const char *extensions, const char *name)
{
    static const char prefix[] = "__opencl_c_";
    if (strncmp(name, prefix, strlen(prefix)) == 0) {
        const char *feature = name + strlen(prefix);
        if (strstr(feature, "image") && !has_images(call))
            return false;
        if (strcmp(feature, "fp64") != 0 && strcmp(feature, "3d_image_writes") != 0)
            return true;
        name = arena_format(call->arena, "cl_khr_%s", feature);
    }
    return strstr(extensions, arena_format(call->arena, " %s ", name)) != NULL;
}

/* Those of the device's extensions that SPIR-V from ioc can use. */
static const char *const *common_extensions(const struct call *call)
{
    const char *listed =
        arena_format(call->arena, " %s ", device_info(call, "CL_DEVICE_EXTENSIONS"));
    option_words names = {0};
    for (const char *const *known = target_portable64.extensions; *known; known++)
        if (device_has(call, listed, *known))
            LIST_PUSH(call->arena, names, *known);
    LIST_PUSH(call->arena, names, NULL);
    return names.items;
}

static unsigned opencl_version(const struct call *call)
{
    static const char prefix[] = "OpenCL ";
    const char *text = device_info(call, "CL_DEVICE_VERSION");
    if (strncmp(text, prefix, strlen(prefix)) != 0)
        return target_portable64.opencl_version;
    char *end;
    unsigned long major = strtoul(text + strlen(prefix), &end, 10);
    return (unsigned)(100 * major + 10 * (*end == '.' ? strtoul(end + 1, NULL, 10) : 0));
}

/* The first version that the device takes, and by custom the lowest. */
static const char *spirv_version(const struct call *call)
{
    static const char prefix[] = "SPIR-V_";
    char *version = strstr(device_info(call, "CL_DEVICE_IL_VERSION"), prefix);
    if (!version) {
        diag_error(call->diag, NOWHERE, "the device takes no version of SPIR-V");
        return NULL;
    }
    version += strlen(prefix);
    return strsep(&version, " ");
}

static struct target_device ask_for_spirv(const struct call *call, struct command_line *line)
{
    const char *bits = device_info(call, "CL_DEVICE_ADDRESS_BITS");
    bool is_32_bit = strcmp(bits, "32") == 0;
    if (!is_32_bit && strcmp(bits, "64") != 0)
        diag_error(call->diag, NOWHERE, "CL_DEVICE_ADDRESS_BITS must be 32 or 64");
    /* Some tests link the module with others afterwards. */
    line->values[OPTION_CMD] = "compile";
    line->values[is_32_bit ? OPTION_SPIRV32 : OPTION_SPIRV64] = call->values[OUTPUT];
    line->values[OPTION_SPIRV_VERSION] = spirv_version(call);

    struct target_device device = is_32_bit ? target_portable32 : target_portable64;
    device.name = device_info(call, "CL_DEVICE_NAME");
    device.opencl_version = opencl_version(call);
    device.extensions = common_extensions(call);
    device.has_images = has_images(call);
    return device;
}

/* The runtime names its CPU device as the kernel does. */
static bool is_host_cpu(const struct call *call, const char *name)
{
    struct text cpuinfo = {0};
    bool found = *name && input_read_file("/proc/cpuinfo", &cpuinfo, call->diag) &&
                 strstr(cpuinfo.bytes, arena_format(call->arena, "model name\t: %s\n", name));
    text_free(&cpuinfo);
    return found;
}

/* AMD names a device by its architecture. The others give their own name and a model's. */
static const char *arch_of(const struct call *call, const char *name)
{
    const struct gpu_arch *named =
        gpu_find_arch(arena_strndup(call->arena, name, strcspn(name, ":")), NULL);
    if (named)
        return named->name;
    gpu_archs found = gpu_archs_of_host(call->arena);
    for (unsigned i = 0; i < found.count; i++) {
        const struct gpu_vendor *vendor = NULL;
        if (gpu_find_arch(found.items[i]->name, &vendor) && strcasestr(name, vendor->name))
            return found.items[i]->name;
    }
    diag_error(call->diag, NOWHERE, "'%s' is neither this machine's CPU nor a supported GPU", name);
    return NULL;
}

static void ask_for_binary(const struct call *call, struct command_line *line)
{
    const char *name = device_info(call, "CL_DEVICE_NAME");
    line->values[OPTION_IR] = call->values[OUTPUT];
    if (!call->diag->errors && !is_host_cpu(call, name))
        line->values[OPTION_ARCH] = arch_of(call, name);
}

static bool read_device_info(struct call *call)
{
    struct text file = {0};
    bool ok = input_read_file(call->values[DEVICE_INFO], &file, call->diag);
    call->info = arena_strndup(call->arena, file.bytes, file.length);
    text_free(&file);
    return ok;
}

static enum status print_help(struct diag *usage)
{
    struct text text = {0};
    text_format(&text, "Usage: %s\n%s", usage_line, help);
    enum status status = serve_text(&text, usage);
    text_free(&text);
    return status;
}

static enum status run(char **words, struct arena *arena, struct diag *usage)
{
    if (*words && (strcmp(*words, "--help") == 0 || strcmp(*words, "-help") == 0))
        return print_help(usage);
    struct call call = {.arena = arena, .diag = usage};
    char **options = read_keys(&call, words);
    if (usage->errors || !read_device_info(&call))
        return STATUS_ERROR;

    struct command_line line = {
        .values = {[OPTION_BO] = join_options(arena, options), [OPTION_Q] = ""},
        .inputs = {&call.values[SOURCE], 1, 1}};
    struct target_device device = target_portable64;
    if (strcmp(call.values[MODE], "spir-v") == 0)
        device = ask_for_spirv(&call, &line);
    else if (strcmp(call.values[MODE], "binary") == 0)
        ask_for_binary(&call, &line);
    else
        diag_error(usage, NOWHERE, "--mode takes binary or spir-v, not '%s'", call.values[MODE]);

    struct request request;
    if (usage->errors || !request_from_command_line(&line, arena, &request, usage))
        return STATUS_ERROR;
    request.portable32 = request.portable64 = &device;
    return serve(&request, arena, usage);
}

int main(int argc, char **argv)
{
    (void)argc;
    return serve_main("cl_offline_compiler", argv, run);
}
