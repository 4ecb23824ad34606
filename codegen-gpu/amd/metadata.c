#include "codegen-gpu/amd/metadata.h"

#include "codegen-gpu/amd/msgpack.h"

#include <limits.h>
#include <string.h>

#define TARGET_PREFIX "amdgcn-amd-amdhsa--"
#define HIDDEN_PREFIX "hidden_"

static const struct count {
    const char *key;
    size_t offset; /* of an unsigned in struct amd_kernel */
    bool optional;
} counts[] = {
    {".vgpr_count", offsetof(struct amd_kernel, vector_registers), false},
    {".sgpr_count", offsetof(struct amd_kernel, scalar_registers), false},
    {".vgpr_spill_count", offsetof(struct amd_kernel, vector_spills), true},
    {".sgpr_spill_count", offsetof(struct amd_kernel, scalar_spills), true},
    {".group_segment_fixed_size", offsetof(struct amd_kernel, local_size), false},
    {".private_segment_fixed_size", offsetof(struct amd_kernel, private_size), false},
    {".wavefront_size", offsetof(struct amd_kernel, wavefront_size), false},
    {".max_flat_workgroup_size", offsetof(struct amd_kernel, max_group_size), false},
};

static const struct word {
    const char *text;
    uint32_t meaning;
} kinds[] = {{"global_buffer", CONTAINER_ARG_GLOBAL},
             {"dynamic_shared_pointer", CONTAINER_ARG_LOCAL},
             {"image", CONTAINER_ARG_IMAGE},
             {"sampler", CONTAINER_ARG_SAMPLER},
             {NULL, CONTAINER_ARG_VALUE}},
  accesses[] = {{"read_only", CONTAINER_ACCESS_READ},
                {"write_only", CONTAINER_ACCESS_WRITE},
                {"read_write", CONTAINER_ACCESS_READ_WRITE},
                {NULL, CONTAINER_ACCESS_NONE}};

static uint32_t meaning_of(const struct word *words, const char *text)
{
    while (words->text && strcmp(words->text, text) != 0)
        words++;
    return words->meaning;
}

/* Returns "" for a string that is absent, or could not be printed on one line. */
static const char *find_text(struct arena *arena, struct amd_bytes map, const char *key)
{
    struct amd_bytes value, text;
    if (!msgpack_find(map, key, &value) || !msgpack_string(value, &text))
        return "";
    for (size_t i = 0; i < text.size; i++)
        if (text.start[i] < ' ')
            return "";
    return arena_strndup(arena, (const char *)text.start, text.size);
}

static bool read_counts(struct amd_bytes map, struct amd_kernel *kernel)
{
    for (const struct count *count = counts; count < counts + COUNT_OF(counts); count++) {
        struct amd_bytes value;
        uint64_t number = 0;
        bool ok = msgpack_find(map, count->key, &value) ? msgpack_unsigned(value, &number)
                                                        : count->optional;
        if (!ok || number > UINT_MAX)
            return false;
        *(unsigned *)((char *)kernel + count->offset) = (unsigned)number;
    }
    return kernel->wavefront_size == 32 || kernel->wavefront_size == 64;
}

static uint32_t qualifier(struct amd_bytes map, const char *key, uint32_t bit)
{
    struct amd_bytes value;
    return msgpack_find(map, key, &value) && msgpack_is_true(value) ? bit : 0;
}

static struct container_arg read_arg(struct arena *arena, struct amd_bytes map)
{
    struct container_arg arg = {
        .name = find_text(arena, map, ".name"),
        .type_name = find_text(arena, map, ".type_name"),
        .kind = meaning_of(kinds, find_text(arena, map, ".value_kind")),
        .access = meaning_of(accesses, find_text(arena, map, ".access")),
        .qualifiers = qualifier(map, ".is_const", CONTAINER_QUALIFIER_CONST) |
                      qualifier(map, ".is_restrict", CONTAINER_QUALIFIER_RESTRICT) |
                      qualifier(map, ".is_volatile", CONTAINER_QUALIFIER_VOLATILE),
    };
    if (arg.kind == CONTAINER_ARG_GLOBAL &&
        strcmp(find_text(arena, map, ".address_space"), "constant") == 0)
        arg.kind = CONTAINER_ARG_CONSTANT;

    struct amd_bytes value;
    uint64_t size = sizeof(uint64_t);
    if (arg.kind == CONTAINER_ARG_VALUE && msgpack_find(map, ".size", &value))
        msgpack_unsigned(value, &size);
    arg.size = (uint32_t)size;
    return arg;
}

static bool read_args(struct arena *arena, struct amd_bytes map, struct amd_kernel *kernel)
{
    struct amd_bytes list, arg;
    uint64_t count = 0;
    if (msgpack_find(map, ".args", &list) && !msgpack_array(list, &count, &arg))
        return false;
    for (; count > 0; count--) {
        const char *kind = find_text(arena, arg, ".value_kind");
        if (!*kind)
            return false;
        if (strncmp(kind, HIDDEN_PREFIX, strlen(HIDDEN_PREFIX)) != 0)
            LIST_PUSH(arena, kernel->args, read_arg(arena, arg));
        if (!msgpack_skip(&arg))
            return false;
    }
    return true;
}

bool amd_read_metadata(struct amd_bytes metadata, struct arena *arena,
                       struct amd_code_object *object)
{
    const char *target = find_text(arena, metadata, "amdhsa.target");
    struct amd_bytes list, map;
    uint64_t count;
    if (strncmp(target, TARGET_PREFIX, strlen(TARGET_PREFIX)) != 0 ||
        !msgpack_find(metadata, "amdhsa.kernels", &list) || !msgpack_array(list, &count, &map))
        return false;
    /* Features may follow, as in gfx906:xnack-. */
    target += strlen(TARGET_PREFIX);
    object->arch = arena_strndup(arena, target, strcspn(target, ":"));

    for (; count > 0; count--) {
        struct amd_kernel kernel = {.name = find_text(arena, map, ".name")};
        if (!*kernel.name || !read_counts(map, &kernel) || !read_args(arena, map, &kernel) ||
            !msgpack_skip(&map))
            return false;
        LIST_PUSH(arena, object->kernels, kernel);
    }
    return true;
}
