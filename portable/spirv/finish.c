/* Put right what LLVM's back end wrote, for the validator and for the drivers in use. */
#include "ir/describe.h"
#include "portable/spirv/repairs.h"
#include "portable/spirv/values.h"
#include "portable/spirv/writer.h"

#include <spirv/unified1/OpenCL.std.h>
#include <string.h>

static void cast_to_bytes(struct spirv_binary *binary, uint32_t *operands, unsigned count)
{
    uint32_t byte = spirv_type(binary, SpvOpTypeInt, SPIRV_WORDS(8, 0));
    for (unsigned i = 0; i < count; i++)
        operands[i] = spirv_cast_pointer(binary, operands[i], byte);
}

/* printf takes pointers to characters, and the back end gives it pointers to arrays. Readers with
 * typed pointers expect the same of a copy, and Intel's GPU compiler of a pipe's packet. */
static void cast_byte_pointers(struct spirv_binary *binary, struct spirv_instruction *instruction)
{
    const spirv_words *operands = &instruction->operands;
    SpvOp op = instruction->op;
    if (op == SpvOpExtInst && operands->items[1] == OpenCLstd_Printf)
        cast_to_bytes(binary, operands->items + 2, operands->count - 2);
    if (op == SpvOpCopyMemorySized)
        cast_to_bytes(binary, operands->items, 2);
    if (op == SpvOpReadPipe || op == SpvOpWritePipe)
        cast_to_bytes(binary, operands->items + 1, 1);
    if (op == SpvOpReservedReadPipe || op == SpvOpReservedWritePipe)
        cast_to_bytes(binary, operands->items + 3, 1);
}

/* The back end types the address of a member that is a pointer by what is stored there, and not by
 * the member, as in a block's record. */
static void cast_member_address(struct spirv_binary *binary, struct spirv_instruction *chain)
{
    if (chain->op != SpvOpInBoundsPtrAccessChain && chain->op != SpvOpPtrAccessChain)
        return;
    const uint32_t *operands = chain->operands.items;
    const struct spirv_instruction *base = spirv_type_of(binary, operands[0]);
    if (base->op != SpvOpTypePointer)
        return;
    uint32_t member = base->operands.items[1];
    for (unsigned i = 2; i < chain->operands.count; i++) {
        uint64_t index = 0;
        (void)spirv_read_constant(binary, operands[i], &index);
        member = spirv_part_type(spirv_definition(binary, member), (uint32_t)index);
    }
    if (spirv_definition(binary, member)->op != SpvOpTypePointer)
        return;
    uint32_t type =
        spirv_type(binary, SpvOpTypePointer, SPIRV_WORDS(base->operands.items[0], member));
    if (type == chain->type)
        return;
    spirv_become(binary, chain,
                 spirv_emit(binary, chain->op, type, operands, chain->operands.count));
    chain->op = SpvOpBitcast;
}

/* Other names depend on what else was compiled, as with "struct.S.1", and nothing reads them. */
static void keep_only_source_names(struct spirv_binary *binary)
{
    for (unsigned i = 0; i < binary->sections[SPIRV_NAMES].count; i++) {
        struct spirv_instruction *name = binary->sections[SPIRV_NAMES].items[i];
        SpvOp named = spirv_definition(binary, name->operands.items[0])->op;
        if (named != SpvOpFunction && named != SpvOpFunctionParameter && named != SpvOpVariable)
            name->op = SpvOpNop;
    }
}

/* Clang fuses what FP_CONTRACT allows by itself. Only options such as -cl-fast-relaxed-math let a
 * driver fuse more, and SPIR-V 1.0 can say that only of whole kernels. */
static bool may_contract_everything(LLVMModuleRef module)
{
    bool found = false;
    IR_EACH_FUNCTION (function, module) {
        IR_EACH_BLOCK (block, function) {
            IR_EACH_INSTRUCTION (instruction, block) {
                if (ir_opcode(instruction) != LLVMFAdd && ir_opcode(instruction) != LLVMFSub)
                    continue;
                if (!(LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowContract))
                    return false;
                found = true;
            }
        }
    }
    return found;
}

static void allow_contraction(struct spirv_binary *binary)
{
    for (unsigned i = 0; i < binary->sections[SPIRV_ENTRIES].count; i++) {
        struct spirv_instruction *mode = binary->sections[SPIRV_ENTRIES].items[i];
        if (mode->op == SpvOpExecutionMode &&
            mode->operands.items[1] == SpvExecutionModeContractionOff)
            mode->op = SpvOpNop;
    }
}

/* Drivers find argument types in strings of the form that the Khronos translator writes. */
static void record_argument_types(const struct spirv_writer *writer, struct spirv_binary *binary)
{
    ir_kernels kernels = ir_describe_kernels(writer->module, writer->arena);
    for (unsigned i = 0; i < kernels.count; i++) {
        const struct container_kernel *kernel = &kernels.items[i];
        struct text types = {0}, qualifiers = {0};
        text_format(&types, "kernel_arg_type.%s.", kernel->name);
        text_format(&qualifiers, "kernel_arg_type_qual.%s.", kernel->name);
        for (unsigned k = 0; k < kernel->arg_count; k++) {
            static const char *const spellings[] = {
                "",         "const",          "restrict",          "restrict const",
                "volatile", "const volatile", "restrict volatile", "restrict const volatile"};
            text_format(&types, "%s,", kernel->args[k].type_name);
            text_format(&qualifiers, "%s%s,",
                        kernel->args[k].kind == CONTAINER_ARG_PIPE ? "pipe" : "",
                        spellings[kernel->args[k].qualifiers % COUNT_OF(spellings)]);
        }
        if (kernel->arg_count) {
            spirv_named(binary, SPIRV_STRINGS, SpvOpString, types.bytes);
            spirv_named(binary, SPIRV_STRINGS, SpvOpString, qualifiers.bytes);
        }
        text_free(&types);
        text_free(&qualifiers);
    }
}

