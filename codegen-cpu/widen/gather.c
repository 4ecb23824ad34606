/* Accesses whose lanes may be anywhere. */
#include "codegen-cpu/widen/access.h"
#include "ir/metadata.h"

LLVMValueRef widen_whole_index(const struct widener *self, const struct indexed_address *indexed)
{
    return LLVMBuildAdd(self->builder, indexed->varying,
                        ir_splat(self->builder, indexed->uniform, self->lanes), "");
}

static LLVMValueRef pointers_to(const struct widener *self, const struct access *access,
                                const struct indexed_address *indexed, unsigned component)
{
    LLVMValueRef offset = ir_int(self->build->i64, (int64_t)component * access->size);
    if (!indexed)
        return ir_byte_offset(self->builder,
                              widen_vector(self, ir_address_of(access->original), 0, access->part),
                              offset);
    LLVMValueRef index = widen_whole_index(self, indexed);
    return LLVMBuildGEP2(self->builder, LLVMArrayType2(self->build->i8, indexed->scale),
                         ir_byte_offset(self->builder, indexed->base, offset), &index, 1, "");
}

/* The indices or pointers of one part. */
static LLVMValueRef places_of(struct widener *self, struct access access, unsigned part)
{
    struct indexed_address indexed;
    access.part = part;
    return LLVMBuildFreeze(self->builder,
                           widen_index_address(self, &access, &indexed)
                               ? indexed.varying
                               : pointers_to(self, &access, NULL, 0),
                           "");
}

/* Lanes that are off load what some lane that is on does. There is one, though it may be in another
 * part: see must_have_a_lane() in plan/linearise.c. */
static LLVMValueRef follow_a_lane(struct widener *self, const struct access *access,
                                  LLVMValueRef places)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef safe = NULL;
    for (unsigned part = 0; part < self->parts; part++) {
        LLVMValueRef own =
            LLVMBuildExtractElement(builder, places_of(self, *access, part),
                                    widen_first_lane_on(self, self->masks[part]), "");
        safe = safe
                   ? LLVMBuildSelect(builder, widen_any(self, &self->masks[part], 1), own, safe, "")
                   : own;
    }
    return LLVMBuildSelect(builder, access->mask, places, ir_splat(builder, safe, self->lanes), "");
}

LLVMValueRef widen_nowhere(const struct widener *self, unsigned size, LLVMTypeRef pointer)
{
    LLVMValueRef variable =
        ir_variable(self->builder, LLVMArrayType2(self->build->i64, (size + 7) / 8), "nowhere");
    return LLVMBuildPointerCast(self->builder, variable, pointer, "");
}

LLVMValueRef widen_divert(const struct widener *self, LLVMValueRef bits, unsigned lane,
                          LLVMValueRef address, LLVMValueRef nowhere)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef bit = LLVMBuildAnd(builder, bits, ir_int(LLVMTypeOf(bits), 1 << lane), "");
    LLVMValueRef choice =
        LLVMBuildSelect(builder, LLVMBuildIsNotNull(builder, bit, ""), address, nowhere, "");
    if (LLVMIsASelectInst(choice))
        ir_set_metadata(choice, "unpredictable",
                        LLVMMDNodeInContext(self->build->context, NULL, 0));
    return choice;
}

/* Lanes that are off store to the stack. */
static void divert_stores(const struct widener *self, const struct access *access,
                          LLVMValueRef *addresses)
{
    LLVMValueRef bits = widen_mask_bits(self, access->mask);
    LLVMValueRef stack =
        widen_nowhere(self, access->size * access->count, LLVMTypeOf(addresses[0]));
    for (unsigned lane = 0; lane < self->lanes; lane++)
        addresses[lane] = widen_divert(self, bits, lane, addresses[lane], stack);
}

static void move_records(struct widener *self, struct access *access,
                         const struct indexed_address *indexed)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i32 = self->build->i32;
    LLVMValueRef addresses[WIDEN_MAX_LANES] = {0};
    LLVMValueRef vector = indexed ? indexed->varying : pointers_to(self, access, NULL, 0);
    bool is_full = widen_is_full(access->mask);
    if (!is_full)
        vector = follow_a_lane(self, access, vector);
    for (unsigned lane = 0; lane < self->lanes; lane++)
        addresses[lane] = LLVMBuildExtractElement(builder, vector, ir_int(i32, lane), "");
    if (indexed) {
        /* Count from the first lane: in a loop, the distances between lanes often stay the same. */
        LLVMTypeRef unit = LLVMArrayType2(self->build->i8, indexed->scale);
        LLVMValueRef origin = LLVMIsNull(indexed->uniform) ? indexed->uniform : addresses[0];
        LLVMValueRef first = widen_indexed_element(self, indexed, origin);
        for (unsigned lane = 0; lane < self->lanes; lane++) {
            LLVMValueRef index = LLVMBuildSub(builder, addresses[lane], origin, "");
            addresses[lane] = LLVMBuildGEP2(builder, unit, first, &index, 1, "");
        }
    }
    if (access->stores && !is_full)
        divert_stores(self, access, addresses);
    widen_transpose(self, access, addresses);
}

