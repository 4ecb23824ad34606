#include "ioc/request.h"

#include "portable/spirv/spirv.h"
#include "support/outputs.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_LANES = 64
};

static const struct {
    enum option option;
    const char *suffix;
} products[PRODUCT_COUNT] = {
    [PRODUCT_IR] = {OPTION_IR, ".ir"},
    [PRODUCT_EMBED] = {OPTION_EMBED, "_ir.c"},
    [PRODUCT_EMBED_HEADER] = {OPTION_EMBED, "_ir.h"},
    [PRODUCT_ASM] = {OPTION_ASM, ".asm"},
    [PRODUCT_LLVM] = {OPTION_LLVM, ".ll"},
    [PRODUCT_HTML] = {OPTION_HTML, ".html"},
    [PRODUCT_REPORT] = {OPTION_REPORT, ".xml"},
    [PRODUCT_SPIR32] = {OPTION_SPIR32, "_x86.spir"},
    [PRODUCT_SPIR32_TEXT] = {OPTION_LLVM_SPIR32, "_x86.ll"},
    [PRODUCT_SPIR64] = {OPTION_SPIR64, "_x64.spir"},
    [PRODUCT_SPIR64_TEXT] = {OPTION_LLVM_SPIR64, "_x64.ll"},
    [PRODUCT_SPIRV32] = {OPTION_SPIRV32, "_x86.spirv"},
    [PRODUCT_SPIRV32_TEXT] = {OPTION_TXT_SPIRV32, "_x86.txtspirv"},
    [PRODUCT_SPIRV64] = {OPTION_SPIRV64, "_x64.spirv"},
    [PRODUCT_SPIRV64_TEXT] = {OPTION_TXT_SPIRV64, "_x64.txtspirv"},
    [PRODUCT_DIAGNOSTICS] = {OPTION_DIAGNOSTICS, ".json"},
    [PRODUCT_DEPFILE] = {OPTION_DEPFILE, ".d"},
};

static const char *const commands[] = {[COMMAND_BUILD] = "build",    [COMMAND_COMPILE] = "compile",
                                       [COMMAND_LINK] = "link",      [COMMAND_INFO] = "info",
                                       [COMMAND_MERGE] = "merge",    [COMMAND_PACK] = "pack",
                                       [COMMAND_COMPARE] = "compare"};

static enum command read_command(const char *name, struct diag *diag)
{
    for (size_t i = 0; name && i < COUNT_OF(commands); i++)
        if (strcasecmp(name, commands[i]) == 0)
            return (enum command)i;
    if (name)
        diag_error(diag, NOWHERE,
                   "unknown command '%s': -cmd takes build, compile, link, pack, merge, info, "
                   "compare or new",
                   name);
    return COMMAND_BUILD;
}

