#include "tools/analyze/settings.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The options from OPTION_INPUT to OPTION_LOCAL come again from OPTION_REF_INPUT, in order. */
enum option {
    OPTION_INPUT,
    OPTION_KERNEL,
    OPTION_BO,
    OPTION_PLATFORM,
    OPTION_DEVICE,
    OPTION_GLOBAL,
    OPTION_LOCAL,
    OPTION_OFFSET,
    OPTION_ARG,
    OPTION_SEED,
    OPTION_LIST,
    OPTION_RUNS,
    OPTION_SWEEP,
    OPTION_TIMEOUT,
    OPTION_PRINT,
    OPTION_SAVE,
    OPTION_EXPECT,
    OPTION_REF_INPUT,
    OPTION_REF_KERNEL,
    OPTION_REF_BO,
    OPTION_REF_PLATFORM,
    OPTION_REF_DEVICE,
    OPTION_REF_GLOBAL,
    OPTION_REF_LOCAL,
    OPTION_COMPARE,
    OPTION_ABS,
    OPTION_REL,
    OPTION_ULP,
    OPTION_COUNT
};

static const struct tool_option options[OPTION_COUNT] = {
    [OPTION_INPUT] = {"input", "FILE", "OpenCL C, SPIR-V or a program binary"},
    [OPTION_KERNEL] = {"kernel", "NAME", "the kernel to run, if there are several"},
    [OPTION_BO] = {"bo", "OPTIONS", "OpenCL build options"},
    [OPTION_PLATFORM] = {"platform", "NAME", "part of a platform's name, or its index"},
    [OPTION_DEVICE] = {"device", "NAME", "part of a device's name, its index, or its type"},
    [OPTION_GLOBAL] = {"global", "SIZE", "the global size, such as 4096 or 640x480"},
    [OPTION_LOCAL] = {"local", "SIZE", "the local size; with -sweep, give each one to try"},
    [OPTION_OFFSET] = {"offset", "SIZE", "the global offset"},
    [OPTION_ARG] = {"arg", "ARG=SPEC", "set an argument; with no ARG=, the next one"},
    [OPTION_SEED] = {"seed", "N", "the seed of random data (1)"},
    [OPTION_LIST] = {"list", NULL, "show the kernels' signatures, and run nothing"},
    [OPTION_RUNS] = {"runs", "N", "how many runs to time, after the first (10)"},
    [OPTION_SWEEP] = {"sweep", NULL, "time a range of local sizes, and name the best"},
    [OPTION_TIMEOUT] = {"timeout", "SECONDS", "the limit on a build or a run (60); 0 for none"},
    [OPTION_PRINT] = {"print", "ARG", "print an argument after the first run"},
    [OPTION_SAVE] = {"save", "ARG=FILE", "write it to FILE, raw or as .png"},
    [OPTION_EXPECT] = {"expect", "ARG=FILE", "compare it with FILE, raw or .png"},
    [OPTION_REF_INPUT] = {"ref-input", "FILE", "compare with a run of this program"},
    [OPTION_REF_KERNEL] = {"ref-kernel", "NAME", "compare with a run of this kernel"},
    [OPTION_REF_BO] = {"ref-bo", "OPTIONS", "compare with a build with these options instead"},
    [OPTION_REF_PLATFORM] = {"ref-platform", "NAME", "compare with a run on this platform"},
    [OPTION_REF_DEVICE] = {"ref-device", "NAME", "compare with a run on this device"},
    [OPTION_REF_GLOBAL] = {"ref-global", "SIZE", "compare with a run of this global size"},
    [OPTION_REF_LOCAL] = {"ref-local", "SIZE", "compare with a run of this local size"},
    [OPTION_COMPARE] = {"compare", "ARG", "compare this with that run, not every output"},
    [OPTION_ABS] = {"abs", "X", "accept a difference of up to X"},
    [OPTION_REL] = {"rel", "X", "accept a difference of up to X times the expected value"},
    [OPTION_ULP] = {"ulp", "N", "accept a difference of up to N units in the last place"},
};

static const struct tool tool = {
    .name = "ioc-analyze",
    .operands = "FILE",
    .summary = "Run, time and check one OpenCL kernel, with no host program.",
    .notes = "ARG is an argument's name, or its position from 0. A SPEC is, for\n"
             "  a value:       [TYPE:]NUMBER,...                   n=7  v=1,2,3,4\n"
             "  a buffer:      [TYPE:][SIZE:][DATA]                a=1024:random:-1,1\n"
             "  an image:      [ORDER:][CHANNEL:][SIZE:][DATA]     i=r:float:64x64:ramp\n"
             "  local memory:  local[:TYPE][:SIZE]                 t=local:256\n"
             "  a sampler:     [normalized:][ADDRESSING:][FILTER]  s=clamp:linear\n"
             "DATA is zero, fill:NUMBER,..., ramp[:START[,STEP]], random[:MIN,MAX] or file:PATH.\n"
             "The exit status is 1 if outputs differ, 2 for a mistake, 3 if the kernel fails.\n",
    .options = options,
    .option_count = OPTION_COUNT,
};