/* AVX2 gathers only four 64-bit elements at a time, which is slower than loading each. */
static LLVMValueRef load_pairs(const struct widener *self, const struct access *access,
                               LLVMValueRef pointers)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef pairs = widen_type(self, self->build->i64);
    if (self->build->target->has_mask_registers || !widen_is_full(access->mask))
        return widen_masked_load(self, "llvm.masked.gather", pairs, pointers, access->alignment,
                                 access->mask);
    LLVMValueRef all = LLVMGetPoison(pairs);
    for (unsigned lane = 0; lane < self->lanes; lane++) {
        LLVMValueRef at = ir_int(self->build->i32, lane);
        LLVMValueRef pair = LLVMBuildLoad2(builder, self->build->i64,
                                           LLVMBuildExtractElement(builder, pointers, at, ""), "");
        LLVMSetAlignment(pair, access->alignment);
        all = LLVMBuildInsertElement(builder, all, pair, at, "");
    }
    return all;
}

/* Without scatters there would be a branch for each lane. Those that are off store to the stack. */
static void scatter(const struct widener *self, const struct access *access, LLVMValueRef value,
                    LLVMValueRef pointers)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef mask = access->mask;
    if (!self->build->target->has_mask_registers && !widen_is_full(mask) && !self->is_never_full) {
        LLVMValueRef stack =
            widen_nowhere(self, sizeof(int64_t), LLVMGetElementType(LLVMTypeOf(pointers)));
        pointers =
            LLVMBuildSelect(builder, mask, pointers, ir_splat(builder, stack, self->lanes), "");
        mask = LLVMConstAllOnes(LLVMTypeOf(mask));
    }
    widen_masked_store(self, "llvm.masked.scatter", value, pointers, access->alignment, mask);
}

/* A float2 moves as one 64-bit element, which halves the accesses. */
static void move_pairs(const struct widener *self, struct access *access, LLVMValueRef pointers)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef pairs = widen_type(self, self->build->i64);
    int indices[2 * WIDEN_MAX_LANES];
    if (access->stores) {
        for (unsigned i = 0; i < 2 * self->lanes; i++)
            indices[i] = (int)(i % 2 * self->lanes + i / 2);
        LLVMValueRef all =
            widen_shuffle(self, access->data[0], access->data[1], indices, 2 * self->lanes);
        all = LLVMBuildBitCast(builder, LLVMBuildFreeze(builder, all, ""), pairs, "");
        scatter(self, access, all, pointers);
        return;
    }
    LLVMValueRef all = load_pairs(self, access, pointers);
    all = LLVMBuildBitCast(builder, all, LLVMVectorType(access->element, 2 * self->lanes), "");
    for (unsigned component = 0; component < 2; component++) {
        for (unsigned lane = 0; lane < self->lanes; lane++)
            indices[lane] = (int)(2 * lane + component);
        access->data[component] = widen_shuffle(self, all, NULL, indices, self->lanes);
    }
}

void widen_gather(struct widener *self, struct access *access,
                  const struct indexed_address *indexed)
{
    if (widen_can_transpose(self, access)) {
        move_records(self, access, indexed);
        return;
    }
    if (access->count == 2 && access->size == 4) {
        move_pairs(self, access, pointers_to(self, access, indexed, 0));
        return;
    }
    if (!access->stores && indexed && self->build->target->has_gather && access->size < 4) {
        widen_gather_subwords(self, access, indexed);
        return;
    }
    for (unsigned i = 0; i < access->count; i++) {
        if (access->stores)
            scatter(self, access, access->data[i], pointers_to(self, access, indexed, i));
        else
            access->data[i] = widen_masked_load(
                self, "llvm.masked.gather", widen_type(self, access->element),
                pointers_to(self, access, indexed, i), access->alignment, access->mask);
    }
}
