/* Compute odd integers, which the optimiser makes and SPIR-V lacks, in 32 or 64 bits.
 *
 *   before:  %s = add i3 %a, %b      then:  %w = add i32 (zext %a), (zext %b)
 *                                           %s = trunc i32 %w to i3
 *
 * Every odd value is then a truncation that is only ever extended, and each such pair becomes a
 * mask or two shifts. An i1 is odd wherever it is a number, since SPIR-V's bool is not one.
 */
#include "portable/spirv/writer.h"

/* Returns 0 for what is not an integer or a vector of them. */
static unsigned width_of(LLVMTypeRef type)
{
    type = ir_scalar_type(type);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

static bool is_odd(LLVMTypeRef type)
{
    unsigned bits = width_of(type);
    return bits > 1 && bits < 64 && bits != 8 && bits != 16 && bits != 32;
}

static bool is_odd_number(LLVMTypeRef type)
{
    return is_odd(type) || width_of(type) == 1;
}

static LLVMTypeRef wide_type(LLVMTypeRef type)
{
    return ir_like(type,
                   LLVMIntTypeInContext(LLVMGetTypeContext(type), width_of(type) > 32 ? 64 : 32));
}

static LLVMValueRef wide_operand(LLVMBuilderRef builder, LLVMValueRef instruction, unsigned index,
                                 bool is_signed)
{
    LLVMValueRef value = LLVMGetOperand(instruction, index);
    return LLVMBuildIntCast2(builder, value, wide_type(LLVMTypeOf(value)), is_signed, "");
}

static LLVMValueRef widen_arithmetic(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMOpcode op = ir_opcode(instruction);
    bool divides = op == LLVMSDiv || op == LLVMSRem;
    LLVMValueRef left = wide_operand(builder, instruction, 0, divides || op == LLVMAShr);
    return LLVMBuildBinOp(builder, op, left, wide_operand(builder, instruction, 1, divides), "");
}

static LLVMValueRef widen_comparison(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(instruction);
    bool is_signed = predicate >= LLVMIntSGT;
    LLVMValueRef left = wide_operand(builder, instruction, 0, is_signed);
    return LLVMBuildICmp(builder, predicate, left, wide_operand(builder, instruction, 1, is_signed),
                         "");
}

static LLVMValueRef widen_phi(LLVMBuilderRef builder, LLVMValueRef phi)
{
    LLVMValueRef wide = LLVMBuildPhi(builder, wide_type(LLVMTypeOf(phi)), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        ir_position_before(builder, LLVMGetBasicBlockTerminator(from));
        LLVMValueRef value = wide_operand(builder, phi, i, false);
        LLVMAddIncoming(wide, &value, &from, 1);
    }
    ir_position_before(builder, ir_first_non_phi(LLVMGetInstructionParent(phi)));
    return wide;
}

static void widen_switch(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMValueRef value = wide_operand(builder, instruction, 0, false);
    unsigned count = LLVMGetNumSuccessors(instruction);
    LLVMValueRef wide =
        LLVMBuildSwitch(builder, value, LLVMGetSwitchDefaultDest(instruction), count);
    for (unsigned i = 1; i < count; i++) {
        uint64_t label = LLVMConstIntGetZExtValue(LLVMGetSwitchCaseValue(instruction, i));
        LLVMAddCase(wide, LLVMConstInt(LLVMTypeOf(value), label, false),
                    LLVMGetSuccessor(instruction, i));
    }
    LLVMInstructionEraseFromParent(instruction);
}

static LLVMValueRef add_part(LLVMBuilderRef builder, LLVMValueRef whole, LLVMValueRef part,
                             unsigned shift)
{
    LLVMTypeRef type = LLVMTypeOf(whole);
    part = LLVMBuildShl(builder, LLVMBuildZExt(builder, part, type, ""), ir_int(type, shift), "");
    return shift ? LLVMBuildOr(builder, whole, part, "") : part;
}

static LLVMValueRef take_part(LLVMBuilderRef builder, LLVMValueRef whole, LLVMTypeRef type,
                              unsigned shift)
{
    LLVMValueRef shifted = LLVMBuildLShr(builder, whole, ir_int(LLVMTypeOf(whole), shift), "");
    return LLVMBuildTrunc(builder, shifted, type, "");
}

static bool is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

/* The lanes of a vector as bits of one integer, and back. */
static LLVMValueRef widen_bit_cast(LLVMBuilderRef builder, LLVMValueRef cast)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    LLVMTypeRef from = LLVMTypeOf(source), to = LLVMTypeOf(cast);
    LLVMTypeRef vector = is_vector(from) ? from : to, scalar = is_vector(from) ? to : from;
    if (!is_vector(vector) || is_vector(scalar) || !width_of(vector) || !width_of(scalar))
        return NULL;
    LLVMTypeRef index = LLVMInt32TypeInContext(ir_context(cast));
    LLVMValueRef whole =
        from == scalar ? wide_operand(builder, cast, 0, false) : ir_int(wide_type(to), 0);
    LLVMValueRef lanes = from == scalar ? LLVMGetPoison(to) : source;
    for (unsigned i = 0; i < LLVMGetVectorSize(vector); i++) {
        unsigned shift = i * width_of(vector);
        if (from == scalar)
            lanes = LLVMBuildInsertElement(builder, lanes,
                                           take_part(builder, whole, ir_scalar_type(to), shift),
                                           ir_int(index, i), "");
        else
            whole = add_part(builder, whole,
                             LLVMBuildExtractElement(builder, lanes, ir_int(index, i), ""), shift);
    }
    return from == scalar ? lanes : whole;
}

