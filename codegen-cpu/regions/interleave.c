/* Interleave the work-items' copies of a private array, so that a uniform index makes one
 * contiguous vector access.
 *
 *   before:  a[i]        after:  memory[i * copies + index]
 *
 * The copies are cut into granules of the size that the kernel mostly uses. A larger access is
 * split, and a smaller one picks its bytes from a granule. Each pointer into the array becomes a
 * 32-bit offset, so none may escape or mix with a pointer into anything else.
 */
#include "codegen-cpu/regions/regions.h"

#include "ir/address.h"
#include "support/map.h"

struct interleaver {
    struct cpu_build *build;
    ir_values pointers, accesses, comparisons;
    struct map offsets; /* pointer to its offset; to itself until that is built */
    unsigned granule;
    LLVMValueRef own, copies; /* this work-item's first granule; the i32 number of copies */
};

static bool is_ours(const struct interleaver *self, LLVMValueRef pointer)
{
    return LLVMIsUndef(pointer) || map_get(&self->offsets, pointer);
}

static bool operands_are_ours(const struct interleaver *self, LLVMValueRef user, int first)
{
    for (int i = first; i < LLVMGetNumOperands(user); i++)
        if (!is_ours(self, LLVMGetOperand(user, i)))
            return false;
    return true;
}

static bool collect_user(struct interleaver *self, LLVMValueRef pointer, LLVMValueRef user)
{
    if (ir_is_plain_access(user)) {
        LIST_PUSH(self->build->scratch, self->accesses, user);
        return !LLVMIsAStoreInst(user) || LLVMGetOperand(user, 0) != pointer;
    }
    if (LLVMIsAICmpInst(user) && LLVMGetOperand(user, 0) == pointer)
        LIST_PUSH(self->build->scratch, self->comparisons, user);
    if (LLVMIsAICmpInst(user) || LLVMIsAPHINode(user) || LLVMIsASelectInst(user))
        return operands_are_ours(self, user, LLVMIsASelectInst(user) ? 1 : 0);
    return LLVMIsAGetElementPtrInst(user);
}

static bool collect_uses(struct interleaver *self, LLVMValueRef array)
{
    self->pointers = ir_derived_pointers(self->build->scratch, array);
    for (unsigned i = 0; i < self->pointers.count; i++)
        map_put(&self->offsets, self->pointers.items[i], self->pointers.items[i]);
    for (unsigned i = 0; i < self->pointers.count; i++) {
        ir_values users = ir_users(self->build->scratch, self->pointers.items[i]);
        for (unsigned u = 0; u < users.count; u++)
            if (!collect_user(self, self->pointers.items[i], users.items[u]))
                return false;
    }
    return true;
}

static unsigned size_of(const struct interleaver *self, LLVMTypeRef type)
{
    return (unsigned)LLVMStoreSizeOfType(self->build->layout, type);
}

/* An access at a computed index counts for more, as it is the reason that the array is in memory
 * at all; the others are often the pieces of an initialiser. */
static unsigned choose_granule(const struct interleaver *self)
{
    unsigned votes[9] = {0}, best = 4;
    for (unsigned i = 0; i < self->accesses.count; i++) {
        LLVMValueRef access = self->accesses.items[i];
        unsigned size = size_of(self, ir_scalar_type(ir_accessed_type(access)));
        struct ir_offset offset = {0};
        for (LLVMValueRef gep = ir_address_of(access); LLVMIsAGetElementPtrInst(gep);
             gep = LLVMGetOperand(gep, 0))
            ir_add_gep_offset(self->build->scratch, gep, &offset);
        if (size <= 8)
            votes[size] += offset.terms.count ? 64 : 1;
    }
    for (unsigned size = 1; size <= 8; size *= 2)
        if (votes[size] > votes[best])
            best = size;
    return best;
}

