/* Whatever the reader accepts can be written, and that reads back to the same bytes. */
#include "container/format.h"
#include "ioc/pack/contents.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static void check(const struct text *file)
{
    struct arena arena = {0};
    packed_programs programs = {0}, again = {0};
    struct text first = {0}, second = {0};
    if (!packed_read(file, &arena, &programs)) {
        packed_write(programs, &arena, &first);
        assert(!packed_read(&first, &arena, &again));
        packed_write(again, &arena, &second);
        assert(text_equal(&first, &second));
    }
    text_free(&first);
    text_free(&second);
    arena_free(&arena);
}

/* A mutation all but never leaves the checksums right. */
static void mend(struct text *file)
{
    struct pack_start start;
    struct pack_row row;
    memcpy(&start, file->bytes, sizeof start);
    if (start.row_count > (file->length - sizeof start) / sizeof row)
        return;
    char *rows = file->bytes + sizeof start;
    for (size_t i = 0; i < start.row_count; i++) {
        memcpy(&row, rows + i * sizeof row, sizeof row);
        if (row.offset <= file->length && row.size <= file->length - row.offset)
            row.checksum = container_checksum(file->bytes + row.offset, row.size);
        memcpy(rows + i * sizeof row, &row, sizeof row);
    }
    start.size = file->length;
    start.rows_checksum = container_checksum(rows, start.row_count * sizeof row);
    start.own_checksum = container_checksum(&start, offsetof(struct pack_start, own_checksum));
    memcpy(file->bytes, &start, sizeof start);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text file = {0};
    text_append(&file, data, size);
    check(&file);
    if (size >= sizeof(struct pack_start)) {
        mend(&file);
        check(&file);
    }
    text_free(&file);
    return 0;
}
