/* Turns raw values into text, by their types in the API tables. */
#include "tools/common/error_names.h"
#include "tools/trace/replay.h"

#include <inttypes.h>

enum {
    MOST_BYTES_SHOWN = 128
};

void decode_put(struct replay *replay, const char *text)
{
    text_append(&replay->text, text, strlen(text));
}

static const struct api_constant *find_constant(const struct api_type *type, int64_t value)
{
    for (const struct api_constant *constant = type->constants; constant->name; constant++)
        if (constant->value == value)
            return constant;
    return NULL;
}

static void put_enum(struct replay *replay, const struct api_type *type, int64_t value)
{
    const struct api_constant *constant = find_constant(type, value);

    if (constant)
        decode_put(replay, constant->name);
    else if (value <= 0)
        text_format(&replay->text, "%" PRId64, value);
    else
        text_format(&replay->text, "0x%" PRIX64, value);
}

static void put_flags(struct replay *replay, const struct api_type *type, uint64_t flags)
{
    const char *separator = "";
    uint64_t rest = flags;

    if (flags == 0 || find_constant(type, (int64_t)flags)) {
        put_enum(replay, type, (int64_t)flags);
        return;
    }
    for (const struct api_constant *constant = type->constants; constant->name; constant++) {
        uint64_t bits = constant->value;
        if (bits && (rest & bits) == bits) {
            text_format(&replay->text, "%s%s", separator, constant->name);
            separator = " | ";
            rest &= ~bits;
        }
    }
    if (rest)
        text_format(&replay->text, "%s0x%" PRIX64, separator, rest);
}

static void put_address(struct replay *replay, const struct api_type *type, uint64_t address)
{
    const struct object *object = NULL;

    if (address && type->form == API_HANDLE) {
        object = objects_see(replay, type->kind, address);
    } else if (address) {
        object = map_get(&replay->objects, as_key(address));
        if (object && (object->kind != KIND_SVM || object->references == 0))
            object = NULL;
    }
    if (object)
        decode_put(replay, object->label->text);
    else if (address)
        text_format(&replay->text, "0x%" PRIx64, address);
    else
        decode_put(replay, "NULL");
}

void decode_number(struct replay *replay, const struct api_type *type, uint64_t number)
{
    int64_t value = type->size == sizeof(int32_t) ? (int32_t)number : (int64_t)number;

    switch (type->form) {
    case API_VOID:
        break;
    case API_SIGNED:
        text_format(&replay->text, "%" PRId64, value);
        break;
    case API_ERROR:
        decode_put(replay, error_text((int)value));
        break;
    case API_POINTER:
    case API_HANDLE:
        put_address(replay, type, number);
        break;
    case API_ENUM:
        put_enum(replay, type, value);
        break;
    case API_FLAGS:
        put_flags(replay, type, number);
        break;
    case API_VERSION:
        text_format(&replay->text, "%u.%u.%u", (cl_uint)CL_VERSION_MAJOR(number),
                    (cl_uint)CL_VERSION_MINOR(number), (cl_uint)CL_VERSION_PATCH(number));
        break;
    default:
        text_format(&replay->text, "%" PRIu64, number);
    }
}

static void put_name_version(struct replay *replay, const char *bytes)
{
    cl_name_version named;

    memcpy(&named, bytes, sizeof named);
    text_format(&replay->text, "%.*s ", (int)sizeof named.name, named.name);
    decode_number(replay, &api_cl_version, named.version);
}

static void put_image_format(struct replay *replay, const char *bytes)
{
    cl_image_format format;

    memcpy(&format, bytes, sizeof format);
    decode_put(replay, "{");
    put_enum(replay, &api_cl_channel_order, format.image_channel_order);
    decode_put(replay, ", ");
    put_enum(replay, &api_cl_channel_type, format.image_channel_data_type);
    decode_put(replay, "}");
}