static bool fits_granule(const struct interleaver *self, LLVMValueRef access, unsigned granule)
{
    LLVMTypeRef type = ir_accessed_type(access);
    LLVMTypeKind kind = LLVMGetTypeKind(ir_scalar_type(type));
    unsigned size = size_of(self, type), alignment = LLVMGetAlignment(access);
    if (size <= granule)
        return alignment >= size;
    return size % granule == 0 && alignment >= granule && kind != LLVMPointerTypeKind &&
           kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind &&
           LLVMSizeOfTypeInBits(self->build->layout, type) == 8ULL * size;
}

static bool all_fit(const struct interleaver *self, unsigned granule)
{
    for (unsigned i = 0; i < self->accesses.count; i++)
        if (!fits_granule(self, self->accesses.items[i], granule))
            return false;
    return true;
}

static LLVMValueRef offset_of(struct interleaver *self, LLVMValueRef pointer);

static LLVMValueRef gep_offset(struct interleaver *self, LLVMValueRef gep)
{
    LLVMBuilderRef builder = self->build->builder;
    LLVMTypeRef i32 = self->build->i32;
    struct ir_offset offset = {0};
    ir_add_gep_offset(self->build->scratch, gep, &offset);
    LLVMValueRef sum = offset_of(self, LLVMGetOperand(gep, 0));
    ir_position_before(builder, gep);
    for (unsigned i = 0; i < offset.terms.count; i++) {
        const struct ir_term *term = &offset.terms.items[i];
        LLVMValueRef index = LLVMBuildIntCast2(builder, term->value, i32, true, "");
        sum = LLVMBuildAdd(builder, sum,
                           LLVMBuildMul(builder, index, ir_int(i32, term->factor), ""), "");
    }
    return LLVMBuildAdd(builder, sum, ir_int(i32, offset.constant), "");
}

static LLVMValueRef offset_of(struct interleaver *self, LLVMValueRef pointer)
{
    LLVMBuilderRef builder = self->build->builder;
    if (LLVMIsUndef(pointer))
        return LLVMGetPoison(self->build->i32);
    LLVMValueRef offset = map_get(&self->offsets, pointer);
    if (offset != pointer)
        return offset;

    if (LLVMIsAAllocaInst(pointer)) {
        offset = ir_int(self->build->i32, 0);
    } else if (LLVMIsAPHINode(pointer)) {
        ir_position_before(builder, pointer);
        offset = LLVMBuildPhi(builder, self->build->i32, "");
    } else if (LLVMIsASelectInst(pointer)) {
        LLVMValueRef if_true = offset_of(self, LLVMGetOperand(pointer, 1));
        LLVMValueRef if_false = offset_of(self, LLVMGetOperand(pointer, 2));
        ir_position_before(builder, pointer);
        offset = LLVMBuildSelect(builder, LLVMGetOperand(pointer, 0), if_true, if_false, "");
    } else {
        offset = gep_offset(self, pointer);
    }
    map_put(&self->offsets, pointer, offset);
    return offset;
}

static void complete_phi(struct interleaver *self, LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef offset = offset_of(self, LLVMGetIncomingValue(phi, i));
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(offset_of(self, phi), &offset, &from, 1);
    }
}

static LLVMValueRef granule_address(const struct interleaver *self, LLVMValueRef offset,
                                    unsigned skip)
{
    LLVMBuilderRef builder = self->build->builder;
    LLVMTypeRef i32 = self->build->i32;
    LLVMValueRef row = LLVMBuildUDiv(builder, offset, ir_int(i32, self->granule), "");
    row = LLVMBuildAdd(builder, row, ir_int(i32, skip), "");
    LLVMValueRef index = LLVMBuildNSWMul(builder, row, self->copies, "");
    return LLVMBuildInBoundsGEP2(builder, LLVMArrayType2(self->build->i8, self->granule), self->own,
                                 &index, 1, "");
}

