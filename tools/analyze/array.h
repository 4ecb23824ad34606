/* The contents of a value, buffer or image, in the host's memory.
 *
 * Numbers pass through long double, which holds every 64-bit integer exactly. */
#ifndef IOC_TOOLS_ANALYZE_ARRAY_H
#define IOC_TOOLS_ANALYZE_ARRAY_H

#include "tools/analyze/settings.h"
#include "tools/common/image_formats.h"

struct scalar {
    const char *name;
    unsigned size;
    enum {
        SCALAR_SIGNED,
        SCALAR_UNSIGNED,
        SCALAR_FLOAT
    } kind;
};

/* A scalar or vector type, or a pixel. */
struct element {
    const struct scalar *scalar; /* NULL if the type is unknown */
    unsigned lanes, stride;      /* in scalars; they differ for a vector of three */
};

struct array {
    struct element element;
    struct extent size;                /* in elements */
    const struct channel_order *order; /* these two are NULL but for an image */
    const struct channel_type *type;
    unsigned char *bytes;
};

/* Reads a name such as "float4" or "unsigned int". */
struct element element_named(const char *name);
size_t element_size(struct element element);
const char *element_name(struct arena *arena, struct element element);

/* The range of finite values. */
long double scalar_least(const struct scalar *scalar);
long double scalar_most(const struct scalar *scalar);

size_t array_bytes(const struct array *array);
/* The same layout, with zeroed bytes of its own. */
struct array array_like(struct arena *arena, const struct array *array);

/* A number is one lane of one element. They are counted in order, leaving out padding. */
size_t array_numbers(const struct array *array);
long double array_get(const struct array *array, size_t number);
/* Its bits, zero-extended. */
uint64_t array_bits(const struct array *array, size_t number);
/* Integers wrap around. */
void array_set(struct array *array, size_t number, long double value);

/* Each prints to standard output. A place is such as "[3]" or "[3,7]". */
void array_print_place(const struct array *array, size_t element);
void array_print_number(const struct array *array, size_t number);
void array_print(const struct array *array, const char *name);

#endif
