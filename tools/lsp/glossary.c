#include "tools/lsp/glossary.h"

#include "support/arena.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

/* The first match counts. */
static const struct term terms[] = {
    /* Keywords and types */
    {"kernel|__kernel", "", "A function that the host can launch, once for each work-item."},
    {"global|__global", "", "Memory that the host and all work-items share."},
    {"local|__local", "", "Memory that the work-items of one work-group share."},
    {"constant|__constant", "", "Global memory that kernels can only read."},
    {"private|__private", "", "Memory of one work-item."},
    {"generic|__generic", "", "A pointer to global, local or private memory."},
    {"read_only|__read_only", "", "An image that the kernel only reads."},
    {"write_only|__write_only", "", "An image that the kernel only writes."},
    {"read_write|__read_write", "", "An image that the kernel both reads and writes."},
    {"vec_step", "", "The number of elements that a type takes up: 4 for a vector of 3."},
    {"image*_t", "", "An image, for the read_image and write_image functions."},
    {"sampler_t", "", "How an image is read: coordinates, addressing and filter."},
    {"event_t", "", "An asynchronous copy, to wait for with wait_group_events."},
    {"half", "", "A 16-bit float. Without cl_khr_fp16 it can only be pointed to."},
    {"CLK_*_MEM_FENCE", "", "Selects the memory that a barrier or fence orders."},

    /* Work-items */
    {"get_work_dim", "", "The number of dimensions of the launch."},
    {"get_global_id", "dimension", "This work-item's index in the whole launch."},
    {"get_global_size", "dimension", "The number of work-items in the launch."},
    {"get_global_offset", "dimension", "The first global id of the launch."},
    {"get_local_id", "dimension", "This work-item's index in its work-group."},
    {"get_local_size", "dimension", "The number of work-items in this work-group."},
    {"get_enqueued_local_size", "dimension", "The size of a work-group that is not cut short."},
    {"get_group_id", "dimension", "This work-group's index."},
    {"get_num_groups", "dimension", "The number of work-groups."},
    {"get_global_linear_id", "", "The global id as one number, with dimension 0 running fastest."},
    {"get_local_linear_id", "", "The local id as one number, with dimension 0 running fastest."},
    {"get_sub_group_id", "", "This sub-group's index in its work-group."},
    {"get_sub_group_local_id", "", "This work-item's index in its sub-group."},
    {"get_sub_group_size", "", "The number of work-items in this sub-group."},
    {"get_max_sub_group_size", "", "The size of the largest sub-group of the launch."},
    {"get_*num_sub_groups", "", "The number of sub-groups in a work-group."},

    /* Synchronisation and groups */
    {"barrier|work_group_barrier", "flags|flags scope",
     "Waits for the whole work-group, and orders memory. Every work-item must reach it."},
    {"sub_group_barrier", "flags|flags scope", "Waits for the whole sub-group, and orders memory."},
    {"*mem_fence|atomic_work_item_fence", "flags|flags order scope",
     "Orders this work-item's accesses to memory, without waiting."},
    {"async_work_group_*copy", "to from count event|to from count stride event",
     "Starts a copy between global and local memory, by the whole work-group."},
    {"wait_group_events", "count events", "Waits for asynchronous copies."},
    {"prefetch", "p count", "Hints that count elements at p will be read soon."},
    {"*_group_all", "predicate", "Whether the predicate holds for every work-item of the group."},
    {"*_group_any", "predicate", "Whether the predicate holds for some work-item of the group."},
    {"*_group_broadcast", "value id|value x y|value x y z",
     "The value that one work-item of the group has."},
    {"*_group_reduce_*", "x", "The operation, applied over the whole group."},
    {"*_group_scan_inclusive_*", "x", "The operation, applied over the work-items up to this one."},
    {"*_group_scan_exclusive_*", "x",
     "The operation, applied over the work-items before this one."},
    {"sub_group_elect", "", "True for one active work-item of the sub-group: the first."},
    {"sub_group_non_uniform_all_equal", "value", "Whether the active work-items have one value."},
    {"sub_group_non_uniform_all", "predicate", "Whether it holds for every active work-item."},
    {"sub_group_non_uniform_any", "predicate", "Whether it holds for some active work-item."},
    {"sub_group_non_uniform_broadcast", "value id", "The value that one active work-item has."},
    {"sub_group_broadcast_first", "value", "The value that the first active work-item has."},
    {"sub_group_non_uniform_reduce_*", "x", "The operation, applied over the active work-items."},
    {"sub_group_non_uniform_scan_inclusive_*", "x",
     "The operation, applied over the active work-items up to this one."},
    {"sub_group_non_uniform_scan_exclusive_*", "x",
     "The operation, applied over the active work-items before this one."},
    {"sub_group_clustered_reduce_*", "x size",
     "The operation, applied over the active work-items of this one's cluster."},
    {"sub_group_ballot", "predicate", "A bit for each active work-item for which it holds."},
    {"sub_group_inverse_ballot", "bits", "This work-item's bit of a ballot."},
    {"sub_group_ballot_bit_extract", "bits id", "One work-item's bit of a ballot."},
    {"sub_group_ballot_bit_count", "bits", "The number of bits set in a ballot."},
    {"sub_group_ballot_inclusive_scan", "bits", "The bits set for work-items up to this one."},
    {"sub_group_ballot_exclusive_scan", "bits", "The bits set for work-items before this one."},
    {"sub_group_ballot_find_*", "bits", "The lowest or the highest bit set in a ballot."},
    {"get_sub_group_*_mask", "", "A bit for each work-item whose index compares so to this one's."},
    {"*sub_group_shuffle", "value id", "The value of the work-item with that index."},
    {"*sub_group_shuffle_xor", "value mask", "The value of the work-item at this index xor mask."},
    {"*sub_group_shuffle_up", "value delta|previous current delta",
     "The value of the work-item that is delta places before this one."},
    {"*sub_group_shuffle_down", "value delta|current next delta",
     "The value of the work-item that is delta places after this one."},
    {"sub_group_rotate|sub_group_clustered_rotate", "value delta|value delta size",
     "The value of the work-item that is delta places on, going round the sub-group or cluster."},
    {"intel_sub_group_block_read*", "p|image place", "Reads a block, a column for each work-item."},
    {"intel_sub_group_block_write*", "p value|image place value",
     "Writes a block, a column for each work-item."},

    /* Pipes and device-side enqueue */
    {"is_valid_reserve_id", "reservation", "Whether the packets were reserved."},
    {"get_default_queue", "", "The device's default queue, or CLK_NULL_QUEUE."},
    {"ndrange_?D", "size|size group|offset size group", "The work-items of a block to enqueue."},
    {"enqueue_marker", "queue count events event",
     "Enqueues a command that only waits for events."},
    {"create_user_event", "", "An event that set_user_event_status ends."},
    {"set_user_event_status", "event status", "Ends a user event, with CL_COMPLETE or an error."},
    {"retain_event|release_event", "event", "Adds or takes away a reference to the event."},
    {"is_valid_event", "event", "Whether it is an event, and not CLK_NULL_EVENT."},
    {"capture_event_profiling_info", "event name times",
     "Stores a command's two times when it ends."},

    /* Bit fields */
    {"bitfield_insert", "base insert offset count", "Replaces count bits of base, from offset on."},
    {"bitfield_extract_*", "base offset count", "The count bits of base from offset on, extended."},
    {"bit_reverse", "x", "The bits of x in the opposite order."},

    /* Atomics */
    {"atom*_cmpxchg", "p expected value",
     "Stores value if *p equals expected, atomically. Returns the old value."},
    {"atomic_compare_exchange_*",
     "p expected value|p expected value success failure|p expected value success failure scope",
     "Stores value if *p equals *expected, and otherwise updates *expected. Returns whether it "
     "stored."},
    {"atomic_init", "p value", "Gives an atomic object its first value, not atomically."},
    {"atomic_load*", "p|p order|p order scope", "Reads atomically."},
    {"atomic_store*", "p value|p value order|p value order scope", "Writes atomically."},
    {"atomic_flag_test_and_set*", "p|p order|p order scope",
     "Sets a flag atomically. Returns whether it was set."},
    {"atomic_flag_clear*", "p|p order|p order scope", "Clears a flag atomically."},
    {"atomic_fetch_*|atomic_exchange*|atom*_add|atom*_sub|atom*_xchg|atom*_inc|atom*_dec|atom*_min|"
     "atom*_max|atom*_and|atom*_or|atom*_xor",
     "p|p value|p value order|p value order scope",
     "Applies the operation to *p atomically. Returns the old value."},

    /* Conversions and memory */
    {"convert_*_sat*", "x", "Converts each element, clamping to the range of the new type."},
    {"convert_*", "x",
     "Converts each element. The suffixes rte, rtz, rtp and rtn choose the rounding."},
    {"as_*", "", "The same bits, as another type of the same size."},
    {"vload*_half*", "offset p", "Reads halves as floats. offset counts whole vectors."},
    {"vstore*_half*", "data offset p",
     "Rounds to halves and writes them. offset counts whole vectors."},
    {"vload*", "offset p",
     "Reads a vector from p, which need only be aligned for an element. offset counts whole "
     "vectors."},
    {"vstore*", "data offset p",
     "Writes a vector to p, which need only be aligned for an element. offset counts whole "
     "vectors."},
    {"shuffle|shuffle2", "x mask|x y mask", "The elements whose indices are in mask."},
    {"to_global|to_local|to_private", "p",
     "The pointer in that address space, or NULL if it points elsewhere."},
    {"get_fence", "p", "The fence flags for the memory that p points to."},
    {"printf", "", "Prints on the host's standard output. %v4hlf prints a float4."},

    /* Images */
    {"read_image*", "image coordinate|image sampler coordinate", "Reads a pixel."},
    {"write_image*", "image coordinate colour", "Writes a pixel."},
    {"get_image_channel_*", "image", "Part of the image's format, as a CLK constant."},
    {"get_image_*", "image", "The image's size, in pixels or in layers."},

    /* Mathematics */
    {"native_divide|half_divide", "x y", "x / y, with less accuracy."},
    {"native_recip|half_recip", "x", "1 / x, with less accuracy."},
    {"native_*", "x|x y", "A fast form, whose range and accuracy depend on the device."},
    {"half_*", "x|x y", "A fast form, with at least 10 bits of accuracy."},
    {"sin|cos|tan", "x", "The trigonometric function of x, in radians."},
    {"sinpi|cospi|tanpi", "x", "The trigonometric function of pi times x."},
    {"asin|acos|atan", "x", "The inverse trigonometric function, in radians."},
    {"asinpi|acospi|atanpi", "x", "The inverse trigonometric function, divided by pi."},
    {"atan2|atan2pi", "y x", "The angle of the point (x, y). atan2pi divides it by pi."},
    {"sinh|cosh|tanh", "x", "The hyperbolic function of x."},
    {"asinh|acosh|atanh", "x", "The inverse hyperbolic function of x."},
    {"sincos", "x cosine", "Returns the sine of x, and stores its cosine."},
    {"exp|exp2|exp10", "x", "e, 2 or 10 to the power x."},
    {"expm1", "x", "exp(x) - 1, accurate near 0."},
    {"log|log2|log10", "x", "The logarithm to base e, 2 or 10."},
    {"log1p", "x", "log(1 + x), accurate near 0."},
    {"logb|ilogb", "x", "The binary exponent of x."},
    {"pow|pown", "x y", "x to the power y."},
    {"powr", "x y", "x to the power y, for x that is not negative."},
    {"rootn", "x n", "The nth root of x."},
    {"sqrt", "x", "The square root."},
    {"rsqrt", "x", "1 / sqrt(x)."},
    {"cbrt", "x", "The cube root."},
    {"hypot", "x y", "sqrt(x * x + y * y), without needless overflow."},
    {"erf|erfc", "x", "The error function, or 1 minus that."},
    {"tgamma", "x", "The gamma function."},
    {"lgamma|lgamma_r", "x|x sign", "The logarithm of the gamma function's magnitude."},
    {"ceil", "x", "Rounds up."},
    {"floor", "x", "Rounds down."},
    {"trunc", "x", "Rounds towards zero."},
    {"round", "x", "Rounds to the nearest whole number, with halves away from zero."},
    {"rint", "x", "Rounds to the nearest whole number, with halves to even."},
    {"fract", "x whole", "Returns x - floor(x), which is below 1, and stores floor(x)."},
    {"modf", "x whole", "Returns x - trunc(x), and stores trunc(x)."},
    {"frexp", "x exponent",
     "Returns a fraction from 0.5 to 1 in magnitude, and stores its power of 2."},
    {"ldexp", "x exponent", "x times a power of 2."},
    {"fmod", "x y", "x - y * trunc(x / y)."},
    {"remainder|remquo", "x y|x y quotient", "x less the nearest multiple of y."},
    {"fma", "a b c", "a * b + c, rounded once."},
    {"mad", "a b c", "a * b + c, in the fastest way."},
    {"fabs|abs", "x", "The magnitude. That of an integer is unsigned."},
    {"fdim", "x y", "x - y if that is positive, and otherwise 0."},
    {"fmin|fmax", "x y", "The lesser or greater. A NaN gives way to a number."},
    {"minmag|maxmag", "x y", "The one of lesser or greater magnitude."},
    {"copysign", "x y", "x with the sign of y."},
    {"nextafter", "x y", "The next number after x, towards y."},
    {"nan", "code", "A quiet NaN."},
    {"min|max", "x y", "The lesser or greater."},
    {"clamp", "x least most", "x, limited to a range."},
    {"mix", "x y a", "x + (y - x) * a."},
    {"step", "edge x", "0 if x is below the edge, and otherwise 1."},
    {"smoothstep", "edge0 edge1 x", "Rises smoothly from 0 to 1 between the edges."},
    {"sign", "x", "1, -1 or zero, as x is."},
    {"degrees|radians", "angle", "Converts an angle to that unit."},
    {"dot", "a b", "The dot product."},
    {"dot_4x8packed_*", "a b", "The dot product of the bytes of two words."},
    {"dot_acc_sat*", "a b sum", "Adds the dot product of bytes to sum, with saturation."},
    {"cross", "a b", "The cross product."},
    {"length|fast_length", "p", "The length of a vector."},
    {"distance|fast_distance", "a b", "The length of a - b."},
    {"normalize|fast_normalize", "p", "The vector of length 1 in the same direction."},

    /* Integers and tests */
    {"abs_diff", "x y", "The magnitude of x - y, without overflow."},
    {"add_sat|sub_sat|mad_sat", "x y|x y z", "The operation, clamped to the range of the type."},
    {"hadd|rhadd", "x y", "The mean without overflow, rounded down; rhadd rounds up."},
    {"clz|ctz", "x", "The number of leading or trailing zero bits."},
    {"popcount", "x", "The number of one bits."},
    {"mul_hi|mad_hi", "x y|x y z", "The high half of x * y. mad_hi adds z."},
    {"mul24|mad24", "x y|x y z", "x * y, for values that fit 24 bits. mad24 adds z."},
    {"rotate", "x count", "Rotates bits to the left."},
    {"upsample", "high low", "Joins two integers into one of twice the width."},
    {"is*|signbit", "x|x y",
     "The test, on each element. True is 1 for a scalar and -1 in a vector."},
    {"any|all", "x", "Whether the top bit is set in any, or every, element."},
    {"select", "a b c", "b where c is true, and otherwise a. In a vector, true is the top bit."},
    {"bitselect", "a b c", "The bits of b where c has a one, and otherwise those of a."},
};

static const char *after(const char *text, const char *separators)
{
    text += strcspn(text, separators);
    return text + (*text != '\0');
}

const struct term *glossary_find(const char *name)
{
    for (const struct term *term = terms; term < terms + COUNT_OF(terms); term++) {
        for (const char *at = term->pattern; *at; at = after(at, "|")) {
            char pattern[64] = "";
            if (*at != '*' && *at != *name)
                continue;
            (void)snprintf(pattern, sizeof pattern, "%.*s", (int)strcspn(at, "|"), at);
            if (fnmatch(pattern, name, 0) == 0)
                return term;
        }
    }
    return NULL;
}

static unsigned count_names(const char *form)
{
    unsigned count = 1;
    for (; *form && *form != '|'; form++)
        count += *form == ' ';
    return count;
}

void glossary_name_parameter(const struct term *term, unsigned index, unsigned count,
                             struct text *type)
{
    const char *name = term->parameters;
    while (*name && count_names(name) != count)
        name = after(name, "|");
    if (!*name)
        return;
    while (index--)
        name = after(name, " ");
    text_format(type, "%s%.*s", type->bytes[type->length - 1] == '*' ? "" : " ",
                (int)strcspn(name, " |"), name);
}
