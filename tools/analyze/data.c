#include "tools/analyze/data.h"

#include "tools/analyze/picture.h"
#include "tools/common/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef LIST(long double) numbers;

/* Takes C's decimal and hexadecimal forms, inf and nan. */
static long double read_number(const struct argument *argument, const char *word, bool must_fit)
{
    const struct scalar *scalar = argument->array.element.scalar;
    char *end;
    long double number = strtold(word, &end);
    bool is_float = scalar->kind == SCALAR_FLOAT;
    if (end == word || (*end && !(is_float && strcmp(end, "f") == 0)))
        BLAME(argument, "'%s' is not a number", word);
    if (!is_float && (!isfinite(number) || number != truncl(number)))
        BLAME(argument, "'%s' is not a whole number, as %s needs", word, scalar->name);

    /* A number just beyond the greatest float, as that is usually written, rounds to it. */
    struct array stored = {.element = {scalar, 1, 1}, .bytes = (unsigned char[sizeof(double)]){0}};
    array_set(&stored, 0, number);
    long double kept = array_get(&stored, 0);
    if (must_fit && (is_float ? isinf(kept) && !isinf(number) : kept != number))
        BLAME(argument, "%s is out of range for %s", word, scalar->name);
    return number;
}

static numbers read_numbers(const struct argument *argument)
{
    struct arena *arena = argument->kernel->arena;
    numbers list = {0};
    char *rest = *argument->operand ? arena_strdup(arena, argument->operand) : NULL;
    for (const char *word; (word = strsep(&rest, ","));) {
        bool is_step = argument->source == SOURCE_RAMP && list.count == 1;
        LIST_PUSH(arena, list, read_number(argument, word, !is_step));
    }
    return list;
}

/* SplitMix64, so that a seed gives the same data everywhere. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static void make_random(struct argument *argument, numbers range, uint64_t seed)
{
    struct array *array = &argument->array;
    const struct scalar *scalar = array->element.scalar;
    bool is_float = scalar->kind == SCALAR_FLOAT;
    long double least = 0, most = is_float ? 1 : scalar_most(scalar);
    if (!is_float && !array->type)
        most = fminl(most, UINT8_MAX);
    if (range.count == 2) {
        least = range.items[0];
        most = range.items[1];
    }
    if ((range.count && range.count != 2) || !isfinite(most - least) || least > most)
        BLAME(argument, "random takes a least and a greatest value, as in random:0,100");

    uint64_t state = next_random(&seed) + argument->index;
    state = next_random(&state);
    uint64_t choices = is_float ? 0 : (uint64_t)(most - least) + 1;
    for (size_t i = 0, count = array_numbers(array); i < count; i++) {
        uint64_t bits = next_random(&state);
        if (is_float)
            array_set(array, i, least + (most - least) * bits * 0x1p-64L);
        else
            array_set(array, i, least + (choices ? bits % choices : bits));
    }
}

static void make_ramp(struct argument *argument, numbers list)
{
    if (list.count > 2)
        BLAME(argument, "ramp takes a start and a step, as in ramp:0,2");
    long double start = list.count > 0 ? list.items[0] : 0;
    long double step = list.count > 1 ? list.items[1] : 1;
    for (size_t i = 0, count = array_numbers(&argument->array); i < count; i++)
        array_set(&argument->array, i, start + step * i);
}

static void make_fill(struct argument *argument, numbers list)
{
    size_t count = array_numbers(&argument->array);
    if (!list.count)
        BLAME(argument, "fill takes numbers, as in fill:1,2,3");
    if (list.count > count || (argument->kind == KIND_VALUE && list.count % count > 1))
        BLAME(argument, "it holds %zu number%s, but %u were given", count, count == 1 ? "" : "s",
              list.count);
    for (size_t i = 0; i < count; i++)
        array_set(&argument->array, i, list.items[i % list.count]);
}

/* `depth` is that of a PNG file, or 0. */
static void choose_element(struct argument *argument, unsigned depth)
{
    static const char *const channels[] = {"float", "unorm_int8", "unorm_int16"};
    struct array *array = &argument->array;
    const char *declared = argument->kernel->parameters[argument->index].type;
    if (argument->kind == KIND_IMAGE) {
        if (!array->order)
            array->order = spec_channel_order(strstr(declared, "depth") ? "depth" : "rgba");
        if (!array->type)
            array->type = spec_channel_type(channels[depth / 8]);
        array->element = element_named(array->type->scalar);
        if (array->type->kind != CHANNEL_PACKED)
            array->element.lanes = array->element.stride = (unsigned)strlen(array->order->channels);
    } else if (!array->element.scalar && argument->source == SOURCE_FILE && !depth) {
        array->element = element_named("uchar");
    } else if (!array->element.scalar) {
        BLAME(argument, "'%s' is not a built-in type, so put one first, as in float:%s",
              *declared ? declared : "?", argument->kind == KIND_VALUE ? "1,2" : "1024");
    }
}

