/* Choose how to widen each load and store, by the shape of its address.
 *
 *   strided   whole vectors, if the stride is small; see contiguous.c
 *   likely    the same after a test, with a gather to fall back on
 *   near      two whole vectors and a permutation, after a test; see window.c
 *   varying   a gather or scatter; see gather.c
 */
#include "codegen-cpu/finish/finish.h"
#include "codegen-cpu/widen/access.h"
#include "ir/address.h"
#include "ir/metadata.h"

#include <string.h>

LLVMValueRef widen_masked_load(const struct widener *self, const char *intrinsic, LLVMTypeRef type,
                               LLVMValueRef address, unsigned alignment, LLVMValueRef mask)
{
    LLVMValueRef call =
        ir_intrinsic(self->builder, intrinsic, (LLVMTypeRef[]){type, LLVMTypeOf(address)}, 2,
                     (LLVMValueRef[]){address, mask, LLVMGetPoison(type)}, 3);
    LLVMSetInstrParamAlignment(call, 1, alignment);
    return call;
}

void widen_masked_store(const struct widener *self, const char *intrinsic, LLVMValueRef value,
                        LLVMValueRef address, unsigned alignment, LLVMValueRef mask)
{
    LLVMValueRef call = ir_intrinsic(self->builder, intrinsic,
                                     (LLVMTypeRef[]){LLVMTypeOf(value), LLVMTypeOf(address)}, 2,
                                     (LLVMValueRef[]){value, address, mask}, 3);
    LLVMSetInstrParamAlignment(call, 2, alignment);
}

struct fork widen_fork(const struct widener *self, LLVMValueRef condition, bool likely)
{
    struct fork fork = {.end = widen_new_block(self, "")};
    fork.second = widen_new_block(self, "");
    LLVMBasicBlockRef first = widen_new_block(self, "");
    LLVMValueRef branch = LLVMBuildCondBr(self->builder, condition, first, fork.second);
    if (likely)
        ir_set_likely(branch, true);
    LLVMPositionBuilderAtEnd(self->builder, first);
    return fork;
}

void widen_otherwise(const struct widener *self, struct fork *fork, const struct access *access)
{
    memcpy((void *)fork->first_data, (const void *)access->data, sizeof fork->first_data);
    fork->first_end = LLVMGetInsertBlock(self->builder);
    LLVMBuildBr(self->builder, fork->end);
    LLVMPositionBuilderAtEnd(self->builder, fork->second);
}

void widen_join(const struct widener *self, const struct fork *fork, struct access *access)
{
    LLVMBasicBlockRef from[] = {fork->first_end, LLVMGetInsertBlock(self->builder)};
    LLVMBuildBr(self->builder, fork->end);
    LLVMPositionBuilderAtEnd(self->builder, fork->end);
    for (unsigned i = 0; access && !access->stores && i < access->count; i++) {
        LLVMValueRef values[] = {fork->first_data[i], access->data[i]};
        access->data[i] = LLVMBuildPhi(self->builder, LLVMTypeOf(values[0]), "");
        LLVMAddIncoming(access->data[i], values, from, 2);
    }
}

static void broadcast(const struct widener *self, struct access *access, LLVMValueRef address)
{
    for (unsigned i = 0; i < access->count; i++) {
        LLVMValueRef offset = ir_int(self->build->i64, (int64_t)i * access->size);
        LLVMValueRef scalar = LLVMBuildLoad2(self->builder, access->element,
                                             ir_byte_offset(self->builder, address, offset), "");
        LLVMSetAlignment(scalar, access->alignment);
        access->data[i] = ir_splat(self->builder, scalar, self->lanes);
    }
}

/* LLVM would load a float2 whole, and spend a shuffle on each broadcast. */
LLVMValueRef widen_uniform_pair(const struct widener *self, LLVMValueRef load)
{
    LLVMTypeRef type = LLVMTypeOf(load), element = ir_scalar_type(type);
    if (!LLVMIsALoadInst(load) || !ir_is_plain_access(load) || widen_component_count(type) != 2 ||
        LLVMSizeOfTypeInBits(self->build->layout, element) != 32)
        return NULL;
    LLVMValueRef address = widen_scalar(self, ir_address_of(load)), pair = LLVMGetPoison(type);
    for (int64_t i = 0; i < 2; i++) {
        LLVMValueRef at = ir_byte_offset(self->builder, address, ir_int(self->build->i64, 4 * i));
        LLVMValueRef half = LLVMBuildLoad2(self->builder, element, at, "");
        LLVMSetAlignment(half, 1);
        pair = LLVMBuildInsertElement(self->builder, pair, half, ir_int(self->build->i32, i), "");
    }
    return pair;
}

static bool is_in_block(const struct access *access)
{
    return access->count == 1 && ir_get_metadata(access->original, CPU_IN_BLOCK);
}

