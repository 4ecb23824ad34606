#include "bench/data.h"

#include "samples/host.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double random_between(double low, double high)
{
    /* Knuth's 64-bit linear congruential generator. */
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(state >> 11) * 0x1p-53;
}

size_t argument_count(const struct benchmark *benchmark)
{
    size_t count = 0;
    while (count < MAX_ARGUMENTS && benchmark->arguments[count].role != ROLE_END)
        count++;
    return count;
}

size_t argument_bytes(const struct argument *argument)
{
    static const size_t sizes[] = {[U8] = 1, [I32] = 4, [U32] = 4, [F32] = 4, [F64] = 8};
    return argument->count * sizes[argument->element];
}

bool argument_is_result(const struct argument *argument)
{
    return argument->role == ROLE_OUT || argument->role == ROLE_IN_OUT;
}

static void store(enum element element, void *data, size_t i, double value)
{
    switch (element) {
    case U8:
        ((uint8_t *)data)[i] = (uint8_t)value;
        break;
    case I32:
        ((int32_t *)data)[i] = (int32_t)value;
        break;
    case U32:
        ((uint32_t *)data)[i] = (uint32_t)value;
        break;
    case F32:
        ((float *)data)[i] = (float)value;
        break;
    case F64:
        ((double *)data)[i] = value;
        break;
    }
}

/* Results lie end to end in a file, so an element may be misaligned. */
static double load(enum element element, const unsigned char *bytes, size_t i)
{
    union {
        int32_t i32;
        uint32_t u32;
        float f32;
        double f64;
    } value;

    if (element == U8)
        return bytes[i];
    if (element == F64) {
        memcpy(&value, bytes + 8 * i, 8);
        return value.f64;
    }
    memcpy(&value, bytes + 4 * i, 4);
    if (element == F32)
        return value.f32;
    return element == I32 ? (double)value.i32 : (double)value.u32;
}

void data_create(const struct benchmark *benchmark, void **data)
{
    for (size_t i = 0; i < argument_count(benchmark); i++) {
        const struct argument *argument = &benchmark->arguments[i];
        data[i] = host_allocate(argument_bytes(argument));
        if (argument->fill)
            argument->fill(data[i], argument->count);
        else if (argument->role != ROLE_OUT)
            for (size_t k = 0; k < argument->count; k++)
                store(argument->element, data[i], k, random_between(argument->low, argument->high));
    }
}

void data_destroy(void **data)
{
    for (size_t i = 0; i < MAX_ARGUMENTS; i++)
        free(data[i]);
}

void data_write_results(const struct benchmark *benchmark, void *const *data, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        host_fail("cannot create %s: %s", path, strerror(errno));
    for (size_t i = 0; i < argument_count(benchmark); i++) {
        const struct argument *argument = &benchmark->arguments[i];
        if (argument_is_result(argument) && fwrite(data[i], argument_bytes(argument), 1, file) != 1)
            host_fail("cannot write %s: %s", path, strerror(errno));
    }
    if (fclose(file) != 0)
        host_fail("cannot write %s: %s", path, strerror(errno));
}

static unsigned char *read_results(const struct benchmark *benchmark, const char *path)
{
    size_t size = 0, expected_size = 0;
    unsigned char *bytes = host_read_file(path, &size);
    for (size_t i = 0; i < argument_count(benchmark); i++)
        if (argument_is_result(&benchmark->arguments[i]))
            expected_size += argument_bytes(&benchmark->arguments[i]);
    if (size != expected_size)
        host_fail("%s does not hold the results of %s", path, benchmark->name);
    return bytes;
}

static bool argument_agrees(const struct benchmark *benchmark, size_t index,
                            const unsigned char *actual, const unsigned char *expected)
{
    const struct argument *argument = &benchmark->arguments[index];
    enum element element = argument->element;
    bool is_float = element == F32 || element == F64;
    size_t wrong = 0, first = 0;

    for (size_t k = 0; k < argument->count; k++) {
        double want = load(element, expected, k);
        double allowed = benchmark->tolerance * (is_float ? 1 + fabs(want) : 1);
        bool close = fabs(load(element, actual, k) - want) <= allowed; /* false for a NaN */
        if (!close && wrong++ == 0)
            first = k;
    }
    if ((double)wrong <= benchmark->outliers * (double)argument->count)
        return true;
    printf("argument %zu: %zu of %zu elements differ; element %zu is %.10g, not %.10g\n", index,
           wrong, argument->count, first, load(element, actual, first),
           load(element, expected, first));
    return false;
}

bool data_results_agree(const struct benchmark *benchmark, const char *path,
                        const char *expected_path)
{
    unsigned char *actual = read_results(benchmark, path);
    unsigned char *expected = read_results(benchmark, expected_path);
    bool agree = true;
    size_t offset = 0;

    for (size_t i = 0; agree && i < argument_count(benchmark); i++) {
        if (argument_is_result(&benchmark->arguments[i])) {
            agree = argument_agrees(benchmark, i, actual + offset, expected + offset);
            offset += argument_bytes(&benchmark->arguments[i]);
        }
    }
    free(actual);
    free(expected);
    return agree;
}
