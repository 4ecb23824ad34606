#include "container/container.h"
#include "container/format.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

enum {
    SLICE_COUNT_OFFSET = CONTAINER_HEADER_SIZE + 4,
    FIRST_SLICE_OFFSET = SLICE_COUNT_OFFSET + 4,
    FIRST_TARGET_OFFSET = FIRST_SLICE_OFFSET + 16
};

struct file {
    unsigned char bytes[2048];
    size_t size;
};

static const struct container_arg args[] = {
    {"in", "float4*", CONTAINER_ARG_GLOBAL, CONTAINER_ACCESS_NONE, CONTAINER_QUALIFIER_CONST, 8,
     CONTAINER_USE_KNOWN | CONTAINER_USE_READ},
    {"n", "int", CONTAINER_ARG_VALUE, CONTAINER_ACCESS_READ, 0, 4, 0},
};
static const struct container_kernel kernels[] = {
    {"scale",
     "vec_type_hint(int)",
     args,
     2,
     {8, 4, 2},
     64,
     16,
     1ULL << 33,
     40,
     24,
     {"origin", {4, 2}, 3, 1, 32, 256, 512, 5, {0, 7}}},
    {"empty", "", NULL, 0, {0, 0, 0}, 4096, 1, 0, 0, 0, {0}},
};
static const struct container_slice slices[] = {
    {CONTAINER_SLICE_CPU, 1, "avx2", kernels, 2, "co\0de", 5, 0},
    {77, 3, "a kind from the future", NULL, 0, NULL, 0, 40},
};
static const struct container sample = {CONTAINER_EXECUTABLE, slices, 2};

static void check(int holds, const char *what, int line)
{
    if (!holds) {
        (void)fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, line, what);
        exit(1);
    }
}

static uint32_t next_random(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (uint32_t)(state >> 33);
}

static struct file write_file(const struct container *container)
{
    struct file file = {0};
    void *bytes = container_write(container, &file.size);
    CHECK(bytes && file.size < sizeof file.bytes - 64);
    memcpy(file.bytes, bytes, file.size);
    free(bytes);
    return file;
}

static void store(struct file *file, size_t offset, uint64_t value, size_t width)
{
    for (size_t i = 0; i < width; i++)
        file->bytes[offset + i] = (unsigned char)(value >> (8 * i));
}

/* Makes the size and the checksum right again. */
static void seal(struct file *file)
{
    size_t covered = file->size - CONTAINER_CHECKSUM_SIZE;
    store(file, CONTAINER_SIZE_OFFSET, file->size, 8);
    store(file, covered, container_checksum(file->bytes, covered), CONTAINER_CHECKSUM_SIZE);
}

/* Reads from a block of the exact size, so that a sanitiser sees any read past the end. */
static enum container_status status_of(const struct file *file)
{
    void *exact = malloc(file->size ? file->size : 1);
    CHECK(exact != NULL);
    memcpy(exact, file->bytes, file->size);
    struct container *container;
    enum container_status status = container_read(exact, file->size, &container);
    CHECK((status == CONTAINER_OK) == (container != NULL));
    container_destroy(container);
    free(exact);
    return status;
}

static enum container_status status_with(size_t offset, uint64_t value, size_t width)
{
    struct file file = write_file(&sample);
    store(&file, offset, value, width);
    seal(&file);
    return status_of(&file);
}

static void check_is_sample(struct file file)
{
    struct container *container;
    CHECK(container_read(file.bytes, file.size, &container) == CONTAINER_OK);
    memset(file.bytes, 0, file.size); /* the result must own its contents */

    CHECK(container->binary_type == CONTAINER_EXECUTABLE && container->slice_count == 2);
    const struct container_slice *slice = &container->slices[0];
    CHECK(slice->kind == CONTAINER_SLICE_CPU && slice->abi_version == 1);
    CHECK(strcmp(slice->target, "avx2") == 0 && slice->kernel_count == 2);
    CHECK(slice->code_size == 5 && memcmp(slice->code, "co\0de", 5) == 0);
    CHECK(container->slices[1].kind == 77 && container->slices[1].code_size == 0);
    CHECK(slice->variable_size == 0 && container->slices[1].variable_size == 40);

    const struct container_kernel *kernel = &slice->kernels[0];
    CHECK(strcmp(kernel->name, "scale") == 0);
    CHECK(strcmp(kernel->attributes, "vec_type_hint(int)") == 0);
    CHECK(memcmp(kernel->required_group_size, kernels[0].required_group_size, 12) == 0);
    CHECK(kernel->max_group_size == 64 && kernel->simd_width == 16 && kernel->arg_count == 2);
    CHECK(kernel->local_size == 1ULL << 33 && kernel->private_size == 40);
    CHECK(kernel->spill_size == 24);
    for (int i = 0; i < 2; i++) {
        const struct container_arg *arg = &kernel->args[i];
        CHECK(strcmp(arg->name, args[i].name) == 0);
        CHECK(strcmp(arg->type_name, args[i].type_name) == 0);
        CHECK(arg->kind == args[i].kind && arg->access == args[i].access);
        CHECK(arg->qualifiers == args[i].qualifiers && arg->size == args[i].size);
        CHECK(arg->use == args[i].use);
    }

    struct file original = write_file(&sample), again = write_file(container);
    CHECK(again.size == original.size && memcmp(again.bytes, original.bytes, again.size) == 0);
    container_destroy(container);
}

