/* Strided accesses as whole vectors.
 *
 * With a stride of f elements, the lanes span f vectors of memory, which shuffles sort into one
 * vector for each component. A load may read the gaps between lanes but nothing beyond the last
 * one. A store leaves the gaps alone, since another thread may own them; but see blend.c.
 */
#include "codegen-cpu/finish/finish.h"
#include "codegen-cpu/widen/access.h"

#include <stdlib.h>

enum {
    MAX_SCALAR_SPREAD = 4 /* a gather is cheaper than shuffling more vectors than this */
};

bool widen_can_span(const struct widener *self, const struct access *access, int64_t stride)
{
    if (stride == 0 || stride % access->size || stride < INT32_MIN || stride > INT32_MAX)
        return false;
    int64_t spread = llabs(stride) / access->size, gap = spread - access->count;
    if (spread == 1)
        return true;
    if (widen_is_full(access->mask) && widen_can_transpose(self, access))
        return true;
    return gap >= 0 && gap < self->lanes && spread <= WIDEN_MAX_COMPONENTS &&
           (spread <= MAX_SCALAR_SPREAD || gap <= access->count);
}

static LLVMValueRef element_address(const struct widener *self, const struct access *access,
                                    LLVMValueRef first, int64_t element)
{
    return ir_byte_offset(self->builder, first, ir_int(self->build->i64, element * access->size));
}

static void copy_alias_info(const struct widener *self, const struct access *access,
                            LLVMValueRef copy)
{
    unsigned kind = LLVMGetMDKindIDInContext(self->build->context, "tbaa", sizeof "tbaa" - 1);
    LLVMSetMetadata(copy, kind, LLVMGetMetadata(access->original, kind));
    LLVMSetAlignment(copy, access->alignment);
}

static bool has_masked_moves(const struct widener *self, const struct access *access)
{
    const struct cpu_target *target = self->build->target;
    return target->has_mask_registers || (access->size >= 4 && target->lanes > 4);
}

/* Loads a vector, or stores `value`. */
static LLVMValueRef move_vector(const struct widener *self, const struct access *access,
                                LLVMValueRef address, LLVMValueRef mask, LLVMValueRef value)
{
    LLVMTypeRef type = widen_type(self, access->element);
    if (widen_is_full(mask)) {
        LLVMValueRef plain = access->stores ? LLVMBuildStore(self->builder, value, address)
                                            : LLVMBuildLoad2(self->builder, type, address, "");
        copy_alias_info(self, access, plain);
        if (access->streams)
            cpu_mark_for_streaming(self->build, plain);
        return plain;
    }
    if (!has_masked_moves(self, access) && !LLVMIsConstant(mask) && !widen_can_blend(self, access))
        return widen_imitate_masked(self, access, address, mask, value);
    if (!access->stores)
        return widen_masked_load(self, "llvm.masked.load", type, address, access->alignment, mask);
    if (widen_can_blend(self, access))
        widen_blend(self, access, address, mask, value);
    else
        widen_masked_store(self, "llvm.masked.store", value, address, access->alignment, mask);
    return NULL;
}

static void move_component(const struct widener *self, struct access *access, unsigned component,
                           LLVMValueRef first)
{
    LLVMValueRef value = move_vector(self, access, element_address(self, access, first, component),
                                     access->mask, access->data[component]);
    if (!access->stores)
        access->data[component] = value;
}

/* The mask for the elements from `start` on: that of their lanes, and off in the gaps. */
static LLVMValueRef chunk_mask(const struct widener *self, const struct access *access,
                               unsigned spread, unsigned start)
{
    int indices[WIDEN_MAX_LANES];
    for (unsigned i = 0; i < self->lanes; i++)
        indices[i] =
            (int)((start + i) % spread < access->count ? (start + i) / spread : self->lanes);
    return widen_shuffle(self, access->mask, LLVMConstNull(LLVMTypeOf(access->mask)), indices,
                         self->lanes);
}

static void load_interleaved(const struct widener *self, struct access *access, LLVMValueRef first,
                             unsigned spread)
{
    /* Without a mask, the last chunk is moved back so that it ends with the last element. */
    bool full = widen_is_full(access->mask);
    unsigned lanes = self->lanes, last = (spread - 1) * lanes;
    unsigned moved = full ? spread - access->count : 0;
    LLVMValueRef chunks[WIDEN_MAX_COMPONENTS] = {0};
    for (unsigned c = 0; c < spread; c++) {
        unsigned start = c * lanes - (c == spread - 1 ? moved : 0);
        chunks[c] =
            move_vector(self, access, element_address(self, access, first, start),
                        full ? access->mask : chunk_mask(self, access, spread, start), NULL);
    }
    LLVMValueRef all = widen_concatenate(self, chunks, spread);
    for (unsigned component = 0; component < access->count; component++) {
        int indices[WIDEN_MAX_LANES];
        for (unsigned lane = 0; lane < lanes; lane++) {
            unsigned element = lane * spread + component;
            indices[lane] = (int)(element < last ? element : element + moved);
        }
        access->data[component] = widen_shuffle(self, all, NULL, indices, lanes);
    }
}