static void allocate(struct argument *argument, struct extent size)
{
    struct array *array = &argument->array;
    if (argument->shape && size.dimensions > argument->shape->dimensions)
        BLAME(argument, "an %s_t cannot be %s", argument->shape->name,
              extent_text(argument->kernel->arena, size));
    if (extent_total(size) > argument->kernel->most_bytes / element_size(array->element))
        BLAME(argument, "%s elements of %zu bytes are more than the device's limit of %zu bytes",
              extent_text(argument->kernel->arena, size), element_size(array->element),
              argument->kernel->most_bytes);
    array->size = size;
    *array = array_like(argument->kernel->arena, array);
}

static struct extent row_of(size_t count)
{
    return (struct extent){1, {count, 1, 1}};
}

/* A value is one element, unless it is of an unknown type such as a struct. */
static bool is_one_element(const struct argument *argument)
{
    return argument->kind == KIND_VALUE &&
           element_named(argument->kernel->parameters[argument->index].type).scalar;
}

static void load_picture(struct argument *argument, const struct text *file)
{
    const struct kernel *kernel = argument->kernel;
    struct array *array = &argument->array;
    struct picture picture;
    const char *why = picture_decode(file, kernel->most_bytes / 4, kernel->arena, &picture);
    if (why)
        BLAME(argument, "cannot read '%s' as a PNG file: %s", argument->operand, why);
    choose_element(argument, picture.depth);
    why = picture_check_layout(array);
    if (why)
        BLAME(argument, "%s", why);

    picture.size.dimensions -= picture.size.at[1] == 1;
    struct extent size = array->size.dimensions ? array->size : picture.size;
    if (extent_total(size) != extent_total(picture.size) ||
        (size.dimensions > 1 && size.at[0] != picture.size.at[0]))
        BLAME(argument, "it is %s, but '%s' is %s", extent_text(kernel->arena, size),
              argument->operand, extent_text(kernel->arena, picture.size));
    allocate(argument, size);
    picture_to_array(&picture, array);
}

static void load_raw(struct argument *argument, const struct text *file, struct extent usual)
{
    struct array *array = &argument->array;
    choose_element(argument, 0);
    size_t each = element_size(array->element);
    struct extent size = array->size;
    if (is_one_element(argument))
        size = row_of(1);
    else if (!size.dimensions && argument->shape && argument->shape->dimensions > 1)
        size = usual;
    else if (!size.dimensions)
        size = row_of((file->length + each - 1) / each);
    if (!file->length)
        BLAME(argument, "'%s' is empty", argument->operand);
    if (file->length % each || file->length / each != extent_total(size))
        BLAME(argument, "'%s' has %zu bytes, which is not %s elements of %zu bytes",
              argument->operand, file->length, extent_text(argument->kernel->arena, size), each);
    allocate(argument, size);
    memcpy(array->bytes, file->bytes, file->length);
}

static void load_file(struct argument *argument, struct extent usual)
{
    struct text file = {0};
    int error = append_file(argument->operand, argument->kernel->most_bytes, &file);
    if (error)
        BLAME(argument, "cannot read '%s': %s", argument->operand, strerror(error));
    if (picture_is_named(argument->operand))
        load_picture(argument, &file);
    else
        load_raw(argument, &file, usual);
    text_free(&file);
}

static void generate(struct argument *argument, struct extent usual, uint64_t seed)
{
    choose_element(argument, 0);
    numbers list = read_numbers(argument);
    struct extent size = argument->array.size;
    if (argument->kind == KIND_VALUE) {
        bool is_list = argument->source == SOURCE_FILL && !is_one_element(argument);
        unsigned lanes = argument->array.element.lanes;
        size = row_of(is_list ? (list.count + lanes - 1) / lanes : 1);
    } else if (!size.dimensions) {
        size = usual;
    }
    allocate(argument, size);
    if (argument->source == SOURCE_FILL)
        make_fill(argument, list);
    else if (argument->source == SOURCE_RAMP)
        make_ramp(argument, list);
    else if (argument->source == SOURCE_RANDOM)
        make_random(argument, list, seed);
}

static bool needs_size(const struct argument *argument)
{
    if (argument->kind == KIND_VALUE || argument->array.size.dimensions)
        return false;
    return argument->source != SOURCE_FILE || (argument->shape && argument->shape->dimensions > 1 &&
                                               !picture_is_named(argument->operand));
}

bool data_load(struct argument *argument, struct extent usual, uint64_t seed)
{
    if (argument->kind == KIND_SAMPLER || argument->source == SOURCE_NULL)
        return true;
    if (argument->kind == KIND_LOCAL)
        choose_element(argument, 0);
    else if (needs_size(argument) && !usual.dimensions)
        return false;
    else if (argument->source == SOURCE_FILE)
        load_file(argument, usual);
    else
        generate(argument, usual, seed);
    return true;
}

struct array data_read_like(const struct argument *argument, const char *path)
{
    struct argument copy = *argument;
    copy.operand = path;
    load_file(&copy, argument->array.size);
    return copy.array;
}