/* A wider access could touch a neighbour, so this goes byte by byte. */
static LLVMValueRef widen_access(LLVMBuilderRef builder, LLVMValueRef access)
{
    LLVMTypeRef type = ir_accessed_type(access), byte = LLVMInt8TypeInContext(ir_context(access));
    LLVMTypeRef index = LLVMInt32TypeInContext(ir_context(access));
    bool stores = ir_opcode(access) == LLVMStore;
    LLVMValueRef whole =
        stores ? wide_operand(builder, access, 0, false) : ir_int(wide_type(type), 0);
    for (unsigned shift = 0; shift < width_of(type); shift += 8) {
        LLVMValueRef address =
            ir_byte_offset(builder, ir_address_of(access), ir_int(index, shift / 8));
        if (stores)
            LLVMBuildStore(builder, take_part(builder, whole, byte, shift), address);
        else
            whole = add_part(builder, whole, LLVMBuildLoad2(builder, byte, address, ""), shift);
    }
    return whole;
}

static LLVMValueRef widen_intrinsic(LLVMBuilderRef builder, LLVMValueRef call)
{
    static const char *const names[] = {"llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (ir_calls(call, names[i])) {
            bool is_signed = ir_calls(call, "llvm.s");
            LLVMValueRef left = wide_operand(builder, call, 0, is_signed);
            return ir_binary_intrinsic(builder, names[i], left,
                                       wide_operand(builder, call, 1, is_signed));
        }
    }
    if (!ir_calls(call, "llvm.ctpop"))
        return NULL;
    LLVMValueRef value = wide_operand(builder, call, 0, false);
    LLVMTypeRef type = LLVMTypeOf(value);
    return ir_intrinsic(builder, "llvm.ctpop", &type, 1, &value, 1);
}

