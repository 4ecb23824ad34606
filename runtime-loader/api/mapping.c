#include "runtime-loader/api/mapping.h"

#include "runtime-loader/api/memory.h"

#include <stdlib.h>

struct mapping {
    struct mapping *next;
    struct region region;
    enum access access;
};

static bool is_mapped_for_writing(const struct mapping *list, const struct region *region)
{
    for (; list; list = list->next) {
        if (list->access != ACCESS_READ && regions_overlap(&list->region, region))
            return true;
    }
    return false;
}

cl_int mapping_add(const struct region *region, enum access access)
{
    cl_mem root = memory_root(region->place.buffer);
    struct mapping *mapping = malloc(sizeof *mapping);
    if (!mapping)
        return CL_OUT_OF_HOST_MEMORY;
    pthread_mutex_lock(&root->context->lock);
    *mapping = (struct mapping){root->mappings, *region, access};
    bool clashes = access != ACCESS_READ && is_mapped_for_writing(root->mappings, region);
    if (!clashes)
        root->mappings = mapping;
    pthread_mutex_unlock(&root->context->lock);
    if (!clashes)
        return CL_SUCCESS;
    free(mapping);
    context_report(root->context, "the region overlaps one that is already mapped for writing");
    return CL_INVALID_OPERATION;
}

/* Takes the newest mapping that has this pointer or, if that is NULL, any. */
static struct mapping *take(cl_mem memory, const void *pointer)
{
    pthread_mutex_lock(&memory->context->lock);
    struct mapping **link = &memory_root(memory)->mappings;
    for (; *link; link = &(*link)->next) {
        const struct place *place = &(*link)->region.place;
        if (place->buffer == memory && (!pointer || memory->data + place->offset == pointer))
            break;
    }
    struct mapping *mapping = *link;
    if (mapping)
        *link = mapping->next;
    pthread_mutex_unlock(&memory->context->lock);
    return mapping;
}

bool mapping_remove(cl_mem memory, const void *pointer, struct use *use)
{
    struct mapping *mapping = pointer ? take(memory, pointer) : NULL;
    if (!mapping)
        return false;
    *use = region_use(&mapping->region, mapping->access);
    free(mapping);
    return true;
}

cl_uint mappings_count(cl_mem memory)
{
    cl_uint count = 0;
    pthread_mutex_lock(&memory->context->lock);
    for (const struct mapping *each = memory_root(memory)->mappings; each; each = each->next)
        count += each->region.place.buffer == memory;
    pthread_mutex_unlock(&memory->context->lock);
    return count;
}

void mappings_forget(cl_mem memory)
{
    for (struct mapping *mapping; (mapping = take(memory, NULL));)
        free(mapping);
}
