/* Take apart integers of more than 64 bits. The optimiser makes them to move the bits of a vector
 * that is written at one type and read at another:
 *
 *   before:  %w = bitcast <4 x i32> %v to i128       after:  %x = extractelement %v, 2
 *            %s = lshr i128 %w, 64
 *            %x = trunc i128 %s to i32
 *
 * Each use of such a value asks for the 64 bits at some offset, and these are traced to their
 * source.
 */
#include "ir/passes.h"
#include "portable/spirv/writer.h"

#define WORD 64

struct splitter {
    LLVMBuilderRef builder;
    LLVMTargetDataRef layout;
    LLVMTypeRef word;
    unsigned steps_left; /* shared operands could otherwise take exponential time */
};

static int64_t size_of(const struct splitter *splitter, LLVMTypeRef type)
{
    return (int64_t)LLVMSizeOfTypeInBits(splitter->layout, type);
}

static bool is_wide(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) > WORD;
}

static bool is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

static LLVMTypeRef integer_like(const struct splitter *splitter, LLVMTypeRef type)
{
    return LLVMIntTypeInContext(LLVMGetTypeContext(type), size_of(splitter, type));
}

static LLVMValueRef read_word(struct splitter *splitter, LLVMValueRef value, int64_t offset);

static LLVMValueRef read_scalar(struct splitter *splitter, LLVMValueRef value, int64_t offset)
{
    LLVMBuilderRef builder = splitter->builder;
    value = LLVMBuildBitCast(builder, value, integer_like(splitter, LLVMTypeOf(value)), "");
    value = LLVMBuildZExt(builder, value, splitter->word, "");
    return LLVMBuildBinOp(builder, offset < 0 ? LLVMShl : LLVMLShr, value,
                          ir_int(splitter->word, offset < 0 ? -offset : offset), "");
}

static LLVMValueRef read_vector(struct splitter *splitter, LLVMValueRef vector, int64_t offset)
{
    LLVMValueRef result = ir_int(splitter->word, 0);
    int64_t size = size_of(splitter, ir_scalar_type(LLVMTypeOf(vector)));
    for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(vector)); i++, offset -= size) {
        if (offset <= -WORD || offset >= size)
            continue;
        LLVMValueRef lane =
            LLVMBuildExtractElement(splitter->builder, vector, ir_int(splitter->word, i), "");
        result = LLVMBuildOr(splitter->builder, result, read_scalar(splitter, lane, offset), "");
    }
    return result;
}

/* May leave bits from outside the value. Returns NULL for what cannot be traced. */
static LLVMValueRef read_wide(struct splitter *splitter, LLVMValueRef value, int64_t offset)
{
    LLVMBuilderRef builder = splitter->builder;
    LLVMOpcode op = ir_opcode(value);
    if (is_vector(LLVMTypeOf(value)) && op != LLVMBitCast)
        return NULL;
    if (LLVMIsAConstantInt(value) || LLVMIsUndef(value)) {
        value = LLVMBuildBinOp(builder, offset < 0 ? LLVMShl : LLVMLShr, value,
                               ir_int(LLVMTypeOf(value), offset < 0 ? -offset : offset), "");
        return LLVMBuildTrunc(builder, value, splitter->word, "");
    }
    if (op == LLVMBitCast || op == LLVMTrunc || op == LLVMZExt)
        return read_word(splitter, LLVMGetOperand(value, 0), offset);
    int64_t lane;
    if (op == LLVMExtractElement && ir_constant_int(LLVMGetOperand(value, 1), &lane))
        return read_word(splitter, LLVMGetOperand(value, 0),
                         offset + lane * size_of(splitter, LLVMTypeOf(value)));
    if ((op == LLVMShl || op == LLVMLShr) && LLVMIsAConstantInt(LLVMGetOperand(value, 1))) {
        int64_t amount = LLVMConstIntGetSExtValue(LLVMGetOperand(value, 1));
        return read_word(splitter, LLVMGetOperand(value, 0),
                         op == LLVMShl ? offset - amount : offset + amount);
    }
    if (op != LLVMAnd && op != LLVMOr && op != LLVMXor && op != LLVMSelect)
        return NULL;
    unsigned first = op == LLVMSelect;
    LLVMValueRef left = read_word(splitter, LLVMGetOperand(value, first), offset);
    LLVMValueRef right = read_word(splitter, LLVMGetOperand(value, first + 1), offset);
    if (!left || !right)
        return NULL;
    return op == LLVMSelect ? LLVMBuildSelect(builder, LLVMGetOperand(value, 0), left, right, "")
                            : LLVMBuildBinOp(builder, op, left, right, "");
}

