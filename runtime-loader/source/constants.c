#include "runtime-loader/source/constants.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct spec_constant {
    struct spec_constant *next;
    uint32_t id;
    uint64_t bits;
};

bool constants_set(struct spec_constant **list, uint32_t id, uint64_t bits)
{
    while (*list && (*list)->id < id)
        list = &(*list)->next;
    if (!*list || (*list)->id != id) {
        struct spec_constant *added = malloc(sizeof *added);
        if (!added)
            return false;
        *added = (struct spec_constant){*list, id, 0};
        *list = added;
    }
    (*list)->bits = bits;
    return true;
}

void constants_spell(const struct spec_constant *list, struct bytes *text)
{
    for (; list; list = list->next) {
        char item[64];
        (void)snprintf(item, sizeof item, "%" PRIu32 "=%" PRIu64 "%s", list->id, list->bits,
                       list->next ? "," : "");
        bytes_append_text(text, item);
    }
}

void constants_free(struct spec_constant *list)
{
    for (struct spec_constant *next; list; list = next) {
        next = list->next;
        free(list);
    }
}
