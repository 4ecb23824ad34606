#include "frontend/build_options.h"

#include "support/option_word.h"
#include "targets/device.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum action {
    PASS_ON,
    RECORD, /* no more than setting its field, if it has one */
    MACRO,
    WARNING,
    INCLUDE,
    STANDARD,
    SOURCE_NAME,
    LANGUAGE,
    NO_OPTIMISATION,
    /* From here on they are one vendor's. */
    FOR_INTEL,
    FOR_NVIDIA,
    NVIDIA_REGISTERS,
    NVIDIA_LEVEL,
    AMD_LEVEL
};

enum form {
    FLAG,
    JOINED,   /* -cl-std=V */
    SEPARATE, /* -s V */
    EITHER    /* -DV or -D V */
};

#define FIELD(name) offsetof(struct build_options, name)

static const struct option_spec {
    const char *name;
    enum form form;
    enum action action;
    size_t field; /* the offset of a flag to set, or 0 */
} specs[] = {
    {"-D", EITHER, MACRO, 0},
    {"-U", EITHER, MACRO, 0},
    {"-I", EITHER, INCLUDE, 0},
    {"-s", SEPARATE, SOURCE_NAME, 0},
    {"-g", FLAG, RECORD, FIELD(debug_info)},
    {"-check-bounds", FLAG, RECORD, FIELD(check_bounds)},
    {"-w", FLAG, PASS_ON, 0},
    {"-Werror", FLAG, RECORD, FIELD(warnings_are_errors)},
    {"-W", EITHER, WARNING, 0},
    {"-cl-std=", JOINED, STANDARD, 0},
    {"-cl-opt-disable", FLAG, NO_OPTIMISATION, 0},
    {"-cl-single-precision-constant", FLAG, PASS_ON, 0},
    {"-cl-fp32-correctly-rounded-divide-sqrt", FLAG, PASS_ON, FIELD(correctly_rounded_divide_sqrt)},
    {"-cl-mad-enable", FLAG, PASS_ON, FIELD(mad_enable)},
    {"-cl-no-signed-zeros", FLAG, PASS_ON, FIELD(no_signed_zeros)},
    {"-cl-unsafe-math-optimizations", FLAG, PASS_ON, FIELD(unsafe_math)},
    {"-cl-finite-math-only", FLAG, PASS_ON, FIELD(finite_math)},
    {"-cl-fast-relaxed-math", FLAG, PASS_ON, FIELD(fast_relaxed_math)},
    {"-cl-denorms-are-zero", FLAG, RECORD, FIELD(denorms_are_zero)},
    {"-cl-kernel-arg-info", FLAG, RECORD, FIELD(kernel_arg_info)},
    {"-create-library", FLAG, RECORD, FIELD(create_library)},
    {"-enable-link-options", FLAG, RECORD, FIELD(enable_link_options)},
    {"-cl-uniform-work-group-size", FLAG, PASS_ON, FIELD(uniform_groups)},
    /* Permissions that change nothing here. */
    {"-cl-strict-aliasing", FLAG, RECORD, 0},
    {"-cl-no-subgroup-ifp", FLAG, RECORD, 0},
    /* Those of cl_khr_spir. Inputs are recognised by their content. */
    {"-x", SEPARATE, LANGUAGE, 0},
    {"-spir-std=1.0", FLAG, RECORD, 0},
    {"-spir-std=1.2", FLAG, RECORD, 0},
    /* Intel's. These ask for line tables, and a profile needs them to be kept. */
    {"-gline-tables-only", FLAG, RECORD, FIELD(debug_info)},
    {"-profiling", FLAG, RECORD, FIELD(debug_info)},
    {"-coverage", FLAG, RECORD, FIELD(debug_info)},
    /* GPU vendors'. */
    {"-cl-intel-", JOINED, FOR_INTEL, 0},
    {"-cl-nv-maxrregcount", EITHER, NVIDIA_REGISTERS, 0},
    {"-cl-nv-opt-level", EITHER, NVIDIA_LEVEL, 0},
    {"-cl-nv-verbose", FLAG, FOR_NVIDIA, FIELD(nvidia_is_verbose)},
    {"-cl-nv-cstd=", JOINED, STANDARD, 0},
    {"-O", JOINED, AMD_LEVEL, 0},
    /* The device decides these. */
    {"-triple", SEPARATE, RECORD, 0},
    {"-target-triple", SEPARATE, RECORD, 0},
};

/* The first is the default. */
static const struct language_standard standards[] = {
    {"CL1.2", 120}, {"CL1.0", 100}, {"CL1.1", 110},    {"CL2.0", 200},     {"CL3.0", 300},
    {"CL3.1", 310}, {"CLC++", 200}, {"CLC++1.0", 200}, {"CLC++2021", 300},
};

static bool split(const char *text, struct arena *arena, option_words *words)
{
    size_t size = strlen(text) + 1;
    char *word = ARENA_NEW(arena, char, size);
    while (option_word_next(&text, word, size))
        LIST_PUSH(arena, *words, arena_strdup(arena, word));
    return text != NULL;
}

static const struct option_spec *find_spec(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        bool is_prefix = specs[i].form == JOINED || specs[i].form == EITHER;
        if (strncmp(word, specs[i].name, strlen(specs[i].name) + !is_prefix) == 0)
            return &specs[i];
    }
    return NULL;
}