static void try_stride(struct widener *self, struct access *access,
                       const struct indexed_address *indexed, int64_t stride)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i32 = self->build->i32;
    LLVMValueRef index = LLVMBuildFreeze(builder, indexed->varying, "");
    LLVMValueRef lane = widen_first_lane_on(self, indexed->tested);
    // NOLINTNEXTLINE(readability-suspicious-call-argument): the vector is of indices
    LLVMValueRef known = LLVMBuildExtractElement(builder, index, lane, "");
    LLVMValueRef first = LLVMBuildSub(
        builder, known, LLVMBuildMul(builder, lane, ir_int(i32, stride / indexed->scale), ""), "");
    LLVMValueRef expected = LLVMBuildAdd(builder, ir_splat(builder, first, self->lanes),
                                         widen_steps(self, i32, 0, stride / indexed->scale), "");
    LLVMValueRef wrong =
        widen_and(self, indexed->tested, LLVMBuildICmp(builder, LLVMIntNE, index, expected, ""));
    LLVMValueRef holds = LLVMBuildNot(builder, widen_any(self, &wrong, 1), "");
    if (is_in_block(access) && stride == access->size)
        holds = ir_int(self->build->i1, 1);
    if (stride == 0 && !widen_is_full(access->mask))
        holds = LLVMBuildAnd(builder, holds, widen_any(self, &access->mask, 1), "");

    struct fork fork = widen_fork(self, holds, true);
    LLVMValueRef address =
        widen_back_to_first(self, widen_indexed_element(self, indexed, known), lane, stride);
    if (stride)
        widen_span(self, access, address, stride);
    else
        broadcast(self, access, address);
    widen_otherwise(self, &fork, access);
    widen_gather(self, access, indexed);
    widen_join(self, &fork, access);
}

static void move_part(struct widener *self, struct access *access)
{
    LLVMValueRef address = ir_address_of(access->original);
    struct ir_shape shape = ir_shape_of(self->shapes, address);
    bool spans = shape.kind != IR_VARYING && widen_can_span(self, access, shape.stride);
    LLVMValueRef first =
        spans && shape.kind == IR_STRIDED ? widen_first_address(self, access) : NULL;
    if (first) {
        widen_span(self, access, first, shape.stride);
        return;
    }

    struct indexed_address indexed;
    if (!widen_index_address(self, access, &indexed))
        widen_gather(self, access, NULL);
    else if (is_in_block(access) && access->size % indexed.scale == 0)
        try_stride(self, access, &indexed, access->size);
    else if (shape.kind == IR_LIKELY && shape.stride % indexed.scale == 0 &&
             (spans || (shape.stride == 0 && !access->stores)))
        try_stride(self, access, &indexed, shape.stride);
    else if (!widen_is_near(self, access, &indexed) ||
             (access->stores && access->count * access->size % indexed.scale != 0))
        widen_gather(self, access, &indexed);
    else if (access->stores)
        try_stride(self, access, &indexed, (int64_t)access->count * access->size);
    else
        widen_try_window(self, access, &indexed);
}

/* A vector of small elements, such as uchar4, is best moved as words, or if it is shorter as one
 * integer. Returns the size of those. */
static unsigned size_to_move(const struct widener *self, const struct access *access)
{
    struct ir_shape shape = ir_shape_of(self->shapes, ir_address_of(access->original));
    unsigned total = access->size * access->count, unit = total == 2 ? 2 : sizeof(int32_t);
    bool packs = !access->unsorted && access->size < unit && total % unit == 0;
    return packs && shape.stride % unit == 0 ? unit : access->size;
}

static void widen_part(struct widener *self, struct access access, LLVMValueRef *results)
{
    LLVMTypeRef element = access.element;
    unsigned count = access.count;
    LLVMValueRef components[WIDEN_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; access.stores && i < count; i++)
        components[i] = access.data[i] =
            widen_vector(self, LLVMGetOperand(access.original, 0), i, access.part);

    unsigned unit = size_to_move(self, &access);
    bool packed = unit != access.size;
    if (packed) {
        access.count = count * access.size / unit;
        access.size = unit;
        access.element = LLVMIntTypeInContext(self->build->context, 8 * access.size);
        if (access.stores)
            widen_repack(self, components, count, access.data, access.count, access.element);
    }
    unsigned alignment = LLVMGetAlignment(access.original);
    access.alignment = alignment < access.size ? alignment : access.size;
    move_part(self, &access);
    if (access.stores)
        return;
    if (packed)
        widen_repack(self, access.data, access.count, components, count, element);
    for (unsigned i = 0; i < count; i++)
        results[i * self->parts + access.part] = packed ? components[i] : access.data[i];
}

bool widen_access(struct widener *self, LLVMValueRef instruction)
{
    LLVMTypeRef type = ir_accessed_type(instruction);
    struct access access = {.original = instruction,
                            .stores = LLVMIsAStoreInst(instruction),
                            .element = ir_scalar_type(type),
                            .count = widen_component_count(type)};
    unsigned long long bits = LLVMSizeOfTypeInBits(self->build->layout, access.element);
    access.size = (unsigned)(bits / 8);
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind || access.count > WIDEN_MAX_COMPONENTS ||
        (bits != 8 && bits != 16 && bits != 32 && bits != 64) ||
        ir_is_uniform(self->shapes, ir_address_of(instruction)))
        return false;

    access.streams = map_get(&self->form->schedule->streamed, instruction);
    access.unsorted = self->elementwise && map_get(self->elementwise, instruction);
    bool unmasked = widen_spare_place_of(self, instruction) >=
                    (access.stores ? WIDEN_UNUSED_PLACE : WIDEN_OWN_PLACE);
    for (access.part = 0; access.part < self->parts; access.part++) {
        access.mask = self->masks[access.part];
        if (unmasked)
            access.mask = LLVMConstAllOnes(LLVMTypeOf(access.mask));
        widen_part(self, access, widen_define(self, instruction)->vectors);
    }
    return true;
}