/* The 64 bits of `value` from `offset`, which may be negative. Those outside it are zero. */
static LLVMValueRef read_word(struct splitter *splitter, LLVMValueRef value, int64_t offset)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    int64_t size = size_of(splitter, type);
    if (offset <= -WORD || offset >= size)
        return ir_int(splitter->word, 0);
    if (is_vector(type) && !is_wide(ir_scalar_type(type)))
        return read_vector(splitter, value, offset);
    if (size <= WORD)
        return read_scalar(splitter, value, offset);
    if (!splitter->steps_left)
        return NULL;
    splitter->steps_left--;
    LLVMValueRef word = read_wide(splitter, value, offset);
    uint64_t mask = offset < 0 ? UINT64_MAX << -offset : UINT64_MAX;
    if (size - offset < WORD)
        mask &= (UINT64_C(1) << (size - offset)) - 1;
    return word ? LLVMBuildAnd(splitter->builder, word, ir_int(splitter->word, (int64_t)mask), "")
                : NULL;
}

/* The bits of `value` from `offset`, as a `type`. */
static LLVMValueRef read_as(struct splitter *splitter, LLVMValueRef value, int64_t offset,
                            LLVMTypeRef type)
{
    LLVMBuilderRef builder = splitter->builder;
    if (!is_vector(type)) {
        splitter->steps_left = 1000;
        LLVMValueRef word = read_word(splitter, value, offset);
        if (word)
            word = LLVMBuildTrunc(builder, word, integer_like(splitter, type), "");
        return word ? LLVMBuildBitCast(builder, word, type, "") : NULL;
    }
    LLVMTypeRef element = ir_scalar_type(type);
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef lane = read_as(splitter, value, i * size_of(splitter, element), element);
        if (!lane)
            return NULL;
        result = LLVMBuildInsertElement(builder, result, lane, ir_int(splitter->word, i), "");
    }
    return result;
}

/* Loads and stores move a vector instead, which the casts then connect to its source and uses. */
static void access_as_vector(const struct splitter *splitter, LLVMValueRef access)
{
    LLVMBuilderRef builder = splitter->builder;
    LLVMTypeRef type = ir_accessed_type(access);
    unsigned size = LLVMGetIntTypeWidth(type), lane = size % 32 ? 8 : 32;
    if (size % lane)
        return;
    LLVMTypeRef vector =
        LLVMVectorType(LLVMIntTypeInContext(ir_context(access), lane), size / lane);
    ir_position_before(builder, access);
    if (LLVMIsAStoreInst(access)) {
        LLVMSetOperand(access, 0, LLVMBuildBitCast(builder, LLVMGetOperand(access, 0), vector, ""));
        return;
    }
    LLVMValueRef load = LLVMBuildLoad2(builder, vector, ir_address_of(access), "");
    LLVMSetAlignment(load, LLVMGetAlignment(access));
    ir_replace(access, LLVMBuildBitCast(builder, load, type, ""));
}

static bool is_narrowing(LLVMValueRef cast)
{
    return (LLVMIsATruncInst(cast) || LLVMIsABitCastInst(cast)) &&
           !is_wide(ir_scalar_type(LLVMTypeOf(cast))) &&
           is_wide(LLVMTypeOf(LLVMGetOperand(cast, 0)));
}

void spirv_split_integers(struct spirv_writer *writer, LLVMValueRef function)
{
    struct splitter splitter = {writer->builder, ir_layout(function),
                                LLVMInt64TypeInContext(ir_context(function)), 0};
    ir_values instructions = ir_instructions(writer->arena, function);
    for (unsigned i = 0; i < instructions.count; i++)
        if (ir_is_plain_access(instructions.items[i]) &&
            is_wide(ir_accessed_type(instructions.items[i])))
            access_as_vector(&splitter, instructions.items[i]);

    instructions = ir_instructions(writer->arena, function);
    bool changed = false;
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef cast = instructions.items[i];
        if (!is_narrowing(cast))
            continue;
        ir_position_before(writer->builder, cast);
        LLVMValueRef narrow = read_as(&splitter, LLVMGetOperand(cast, 0), 0, LLVMTypeOf(cast));
        if (narrow)
            ir_replace(cast, narrow);
        changed = true;
    }
    if (changed)
        ir_run_on_function(function, "instsimplify,adce", NULL);
}
