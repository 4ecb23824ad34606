/* Check and parse a container. No length or count in the file is trusted.
 *
 * The first error sticks, and every read after it gives zeros, so the parsing functions need no
 * checks of their own.
 */
#include "container/container.h"
#include "container/format.h"

#include <stdlib.h>
#include <string.h>

struct allocation {
    struct allocation *next;
    max_align_t data[];
};

struct parsed {
    struct container container; /* first, so that container_destroy() can find the rest */
    struct allocation *allocations;
    enum container_status status;
};

/* The unread part of the file or of one record. */
struct reader {
    struct parsed *parsed;
    const unsigned char *next;
    size_t left;
};

static void fail(struct reader *in, enum container_status status)
{
    if (in->parsed->status == CONTAINER_OK)
        in->parsed->status = status;
}

/* Returns zeroed memory that lives as long as the result, or NULL. */
static void *allocate(struct reader *in, size_t size)
{
    struct allocation *allocation = calloc(1, sizeof *allocation + size);
    if (!allocation) {
        fail(in, CONTAINER_NO_MEMORY);
        return NULL;
    }
    allocation->next = in->parsed->allocations;
    in->parsed->allocations = allocation;
    return allocation->data;
}

static struct reader take(struct reader *in, uint64_t size)
{
    if (size > in->left)
        fail(in, CONTAINER_DAMAGED);
    if (in->parsed->status != CONTAINER_OK)
        size = 0;
    struct reader part = {in->parsed, in->next, size};
    in->next += size;
    in->left -= size;
    return part;
}

static uint64_t load(const unsigned char *bytes, size_t width)
{
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++)
        value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}

static uint32_t get_u32(struct reader *in)
{
    struct reader part = take(in, 4);
    return (uint32_t)load(part.next, part.left);
}

static uint64_t get_u64(struct reader *in)
{
    struct reader part = take(in, 8);
    return load(part.next, part.left);
}

/* What the caller leaves unread of a record is passed over: a later release appended it. */
static struct reader get_record(struct reader *in)
{
    return take(in, get_u64(in));
}

/* The copy has a zero byte after its end. */
static const void *get_block(struct reader *in, size_t *size)
{
    struct reader block = get_record(in);
    void *copy = allocate(in, block.left + 1);
    if (copy)
        memcpy(copy, block.next, block.left);
    *size = block.left;
    return copy;
}

static const char *get_string(struct reader *in)
{
    size_t length;
    const char *text = get_block(in, &length);
    if (text && strlen(text) != length)
        fail(in, CONTAINER_DAMAGED);
    return text;
}

/* Reads a count of records, and allocates an element for each. */
static void *get_array(struct reader *in, size_t element_size, uint32_t *count)
{
    *count = get_u32(in);
    if (*count > in->left / CONTAINER_LENGTH_SIZE) {
        fail(in, CONTAINER_DAMAGED);
        *count = 0;
    }
    void *elements = allocate(in, *count * element_size);
    if (!elements)
        *count = 0;
    return elements;
}

static void get_arg(struct reader in, struct container_arg *arg)
{
    arg->name = get_string(&in);
    arg->type_name = get_string(&in);
    arg->kind = get_u32(&in);
    arg->access = get_u32(&in);
    arg->qualifiers = get_u32(&in);
    arg->size = get_u32(&in);
    arg->use = in.left ? get_u32(&in) : 0;
}

static void get_form(struct reader *in, struct container_form *form)
{
    const char *origin = get_string(in);
    form->origin = origin && *origin ? origin : NULL;
    for (int i = 0; i < 2; i++)
        form->factors[i] = get_u32(in);
    form->local_copies = get_u32(in);
    form->flags = get_u32(in);
    form->warp_width = get_u32(in);
    form->fewest_threads = get_u32(in);
    form->most_threads = get_u32(in);
    form->worth_knowing = get_u32(in);
    struct reader values = take(in, sizeof form->values);
    memcpy(form->values, values.next, values.left);
}

