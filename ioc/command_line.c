#include "ioc/command_line.h"

#include "ioc/response_file.h"
#include "support/spelling.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum form {
    FLAG,
    VALUE,
    OPTIONAL_VALUE
};

/* Drives both the parser and the help text. */
static const struct option_spec {
    const char *name;
    enum form form;
    const char *value, *help;
} specs[OPTION_COUNT] = {
    [OPTION_CMD] = {"cmd", VALUE, "COMMAND",
                    "build (the default), compile, link, pack, merge, info, compare or new"},
    [OPTION_INPUT] = {"input", VALUE, "FILE", "read OpenCL C, SPIR-V, SPIR or LLVM IR from FILE"},
    [OPTION_BINARY] = {"binary", VALUE, "FILES",
                       "objects, libraries or modules; or a built program"},
    [OPTION_SPV] = {"spv", VALUE, "FILES", "SPIR-V modules, as for -binary"},
    [OPTION_DEVICE] = {"device", VALUE, "LIST", "cpu (the default), gpu, or cpu,gpu"},
    [OPTION_SIMD] = {"simd", VALUE, "LIST",
                     "sse42, avx, avx2, avx512 or all; by default this machine's best"},
    [OPTION_ARCH] = {"arch", VALUE, "LIST",
                     "aarch64, GPUs, or list; by default this machine's GPUs, else skl"},
    [OPTION_BO] = {"bo", VALUE, "OPTIONS", "OpenCL build options, such as \"-DN=4 -Iinclude -g\""},
    [OPTION_SPEC_CONST] = {"spec-const", VALUE, "LIST",
                           "set SPIR-V specialisation constants, such as 1=7,2=0.5f"},
    [OPTION_IR] = {"ir", OPTIONAL_VALUE, "FILE",
                   "write the binary for clCreateProgramWithBinary (NAME.ir)"},
    [OPTION_CONTAINER] = {"container", FLAG, NULL,
                          "make that ioc's container, even for one GPU architecture"},
    [OPTION_EMBED] = {"embed", OPTIONAL_VALUE, "FILE",
                      "write the binary as a C array, with a header beside it (NAME_ir.c)"},
    [OPTION_ASM] = {"asm", OPTIONAL_VALUE, "FILE",
                    "write assembly (NAME.asm; for a GPU, NAME_KERNEL.gen)"},
    [OPTION_LLVM] = {"llvm", OPTIONAL_VALUE, "FILE", "write LLVM IR as text (NAME.ll)"},
    [OPTION_HOT] = {"hot", FLAG, NULL,
                    "list only the CPU's hot loops; alone, print their assembly"},
    [OPTION_HTML] = {"html", OPTIONAL_VALUE, "FILE",
                     "write source, IR and assembly as one linked page (NAME.html)"},
    [OPTION_REPORT] = {"report", OPTIONAL_VALUE, "FILE",
                       "write resources, diagnostics and advice as XML (NAME.xml)"},
    [OPTION_DIAGNOSTICS] = {"diagnostics", OPTIONAL_VALUE, "FILE",
                            "write the log's diagnostics as JSON (NAME.json)"},
    [OPTION_SPIR32] = {"spir32", OPTIONAL_VALUE, "FILE", "write 32-bit SPIR 1.2 (NAME_x86.spir)"},
    [OPTION_SPIR64] = {"spir64", OPTIONAL_VALUE, "FILE", "write 64-bit SPIR 1.2 (NAME_x64.spir)"},
    [OPTION_LLVM_SPIR32] = {"llvm-spir32", OPTIONAL_VALUE, "FILE",
                            "write 32-bit SPIR 1.2 as text (NAME_x86.ll)"},
    [OPTION_LLVM_SPIR64] = {"llvm-spir64", OPTIONAL_VALUE, "FILE",
                            "write 64-bit SPIR 1.2 as text (NAME_x64.ll)"},
    [OPTION_SPIRV32] = {"spirv32", OPTIONAL_VALUE, "FILE", "write 32-bit SPIR-V (NAME_x86.spirv)"},
    [OPTION_SPIRV64] = {"spirv64", OPTIONAL_VALUE, "FILE", "write 64-bit SPIR-V (NAME_x64.spirv)"},
    [OPTION_TXT_SPIRV32] = {"txt-spirv32", OPTIONAL_VALUE, "FILE",
                            "write 32-bit SPIR-V as text (NAME_x86.txtspirv)"},
    [OPTION_TXT_SPIRV64] = {"txt-spirv64", OPTIONAL_VALUE, "FILE",
                            "write 64-bit SPIR-V as text (NAME_x64.txtspirv)"},
    [OPTION_SPIRV_VERSION] = {"spirv-version", VALUE, "V",
                              "the version of SPIR-V to write: 1.0 (the default) to 1.6"},
    [OPTION_DEPFILE] = {"depfile", OPTIONAL_VALUE, "FILE",
                        "write a make rule that lists the included files (NAME.d)"},
    [OPTION_OUTPUT] = {"output", VALUE, "FILE", "write the log to FILE instead of the console"},
    [OPTION_Q] = {"q", FLAG, NULL, "log diagnostics only"},
    [OPTION_SCHOLAR] = {"scholar", FLAG, NULL, "give advice on what makes kernels slow"},
    [OPTION_TARGETOS] = {"targetos", VALUE, "OS",
                         "the CPU code's systems: linux, windows or android"},
    [OPTION_VS] = {"VS", FLAG, NULL, "ignored"},
    [OPTION_VERSION] = {"version", FLAG, NULL, "print the version"},
    [OPTION_HELP] = {"help", FLAG, NULL, "list these options"},
};

