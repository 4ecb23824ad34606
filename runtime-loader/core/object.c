#include "runtime-loader/core/object.h"

#include <string.h>

static const uint64_t one_hold = UINT64_C(1) << 32;

void object_init(struct object *object, enum object_kind kind, void (*destroy)(void *self))
{
    object->dispatch = &api_dispatch.table;
    object->kind = kind;
    object->destroy = destroy;
    atomic_init(&object->references, 1);
}

static void destroy(struct object *object)
{
    object->kind = OBJECT_DESTROYED;
    object->destroy(object);
}

bool object_retain(void *handle, enum object_kind kind)
{
    if (!object_is(handle, kind))
        return false;
    atomic_fetch_add(&((struct object *)handle)->references, 1);
    return true;
}

bool object_release(void *handle, enum object_kind kind)
{
    if (!object_is(handle, kind))
        return false;
    struct object *object = handle;
    uint64_t before = atomic_load(&object->references);
    do {
        if (before % one_hold == 0)
            return false;
    } while (!atomic_compare_exchange_weak(&object->references, &before, before - 1));
    if (before == 1)
        destroy(object);
    return true;
}

bool object_is_referenced(const void *handle)
{
    return atomic_load(&((const struct object *)handle)->references) % one_hold != 0;
}

cl_uint object_reference_count(const void *handle)
{
    cl_uint count = atomic_load(&((const struct object *)handle)->references) % one_hold;
    return count ? count : 1; /* another object keeps this one alive */
}

void object_hold(void *handle)
{
    atomic_fetch_add(&((struct object *)handle)->references, one_hold);
}

bool object_try_hold(void *handle)
{
    struct object *object = handle;
    uint64_t before = atomic_load(&object->references);
    while (before != 0) {
        if (atomic_compare_exchange_weak(&object->references, &before, before + one_hold))
            return true;
    }
    return false;
}

bool object_is_alive(const void *handle)
{
    return atomic_load(&((const struct object *)handle)->references) != 0;
}

void object_drop(void *handle)
{
    struct object *object = handle;
    if (atomic_fetch_sub(&object->references, one_hold) == one_hold)
        destroy(object);
}

uint32_t object_hold_count(const void *handle)
{
    return atomic_load(&((const struct object *)handle)->references) / one_hold;
}
