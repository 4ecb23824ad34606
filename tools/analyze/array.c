/* The host and the device are taken to be little-endian. */
#include "tools/analyze/array.h"

#include <CL/cl_half.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct scalar scalars[] = {
    {"char", 1, SCALAR_SIGNED},     {"uchar", 1, SCALAR_UNSIGNED}, {"short", 2, SCALAR_SIGNED},
    {"ushort", 2, SCALAR_UNSIGNED}, {"int", 4, SCALAR_SIGNED},     {"uint", 4, SCALAR_UNSIGNED},
    {"long", 8, SCALAR_SIGNED},     {"ulong", 8, SCALAR_UNSIGNED}, {"half", 2, SCALAR_FLOAT},
    {"float", 4, SCALAR_FLOAT},     {"double", 8, SCALAR_FLOAT},
};

static const struct {
    const char *suffix;
    unsigned lanes, stride;
} widths[] = {{"", 1, 1}, {"2", 2, 2}, {"3", 3, 4}, {"4", 4, 4}, {"8", 8, 8}, {"16", 16, 16}};

static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

struct element element_named(const char *name)
{
    if (after(name, "atomic_"))
        name = after(name, "atomic_");
    const char *base = after(name, "unsigned ");
    for (const struct scalar *scalar = scalars; scalar < scalars + COUNT_OF(scalars); scalar++) {
        const char *suffix = after(name, scalar->name);
        if (base && scalar->kind == SCALAR_UNSIGNED)
            suffix = after(base, scalar->name + 1);
        for (size_t i = 0; suffix && i < COUNT_OF(widths); i++)
            if (strcmp(suffix, widths[i].suffix) == 0)
                return (struct element){scalar, widths[i].lanes, widths[i].stride};
    }
    return (struct element){0};
}

size_t element_size(struct element element)
{
    return (size_t)element.scalar->size * element.stride;
}

const char *element_name(struct arena *arena, struct element element)
{
    return element.lanes == 1 ? element.scalar->name
                              : arena_format(arena, "%s%u", element.scalar->name, element.lanes);
}

long double scalar_most(const struct scalar *scalar)
{
    static const double floats[] = {[2] = 65504, [4] = FLT_MAX, [8] = DBL_MAX};
    if (scalar->kind == SCALAR_FLOAT)
        return floats[scalar->size];
    return ldexpl(1, 8 * (int)scalar->size - (scalar->kind == SCALAR_SIGNED)) - 1;
}

long double scalar_least(const struct scalar *scalar)
{
    if (scalar->kind == SCALAR_UNSIGNED)
        return 0;
    return -scalar_most(scalar) - (scalar->kind == SCALAR_SIGNED);
}

size_t array_bytes(const struct array *array)
{
    return extent_total(array->size) * element_size(array->element);
}

struct array array_like(struct arena *arena, const struct array *array)
{
    struct array copy = *array;
    copy.bytes = arena_alloc(arena, extent_total(array->size), element_size(array->element));
    return copy;
}

size_t array_numbers(const struct array *array)
{
    return extent_total(array->size) * array->element.lanes;
}

static unsigned char *address_of(const struct array *array, size_t number)
{
    struct element element = array->element;
    if (element.lanes != element.stride)
        number = number / element.lanes * element.stride + number % element.lanes;
    return array->bytes + number * element.scalar->size;
}

union bits {
    uint64_t integer;
    cl_half half;
    float single;
    double wide;
};

uint64_t array_bits(const struct array *array, size_t number)
{
    uint64_t bits = 0;
    memcpy(&bits, address_of(array, number), array->element.scalar->size);
    return bits;
}

long double array_get(const struct array *array, size_t number)
{
    const struct scalar *scalar = array->element.scalar;
    union bits bits = {array_bits(array, number)};
    unsigned unused = 64 - 8 * scalar->size;
    if (scalar->kind == SCALAR_UNSIGNED)
        return bits.integer;
    if (scalar->kind == SCALAR_SIGNED)
        return (int64_t)(bits.integer << unused) >> unused;
    if (scalar->size == sizeof bits.half)
        return cl_half_to_float(bits.half);
    return scalar->size == sizeof bits.single ? bits.single : bits.wide;
}

void array_set(struct array *array, size_t number, long double value)
{
    const struct scalar *scalar = array->element.scalar;
    union bits bits;
    if (scalar->kind != SCALAR_FLOAT) {
        long double size = fabsl(value);
        bits.integer = (uint64_t)(size < 0x1p64L ? size : fmodl(size, 0x1p64L));
        bits.integer = value < 0 ? -bits.integer : bits.integer;
    } else if (scalar->size == sizeof bits.half) {
        bits.half = cl_half_from_double((double)value, CL_HALF_RTE);
    } else if (scalar->size == sizeof bits.single) {
        bits.single = (float)value;
    } else {
        bits.wide = (double)value;
    }
    memcpy(address_of(array, number), &bits, scalar->size);
}

void array_print_place(const struct array *array, size_t element)
{
    for (unsigned i = 0; i < array->size.dimensions; i++) {
        printf("%c%zu", i ? ',' : '[', element % array->size.at[i]);
        element /= array->size.at[i];
    }
    printf("]");
}

void array_print_number(const struct array *array, size_t number)
{
    /* Enough to tell any two values apart. */
    static const int digits[] = {[2] = 5, [4] = FLT_DECIMAL_DIG, [8] = DBL_DECIMAL_DIG};
    const struct scalar *scalar = array->element.scalar;
    if (scalar->kind == SCALAR_FLOAT)
        printf("%.*Lg", digits[scalar->size], array_get(array, number));
    else
        printf("%.0Lf", array_get(array, number));
}

void array_print(const struct array *array, const char *name)
{
    for (size_t element = 0, number = 0; element < extent_total(array->size); element++) {
        printf("%s", name);
        array_print_place(array, element);
        for (unsigned lane = 0; lane < array->element.lanes; lane++) {
            printf(lane ? ", " : " = ");
            array_print_number(array, number++);
        }
        printf("\n");
    }
}