static void test_wrong_sizes(void)
{
    size_t whole = write_file(&sample).size;
    for (size_t size = 0; size < whole + 8; size++) {
        struct file file = write_file(&sample);
        file.size = size;
        CHECK((status_of(&file) == CONTAINER_OK) == (size == whole));
        if (size >= CONTAINER_HEADER_SIZE + CONTAINER_CHECKSUM_SIZE && size < whole) {
            seal(&file);
            CHECK(status_of(&file) == CONTAINER_DAMAGED);
        }
    }
}

static void test_changed_bytes(void)
{
    struct file file = write_file(&sample);
    for (size_t i = 0; i < file.size * 8; i++) {
        struct file changed = file;
        changed.bytes[i / 8] ^= 1 + next_random() % 255;
        CHECK(status_of(&changed) ==
              (i / 8 < CONTAINER_MAGIC_SIZE ? CONTAINER_NOT_OURS : CONTAINER_DAMAGED));
    }
}

static void test_bad_structure(void)
{
    CHECK(status_with(CONTAINER_MAGIC_SIZE, 0, 4) == CONTAINER_DAMAGED);
    CHECK(status_with(CONTAINER_MAGIC_SIZE, CONTAINER_FORMAT_VERSION + 1, 4) == CONTAINER_TOO_NEW);
    CHECK(status_with(SLICE_COUNT_OFFSET, 3, 4) == CONTAINER_DAMAGED);
    CHECK(status_with(SLICE_COUNT_OFFSET, UINT32_MAX, 4) == CONTAINER_DAMAGED);
    CHECK(status_with(FIRST_SLICE_OFFSET, 4, 8) == CONTAINER_DAMAGED);
    CHECK(status_with(FIRST_SLICE_OFFSET, UINT64_MAX, 8) == CONTAINER_DAMAGED);
    CHECK(status_with(FIRST_TARGET_OFFSET, UINT64_MAX, 8) == CONTAINER_DAMAGED);
    CHECK(status_with(FIRST_TARGET_OFFSET + 9, 0, 1) == CONTAINER_DAMAGED);

    /* A change to a value is harmless and one to a length is not; both must turn up. */
    size_t body_size = write_file(&sample).size - CONTAINER_HEADER_SIZE;
    int accepted = 0, rounds = 20000;
    for (int i = 0; i < rounds; i++) {
        size_t offset = CONTAINER_HEADER_SIZE + next_random() % body_size;
        enum container_status status = status_with(offset, next_random(), 1 + i % 4);
        CHECK(status == CONTAINER_OK || status == CONTAINER_DAMAGED);
        accepted += status == CONTAINER_OK;
    }
    CHECK(accepted > 0 && accepted < rounds);
}

static void test_appended_fields(void)
{
    struct container first_only = {CONTAINER_EXECUTABLE, slices, 1};
    size_t end = write_file(&first_only).size - CONTAINER_CHECKSUM_SIZE;

    struct file file = write_file(&sample);
    memmove(file.bytes + end + 16, file.bytes + end, file.size - end);
    store(&file, end, 0, 8); /* the variable size, which had been left out */
    store(&file, end + 8, UINT64_MAX, 8);
    store(&file, FIRST_SLICE_OFFSET, end + 8 - FIRST_SLICE_OFFSET, 8);
    file.size += 16 + 12; /* and a field at the end of the body */
    seal(&file);
    check_is_sample(file);
}

int main(void)
{
    CHECK(container_checksum("123456789", 9) == 0xcbf43926);
    check_is_sample(write_file(&sample));
    test_wrong_sizes();
    test_changed_bytes();
    test_bad_structure();
    test_appended_fields();
    return 0;
}
