#include "tools/analyze/arguments.h"

#include "tools/analyze/data.h"

#include <string.h>

bool argument_is_memory(const struct argument *argument)
{
    return (argument->kind == KIND_BUFFER || argument->kind == KIND_IMAGE) &&
           argument->source != SOURCE_NULL;
}

/* In "file:a=b", the `=` is part of a path. */
static bool is_named(const char *word)
{
    return word[strcspn(word, "=:")] == '=';
}

/* Returns each parameter's spec, or NULL. Those with no name take the places that are left. */
static const char **match_specs(const struct kernel *kernel, const tool_words *words)
{
    const char **specs = ARENA_NEW(kernel->arena, const char *, kernel->parameter_count);
    for (unsigned i = 0; i < words->count; i++) {
        if (!is_named(words->items[i]))
            continue;
        char *spec = arena_strdup(kernel->arena, words->items[i]);
        unsigned index = kernel_find(kernel, strsep(&spec, "="), "arg");
        if (specs[index])
            kernel_blame(kernel, index, "it is given twice");
        specs[index] = spec;
    }
    for (unsigned i = 0, index = 0; i < words->count; i++) {
        if (is_named(words->items[i]))
            continue;
        while (index < kernel->parameter_count && specs[index])
            index++;
        if (index == kernel->parameter_count)
            tool_fail(EXIT_USAGE, "-arg: '%s' is one too many\n  %s", words->items[i],
                      kernel->signature);
        specs[index] = words->items[i];
    }
    return specs;
}

/* Room for one element at each global id. */
static struct extent id_range(struct extent global, struct extent offset)
{
    size_t total = 1;
    for (unsigned i = 0; i < global.dimensions; i++)
        if (__builtin_add_overflow(global.at[i], i < offset.dimensions ? offset.at[i] : 0,
                                   &global.at[i]) ||
            __builtin_mul_overflow(total, global.at[i], &total))
            tool_fail(EXIT_USAGE, "-offset is too large for the global size");
    return global;
}

struct argument *arguments_read(const struct kernel *kernel, const struct settings *settings,
                                struct extent *global)
{
    unsigned count = kernel->parameter_count;
    const char **specs = match_specs(kernel, &settings->arguments);
    struct argument *arguments = ARENA_NEW(kernel->arena, struct argument, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = spec_read(kernel, i, specs[i]);

    bool *loaded = ARENA_NEW(kernel->arena, bool, count);
    for (unsigned i = 0; i < count; i++) {
        loaded[i] = data_load(&arguments[i], (struct extent){0}, settings->seed);
        if (loaded[i] && argument_is_memory(&arguments[i]) && !global->dimensions)
            *global = arguments[i].array.size;
    }
    if (!global->dimensions)
        tool_fail(EXIT_USAGE, "give the number of work-items with -global=SIZE");
    struct extent usual = id_range(*global, settings->offset);
    for (unsigned i = 0; i < count; i++)
        if (!loaded[i])
            data_load(&arguments[i], usual, settings->seed);
    return arguments;
}
