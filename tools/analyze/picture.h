/* Arrays to and from PNG files. Samples are taken as they are, with no gamma correction. */
#ifndef IOC_TOOLS_ANALYZE_PICTURE_H
#define IOC_TOOLS_ANALYZE_PICTURE_H

#include "support/text.h"
#include "tools/analyze/array.h"

struct picture {
    struct extent size;
    unsigned depth;    /* of the file's samples: 8 or 16 */
    uint16_t *samples; /* red, green, blue and alpha, scaled to 16 bits */
};

bool picture_is_named(const char *path);

/* Those that return a string return NULL, or what is wrong. */
const char *picture_decode(const struct text *file, size_t most_pixels, struct arena *arena,
                           struct picture *picture);
const char *picture_check_layout(const struct array *array);

/* The array has passed picture_check_layout. Its slices are one below the other in the picture. */
void picture_to_array(const struct picture *picture, struct array *array);
const char *picture_encode(const struct array *array, struct arena *arena, struct text *file);

#endif