static void set_standard(struct build_options *options, const char *value, struct diag *diag)
{
    for (size_t i = 0; i < COUNT_OF(standards); i++) {
        if (strcasecmp(value, standards[i].name) == 0) {
            options->standard = &standards[i];
            return;
        }
    }
    diag_error(diag, NOWHERE,
               "-cl-std=%s is not supported: the versions are CL1.0, CL1.1, CL1.2, CL2.0, CL3.0, "
               "CL3.1, CLC++, CLC++1.0 and CLC++2021",
               value);
}

static int read_number(const struct option_spec *spec, const char *value, long least, long most,
                       struct diag *diag)
{
    char *end;
    value += *value == '=';
    long number = strtol(value, &end, 10);
    if (end == value || *end || number < least || number > most)
        diag_error(diag, NOWHERE, "build option %s takes a number from %ld to %ld, not '%s'",
                   spec->name, least, most, value);
    return (int)number;
}

static void apply_vendors(const struct option_spec *spec, const char *value, struct arena *arena,
                          struct build_options *options, struct diag *diag)
{
    option_words *words = &options->nvidia_words;
    if (spec->action == FOR_INTEL) {
        words = &options->intel_words;
    } else if (spec->action == AMD_LEVEL) {
        words = &options->amd_words;
        options->amd_level = read_number(spec, value, 0, 5, diag);
    } else if (spec->action == NVIDIA_LEVEL) {
        options->nvidia_level = read_number(spec, value, 0, 4, diag);
    } else if (spec->action == NVIDIA_REGISTERS) {
        options->most_registers = (unsigned)read_number(spec, value, 1, 255, diag);
    }
    LIST_PUSH(arena, *words, arena_format(arena, "%s%s", spec->name, value));
}

static void apply(const struct option_spec *spec, const char *value, struct arena *arena,
                  struct build_options *options, struct diag *diag)
{
    if (spec->field)
        *(bool *)((char *)options + spec->field) = true;
    switch (spec->action) {
    case PASS_ON:
        LIST_PUSH(arena, options->clang_args, spec->name);
        break;
    case RECORD:
        break;
    case MACRO:
        LIST_PUSH(arena, options->clang_args, spec->name);
        LIST_PUSH(arena, options->clang_args, value);
        break;
    case WARNING:
        LIST_PUSH(arena, options->clang_args, arena_format(arena, "-W%s", value));
        break;
    case INCLUDE:
        LIST_PUSH(arena, options->include_folders, value);
        break;
    case STANDARD:
        set_standard(options, value, diag);
        break;
    case SOURCE_NAME:
        options->source_name = value;
        break;
    case NO_OPTIMISATION:
        options->optimise = false;
        break;
    case LANGUAGE:
        if (strcmp(value, "spir") != 0 && strcmp(value, "cl") != 0 && strcmp(value, "clc++") != 0)
            diag_error(diag, NOWHERE, "build option -x takes spir, cl or clc++, not '%s'", value);
        break;
    default:
        apply_vendors(spec, value, arena, options, diag);
    }
}

static void add_implied_options(struct build_options *options)
{
    options->finite_math |= options->fast_relaxed_math;
    options->unsafe_math |= options->fast_relaxed_math;
    options->mad_enable |= options->unsafe_math;
    options->no_signed_zeros |= options->unsafe_math;
}

/* In the words of Intel's compiler, with no label. */
static void report_unknown(const struct text *words, struct arena *arena, struct diag *diag)
{
    if (!words->length)
        return;
    const char *error = arena_format(arena, "Unrecognized build options:%s", words->bytes);
    diag_add(diag, (struct diag_record){DIAG_ERROR, .text = error,
                                        .in_log = arena_format(arena, "%s\n", error)});
}

void frontend_check_dialects(const struct build_options *options, unsigned dialects,
                             struct arena *arena, struct diag *diag)
{
    const option_words words[] = {[TARGET_INTEL_DIALECT] = options->intel_words,
                                  [TARGET_NVIDIA_DIALECT] = options->nvidia_words,
                                  [TARGET_AMD_DIALECT] = options->amd_words};
    struct text unknown = {0};
    for (unsigned dialect = 0; dialect < COUNT_OF(words); dialect++)
        for (unsigned i = 0; !(dialects >> dialect & 1) && i < words[dialect].count; i++)
            text_format(&unknown, " %s", words[dialect].items[i]);
    report_unknown(&unknown, arena, diag);
    text_free(&unknown);
}

bool frontend_parse_options(const char *text, struct arena *arena, struct build_options *options,
                            struct diag *diag)
{
    *options = (struct build_options){
        .standard = standards, .optimise = true, .nvidia_level = -1, .amd_level = -1};
    option_words words = {0};
    if (!split(text, arena, &words)) {
        diag_error(diag, NOWHERE, "a quotation mark in the build options is not closed");
        return false;
    }

    unsigned errors = diag->errors;
    struct text unknown = {0};
    for (unsigned i = 0; i < words.count; i++) {
        const struct option_spec *spec = find_spec(words.items[i]);
        if (!spec) {
            if (*words.items[i])
                text_format(&unknown, " %s", words.items[i]);
            continue;
        }
        const char *value = words.items[i] + strlen(spec->name);
        value += strspn(value, " \t"); /* as in "-I folder", quoted whole */
        if (!*value && (spec->form == SEPARATE || spec->form == EITHER)) {
            if (++i == words.count) {
                diag_error(diag, NOWHERE, "build option %s needs a value", spec->name);
                break;
            }
            value = words.items[i];
        }
        apply(spec, value, arena, options, diag);
    }
    report_unknown(&unknown, arena, diag);
    text_free(&unknown);
    add_implied_options(options);
    return diag->errors == errors;
}
