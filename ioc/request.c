#include "ioc/request.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_LANES = 64
};

static const struct {
    enum option option;
    const char *extension;
} products[PRODUCT_COUNT] = {
    [PRODUCT_IR] = {OPTION_IR, "ir"},
    [PRODUCT_ASM] = {OPTION_ASM, "asm"},
    [PRODUCT_LLVM] = {OPTION_LLVM, "ll"},
    [PRODUCT_DEPFILE] = {OPTION_DEPFILE, "d"},
};

static const struct {
    const char *name;
    const char *refusal; /* NULL for the CPU */
} devices[] = {
    {"cpu", NULL},
    {"cpu_2_0", NULL},
    {"cpu_2_1", NULL},
    {"gpu", "is not supported yet"},
    {"co", "is not supported: there is no Xeon Phi target"},
    {"fpga_fast_emu", "is not supported: there is no FPGA target"},
};

/* Our names, then those of Intel's tools. */
static const struct {
    const char *name;
    enum cpu_isa isa;
} isa_names[] = {
    {"sse42", CPU_ISA_SSE42},   {"avx", CPU_ISA_AVX},        {"avx2", CPU_ISA_AVX2},
    {"avx512", CPU_ISA_AVX512}, {"sse4.2", CPU_ISA_SSE42},   {"sse41", CPU_ISA_SSE42},
    {"corei7", CPU_ISA_SSE42},  {"corei7-avx", CPU_ISA_AVX}, {"core-avx2", CPU_ISA_AVX2},
    {"skx", CPU_ISA_AVX512},
};

/* Returns NULL for a variable that is unset or empty. */
static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static void read_command(const char *name, struct request *request, struct diag *diag)
{
    if (!name || strcasecmp(name, "build") == 0)
        request->command = COMMAND_BUILD;
    else if (strcasecmp(name, "compile") == 0)
        request->command = COMMAND_COMPILE;
    else if (strcasecmp(name, "link") == 0)
        diag_error(diag, NOWHERE, "-cmd=link is not supported yet");
    else
        diag_error(diag, NOWHERE, "unknown command '%s': -cmd takes build or compile", name);
}

static void check_devices(char *list, struct diag *diag)
{
    while (list) {
        const char *name = strsep(&list, ",");
        size_t i = 0;
        while (i < COUNT_OF(devices) && strcasecmp(name, devices[i].name) != 0)
            i++;
        if (i == COUNT_OF(devices))
            diag_error(diag, NOWHERE, "unknown device '%s': -device takes cpu", name);
        else if (devices[i].refusal)
            diag_error(diag, NOWHERE, "-device=%s %s", devices[i].name, devices[i].refusal);
    }
}

static bool add_isa(const char *name, struct request *request)
{
    if (strcasecmp(name, "all") == 0) {
        for (size_t i = 0; i < CPU_ISA_COUNT; i++)
            request->isas[i] = true;
        return true;
    }
    if (strcasecmp(name, "default") == 0) {
        /* A machine that can run none of them can still build for the first. */
        enum cpu_isa best = CPU_ISA_SSE42;
        (void)cpu_isa_of_host(&best);
        request->isas[best] = true;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(isa_names); i++) {
        if (strcasecmp(name, isa_names[i].name) == 0) {
            request->isas[isa_names[i].isa] = true;
            return true;
        }
    }
    return false;
}

static void read_isas(const char *option, struct arena *arena, struct request *request,
                      struct diag *diag)
{
    const char *origin = option ? "-simd" : "CL_CONFIG_CPU_TARGET_ARCH";
    const char *names = option ? option : setting(origin);
    if (!names)
        names = "default";
    request->isa_is_default = strcasecmp(names, "default") == 0;
    for (char *list = arena_strdup(arena, names); list;) {
        const char *name = strsep(&list, ",");
        if (!add_isa(name, request))
            diag_error(diag, NOWHERE,
                       "unknown instruction set '%s': %s takes sse42, avx, avx2, avx512 or all",
                       name, origin);
    }
}

static bool is_one_of(const char *value, const char *const *words)
{
    while (*words && strcasecmp(value, *words) != 0)
        words++;
    return *words != NULL;
}

static void read_vectoriser_settings(struct request *request, struct diag *diag)
{
    static const char *const yes[] = {"true", "1", "yes", "on", NULL};
    static const char *const no[] = {"false", "0", "no", "off", NULL};
    const char *use = setting("CL_CONFIG_USE_VECTORIZER");
    request->vectorise = !use || is_one_of(use, yes);
    if (!request->vectorise && !is_one_of(use, no))
        diag_error(diag, NOWHERE, "CL_CONFIG_USE_VECTORIZER is '%s', but must be True or False",
                   use);

    const char *mode = setting("CL_CONFIG_CPU_VECTORIZER_MODE");
    if (!mode)
        return;
    char *end;
    unsigned long lanes = strtoul(mode, &end, 10);
    if (*end || lanes > MOST_LANES || (lanes & (lanes - 1)))
        diag_error(
            diag, NOWHERE,
            "CL_CONFIG_CPU_VECTORIZER_MODE is '%s', but must be 0 or a power of two up to %d", mode,
            MOST_LANES);
    else if (lanes == 1)
        request->vectorise = false;
    else
        request->lanes = (unsigned)lanes;
}

static const char *default_path(const char *input, const char *extension, struct arena *arena)
{
    const char *slash = strrchr(input, '/');
    const char *name = slash ? slash + 1 : input;
    if (strcmp(input, "-") == 0)
        name = "stdin";
    const char *dot = strrchr(name, '.');
    size_t length = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    return arena_format(arena, "%.*s.%s", (int)length, name, extension);
}

bool request_from_command_line(const struct command_line *line, struct arena *arena,
                               struct request *request, struct diag *diag)
{
    const char *const *values = line->values;
    *request = (struct request){
        .input = values[OPTION_INPUT],
        .build_options = values[OPTION_BO] ? values[OPTION_BO] : "",
        .log_path = values[OPTION_OUTPUT],
        .target_os = values[OPTION_TARGETOS],
        .quiet = values[OPTION_Q] != NULL,
        .scholar = values[OPTION_SCHOLAR] != NULL,
    };
    read_command(values[OPTION_CMD], request, diag);
    if (values[OPTION_DEVICE])
        check_devices(arena_strdup(arena, values[OPTION_DEVICE]), diag);
    read_isas(values[OPTION_SIMD], arena, request, diag);
    read_vectoriser_settings(request, diag);
    if (!request->input) {
        diag_error(diag, NOWHERE, "no input file: give -input=FILE, or -help for the options");
        return false;
    }
    for (size_t i = 0; i < PRODUCT_COUNT; i++) {
        const char *path = values[products[i].option];
        request->paths[i] =
            path && !*path ? default_path(request->input, products[i].extension, arena) : path;
    }
    return !diag->errors;
}