static const struct {
    const char *name;
    enum option option;
} aliases[] = {
    {"h", OPTION_HELP},
    {"txtspirv32", OPTION_TXT_SPIRV32},
    {"txtspirv64", OPTION_TXT_SPIRV64},
    /* Those of opencl-aot. */
    {"march", OPTION_SIMD},
    {"o", OPTION_IR},
};

struct parser {
    const char *const *next; /* ends with NULL */
    struct arena *arena;
    struct command_line *line;
    struct diag *diag;
    bool keeps_quotes;
    const char **guessed; /* the last optional value that was taken from a word of its own */
    struct text joined[OPTION_COUNT]; /* the values so far of the options that add up */
};

static const char *nearest_option(struct arena *arena, const char *name)
{
    const char *nearest = NULL;
    size_t best = (size_t)-1;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        size_t distance = spelling_distance(arena, name, specs[i].name);
        if (distance < best) {
            best = distance;
            nearest = specs[i].name;
        }
    }
    return nearest;
}

static bool is_build_option(const char *word)
{
    return strncmp(word, "-cl-", 4) == 0 || strncmp(word, "-D", 2) == 0 ||
           strncmp(word, "-I", 2) == 0 || strcmp(word, "-g") == 0 || strcmp(word, "-w") == 0 ||
           strcmp(word, "-Werror") == 0;
}

static void report_unknown(struct parser *parser, const char *word, const char *name)
{
    if (is_build_option(word))
        diag_error(parser->diag, NOWHERE, "unknown option '%s'; did you mean '-bo=%s'?", word,
                   word);
    else
        diag_error(parser->diag, NOWHERE, "unknown option '-%s'; did you mean '-%s'?", name,
                   nearest_option(parser->arena, name));
}

/* Drops one pair of quotes around a whole value: makefiles written for Windows pass them.
 * In `"a" "b"` the first and last are not a pair, but in `"-s "a b""` they are. */
static const char *unquote(struct arena *arena, const char *value)
{
    size_t length = strlen(value);
    if (length < 2 || value[0] != '"' || value[length - 1] != '"')
        return value;
    const char *second = strchr(value + 1, '"');
    if (second[-1] != '\\' && second[-1] != '=' && !isspace((unsigned char)second[-1]) &&
        isspace((unsigned char)second[1]))
        return value;
    return arena_strndup(arena, value + 1, length - 2);
}

/* Returns what joins the values of a repeated option, or NULL if the last one stands. */
static const char *separator_of(enum option option)
{
    if (option == OPTION_BINARY || option == OPTION_SPV || option == OPTION_SPEC_CONST)
        return ",";
    return option == OPTION_BO ? " " : NULL;
}

static void set_value(struct parser *parser, enum option option, const char *value)
{
    struct text *joined = &parser->joined[option];
    value = parser->keeps_quotes ? value : unquote(parser->arena, value);
    if (!*value && option != OPTION_BO)
        diag_error(parser->diag, NOWHERE, "-%s needs a value: -%s=%s", specs[option].name,
                   specs[option].name, specs[option].value);
    else if (option == OPTION_INPUT)
        LIST_PUSH(parser->arena, parser->line->inputs, value);
    else if (separator_of(option))
        text_format(joined, "%s%s", joined->bytes ? separator_of(option) : "", value);
    else
        parser->line->values[option] = value;
}

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1];
}

static bool is_source_name(const char *word)
{
    const char *dot = strrchr(word, '.');
    return dot && strcasecmp(dot, ".cl") == 0;
}