static void get_kernel(struct reader in, struct container_kernel *kernel)
{
    kernel->name = get_string(&in);
    kernel->attributes = get_string(&in);
    for (int i = 0; i < 3; i++)
        kernel->required_group_size[i] = get_u32(&in);
    kernel->max_group_size = get_u32(&in);
    kernel->simd_width = get_u32(&in);
    kernel->local_size = get_u64(&in);
    kernel->private_size = get_u64(&in);
    kernel->spill_size = get_u64(&in);

    struct container_arg *args = get_array(&in, sizeof *args, &kernel->arg_count);
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        get_arg(get_record(&in), &args[i]);
    kernel->args = args;
    if (in.left)
        get_form(&in, &kernel->form);
}

static void get_slice(struct reader in, struct container_slice *slice)
{
    slice->kind = get_u32(&in);
    slice->abi_version = get_u32(&in);
    slice->target = get_string(&in);

    struct container_kernel *kernels = get_array(&in, sizeof *kernels, &slice->kernel_count);
    for (uint32_t i = 0; i < slice->kernel_count; i++)
        get_kernel(get_record(&in), &kernels[i]);
    slice->kernels = kernels;
    slice->code = get_block(&in, &slice->code_size);
    slice->variable_size = in.left ? get_u64(&in) : 0;
}

static void get_body(struct reader in, struct container *container)
{
    container->binary_type = get_u32(&in);

    struct container_slice *slices = get_array(&in, sizeof *slices, &container->slice_count);
    for (uint32_t i = 0; i < container->slice_count; i++)
        get_slice(get_record(&in), &slices[i]);
    container->slices = slices;
}

/* The header and the checksum are the same in every format version. The version is judged last,
 * so that damage to it is not mistaken for a newer file. */
static enum container_status check_envelope(const unsigned char *bytes, size_t size)
{
    if (size < CONTAINER_MAGIC_SIZE || memcmp(bytes, CONTAINER_MAGIC, CONTAINER_MAGIC_SIZE) != 0)
        return CONTAINER_NOT_OURS;
    if (size < CONTAINER_HEADER_SIZE + CONTAINER_CHECKSUM_SIZE ||
        load(bytes + CONTAINER_SIZE_OFFSET, 8) != size)
        return CONTAINER_DAMAGED;

    size_t covered = size - CONTAINER_CHECKSUM_SIZE;
    if (load(bytes + covered, CONTAINER_CHECKSUM_SIZE) != container_checksum(bytes, covered))
        return CONTAINER_DAMAGED;

    uint64_t version = load(bytes + CONTAINER_MAGIC_SIZE, 4);
    if (version == 0)
        return CONTAINER_DAMAGED;
    return version > CONTAINER_FORMAT_VERSION ? CONTAINER_TOO_NEW : CONTAINER_OK;
}

enum container_status container_read(const void *bytes, size_t size, struct container **result)
{
    *result = NULL;
    enum container_status status = check_envelope(bytes, size);
    if (status != CONTAINER_OK)
        return status;

    struct parsed *parsed = calloc(1, sizeof *parsed);
    if (!parsed)
        return CONTAINER_NO_MEMORY;
    struct reader body = {parsed, (const unsigned char *)bytes + CONTAINER_HEADER_SIZE,
                          size - CONTAINER_HEADER_SIZE - CONTAINER_CHECKSUM_SIZE};
    get_body(body, &parsed->container);

    status = parsed->status;
    if (status == CONTAINER_OK)
        *result = &parsed->container;
    else
        container_destroy(&parsed->container);
    return status;
}

void container_destroy(struct container *container)
{
    struct parsed *parsed = (struct parsed *)container;
    if (!parsed)
        return;
    while (parsed->allocations) {
        struct allocation *next = parsed->allocations->next;
        free(parsed->allocations);
        parsed->allocations = next;
    }
    free(parsed);
}