static unsigned read_spirv_version(const char *text, struct diag *diag)
{
    if (!text)
        return 0;
    if (strncmp(text, "1.", 2) == 0 && text[2] >= '0' && text[2] <= '0' + IR_SPIRV_NEWEST_MINOR &&
        !text[3])
        return (unsigned)(text[2] - '0');
    diag_error(diag, NOWHERE, "unknown version '%s': -spirv-version takes 1.0 to 1.%d", text,
               IR_SPIRV_NEWEST_MINOR);
    return 0;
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
    const char *use = command_line_setting("CL_CONFIG_USE_VECTORIZER");
    request->vectorise = !use || is_one_of(use, yes);
    if (!request->vectorise && !is_one_of(use, no))
        diag_error(diag, NOWHERE, "CL_CONFIG_USE_VECTORIZER is '%s', but must be True or False",
                   use);

    const char *mode = command_line_setting("CL_CONFIG_CPU_VECTORIZER_MODE");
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

static void add_inputs(const char *names, struct arena *arena, struct request *request)
{
    for (char *list = names ? arena_strdup(arena, names) : NULL; list;)
        LIST_PUSH(arena, request->inputs, strsep(&list, ","));
}

static const char *name_of(const char *input, struct arena *arena)
{
    const char *slash = strrchr(input, '/');
    const char *name = slash ? slash + 1 : input;
    if (strcmp(input, "-") == 0)
        return "stdin";
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? arena_strndup(arena, name, (size_t)(dot - name)) : name;
}

static bool takes_default_name(const char *value)
{
    return !*value || value[strlen(value) - 1] == '/';
}

static void set_path(struct request *request, enum product product, const char *value,
                     struct arena *arena)
{
    request->paths[product] = value;
    if (!value || !takes_default_name(value))
        return;
    const char *stem = arena_format(arena, "%s%s", value, request->name);
    request->paths[product] = arena_format(arena, "%s%s", stem,
                                           product == PRODUCT_IR && request->command == COMMAND_PACK
                                               ? ".iocpack"
                                               : products[product].suffix);
    if (product == PRODUCT_ASM)
        request->asm_stem = stem;
}

/* A stream has no place beside it for a header. */
static void name_embedded_files(struct request *request, struct arena *arena)
{
    const char *path = request->paths[PRODUCT_EMBED], *slash = strrchr(path, '/');
    bool is_stream = output_is_stream(path);
    request->embed_name =
        is_stream ? arena_format(arena, "%s_ir", request->name) : name_of(path, arena);
    request->paths[PRODUCT_EMBED_HEADER] =
        is_stream ? NULL
                  : arena_format(arena, "%.*s%s.h", slash ? (int)(slash + 1 - path) : 0, path,
                                 request->embed_name);
}

static void read_hot(struct request *request, struct diag *diag)
{
    request->only_hot_loops = true;
    if (!request_wants_any(request, PRODUCT_ASM, PRODUCT_LLVM))
        request->paths[PRODUCT_ASM] = "-";
    if (targets_count(&request->targets, TARGET_CPU) < request->targets.list.count)
        diag_error(diag, NOWHERE, "-hot is only for the CPU");
    else if (request->command == COMMAND_COMPILE && request->paths[PRODUCT_LLVM])
        diag_error(diag, NOWHERE,
                   "-hot needs a build: the IR of -cmd=compile has no hot loops yet");
}

static void read_outputs(const struct command_line *line, struct arena *arena,
                         struct request *request, struct diag *diag)
{
    request->name = name_of(basename(arena_strdup(arena, request->inputs.items[0])), arena);
    for (enum product product = PRODUCT_IR; product < PRODUCT_COUNT; product++)
        set_path(request, product, line->values[products[product].option], arena);
    if (request->paths[PRODUCT_EMBED])
        name_embedded_files(request, arena);
    if (line->values[OPTION_HOT])
        read_hot(request, diag);

    /* Makefiles written for Intel's ioc count on the files that a GPU build left behind. */
    request->outputs_are_implied = request->command == COMMAND_BUILD &&
                                   targets_count(&request->targets, TARGET_GPU) &&
                                   !request_wants_any(request, PRODUCT_IR, PRODUCT_SPIRV64_TEXT);
    if (request->outputs_are_implied) {
        set_path(request, PRODUCT_IR, "", arena);
        set_path(request, PRODUCT_ASM, "", arena);
    }
    if (request->paths[PRODUCT_ASM] && !targets_count(&request->targets, TARGET_CPU) &&
        !targets_count(&request->targets, TARGET_GPU))
        diag_error(diag, NOWHERE,
                   "-asm needs a target with machine code; for SPIR-V and SPIR as text, use "
                   "-txt-spirv64 and -llvm-spir64");
    if (request->command > COMMAND_INFO && request_wants_any(request, PRODUCT_ASM, PRODUCT_DEPFILE))
        diag_error(diag, NOWHERE, "-cmd=%s takes no output option but -ir, -embed and -output",
                   commands[request->command]);
    else if (request->command == COMMAND_PACK &&
             !request_wants_any(request, PRODUCT_IR, PRODUCT_EMBED))
        set_path(request, PRODUCT_IR, "", arena);
    else if (request->command == COMMAND_MERGE &&
             !request_wants_any(request, PRODUCT_IR, PRODUCT_EMBED))
        diag_error(diag, NOWHERE, "-cmd=merge needs -ir=FILE or -embed=FILE");
    if (request->command == COMMAND_INFO &&
        (request_wants_any(request, PRODUCT_IR, PRODUCT_EMBED) ||
         request_wants_any(request, PRODUCT_LLVM, PRODUCT_DEPFILE)))
        diag_error(diag, NOWHERE, "-cmd=info takes no output option but -asm and -output");
}

/* By default the page has a name that no build's own page has. */
static void read_comparison(const struct command_line *line, struct arena *arena,
                            struct request *request, struct diag *diag)
{
    bool has_others = line->target_options.count > 0;
    for (enum option option = OPTION_CMD; option < OPTION_COUNT; option++)
        has_others |= line->values[option] && option != OPTION_CMD && option != OPTION_HTML &&
                      option != OPTION_OUTPUT && option != OPTION_Q;
    if (request->inputs.count != 2 || has_others) {
        diag_error(diag, NOWHERE,
                   "-cmd=compare takes two files that -report wrote, and no option but -html, "
                   "-output and -q");
        return;
    }
    request->name = arena_format(arena, "%s_compared", name_of(request->inputs.items[1], arena));
    set_path(request, PRODUCT_HTML, line->values[OPTION_HTML], arena);
}

bool request_from_command_line(const struct command_line *line, struct arena *arena,
                               struct request *request, struct diag *diag)
{
    const char *const *values = line->values;
    *request = (struct request){
        .source_count = line->inputs.count,
        .response_files = line->response_files,
        .build_options = values[OPTION_BO] ? values[OPTION_BO] : "",
        .target_options = line->target_options,
        .names_targets = values[OPTION_ARCH] || values[OPTION_SIMD],
        .force_container = values[OPTION_CONTAINER] != NULL,
        .log_path = values[OPTION_OUTPUT],
        .target_os = values[OPTION_TARGETOS],
        .quiet = values[OPTION_Q] != NULL,
        .scholar = values[OPTION_SCHOLAR] != NULL,
        .portable32 = &target_portable32,
        .portable64 = &target_portable64,
    };
    request->command = read_command(values[OPTION_CMD], diag);
    diag->stage = DIAG_IN_TARGETS;
    request->targets = targets_from_command_line(line, arena, diag);
    diag->stage = DIAG_IN_COMMAND;
    for (unsigned i = 0; i < line->target_options.count; i++)
        if (!targets_know(line->target_options.items[i].target))
            diag_error(diag, NOWHERE,
                       "unknown target in -bo:%s: it takes cpu, gpu, intel, nvidia, amd, an "
                       "instruction set or an architecture",
                       line->target_options.items[i].target);
    request->spirv_minor_version = read_spirv_version(values[OPTION_SPIRV_VERSION], diag);
    if (values[OPTION_SPEC_CONST])
        request->constants = spec_constants_parse(values[OPTION_SPEC_CONST], arena, diag);
    read_vectoriser_settings(request, diag);

    for (unsigned i = 0; i < line->inputs.count; i++)
        LIST_PUSH(arena, request->inputs, line->inputs.items[i]);
    add_inputs(values[OPTION_BINARY], arena, request);
    add_inputs(values[OPTION_SPV], arena, request);
    if (request->command == COMMAND_COMPARE) {
        read_comparison(line, arena, request, diag);
        return !diag->errors;
    }
    if (!request->inputs.count) {
        diag_error(diag, NOWHERE, "no input file: give -%s=FILE, or -help for the options",
                   request->command >= COMMAND_LINK && request->command != COMMAND_PACK ? "binary"
                                                                                        : "input");
        return false;
    }
    read_outputs(line, arena, request, diag);
    return !diag->errors;
}

bool request_is_batch(const struct command_line *line)
{
    const char *command = line->values[OPTION_CMD];
    const char *const joining[] = {commands[COMMAND_LINK], commands[COMMAND_MERGE],
                                   commands[COMMAND_PACK], commands[COMMAND_COMPARE], NULL};
    return line->inputs.count > 1 && !(command && is_one_of(command, joining));
}

bool request_for_one_input(const struct command_line *line, unsigned index, struct arena *arena,
                           struct request *request, struct diag *diag)
{
    for (enum product product = PRODUCT_IR; product < PRODUCT_COUNT; product++) {
        const char *value = line->values[products[product].option];
        if (value && !takes_default_name(value) && strcmp(value, "/dev/null") != 0) {
            diag_error(diag, NOWHERE,
                       "more than one input would be written to '%s': give that option no value, "
                       "or a folder that ends in /",
                       value);
            return false;
        }
    }
    struct command_line own = *line;
    own.inputs = (option_words){&line->inputs.items[index], 1, 1};
    bool ok = request_from_command_line(&own, arena, request, diag);
    request->batch_inputs = line->inputs;
    return ok;
}

const char *request_options_for(const struct request *request, const struct target *target,
                                struct arena *arena)
{
    const char *options = request->build_options;
    for (unsigned i = 0; i < request->target_options.count; i++)
        if (target_is(target, request->target_options.items[i].target))
            options =
                arena_format(arena, "%s\t%s", options, request->target_options.items[i].options);
    return options;
}

bool request_wants_any(const struct request *request, enum product first, enum product last)
{
    for (enum product product = first; product <= last; product++)
        if (request->paths[product])
            return true;
    return false;
}

bool request_wants_advice(const struct request *request)
{
    return request->scholar || request_wants_any(request, PRODUCT_HTML, PRODUCT_REPORT);
}

const char *request_command_name(const struct request *request)
{
    return commands[request->command];
}

bool request_needs_targets(const struct request *request)
{
    return request_wants_any(request, PRODUCT_IR, PRODUCT_REPORT) ||
           !request_wants_any(request, PRODUCT_SPIR32, PRODUCT_SPIRV64_TEXT);
}