/* Handles an option with no `=`, whose value may be the next word. */
static void parse_bare(struct parser *parser, enum option option)
{
    const char *next = *parser->next;
    enum form form = specs[option].form;
    if (form == VALUE && next && (option == OPTION_BO || !is_option(next))) {
        set_value(parser, option, *parser->next++);
    } else if (form == VALUE) {
        diag_error(parser->diag, NOWHERE, "-%s needs a value: -%s=%s", specs[option].name,
                   specs[option].name, specs[option].value);
    } else if (form == OPTIONAL_VALUE && next && !is_option(next) && !is_source_name(next)) {
        set_value(parser, option, *parser->next++);
        parser->guessed = &parser->line->values[option];
    } else {
        parser->line->values[option] = "";
    }
}

/* Returns OPTION_COUNT for an unknown name. */
static enum option find_option(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (strcasecmp(name, aliases[i].name) == 0)
            return aliases[i].option;
    enum option option = OPTION_CMD;
    while (option < OPTION_COUNT && strcasecmp(name, specs[option].name) != 0)
        option++;
    return option;
}

static void add_target_options(struct parser *parser, const char *target, const char *value)
{
    if (!value && *parser->next)
        value = *parser->next++;
    if (value)
        LIST_PUSH(parser->arena, parser->line->target_options,
                  (struct target_options){
                      target, parser->keeps_quotes ? value : unquote(parser->arena, value)});
    else
        diag_error(parser->diag, NOWHERE, "-bo:%s needs a value: -bo:%s=OPTIONS", target, target);
}

static void parse_option(struct parser *parser, const char *word)
{
    const char *start = word + (word[1] == '-' ? 2 : 1);
    const char *equals = strchrnul(start, '=');
    const char *name = arena_strndup(parser->arena, start, (size_t)(equals - start));
    enum option option = find_option(name);
    if (strncasecmp(name, "bo:", strlen("bo:")) == 0)
        add_target_options(parser, name + strlen("bo:"), *equals ? equals + 1 : NULL);
    else if (option == OPTION_COUNT)
        report_unknown(parser, word, name);
    else if (!*equals)
        parse_bare(parser, option);
    else if (specs[option].form == FLAG)
        diag_error(parser->diag, NOWHERE, "-%s takes no value", specs[option].name);
    else
        set_value(parser, option, equals + 1);
}

static bool parse(char **words, bool keeps_quotes, struct arena *arena, struct command_line *line,
                  struct diag *diag)
{
    *line = (struct command_line){0};
    struct parser parser = {
        .arena = arena, .line = line, .diag = diag, .keeps_quotes = keeps_quotes};
    parser.next = response_files_expand(words, arena, &line->response_files, diag);
    while (parser.next && *parser.next && !diag->errors) {
        const char *word = *parser.next++;
        if (is_option(word))
            parse_option(&parser, word);
        else
            set_value(&parser, OPTION_INPUT, word);
    }
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (parser.joined[i].bytes)
            line->values[i] = arena_strdup(arena, parser.joined[i].bytes);
        text_free(&parser.joined[i]);
    }
    /* In `ioc -asm kernel.txt`, the file can only be the input. */
    if (!line->inputs.count && !line->values[OPTION_BINARY] && !line->values[OPTION_SPV] &&
        parser.guessed && *parser.guessed && **parser.guessed) {
        LIST_PUSH(arena, line->inputs, *parser.guessed);
        *parser.guessed = "";
    }
    return !diag->errors;
}

bool command_line_parse(char **words, struct arena *arena, struct command_line *line,
                        struct diag *diag)
{
    return parse(words, false, arena, line, diag);
}

bool command_line_parse_exact(char **words, struct arena *arena, struct command_line *line,
                              struct diag *diag)
{
    return parse(words, true, arena, line, diag);
}

const char *command_line_setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

void command_line_help(struct text *text)
{
    enum {
        HELP_COLUMN = 23
    };
    text_format(text, "Usage: ioc [OPTION]... FILE...\n"
                      "Compile OpenCL C ahead of time.\n\nOptions:\n");
    for (const struct option_spec *spec = specs; spec < specs + OPTION_COUNT; spec++) {
        size_t start = text->length;
        text_format(text, "  -%s", spec->name);
        if (spec->form != FLAG)
            text_format(text, spec->form == VALUE ? "=%s" : "[=%s]", spec->value);
        text_format(text, "%*s%s\n", HELP_COLUMN - (int)(text->length - start), "", spec->help);
    }
    text_format(text,
                "\nNAME is the input's name, less its folder and extension. A FILE of - is\n"
                "standard input or output. LIST and FILES have commas between their items.\n"
                "Several inputs are built one by one, unless they are linked. An output that ends\n"
                "in / is a folder to hold the default name. @FILE stands for the words in FILE.\n"
                "With a device, vendor or architecture, -bo:TARGET=OPTIONS holds for that alone.\n"
                "See ioc(1) for more.\n");
}
