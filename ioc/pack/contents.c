#include "ioc/pack/contents.h"

#include "container/format.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static enum container_status read_program(const struct pack *pack, const struct pack_row *row,
                                          struct arena *arena, struct packed_program *program)
{
    struct pack_record *record;
    enum container_status status = pack_read_record(pack, row, &record);
    if (status != CONTAINER_OK)
        return status;
    *program = (struct packed_program){
        row->key, record->identity, arena_strdup(arena, pack_string(record, record->name)),
        .options = arena_strdup(arena, pack_string(record, record->options))};
    for (uint32_t i = 0; i < record->header_count; i++) {
        const struct pack_header *header = &pack_headers(record)[i];
        LIST_PUSH(arena, program->headers,
                  (struct packed_header){header->contents, header->root,
                                         arena_strdup(arena, pack_string(record, header->name))});
    }
    for (uint32_t i = 0; i < record->target_count; i++) {
        const struct pack_target *target = &pack_targets(record)[i];
        char *code;
        status = pack_read_code(pack, target, &code);
        if (status != CONTAINER_OK)
            break;
        LIST_PUSH(
            arena, program->codes,
            (struct packed_code){arena_strdup(arena, pack_string(record, target->name)),
                                 arena_strdup(arena, pack_string(record, target->log)),
                                 target->stamp,
                                 target->kinds,
                                 {arena_strndup(arena, code, target->size), target->size, 0}});
        free(code);
    }
    free(record);
    return status;
}

const char *packed_read(const struct text *file, struct arena *arena, packed_programs *programs)
{
    struct pack pack = {.memory = file->bytes ? file->bytes : "", .size = file->length};
    enum container_status status = pack_open(&pack);
    for (uint32_t i = 0; status == CONTAINER_OK && i < pack.row_count; i++) {
        struct packed_program program;
        status = read_program(&pack, &pack.rows[i], arena, &program);
        if (status == CONTAINER_OK)
            LIST_PUSH(arena, *programs, program);
    }
    pack_close(&pack);
    return status == CONTAINER_OK ? NULL : pack_status_text(status);
}

const struct packed_code *packed_find(const struct packed_program *program, const char *target)
{
    for (unsigned i = 0; i < program->codes.count; i++)
        if (strcmp(program->codes.items[i].target, target) == 0)
            return &program->codes.items[i];
    return NULL;
}

/* Keeps the order of equals, for which it is given their addresses. */
static int by_key(const void *left, const void *right)
{
    const struct packed_program *a = *(const struct packed_program *const *)left,
                                *b = *(const struct packed_program *const *)right;
    int order = memcmp(&a->key, &b->key, sizeof a->key);
    order = order ? order : memcmp(&a->identity, &b->identity, sizeof a->identity);
    return order ? order : (a > b) - (a < b);
}

static packed_programs sort_and_join(packed_programs programs, struct arena *arena)
{
    const struct packed_program **sorted =
        ARENA_NEW(arena, const struct packed_program *, programs.count + 1);
    for (unsigned i = 0; i < programs.count; i++)
        sorted[i] = &programs.items[i];
    qsort((void *)sorted, programs.count, sizeof *sorted, by_key);
    packed_programs joined = {0};
    for (unsigned i = 0; i < programs.count; i++) {
        if (!i || !digests_are_equal(&sorted[i]->identity, &sorted[i - 1]->identity)) {
            LIST_PUSH(arena, joined, *sorted[i]);
            memset(&joined.items[joined.count - 1].codes, 0, sizeof joined.items->codes);
        }
        struct packed_program *program = &joined.items[joined.count - 1];
        for (unsigned k = 0; k < sorted[i]->codes.count; k++)
            if (!packed_find(program, sorted[i]->codes.items[k].target))
                LIST_PUSH(arena, program->codes, sorted[i]->codes.items[k]);
    }
    return joined;
}

struct stored {
    const struct text *container;
    uint64_t offset;
};

static int by_contents(const void *left, const void *right)
{
    const struct text *a = ((const struct stored *)left)->container,
                      *b = ((const struct stored *)right)->container;
    return a->length != b->length ? (a->length > b->length) - (a->length < b->length)
                                  : memcmp(a->bytes, b->bytes, a->length);
}

