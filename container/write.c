/* Serialise a container. The same code runs twice: once to measure, once to write. */
#include "container/container.h"
#include "container/format.h"

#include <stdlib.h>
#include <string.h>

struct writer {
    unsigned char *bytes; /* NULL while measuring */
    size_t size;
};

static void store(struct writer *out, size_t offset, uint64_t value, size_t width)
{
    for (size_t i = 0; out->bytes && i < width; i++)
        out->bytes[offset + i] = (unsigned char)(value >> (8 * i));
}

static void put_u32(struct writer *out, uint32_t value)
{
    store(out, out->size, value, 4);
    out->size += 4;
}

static void put_u64(struct writer *out, uint64_t value)
{
    store(out, out->size, value, 8);
    out->size += 8;
}

static void put_raw(struct writer *out, const void *data, size_t size)
{
    if (out->bytes && size)
        memcpy(out->bytes + out->size, data, size);
    out->size += size;
}

static void put_block(struct writer *out, const void *data, size_t size)
{
    put_u64(out, size);
    put_raw(out, data, size);
}

static void put_string(struct writer *out, const char *text)
{
    put_block(out, text, text ? strlen(text) : 0);
}

static size_t begin_record(struct writer *out)
{
    put_u64(out, 0);
    return out->size;
}

static void end_record(struct writer *out, size_t start)
{
    store(out, start - CONTAINER_LENGTH_SIZE, out->size - start, CONTAINER_LENGTH_SIZE);
}

static void put_arg(struct writer *out, const struct container_arg *arg)
{
    size_t start = begin_record(out);
    put_string(out, arg->name);
    put_string(out, arg->type_name);
    put_u32(out, arg->kind);
    put_u32(out, arg->access);
    put_u32(out, arg->qualifiers);
    put_u32(out, arg->size);
    put_u32(out, arg->use);
    end_record(out, start);
}

static void put_form(struct writer *out, const struct container_form *form)
{
    put_string(out, form->origin);
    for (int i = 0; i < 2; i++)
        put_u32(out, form->factors[i]);
    put_u32(out, form->local_copies);
    put_u32(out, form->flags);
    put_u32(out, form->warp_width);
    put_u32(out, form->fewest_threads);
    put_u32(out, form->most_threads);
    put_u32(out, form->worth_knowing);
    put_raw(out, form->values, sizeof form->values);
}

static void put_kernel(struct writer *out, const struct container_kernel *kernel)
{
    size_t start = begin_record(out);
    put_string(out, kernel->name);
    put_string(out, kernel->attributes);
    for (int i = 0; i < 3; i++)
        put_u32(out, kernel->required_group_size[i]);
    put_u32(out, kernel->max_group_size);
    put_u32(out, kernel->simd_width);
    put_u64(out, kernel->local_size);
    put_u64(out, kernel->private_size);
    put_u64(out, kernel->spill_size);
    put_u32(out, kernel->arg_count);
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        put_arg(out, &kernel->args[i]);
    if (kernel->form.origin)
        put_form(out, &kernel->form);
    end_record(out, start);
}

static void put_slice(struct writer *out, const struct container_slice *slice)
{
    size_t start = begin_record(out);
    put_u32(out, slice->kind);
    put_u32(out, slice->abi_version);
    put_string(out, slice->target);
    put_u32(out, slice->kernel_count);
    for (uint32_t i = 0; i < slice->kernel_count; i++)
        put_kernel(out, &slice->kernels[i]);
    put_block(out, slice->code, slice->code_size);
    if (slice->variable_size)
        put_u64(out, slice->variable_size);
    end_record(out, start);
}

static void put_file(struct writer *out, const struct container *container, size_t file_size)
{
    put_raw(out, CONTAINER_MAGIC, CONTAINER_MAGIC_SIZE);
    put_u32(out, CONTAINER_FORMAT_VERSION);
    put_u64(out, file_size);
    put_u32(out, container->binary_type);
    put_u32(out, container->slice_count);
    for (uint32_t i = 0; i < container->slice_count; i++)
        put_slice(out, &container->slices[i]);
    put_u32(out, out->bytes ? container_checksum(out->bytes, out->size) : 0);
}

void *container_write(const struct container *container, size_t *size)
{
    struct writer measure = {0};
    put_file(&measure, container, 0);

    struct writer out = {.bytes = malloc(measure.size)};
    if (!out.bytes)
        return NULL;
    put_file(&out, container, measure.size);
    *size = out.size;
    return out.bytes;
}
