/* The input is two reports with a NUL between them, or one, which cannot differ from itself. */
#include "ioc/compare/comparison.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *gap = size ? memchr(data, 0, size) : NULL, *second = gap ? gap + 1 : data;
    struct text reports[2] = {0}, text = {0};
    text_append(&reports[0], data, gap ? (size_t)(gap - data) : size);
    text_append(&reports[1], second, size - (size_t)(second - data));
    struct arena arena = {0};
    struct diag diag = {0};
    struct comparison comparison = {.names = {"a", "b"}};
    bool ok = comparison_make(&comparison, reports, &arena, &diag);
    assert(ok == !diag.errors);
    if (ok)
        comparison_write_text(&comparison, &arena, &text);
    for (unsigned i = 0; ok && !gap && i < comparison.kernels.count; i++)
        assert(comparison.kernels.items[i].remark);
    text_free(&reports[0]);
    text_free(&reports[1]);
    text_free(&text);
    diag_free(&diag);
    arena_free(&arena);
    return 0;
}