bool extent_read(const char *text, size_t least, struct extent *extent)
{
    *extent = (struct extent){0, {1, 1, 1}};
    for (size_t total = 1; extent->dimensions < 3 && isdigit((unsigned char)*text);) {
        char *end;
        errno = 0;
        size_t part = extent->at[extent->dimensions++] = strtoul(text, &end, 10);
        if (errno || part < least || __builtin_mul_overflow(total, part, &total))
            return false;
        if (*end != 'x' && *end != ',')
            return !*end;
        text = end + 1;
    }
    return false;
}

size_t extent_total(struct extent extent)
{
    return extent.at[0] * extent.at[1] * extent.at[2];
}

const char *extent_text(struct arena *arena, struct extent extent)
{
    const char *text = extent.dimensions ? "" : "default";
    for (unsigned i = 0; i < extent.dimensions; i++)
        text = arena_format(arena, "%s%s%zu", text, i ? "x" : "", extent.at[i]);
    return text;
}

static struct extent read_extent(const struct tool_line *line, size_t option, size_t least)
{
    struct extent extent = {0, {1, 1, 1}};
    for (unsigned i = 0; i < line->values[option].count; i++)
        if (!extent_read(line->values[option].items[i], least, &extent))
            tool_fail(EXIT_USAGE, "-%s needs one to three numbers from %zu, as in 64x8, not '%s'",
                      options[option].name, least, line->values[option].items[i]);
    return extent;
}

static double read_tolerance(const struct tool_line *line, enum option option)
{
    const char *text = tool_value(line, option);
    if (!text)
        return 0;
    char *end;
    double number = strtod(text, &end);
    if (*end || !(number >= 0))
        tool_fail(EXIT_USAGE, "-%s needs a number that is not negative, not '%s'",
                  options[option].name, text);
    return number;
}

static struct target read_target(const struct tool_line *line, size_t first, struct arena *arena)
{
    struct target target = {
        .input = tool_value(line, first + OPTION_INPUT),
        .kernel = tool_value(line, first + OPTION_KERNEL),
        .platform = tool_value(line, first + OPTION_PLATFORM),
        .device = tool_value(line, first + OPTION_DEVICE),
        .global = read_extent(line, first + OPTION_GLOBAL, 1),
        .local = read_extent(line, first + OPTION_LOCAL, 1),
        .options = "",
    };
    const tool_words *words = &line->values[first + OPTION_BO];
    for (unsigned i = 0; i < words->count; i++)
        target.options = arena_format(arena, "%s %s", target.options, words->items[i]);
    return target;
}

/* The sizes, and the name of a kernel that is alone, are inherited once they are known. */
static void inherit(struct target *reference, const struct target *target)
{
    if (!reference->input)
        reference->input = target->input;
    if (!*reference->options)
        reference->options = target->options;
    if (!reference->platform && !reference->device) {
        reference->platform = target->platform;
        reference->device = target->device;
    }
}

static const char *read_input(const struct tool_line *line)
{
    const tool_words *named = &line->values[OPTION_INPUT];
    if (named->count + line->operands.count != 1)
        tool_fail(EXIT_USAGE,
                  "give one input file, with the kernel in it; -help lists the options");
    return named->count ? named->items[0] : line->operands.items[0];
}

struct settings settings_parse(char **words, struct arena *arena)
{
    struct tool_line line = tool_parse(&tool, words, arena);
    struct settings settings = {
        .target = read_target(&line, OPTION_INPUT, arena),
        .reference = read_target(&line, OPTION_REF_INPUT, arena),
        .offset = read_extent(&line, OPTION_OFFSET, 0),
        .arguments = line.values[OPTION_ARG],
        .saves = line.values[OPTION_SAVE],
        .prints = line.values[OPTION_PRINT],
        .expects = line.values[OPTION_EXPECT],
        .compares = line.values[OPTION_COMPARE],
        .locals = line.values[OPTION_LOCAL],
        .tolerance = {read_tolerance(&line, OPTION_ABS), read_tolerance(&line, OPTION_REL),
                      tool_number(&line, OPTION_ULP, 0, UINT64_MAX, 0)},
        .seed = tool_number(&line, OPTION_SEED, 0, UINT64_MAX, 1),
        .runs = tool_number(&line, OPTION_RUNS, 0, 1000000, 10),
        .seconds = tool_number(&line, OPTION_TIMEOUT, 0, 1000000, 60),
        .list = tool_value(&line, OPTION_LIST),
        .sweep = tool_value(&line, OPTION_SWEEP),
    };
    settings.target.input = read_input(&line);
    inherit(&settings.reference, &settings.target);
    for (size_t option = OPTION_REF_INPUT; option <= OPTION_REF_LOCAL; option++)
        settings.has_reference |= tool_value(&line, option) != NULL;

    if (settings.compares.count && !settings.has_reference)
        tool_fail(EXIT_USAGE, "-compare needs a run to compare with, such as -ref-kernel=NAME");
    if (settings.sweep && !settings.runs)
        tool_fail(EXIT_USAGE, "-sweep needs -runs of 1 or more");
    return settings;
}
