/* A header's name is tried in every folder that is searched, since a new file in any may hide it.
 */
#include "runtime-loader/source/pack_headers.h"

#include "container/pack_key.h"
#include "runtime-loader/base/bytes.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where the recording had no such file, a copy of any that it had by that name is as good. */
static bool is_expected(const struct pack_record *record, uint32_t root, const char *name,
                        const struct digest *contents)
{
    bool is_copy = false;
    for (uint32_t i = 0; i < record->header_count; i++) {
        const struct pack_header *header = &pack_headers(record)[i];
        if (strcmp(pack_string(record, header->name), name) != 0)
            continue;
        if (header->root == root)
            return digests_are_equal(&header->contents, contents);
        is_copy |= digests_are_equal(&header->contents, contents);
    }
    return is_copy;
}

static const char *changed_in(const struct pack_record *record, uint32_t root, const char *folder)
{
    for (uint32_t i = 0; i < record->header_count; i++) {
        const struct pack_header *header = &pack_headers(record)[i];
        const char *name = pack_string(record, header->name);
        if ((header->root == PACK_ABSOLUTE) != (root == PACK_ABSOLUTE))
            continue;
        char path[2 * PATH_MAX];
        /* On Windows, a path that starts with two slashes names another machine. */
        (void)snprintf(path, sizeof path, "%s/%s", folder, name + strspn(name, "/"));
        struct bytes text = {0};
        bool is_there = bytes_read_file(&text, path), is_unknown = text.failed;
        struct digest contents = sha256(text.data, text.size);
        bytes_free(&text);
        if (is_unknown || (is_there && !is_expected(record, root, name, &contents)))
            return name;
    }
    return NULL;
}

const char *pack_changed_header(const struct pack_record *record, const char *options)
{
    if (!record->header_count)
        return NULL;
    size_t size = strlen(options) + 1;
    char *word = malloc(size);
    const char *changed = word ? changed_in(record, PACK_ABSOLUTE, "") : "header";
    changed = changed ? changed : changed_in(record, 0, ".");
    uint32_t root = 0;
    for (bool is_folder; !changed && pack_next_option(&options, word, size, &is_folder);)
        changed = is_folder ? changed_in(record, ++root, word) : NULL;
    free(word);
    return changed;
}