/* Returns the result at its own or a wider type, or NULL to leave `instruction` alone. */
static LLVMValueRef widen(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMOpcode op = ir_opcode(instruction);
    LLVMTypeRef to = LLVMTypeOf(instruction), from = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    switch (op) {
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
        return is_odd(to) ? widen_arithmetic(builder, instruction) : NULL;
    case LLVMICmp:
        return is_odd_number(from) ? widen_comparison(builder, instruction) : NULL;
    case LLVMPHI:
        return is_odd(to) ? widen_phi(builder, instruction) : NULL;
    case LLVMSelect: {
        if (!is_odd(to))
            return NULL;
        LLVMValueRef chosen = wide_operand(builder, instruction, 1, false);
        return LLVMBuildSelect(builder, LLVMGetOperand(instruction, 0), chosen,
                               wide_operand(builder, instruction, 2, false), "");
    }
    case LLVMTrunc:
        return is_odd(from) ? wide_operand(builder, instruction, 0, false) : NULL;
    case LLVMZExt:
    case LLVMSExt:
        return is_odd(to)
                   ? LLVMBuildCast(builder, op, LLVMGetOperand(instruction, 0), wide_type(to), "")
                   : NULL;
    case LLVMUIToFP:
    case LLVMSIToFP:
        return is_odd_number(from)
                   ? LLVMBuildCast(builder, op,
                                   wide_operand(builder, instruction, 0, op == LLVMSIToFP), to, "")
                   : NULL;
    case LLVMBitCast:
        return is_odd_number(from) || is_odd_number(to) ? widen_bit_cast(builder, instruction)
                                                        : NULL;
    case LLVMLoad:
        return is_odd_number(to) && !is_vector(to) ? widen_access(builder, instruction) : NULL;
    case LLVMCall:
        return is_odd(to) ? widen_intrinsic(builder, instruction) : NULL;
    default:
        return LLVMIsABinaryOperator(instruction) && is_odd_number(to)
                   ? widen_arithmetic(builder, instruction)
                   : NULL;
    }
}

static void widen_instruction(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    if (!LLVMGetNumOperands(instruction))
        return;
    ir_position_before(builder, instruction);
    LLVMTypeRef first = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    if (LLVMIsASwitchInst(instruction) && (is_odd(first) || width_of(first) < 32)) {
        widen_switch(builder, instruction);
    } else if (LLVMIsAStoreInst(instruction) && is_odd_number(first) && !is_vector(first)) {
        widen_access(builder, instruction);
        LLVMInstructionEraseFromParent(instruction);
    } else {
        LLVMValueRef wide = widen(builder, instruction);
        if (wide)
            ir_replace(instruction, LLVMBuildTrunc(builder, wide, LLVMTypeOf(instruction), ""));
    }
}

/* The back end also mistypes the mask that it makes of an ordinary truncation and zero extension.
 */
static void remove_pair(LLVMBuilderRef builder, LLVMValueRef extension)
{
    LLVMValueRef source = LLVMGetOperand(extension, 0);
    unsigned bits = width_of(LLVMTypeOf(source));
    if (!LLVMIsATruncInst(source) || bits == 1 ||
        (LLVMIsASExtInst(extension) && !is_odd(LLVMTypeOf(source))))
        return;
    while (LLVMIsATruncInst(source))
        source = LLVMGetOperand(source, 0);
    LLVMTypeRef type = LLVMTypeOf(extension);
    ir_position_before(builder, extension);
    LLVMValueRef value = LLVMBuildIntCast2(builder, source, type, false, "");
    LLVMValueRef spare = ir_int(type, width_of(type) - bits);
    ir_replace(extension,
               LLVMIsASExtInst(extension)
                   ? LLVMBuildAShr(builder, LLVMBuildShl(builder, value, spare, ""), spare, "")
                   : LLVMBuildAnd(builder, value, ir_int(type, (int64_t)((1ULL << bits) - 1)), ""));
}

void spirv_widen_integers(struct spirv_writer *writer, LLVMValueRef function)
{
    ir_values instructions = ir_instructions(writer->arena, function);
    for (unsigned i = 0; i < instructions.count; i++)
        widen_instruction(writer->builder, instructions.items[i]);
    instructions = ir_instructions(writer->arena, function);
    for (unsigned i = 0; i < instructions.count; i++)
        if (LLVMIsAZExtInst(instructions.items[i]) || LLVMIsASExtInst(instructions.items[i]))
            remove_pair(writer->builder, instructions.items[i]);
}