/* Leaves out the sizes that the type of image ignores, which programs often do not set. */
static void put_image_desc(struct replay *replay, const char *bytes)
{
    cl_image_desc image;

    memcpy(&image, bytes, sizeof image);
    cl_mem_object_type type = image.image_type;
    bool is_3d = type == CL_MEM_OBJECT_IMAGE3D, is_2d_array = type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    const struct {
        const char *name;
        size_t value;
        bool applies;
    } fields[] = {
        {"width", image.image_width, true},
        {"height", image.image_height, is_3d || is_2d_array || type == CL_MEM_OBJECT_IMAGE2D},
        {"depth", image.image_depth, is_3d},
        {"array_size", image.image_array_size, is_2d_array || type == CL_MEM_OBJECT_IMAGE1D_ARRAY},
        {"row_pitch", image.image_row_pitch, image.image_row_pitch},
        {"slice_pitch", image.image_slice_pitch, image.image_slice_pitch},
        {"mip_levels", image.num_mip_levels, image.num_mip_levels},
        {"samples", image.num_samples, image.num_samples},
    };

    decode_put(replay, "{");
    put_enum(replay, &api_cl_mem_object_type, type);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].applies)
            text_format(&replay->text, ", %s %zu", fields[i].name, fields[i].value);
    if (image.buffer) {
        decode_put(replay, ", from ");
        put_address(replay, &api_cl_mem, (uintptr_t)image.buffer);
    }
    decode_put(replay, "}");
}

static void put_element(struct replay *replay, const struct api_type *type, const char *bytes)
{
    if (type->form == API_NAME_VERSION)
        put_name_version(replay, bytes);
    else if (type->form == API_IMAGE_FORMAT)
        put_image_format(replay, bytes);
    else if (type->form == API_IMAGE_DESC)
        put_image_desc(replay, bytes);
    else
        decode_number(replay, type, api_number(bytes, type->size));
}

static void put_properties(struct replay *replay, const struct api_type *type, struct piece piece)
{
    const char *bytes = piece.bytes;
    size_t pair = 2 * (size_t)type->size;

    decode_put(replay, "{");
    for (size_t at = 0; at + pair <= piece.size; at += pair) {
        int64_t key = (int64_t)api_number(bytes + at, type->size);
        const struct api_constant *constant = find_constant(type, key);

        decode_put(replay, at ? ", " : "");
        put_enum(replay, type, key);
        decode_put(replay, ": ");
        decode_number(replay, constant && constant->holds ? constant->holds : &api_cl_ulong,
                      api_number(bytes + at + type->size, type->size));
    }
    decode_put(replay, "}");
}

static void put_bytes(struct replay *replay, struct piece piece)
{
    const unsigned char *bytes = piece.bytes;

    decode_put(replay, "bytes");
    for (size_t i = 0; i < smaller(piece.size, MOST_BYTES_SHOWN); i++)
        text_format(&replay->text, " %02x", bytes[i]);
    if (piece.size > MOST_BYTES_SHOWN)
        decode_put(replay, " ...");
}

void decode_piece(struct replay *replay, const struct api_type *type, struct piece piece,
                  bool is_array)
{
    const char *bytes = piece.bytes;

    if (type->form == API_TEXT) {
        text_append(&replay->text, bytes, strnlen(bytes, piece.size));
    } else if (type->form == API_PROPERTIES) {
        put_properties(replay, type, piece);
    } else if (type->form >= API_BYTES || piece.size % type->size) {
        put_bytes(replay, piece);
    } else {
        is_array |= piece.size != type->size;
        decode_put(replay, is_array ? "[" : "");
        for (size_t at = 0; at < piece.size; at += type->size) {
            decode_put(replay, at ? ", " : "");
            put_element(replay, type, bytes + at);
        }
        decode_put(replay, is_array ? "]" : "");
    }
}

static bool is_printable(struct piece piece)
{
    const char *bytes = piece.bytes;
    size_t length = 0;

    while (length < piece.size && bytes[length] >= ' ' && bytes[length] <= '~')
        length++;
    return length > 3 && length + 1 == piece.size && bytes[length] == '\0';
}

void decode_answer(struct replay *replay, enum api_id function, uint64_t query, struct piece piece)
{
    const struct api_function *asker = &api_functions[function];
    const struct api_type *queries = asker->parameters[asker->query_at].type;
    const struct api_constant *constant =
        queries->constants ? find_constant(queries, (int64_t)query) : NULL;
    const struct api_type *type = piece.size == sizeof(cl_uint) ? &api_cl_uint : &api_cl_ulong;

    if (constant && constant->holds)
        type = constant->holds;
    else if (!constant && is_printable(piece)) /* a vendor's own query */
        type = &api_text;
    decode_piece(replay, type, piece, false);
}

const struct string *decode_finish(struct replay *replay)
{
    const struct string *string =
        intern(replay->trace, replay->text.length ? replay->text.bytes : "");
    text_truncate(&replay->text, 0);
    return string;
}
