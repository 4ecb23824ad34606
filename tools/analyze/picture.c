/* This uses libpng's full interface, because the simple one converts 16-bit samples to linear
 * light and multiplies them by alpha. */
#include "tools/analyze/picture.h"

#include <math.h>
#include <png.h>
#include <string.h>
#include <strings.h>

enum {
    RGBA = 4,
    ALPHA = 3
};

struct stream {
    struct arena *arena;
    const char *error;
    const char *next, *end; /* for reading */
    struct text *written;
};

bool picture_is_named(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".png") == 0;
}

static void on_error(png_struct *png, const char *message)
{
    struct stream *stream = png_get_error_ptr(png);
    stream->error = arena_strdup(stream->arena, message);
    png_longjmp(png, 1);
}

static void on_warning(png_struct *png, const char *message)
{
    (void)png;
    (void)message;
}

static void on_read(png_struct *png, png_byte *bytes, size_t size)
{
    struct stream *stream = png_get_io_ptr(png);
    if (size > (size_t)(stream->end - stream->next))
        png_error(png, "it is cut short");
    memcpy(bytes, stream->next, size);
    stream->next += size;
}

static void on_write(png_struct *png, png_byte *bytes, size_t size)
{
    const struct stream *stream = png_get_io_ptr(png);
    text_append(stream->written, bytes, size);
}

static void on_flush(png_struct *png)
{
    (void)png;
}

static void read_picture(png_struct *png, png_info *info, size_t most_pixels, struct arena *arena,
                         struct picture *picture)
{
    png_read_info(png, info);
    size_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (width * height > most_pixels)
        png_error(png, "it is too large for the device");
    *picture = (struct picture){{2, {width, height, 1}},
                                png_get_bit_depth(png, info) == 16 ? 16 : 8,
                                ARENA_NEW(arena, uint16_t, RGBA *(width * height))};
    png_set_expand_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    png_set_swap(png);
    for (int passes = png_set_interlace_handling(png); passes; passes--)
        for (size_t y = 0; y < height; y++)
            png_read_row(png, (png_byte *)(picture->samples + y * width * RGBA), NULL);
    png_read_end(png, NULL);
}

const char *picture_decode(const struct text *file, size_t most_pixels, struct arena *arena,
                           struct picture *picture)
{
    struct stream *stream = ARENA_NEW(arena, struct stream, 1);
    *stream = (struct stream){arena, NULL, file->bytes, file->bytes + file->length, NULL};
    png_struct *png = png_create_read_struct(PNG_LIBPNG_VER_STRING, stream, on_error, on_warning);
    png_info *info = png_create_info_struct(png);
    if (!info)
        return "libpng cannot start";
    png_set_read_fn(png, stream, on_read);
    if (!setjmp(png_jmpbuf(png)))
        read_picture(png, info, most_pixels, arena, picture);
    png_destroy_read_struct(&png, &info, NULL);
    return stream->error;
}

const char *picture_check_layout(const struct array *array)
{
    if (array->type && array->type->kind == CHANNEL_PACKED)
        return "a packed format cannot be a PNG file; use a raw one";
    if (array->element.lanes > RGBA)
        return "a vector of more than four cannot be a pixel of a PNG file";
    return NULL;
}

static const char *channels_of(const struct array *array)
{
    static const char *const vectors[] = {"l", "la", "rgb", "rgba"};
    return array->order ? array->order->channels : vectors[array->element.lanes - 1];
}

/* Grey is read from red. */
static size_t sample_of(char channel)
{
    const char *order = "rgba", *found = strchr(order, channel);
    return found ? (size_t)(found - order) : 0;
}

/* The number that stands for the brightest sample. Plain integers are the samples themselves. */
static long double full_scale(const struct array *array, unsigned depth)
{
    const struct scalar *scalar = array->element.scalar;
    if (scalar->kind == SCALAR_FLOAT)
        return 1;
    long double most = scalar_most(scalar);
    return array->type && array->type->kind == CHANNEL_NORMALISED ? most
                                                                  : fminl(most, (1 << depth) - 1);
}

void picture_to_array(const struct picture *picture, struct array *array)
{
    const char *channels = channels_of(array);
    long double scale = full_scale(array, picture->depth) / UINT16_MAX;
    long double rounding = array->element.scalar->kind == SCALAR_FLOAT ? 0 : 0.5;
    for (size_t pixel = 0, number = 0; pixel < extent_total(picture->size); pixel++)
        for (const char *channel = channels; *channel; channel++)
            array_set(array, number++,
                      picture->samples[pixel * RGBA + sample_of(*channel)] * scale + rounding);
}

/* Fills one pixel's samples, most significant byte first. */
static void encode_pixel(const struct array *array, size_t pixel, unsigned depth, png_byte *bytes)
{
    long double samples[RGBA] = {[ALPHA] = 1}, full = full_scale(array, depth);
    size_t number = pixel * array->element.lanes;
    for (const char *channel = channels_of(array); *channel; channel++) {
        long double sample = fminl(fmaxl(array_get(array, number++) / full, 0), 1);
        if (*channel == 'l')
            samples[0] = samples[1] = samples[2] = sample;
        else if (*channel != 'x')
            samples[sample_of(*channel)] = sample;
    }
    for (size_t i = 0; i < RGBA; i++) {
        unsigned sample = (unsigned)(samples[i] * ((1 << depth) - 1) + 0.5L);
        if (depth == 16)
            *bytes++ = (png_byte)(sample >> 8);
        *bytes++ = (png_byte)sample;
    }
}

static void write_picture(png_struct *png, png_info *info, const struct array *array,
                          struct arena *arena)
{
    size_t width = array->size.at[0], height = extent_total(array->size) / width;
    unsigned depth = array->element.scalar->size == 1 ? 8 : 16, pixel_size = RGBA * depth / 8;
    if (width > PNG_USER_WIDTH_MAX || height > PNG_USER_HEIGHT_MAX)
        png_error(png, "it is too wide or too high for a PNG file");
    png_set_IHDR(png, info, width, height, (int)depth, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_byte *row = arena_alloc(arena, width, pixel_size);
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++)
            encode_pixel(array, y * width + x, depth, row + x * pixel_size);
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
}

const char *picture_encode(const struct array *array, struct arena *arena, struct text *file)
{
    struct stream *stream = ARENA_NEW(arena, struct stream, 1);
    *stream = (struct stream){.arena = arena, .written = file};
    png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, stream, on_error, on_warning);
    png_info *info = png_create_info_struct(png);
    if (!info)
        return "libpng cannot start";
    png_set_write_fn(png, stream, on_write, on_flush);
    if (!setjmp(png_jmpbuf(png)))
        write_picture(png, info, array, arena);
    png_destroy_write_struct(&png, &info);
    return stream->error;
}
