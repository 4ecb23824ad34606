/* A spec is words with colons between them. Each is known by its spelling, so most can come in any
 * order. The source of the data comes last, and takes the rest, since a path may have colons. */
#include "tools/analyze/spec.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *word, *description, *usage;
} kinds[] = {
    [KIND_UNKNOWN] = {"", "of a kind that the driver does not tell", NULL},
    [KIND_VALUE] = {"value", "a value", "[TYPE:]NUMBER,... or file:PATH"},
    [KIND_BUFFER] = {"buffer", "a buffer",
                     "[TYPE:][SIZE:]DATA, where DATA is zero, fill:NUMBER,..., ramp, random, "
                     "file:PATH or null"},
    [KIND_LOCAL] = {"local", "local memory", "local[:TYPE][:SIZE]"},
    [KIND_SAMPLER] = {"sampler", "a sampler",
                      "any of normalized; none, clamp, clamp_to_edge, repeat or mirrored_repeat; "
                      "and nearest or linear"},
    [KIND_IMAGE] = {"image", "an image",
                    "[ORDER:][CHANNEL:][SIZE:]DATA, as in rgba:unorm_int8:640x480:random"},
    [KIND_UNSUPPORTED] = {"", "a pipe or a queue", NULL},
};

static const char *const sources[] = {
    [SOURCE_ZERO] = "zero",     [SOURCE_FILL] = "fill", [SOURCE_RAMP] = "ramp",
    [SOURCE_RANDOM] = "random", [SOURCE_FILE] = "file", [SOURCE_NULL] = "null",
};

static const struct {
    const char *word;
    struct sampling sets; /* what is not 0 */
} sampler_words[] = {
    {"normalized", {.normalized = CL_TRUE}},
    {"unnormalized", {0}},
    {"none", {.addressing = CL_ADDRESS_NONE}},
    {"clamp", {.addressing = CL_ADDRESS_CLAMP}},
    {"clamp_to_edge", {.addressing = CL_ADDRESS_CLAMP_TO_EDGE}},
    {"repeat", {.addressing = CL_ADDRESS_REPEAT}},
    {"mirrored_repeat", {.addressing = CL_ADDRESS_MIRRORED_REPEAT}},
    {"nearest", {.filter = CL_FILTER_NEAREST}},
    {"linear", {.filter = CL_FILTER_LINEAR}},
};

static bool is_constant(const char *word, const char *name)
{
    return strcasecmp(word, name) == 0 || strcasecmp(word, name + strlen("CL_")) == 0;
}

const struct channel_order *spec_channel_order(const char *name)
{
    for (const struct channel_order *order = channel_orders; order->name; order++)
        if (is_constant(name, order->name))
            return order;
    return NULL;
}

const struct channel_type *spec_channel_type(const char *name)
{
    for (const struct channel_type *type = channel_types; type->name; type++)
        if (is_constant(name, type->name))
            return type;
    return NULL;
}

/* Each take_ function returns false if the word is not of its sort. */

static bool take_kind(struct argument *argument, const char *word)
{
    const struct image_shape *shape = image_shape_named(word);
    enum kind kind = shape ? KIND_IMAGE : KIND_VALUE;
    while (kind < KIND_IMAGE && strcmp(word, kinds[kind].word) != 0)
        kind++;
    if (kind == KIND_IMAGE && !shape)
        return false;
    /* A sampler behind a typedef looks like a value. */
    bool is_hidden = argument->kind == KIND_VALUE && !argument->array.element.scalar;
    if (argument->kind != KIND_UNKNOWN && argument->kind != kind &&
        !(is_hidden && kind == KIND_SAMPLER))
        BLAME(argument, "it is %s, not %s", kinds[argument->kind].description,
              kinds[kind].description);
    if (argument->shape && argument->shape != shape)
        BLAME(argument, "it is an %s_t", argument->shape->name);
    argument->kind = kind;
    argument->shape = shape;
    return true;
}