/* Equal containers are stored once: an object is the same for every instruction set. */
static uint64_t store(const struct text *container, void **tree, struct arena *arena,
                      struct text *file)
{
    struct stored *fresh = ARENA_NEW(arena, struct stored, 1);
    *fresh = (struct stored){container, file->length};
    struct stored **node = tsearch(fresh, tree, by_contents);
    if (node && *node != fresh)
        return (*node)->offset;
    text_append(file, container->bytes, container->length);
    return fresh->offset;
}

static uint32_t add_string(struct text *strings, size_t start, const char *text)
{
    size_t offset = start + strings->length;
    text_append(strings, text, strlen(text) + 1);
    return (uint32_t)offset;
}

static struct pack_row write_program(const struct packed_program *program, void **tree,
                                     struct arena *arena, struct text *file)
{
    struct text bytes = {0}, strings = {0};
    size_t start = sizeof(struct pack_record) +
                   program->headers.count * sizeof(struct pack_header) +
                   program->codes.count * sizeof(struct pack_target);
    struct pack_record record = {program->identity, .header_count = program->headers.count,
                                 .target_count = program->codes.count};
    record.name = add_string(&strings, start, program->name);
    record.options = add_string(&strings, start, program->options);
    text_append(&bytes, &record, sizeof record);
    for (unsigned i = 0; i < program->headers.count; i++) {
        const struct packed_header *own = &program->headers.items[i];
        struct pack_header header = {own->contents, own->root,
                                     add_string(&strings, start, own->name)};
        text_append(&bytes, &header, sizeof header);
    }
    for (unsigned i = 0; i < program->codes.count; i++) {
        const struct packed_code *code = &program->codes.items[i];
        const struct text *container = &code->container;
        struct pack_target target = {
            code->stamp, store(container, tree, arena, file), container->length,
            container_checksum(container->bytes, container->length - CONTAINER_CHECKSUM_SIZE),
            .kinds = code->kinds};
        target.name = add_string(&strings, start, code->target);
        target.log = add_string(&strings, start, code->log);
        text_append(&bytes, &target, sizeof target);
    }
    text_append(&bytes, strings.bytes, strings.length);
    struct pack_row row = {program->key, file->length, (uint32_t)bytes.length,
                           container_checksum(bytes.bytes, bytes.length)};
    text_append(file, bytes.bytes, bytes.length);
    text_free(&bytes);
    text_free(&strings);
    return row;
}

static void keep(void *node)
{
    (void)node;
}

void packed_write(packed_programs programs, struct arena *arena, struct text *file)
{
    programs = sort_and_join(programs, arena);
    struct pack_start start = {.version = PACK_FORMAT_VERSION, .row_count = programs.count};
    struct pack_row *rows = ARENA_NEW(arena, struct pack_row, programs.count + 1);
    size_t rows_size = programs.count * sizeof *rows;
    text_append(file, &start, sizeof start);
    text_append(file, rows, rows_size);
    void *tree = NULL;
    for (unsigned i = 0; i < programs.count; i++)
        rows[i] = write_program(&programs.items[i], &tree, arena, file);
    tdestroy(tree, keep);

    memcpy(start.magic, PACK_MAGIC,
           sizeof start.magic); // NOLINT(bugprone-not-null-terminated-result)
    start.size = file->length;
    start.rows_checksum = container_checksum(rows, rows_size);
    start.own_checksum = container_checksum(&start, offsetof(struct pack_start, own_checksum));
    memcpy(file->bytes, &start, sizeof start);
    memcpy(file->bytes + sizeof start, rows, rows_size);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct packed_program *)left)->name,
                  ((const struct packed_program *)right)->name);
}

void packed_describe(packed_programs programs, struct text *text)
{
    if (programs.count)
        qsort(programs.items, programs.count, sizeof *programs.items, by_name);
    for (unsigned i = 0; i < programs.count; i++) {
        const struct packed_program *program = &programs.items[i];
        text_format(text, "Program %s\n", program->name);
        if (*program->options)
            text_format(text, "  Options: %s\n", program->options);
        for (unsigned k = 0; k < program->headers.count; k++)
            text_format(text, "  Header %s\n", program->headers.items[k].name);
        for (unsigned k = 0; k < program->codes.count; k++)
            text_format(text, "  Target %s: %zu bytes\n", program->codes.items[k].target,
                        program->codes.items[k].container.length);
    }
}