static bool can_remove(SpvOp op)
{
    return op == SpvOpConstant || op == SpvOpTypeFunction || op == SpvOpTypePointer;
}

/* Removes what the stand-ins left behind. A literal that looks like an id only keeps more. */
static void remove_unused(struct spirv_binary *binary)
{
    unsigned bound = binary->definitions.count;
    bool *used = ARENA_NEW(binary->arena, bool, bound);
    for (int section = SPIRV_CODE; section >= SPIRV_GLOBALS; section--) {
        for (unsigned i = binary->sections[section].count; i-- > 0;) {
            struct spirv_instruction *instruction = binary->sections[section].items[i];
            if (section == SPIRV_GLOBALS && can_remove(instruction->op) && !used[instruction->id])
                instruction->op = SpvOpNop;
            if (instruction->op == SpvOpNop || instruction->op == SpvOpLine)
                continue;
            used[instruction->type] = true;
            for (unsigned k = 0; k < instruction->operands.count; k++)
                if (instruction->operands.items[k] < bound && instruction->op != SpvOpConstant)
                    used[instruction->operands.items[k]] = true;
        }
    }
    for (int section = SPIRV_NAMES; section <= SPIRV_DECORATIONS; section++) {
        for (unsigned i = 0; i < binary->sections[section].count; i++) {
            struct spirv_instruction *note = binary->sections[section].items[i];
            if (spirv_definition(binary, note->operands.items[0])->op == SpvOpNop)
                note->op = SpvOpNop;
        }
    }
}

/* The back end asks for half arithmetic when there are only pointers to half, and for generic
 * pointers that it does not use. A device without them would refuse the module. */
static void update_capabilities(struct spirv_binary *binary)
{
    for (unsigned i = 0; i < binary->sections[SPIRV_CAPABILITIES].count; i++) {
        struct spirv_instruction *capability = binary->sections[SPIRV_CAPABILITIES].items[i];
        if (capability->operands.items[0] == SpvCapabilityFloat16 ||
            capability->operands.items[0] == SpvCapabilityGenericPointer)
            capability->op = SpvOpNop;
    }
    spirv_require_for_types(binary);
}

/* The mode came with SPIR-V 1.1, and the back end writes it without its capability. */
static void allow_sub_group_sizes(struct spirv_binary *binary)
{
    for (unsigned i = 0; i < binary->sections[SPIRV_ENTRIES].count; i++) {
        const struct spirv_instruction *mode = binary->sections[SPIRV_ENTRIES].items[i];
        if (mode->op != SpvOpExecutionMode ||
            mode->operands.items[1] != SpvExecutionModeSubgroupSize)
            continue;
        spirv_require(binary, SpvCapabilitySubgroupDispatch);
        if (binary->version < SPIRV_VERSION(1))
            binary->version = SPIRV_VERSION(1);
    }
}

static void allow_float_atomics(struct spirv_binary *binary)
{
    /* For 16, 32 and 64 bits. */
    static const SpvCapability sums[] = {SpvCapabilityAtomicFloat16AddEXT,
                                         SpvCapabilityAtomicFloat32AddEXT,
                                         SpvCapabilityAtomicFloat64AddEXT};
    static const SpvCapability extremes[] = {SpvCapabilityAtomicFloat16MinMaxEXT,
                                             SpvCapabilityAtomicFloat32MinMaxEXT,
                                             SpvCapabilityAtomicFloat64MinMaxEXT};
    for (unsigned i = 0; i < binary->sections[SPIRV_CODE].count; i++) {
        const struct spirv_instruction *atomic = binary->sections[SPIRV_CODE].items[i];
        bool adds = atomic->op == SpvOpAtomicFAddEXT;
        if (!adds && atomic->op != SpvOpAtomicFMinEXT && atomic->op != SpvOpAtomicFMaxEXT)
            continue;
        unsigned size = spirv_definition(binary, atomic->type)->operands.items[0] / 32;
        spirv_require(binary, (adds ? sums : extremes)[size]);
        spirv_require_extension(binary, adds ? "SPV_EXT_shader_atomic_float_add"
                                             : "SPV_EXT_shader_atomic_float_min_max");
        if (adds && size == 0)
            spirv_require_extension(binary, "SPV_EXT_shader_atomic_float16_add");
    }
}

static void drop_relaxed_printf(struct spirv_binary *binary)
{
    for (unsigned i = 0; i < binary->sections[SPIRV_IMPORTS].count; i++) {
        struct spirv_instruction *import = binary->sections[SPIRV_IMPORTS].items[i];
        if (import->op == SpvOpExtension &&
            strcmp(spirv_string(import, 0), SPIRV_RELAXED_PRINTF) == 0)
            import->op = SpvOpNop;
    }
}

void spirv_finish(const struct spirv_writer *writer, struct spirv_binary *binary)
{
    spirv_spell_out_zeros(binary);
    spirv_edit(binary, SPIRV_CODE, cast_member_address);
    spirv_edit(binary, SPIRV_CODE, cast_byte_pointers);
    keep_only_source_names(binary);
    spirv_unname_helpers(binary, "spirv.");
    if (may_contract_everything(writer->module))
        allow_contraction(binary);
    record_argument_types(writer, binary);
    remove_unused(binary);
    update_capabilities(binary);
    allow_sub_group_sizes(binary);
    allow_float_atomics(binary);
    drop_relaxed_printf(binary);
}