static bool take_sampling(struct argument *argument, const char *word)
{
    for (size_t i = 0; i < COUNT_OF(sampler_words); i++) {
        if (strcasecmp(word, sampler_words[i].word) != 0)
            continue;
        struct sampling sets = sampler_words[i].sets, *sampling = &argument->sampling;
        sampling->normalized |= sets.normalized;
        sampling->addressing = sets.addressing ? sets.addressing : sampling->addressing;
        sampling->filter = sets.filter ? sets.filter : sampling->filter;
        return true;
    }
    return false;
}

static bool take_format(struct array *array, const char *word)
{
    const struct channel_order *order = spec_channel_order(word);
    const struct channel_type *type = spec_channel_type(word);
    array->order = order ? order : array->order;
    array->type = type ? type : array->type;
    return order || type;
}

static bool take_type(struct argument *argument, const char *word)
{
    struct element element = element_named(word), *declared = &argument->array.element;
    if (!element.scalar)
        return false;
    /* A buffer may be seen as another type, but a value would silently be garbled. */
    if (argument->kind == KIND_VALUE && declared->scalar &&
        (declared->scalar != element.scalar || declared->lanes != element.lanes))
        BLAME(argument, "its type is %s, not %s", element_name(argument->kernel->arena, *declared),
              word);
    *declared = element;
    return true;
}

static bool take_size(struct array *array, const char *word)
{
    /* With commas, it is more likely meant as contents. */
    return !array->size.dimensions && !strchr(word, ',') && extent_read(word, 1, &array->size);
}

static bool take_layout(struct argument *argument, const char *word)
{
    switch (argument->kind) {
    case KIND_SAMPLER:
        return take_sampling(argument, word);
    case KIND_IMAGE:
        return take_format(&argument->array, word) || take_size(&argument->array, word);
    case KIND_VALUE:
        return take_type(argument, word);
    default:
        return take_type(argument, word) || take_size(&argument->array, word);
    }
}

static bool take_source(struct argument *argument, const char *word, const char *rest)
{
    if (argument->kind == KIND_LOCAL || argument->kind == KIND_SAMPLER)
        return false;
    for (enum source source = SOURCE_ZERO; source <= SOURCE_NULL; source++) {
        if (strcmp(word, sources[source]) != 0)
            continue;
        if (source == SOURCE_NULL && argument->kind != KIND_BUFFER)
            BLAME(argument, "only a buffer can be null");
        if (rest && (source == SOURCE_ZERO || source == SOURCE_NULL))
            BLAME(argument, "'%s' must come last, after any type and size", word);
        argument->source = source;
        argument->operand = rest ? rest : "";
        return true;
    }
    if (argument->kind != KIND_VALUE || rest)
        return false;
    argument->source = SOURCE_FILL;
    argument->operand = word;
    return true;
}

struct argument spec_read(const struct kernel *kernel, unsigned index, const char *text)
{
    const struct parameter *parameter = &kernel->parameters[index];
    struct argument argument = {
        .kernel = kernel,
        .index = index,
        .kind = parameter->kind,
        .shape = parameter->kind == KIND_IMAGE ? image_shape_named(parameter->type) : NULL,
        .sampling = {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST},
        .operand = "",
        .array = {.element = element_named(parameter->type), .size = {0, {1, 1, 1}}},
    };
    if (argument.kind == KIND_UNSUPPORTED)
        BLAME(&argument, "a pipe or a queue cannot be given");
    if (!text || !*text)
        BLAME(&argument, "it is %s, and has not been given; use -arg %s=%s",
              kinds[argument.kind].description, parameter->name,
              argument.kind ? kinds[argument.kind].usage : "KIND:SPEC");

    char *rest = arena_strdup(kernel->arena, text);
    const char *word = strsep(&rest, ":");
    if (take_kind(&argument, word))
        word = strsep(&rest, ":");
    if (!argument.kind || (argument.kind == KIND_IMAGE && !argument.shape))
        BLAME(&argument, "the driver does not tell its kind, so start with value:, buffer:, "
                         "local:, sampler: or an image's type, such as image2d:");
    while (word && take_layout(&argument, word))
        word = strsep(&rest, ":");
    if (word ? !take_source(&argument, word, rest) : argument.kind == KIND_VALUE)
        BLAME(&argument, "cannot read '%s'; %s takes %s", word ? word : text,
              kinds[argument.kind].description, kinds[argument.kind].usage);
    return argument;
}