static void store_interleaved(const struct widener *self, const struct access *access,
                              LLVMValueRef first, unsigned spread)
{
    LLVMValueRef all = widen_concatenate(self, access->data, access->count);
    for (unsigned start = 0; start < spread * self->lanes; start += self->lanes) {
        int indices[WIDEN_MAX_LANES];
        for (unsigned i = 0; i < self->lanes; i++) {
            unsigned lane = (start + i) / spread, component = (start + i) % spread;
            indices[i] = component < access->count ? (int)(component * self->lanes + lane) : -1;
        }
        move_vector(self, access, element_address(self, access, first, start),
                    chunk_mask(self, access, spread, start),
                    widen_shuffle(self, all, NULL, indices, self->lanes));
    }
}

static bool prefers_transposing(const struct widener *self, const struct access *access,
                                int64_t spread)
{
    const struct cpu_target *target = self->build->target;
    /* AVX-512 can sort up to four vectors with its two-source permutes. At half its width, LLVM's
     * sequence takes twice as many shuffles as a transposition. */
    bool sorts_well =
        target->has_mask_registers && self->lanes == target->lanes && spread <= MAX_SCALAR_SPREAD;
    bool has_gaps = spread != access->count;
    sorts_well |= target->has_mask_registers && access->size == 8;
    return widen_is_full(access->mask) && widen_can_transpose(self, access) &&
           (has_gaps || !(access->stores || sorts_well));
}

static void move_transposed(const struct widener *self, struct access *access, LLVMValueRef first,
                            int64_t spread)
{
    LLVMValueRef addresses[WIDEN_MAX_LANES];
    for (unsigned lane = 0; lane < self->lanes; lane++)
        addresses[lane] = element_address(self, access, first, lane * spread);
    widen_transpose(self, access, addresses);
}

static void move_unsorted(const struct widener *self, struct access *access, LLVMValueRef first)
{
    for (unsigned i = 0; i < access->count; i++) {
        LLVMValueRef address = element_address(self, access, first, (int64_t)i * self->lanes);
        LLVMValueRef moved = move_vector(self, access, address, access->mask, access->data[i]);
        if (!access->stores)
            access->data[i] = moved;
    }
}

/* Without mask registers, this is quicker than masking off the gaps. */
static void store_each(const struct widener *self, const struct access *access, LLVMValueRef first,
                       int64_t spread)
{
    for (unsigned lane = 0; lane < self->lanes; lane++) {
        LLVMValueRef value = LLVMBuildExtractElement(self->builder, access->data[0],
                                                     ir_int(self->build->i32, lane), "");
        copy_alias_info(self, access,
                        LLVMBuildStore(self->builder, value,
                                       element_address(self, access, first, lane * spread)));
    }
}

static void move_span(const struct widener *self, struct access *access, LLVMValueRef first,
                      int64_t spread)
{
    if (access->unsorted)
        move_unsorted(self, access, first);
    else if (spread == 1)
        for (unsigned component = 0; component < access->count; component++)
            move_component(self, access, component, first);
    else if (access->stores && access->count == 1 && widen_is_full(access->mask) &&
             !self->build->target->has_mask_registers)
        store_each(self, access, first, spread);
    else if (prefers_transposing(self, access, spread))
        move_transposed(self, access, first, spread);
    else if (access->stores)
        store_interleaved(self, access, first, (unsigned)spread);
    else
        load_interleaved(self, access, first, (unsigned)spread);
}

/* The masked form goes lane by lane, or is a store that AMD's processors take ten times as long
 * over. */
static bool is_worth_testing_mask(const struct widener *self, const struct access *access)
{
    const struct cpu_target *target = self->build->target;
    if (widen_is_full(access->mask) || target->has_mask_registers || self->is_never_full ||
        widen_can_blend(self, access))
        return false;
    return !has_masked_moves(self, access) || (access->stores && !self->is_large);
}

static void span_forwards(const struct widener *self, struct access *access, LLVMValueRef first,
                          int64_t spread)
{
    LLVMValueRef mask = access->mask;
    if (!is_worth_testing_mask(self, access)) {
        move_span(self, access, first, spread);
        return;
    }
    LLVMValueRef bits = widen_mask_bits(self, mask);
    struct fork fork = widen_fork(
        self, LLVMBuildICmp(self->builder, LLVMIntEQ, bits, ir_int(LLVMTypeOf(bits), -1), ""),
        !access->stores);
    access->mask = LLVMConstAllOnes(LLVMTypeOf(mask));
    move_span(self, access, first, spread);
    access->mask = mask;
    widen_otherwise(self, &fork, access);
    move_span(self, access, first, spread);
    widen_join(self, &fork, access);
}

static void reverse(const struct widener *self, LLVMValueRef *vectors, unsigned count)
{
    int order[WIDEN_MAX_LANES];
    for (unsigned lane = 0; lane < self->lanes; lane++)
        order[lane] = (int)(self->lanes - 1 - lane);
    for (unsigned i = 0; i < count; i++)
        vectors[i] = widen_shuffle(self, vectors[i], NULL, order, self->lanes);
}

void widen_span(const struct widener *self, struct access *access, LLVMValueRef first,
                int64_t stride)
{
    int64_t spread = stride / access->size;
    if (spread > 0) {
        span_forwards(self, access, first, spread);
        return;
    }
    struct access mirror = *access;
    reverse(self, &mirror.mask, 1);
    reverse(self, mirror.data, access->stores ? access->count : 0);
    span_forwards(self, &mirror, element_address(self, access, first, spread * (self->lanes - 1)),
                  -spread);
    for (unsigned i = 0; !access->stores && i < access->count; i++)
        access->data[i] = mirror.data[i];
    reverse(self, access->data, access->stores ? 0 : access->count);
}