static void split_access(const struct interleaver *self, LLVMValueRef access, LLVMValueRef offset,
                         unsigned count)
{
    LLVMBuilderRef builder = self->build->builder;
    LLVMTypeRef type = ir_accessed_type(access), piece = ir_scalar_type(type);
    if (size_of(self, piece) != self->granule)
        piece = LLVMIntTypeInContext(self->build->context, 8 * self->granule);
    LLVMTypeRef pieces = LLVMVectorType(piece, count);
    bool stores = LLVMIsAStoreInst(access);
    LLVMValueRef whole = stores ? LLVMBuildBitCast(builder, LLVMGetOperand(access, 0), pieces, "")
                                : LLVMGetPoison(pieces);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef address = granule_address(self, offset, i), at = ir_int(self->build->i32, i);
        if (stores)
            LLVMBuildStore(builder, LLVMBuildExtractElement(builder, whole, at, ""), address);
        else
            whole = LLVMBuildInsertElement(builder, whole,
                                           LLVMBuildLoad2(builder, piece, address, ""), at, "");
    }
    if (stores)
        LLVMInstructionEraseFromParent(access);
    else
        ir_replace(access, LLVMBuildBitCast(builder, whole, type, ""));
}

static void rewrite_access(struct interleaver *self, LLVMValueRef access)
{
    LLVMBuilderRef builder = self->build->builder;
    LLVMValueRef offset = offset_of(self, ir_address_of(access));
    unsigned size = size_of(self, ir_accessed_type(access));
    ir_position_before(builder, access);
    if (size > self->granule) {
        split_access(self, access, offset, size / self->granule);
        return;
    }
    LLVMValueRef address = granule_address(self, offset, 0);
    if (size < self->granule) {
        LLVMValueRef within =
            LLVMBuildURem(builder, offset, ir_int(self->build->i32, self->granule), "");
        address = LLVMBuildInBoundsGEP2(builder, self->build->i8, address, &within, 1, "");
    }
    LLVMSetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0, address);
    if (LLVMGetAlignment(access) > self->granule)
        LLVMSetAlignment(access, self->granule);
}

/* Offsets are compared as signed, since a loop may step one element before the array. */
static void rewrite_comparison(struct interleaver *self, LLVMValueRef comparison)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    if (predicate >= LLVMIntUGT && predicate <= LLVMIntULE)
        predicate += LLVMIntSGT - LLVMIntUGT;
    LLVMValueRef left = offset_of(self, LLVMGetOperand(comparison, 0));
    LLVMValueRef right = offset_of(self, LLVMGetOperand(comparison, 1));
    ir_position_before(self->build->builder, comparison);
    ir_replace(comparison, LLVMBuildICmp(self->build->builder, predicate, left, right, ""));
}

bool cpu_interleave(struct cpu_build *build, LLVMValueRef array, LLVMValueRef memory,
                    LLVMValueRef index, LLVMValueRef copies)
{
    struct interleaver self = {.build = build, .offsets.arena = build->scratch};
    if (!collect_uses(&self, array))
        return false;
    for (self.granule = choose_granule(&self); !all_fit(&self, self.granule); self.granule /= 2)
        if (self.granule == 1)
            return false;

    ir_position_before(build->builder, array);
    self.own = LLVMBuildInBoundsGEP2(build->builder, LLVMArrayType2(build->i8, self.granule),
                                     memory, &index, 1, "");
    self.copies = LLVMBuildTrunc(build->builder, copies, build->i32, "");
    for (unsigned i = 0; i < self.pointers.count; i++)
        if (LLVMIsAPHINode(self.pointers.items[i]))
            complete_phi(&self, self.pointers.items[i]);
    for (unsigned i = 0; i < self.comparisons.count; i++)
        rewrite_comparison(&self, self.comparisons.items[i]);
    for (unsigned i = 0; i < self.accesses.count; i++)
        rewrite_access(&self, self.accesses.items[i]);
    for (unsigned i = 0; i < self.pointers.count; i++)
        ir_replace(self.pointers.items[i], LLVMGetPoison(build->pointer));
    return true;
}
