#include "tools/common/options.h"

#include "support/spelling.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct tool_option version_option = {"version", NULL, "print the version"};
static const struct tool_option help_option = {"help", NULL, "list these options"};

/* A tool may have been started through a link of another name. */
static const char *tool_name;

void (*tool_exit)(int status) = exit;

void tool_fail(int status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    (void)fflush(stdout);
    (void)fprintf(stderr, "%s: error: ", tool_name ? tool_name : program_invocation_short_name);
    (void)vfprintf(stderr, format, args);
    (void)fputc('\n', stderr);
    va_end(args);
    tool_exit(status);
    __builtin_unreachable();
}

static void print_option(const struct tool_option *option)
{
    const int help_column = 25;
    int width = printf("  -%s", option->name);
    if (option->value)
        width += printf("=%s", option->value);
    printf("%*s  %s\n", width < help_column ? help_column - width : 0, "", option->help);
}

static void print_help(const struct tool *tool)
{
    printf("Usage: %s [OPTION]...%s%s\n%s\n\nOptions:\n", tool->name, tool->operands ? " " : "",
           tool->operands ? tool->operands : "", tool->summary);
    for (size_t i = 0; i < tool->option_count; i++)
        print_option(&tool->options[i]);
    print_option(&version_option);
    print_option(&help_option);
    printf("\n%sSee %s(1) for more.\n", tool->notes ? tool->notes : "", tool->name);
}

static _Noreturn void answer_and_exit(const struct tool *tool, const struct tool_option *option)
{
    if (option == &help_option)
        print_help(tool);
    else
        printf("%s %s\n", tool->name, IOC_VERSION);
    if (fflush(stdout) != 0)
        tool_fail(EXIT_FAILURE, "cannot write to standard output: %s", strerror(errno));
    exit(EXIT_SUCCESS);
}

static const char *nearest_option(const struct tool *tool, const char *name, struct arena *arena)
{
    const char *nearest = help_option.name;
    for (size_t i = 0; i <= tool->option_count; i++) {
        const char *known = i < tool->option_count ? tool->options[i].name : version_option.name;
        if (spelling_distance(arena, name, known) < spelling_distance(arena, name, nearest))
            nearest = known;
    }
    return nearest;
}

static const struct tool_option *find_option(const struct tool *tool, const char *name,
                                             struct arena *arena)
{
    for (size_t i = 0; i < tool->option_count; i++)
        if (strcasecmp(name, tool->options[i].name) == 0)
            return &tool->options[i];
    if (strcasecmp(name, help_option.name) == 0)
        answer_and_exit(tool, &help_option);
    if (strcasecmp(name, version_option.name) == 0)
        answer_and_exit(tool, &version_option);
    tool_fail(EXIT_USAGE, "unknown option '-%s'; did you mean '-%s'?", name,
              nearest_option(tool, name, arena));
}

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1];
}

/* A value may start with a dash if it is a negative number, or is itself a list of options. */
static bool is_value(const struct tool_option *option, const char *word)
{
    return word && (!is_option(word) || isdigit((unsigned char)word[1]) ||
                    strcmp(option->value, "OPTIONS") == 0);
}

/* Returns the words that are left. */
static char **parse_option(struct tool_line *line, char **words, struct arena *arena)
{
    const char *word = *words++;
    const char *start = word + (word[1] == '-' ? 2 : 1), *equals = strchrnul(start, '=');
    const struct tool_option *option =
        find_option(line->tool, arena_strndup(arena, start, (size_t)(equals - start)), arena);

    const char *value = *equals ? equals + 1 : "";
    if (!option->value && *equals)
        tool_fail(EXIT_USAGE, "-%s takes no value", option->name);
    if (option->value && !*equals && is_value(option, *words))
        value = *words++;
    if (option->value && !*value && strcmp(option->value, "OPTIONS") != 0)
        tool_fail(EXIT_USAGE, "-%s needs a value: -%s=%s", option->name, option->name,
                  option->value);
    LIST_PUSH(arena, line->values[option - line->tool->options], value);
    return words;
}

struct tool_line tool_parse(const struct tool *tool, char **words, struct arena *arena)
{
    struct tool_line line = {.tool = tool,
                             .values = ARENA_NEW(arena, tool_words, tool->option_count)};
    tool_name = tool->name;
    for (bool options = true; *words;) {
        if (options && strcmp(*words, "--") == 0) {
            options = false;
            words++;
        } else if (options && is_option(*words)) {
            words = parse_option(&line, words, arena);
        } else if (tool->operands) {
            LIST_PUSH(arena, line.operands, *words++);
            options = options && !tool->runs_program;
        } else {
            tool_fail(EXIT_USAGE, "unexpected '%s'; -help lists the options", *words);
        }
    }
    LIST_PUSH(arena, line.operands, NULL);
    line.operands.count--;
    return line;
}

const char *tool_value(const struct tool_line *line, size_t option)
{
    const tool_words *values = &line->values[option];
    return values->count ? values->items[values->count - 1] : NULL;
}

bool tool_read_number(const char *text, unsigned long long *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    return isdigit((unsigned char)*text) && !*end && !errno;
}

unsigned long long tool_number(const struct tool_line *line, size_t option,
                               unsigned long long least, unsigned long long most,
                               unsigned long long absent)
{
    const char *text = tool_value(line, option);
    unsigned long long number = absent;
    if (text && (!tool_read_number(text, &number) || number < least || number > most))
        tool_fail(EXIT_USAGE, "-%s needs a whole number from %llu to %llu, not '%s'",
                  line->tool->options[option].name, least, most, text);
    return number;
}
