#include "runtime-loader/gpu/form_range.h"

enum {
    LARGEST_SIZE = 1 << 30, /* so that no id wraps when a launch is rounded up */
    WARP = 32,
    GROUP = 256,
    GROUPS_FOR_UNIT = 4
};

static size_t parts(size_t size, size_t part)
{
    return (size + part - 1) / part;
}

static size_t power_up_to(size_t size, size_t most)
{
    size_t power = 1;
    while (power < size && 2 * power <= most)
        power *= 2;
    return power;
}

/* Small groups spread a small launch over the whole GPU. */
static void choose_group(const struct container_form *form, const size_t threads[3], size_t largest,
                         unsigned compute_units, size_t local[3])
{
    size_t total = threads[0] * threads[1] * threads[2], size = GROUP;
    size_t width = form->warp_width < WARP ? form->warp_width : 2 * WARP;
    while (size > largest || (size > WARP && total < size * GROUPS_FOR_UNIT * compute_units))
        size /= 2;
    width += !width;
    local[0] = power_up_to(threads[0], width < size ? width : size);
    local[1] = power_up_to(threads[1], size / local[0]);
    local[0] = power_up_to(threads[0], size / local[1]);
    local[2] = 1;
}

bool form_range_of(const struct container_form *form, const struct ndrange *range,
                   size_t largest_group, unsigned compute_units, struct form_range *result)
{
    bool has_any_group = form->flags & CONTAINER_FORM_ANY_GROUP;
    size_t counts[3];
    for (int d = 0; d < 3; d++) {
        size_t size = range->global[d], local = range->local[d],
               factor = d < 2 ? form->factors[d] : 1;
        if (range->offset[d] || !size || size > LARGEST_SIZE || !factor ||
            (local ? size % local : !has_any_group))
            return false;
        result->extents[d] = has_any_group ? size : size / local;
        result->local[d] = local;
        counts[d] = parts(result->extents[d], factor);
        if (result->extents[d] < factor)
            return false;
    }
    if (has_any_group && largest_group)
        choose_group(form, counts, largest_group, compute_units, result->local);
    double threads = 1;
    for (int d = 0; d < 3 && largest_group; d++) {
        size_t local = result->local[d];
        result->global[d] = (has_any_group ? parts(counts[d], local) : counts[d]) * local;
        threads *= (double)result->global[d];
    }
    result->suits = threads >= (double)form->fewest_threads * compute_units &&
                    (!form->most_threads || threads < (double)form->most_threads * compute_units);
    return largest_group && result->local[0] * result->local[1] * result->local[2] <= largest_group;
}
