/* Mend the faults that common compilers leave in SPIR-V, and that drivers overlook.
 *
 * Each has only one possible meaning. The module is not valid, so nothing here may trust it, and
 * the result is validated again.
 */
#include "portable/input/spirv_edits.h"
#include "portable/spirv/repairs.h"
#include "portable/spirv/values.h"

#include <spirv/unified1/OpenCL.std.h>

enum {
    MOST_OPERANDS = 65534
};

/* The Khronos translator leaves out the constants that it makes for memset. From SPIR-V 1.4 on, an
 * entry point must list each variable that it uses, and it may list more. */
static void list_all_variables(struct spirv_binary *b)
{
    const spirv_instructions *globals = &b->sections[SPIRV_GLOBALS];
    for (unsigned i = 0; i < b->sections[SPIRV_ENTRIES].count; i++) {
        struct spirv_instruction *entry = b->sections[SPIRV_ENTRIES].items[i];
        if (entry->op != SpvOpEntryPoint)
            continue;
        entry->operands.count = spirv_after_string(entry, 2);
        for (unsigned k = 0; k < globals->count && entry->operands.count < MOST_OPERANDS; k++)
            if (globals->items[k]->op == SpvOpVariable &&
                (b->version >= SPIRV_VERSION(4) ||
                 globals->items[k]->operands.items[0] == SpvStorageClassInput))
                LIST_PUSH(b->arena, entry->operands, globals->items[k]->id);
    }
}

static void point_to(struct spirv_binary *b, uint32_t *pointer, uint32_t pointee)
{
    *pointer = spirv_cast_pointer(b, *pointer, pointee);
}

/* OpenCL C lets some operands of a vector function be scalars, and OpenCL.std does not. */
static void spread_scalars(struct spirv_binary *b, struct spirv_instruction *call)
{
    const struct spirv_instruction *result = spirv_definition(b, call->type);
    for (unsigned i = 2; result->op == SpvOpTypeVector && i < call->operands.count; i++) {
        uint32_t scalar = call->operands.items[i];
        const struct spirv_instruction *type = spirv_type_of(b, scalar);
        if (spirv_is_scalar_type(type))
            call->operands.items[i] =
                spirv_spread(b, scalar, spirv_type_like(b, result->id, type->id));
    }
}

/* LLVM's back end guesses what each pointer points to, and often casts nothing when it is wrong. */
static void mend_standard(struct spirv_binary *b, struct spirv_instruction *call)
{
    uint32_t *operands = call->operands.items + 2;
    switch (call->operands.items[1]) {
    case OpenCLstd_Printf:
        point_to(b, &operands[0], spirv_type(b, SpvOpTypeInt, SPIRV_WORDS(8, 0)));
        break;
    case OpenCLstd_Vloadn:
        point_to(b, &operands[1], spirv_scalar_type(b, call->type)->id);
        break;
    case OpenCLstd_Vstoren:
        point_to(b, &operands[2], spirv_scalar_type(b, spirv_type_of(b, operands[0])->id)->id);
        break;
    case OpenCLstd_Vload_half:
    case OpenCLstd_Vload_halfn:
    case OpenCLstd_Vloada_halfn:
        point_to(b, &operands[1], spirv_type(b, SpvOpTypeFloat, SPIRV_WORDS(16)));
        break;
    case OpenCLstd_Vstore_half:
    case OpenCLstd_Vstore_half_r:
    case OpenCLstd_Vstore_halfn:
    case OpenCLstd_Vstore_halfn_r:
    case OpenCLstd_Vstorea_halfn:
    case OpenCLstd_Vstorea_halfn_r:
        point_to(b, &operands[2], spirv_type(b, SpvOpTypeFloat, SPIRV_WORDS(16)));
        break;
    case OpenCLstd_Ldexp:
        spread_scalars(b, call);
        break;
    default:
        break;
    }
}

/* Clang 22 passes on the argument of OpenCL C's `any` and `all`, which test the top bits. */
static void test_top_bits(struct spirv_binary *b, struct spirv_instruction *vote)
{
    uint32_t *value = vote->operands.items;
    const struct spirv_instruction *type = spirv_type_of(b, *value);
    if (spirv_scalar_type(b, type->id)->op != SpvOpTypeInt)
        return;
    *value = spirv_compare(b, SpvOpSLessThan, *value, spirv_constant(b, type->id, 0));
    if (type->op != SpvOpTypeVector)
        spirv_become(b, vote, *value);
}

/* Clang 22 turns a truncation and an extension into a mask, but leaves the operand as it was. */
static void resize_masked(struct spirv_binary *b, struct spirv_instruction *mask)
{
    uint32_t *value = mask->operands.items;
    if (spirv_scalar_type(b, spirv_type_of(b, *value)->id)->op == SpvOpTypeInt)
        *value = spirv_resize(b, *value, mask->type);
}

/* SPIR-V compares only integers, and the weak form left in 1.4 for meaning the same. */
static void mend_compare_exchange(struct spirv_binary *b, struct spirv_instruction *old)
{
    old->op = SpvOpAtomicCompareExchange;
    const struct spirv_instruction *real = spirv_definition(b, old->type);
    if (real->op != SpvOpTypeFloat)
        return;
    uint32_t *operands = old->operands.items;
    uint32_t type = spirv_type(b, SpvOpTypeInt, SPIRV_WORDS(real->operands.items[0], 0));
    point_to(b, operands, type);
    for (unsigned i = 4; i < old->operands.count; i++)
        operands[i] = spirv_emit(b, SpvOpBitcast, type, operands + i, 1);
    operands[0] = spirv_emit(b, old->op, type, operands, old->operands.count);
    old->op = SpvOpBitcast;
    old->operands.count = 1;
}

static bool is_size(const struct spirv_binary *b, uint32_t variable)
{
    for (unsigned i = 0; i < b->sections[SPIRV_DECORATIONS].count; i++) {
        const struct spirv_instruction *note = b->sections[SPIRV_DECORATIONS].items[i];
        const uint32_t *words = note->operands.items;
        if (note->op == SpvOpDecorate && words[0] == variable && words[1] == SpvDecorationBuiltIn)
            return words[2] == SpvBuiltInNumWorkgroups || words[2] == SpvBuiltInWorkgroupSize ||
                   words[2] == SpvBuiltInGlobalSize || words[2] == SpvBuiltInEnqueuedWorkgroupSize;
    }
    return false;
}

/* For the translator, get_global_size(3) is a fourth lane. OpenCL C makes it 1, and an id 0. */
static void answer_past_last_dimension(struct spirv_binary *b, struct spirv_instruction *extract)
{
    const struct spirv_instruction *load = spirv_definition(b, extract->operands.items[0]);
    if (load->op != SpvOpLoad || extract->operands.count != 2 || extract->operands.items[1] < 3)
        return;
    const struct spirv_instruction *variable = spirv_definition(b, load->operands.items[0]);
    if (variable->op == SpvOpVariable && variable->operands.items[0] == SpvStorageClassInput)
        spirv_become(b, extract, spirv_constant(b, extract->type, is_size(b, variable->id)));
}

static void mend_instruction(struct spirv_binary *b, struct spirv_instruction *instruction)
{
    switch (instruction->op) {
    case SpvOpLoopMerge: /* The translator misplaces these, which in a kernel only carry hints. */
    case SpvOpSelectionMerge:
        instruction->op = SpvOpNop;
        break;
    case SpvOpAtomicCompareExchange:
    case SpvOpAtomicCompareExchangeWeak:
        mend_compare_exchange(b, instruction);
        break;
    case SpvOpAny:
    case SpvOpAll:
        test_top_bits(b, instruction);
        break;
    case SpvOpUConvert: /* for a conversion such as convert_int(int) */
    case SpvOpSConvert:
    case SpvOpFConvert:
        if (spirv_type_of(b, instruction->operands.items[0])->id == instruction->type)
            instruction->op = SpvOpCopyObject;
        break;
    case SpvOpCompositeExtract:
        answer_past_last_dimension(b, instruction);
        break;
    case SpvOpConvertUToPtr: /* for CLK_NULL_RESERVE_ID and CLK_NULL_EVENT */
    case SpvOpGenericCastToPtr:
    case SpvOpBitcast:
        if (spirv_definition(b, instruction->type)->op == SpvOpTypeReserveId ||
            spirv_definition(b, instruction->type)->op == SpvOpTypeDeviceEvent)
            spirv_become(
                b, instruction,
                spirv_add_value(b, SPIRV_GLOBALS, SpvOpConstantNull, instruction->type, NULL, 0)
                    ->id);
        break;
    case SpvOpBitwiseAnd:
        resize_masked(b, instruction);
        break;
    default:
        if (spirv_is_standard(b, instruction))
            mend_standard(b, instruction);
    }
}

/* The translator asks for shaders to get OpBitReverse, and so for their rules of control flow. */
static void replace_shader_capability(struct spirv_binary *b)
{
    const spirv_instructions *all = &b->sections[SPIRV_CAPABILITIES];
    if (!input_spirv_has(b, SpvCapabilityKernel) || !input_spirv_has(b, SpvCapabilityShader))
        return;
    for (unsigned i = 0; i < all->count; i++)
        if (all->items[i]->operands.items[0] == SpvCapabilityShader)
            all->items[i]->operands.items[0] = SpvCapabilityBitInstructions;
    spirv_require_extension(b, "SPV_KHR_bit_instructions");
}

static void rename_type(struct spirv_binary *b, uint32_t old, uint32_t kept)
{
    for (int section = SPIRV_GLOBALS; section <= SPIRV_CODE; section++) {
        for (unsigned i = 0; i < b->sections[section].count; i++) {
            struct spirv_instruction *user = b->sections[section].items[i];
            bool holds_types = user->op >= SpvOpTypeArray && user->op <= SpvOpTypeFunction &&
                               user->op != SpvOpTypeOpaque;
            if (user->type == old)
                user->type = kept;
            for (unsigned k = user->op == SpvOpTypePointer; holds_types && k < user->operands.count;
                 k++)
                if (user->operands.items[k] == old)
                    user->operands.items[k] = kept;
        }
    }
}

/* The translator may declare each of these more than once. */
static void merge_handle_types(struct spirv_binary *b)
{
    uint32_t kept[SpvOpTypeQueue + 1] = {0};
    for (unsigned i = 0; i < b->sections[SPIRV_GLOBALS].count; i++) {
        struct spirv_instruction *type = b->sections[SPIRV_GLOBALS].items[i];
        if (type->op < SpvOpTypeDeviceEvent || type->op > SpvOpTypeQueue)
            continue;
        if (!kept[type->op]) {
            kept[type->op] = type->id;
            continue;
        }
        rename_type(b, type->id, kept[type->op]);
        type->op = SpvOpNop;
    }
}

void input_mend_spirv(const void *argument, struct text *result, struct diag *diag)
{
    (void)diag;
    struct arena arena = {0};
    struct spirv_binary binary;
    if (spirv_parse(&arena, argument, &binary)) {
        spirv_spell_out_zeros(&binary); /* a member's index must be an OpConstant */
        merge_handle_types(&binary);
        input_drop_spirv_names(&binary);
        input_simplify_spirv_constants(&binary);
        replace_shader_capability(&binary);
        list_all_variables(&binary);
        input_sort_spirv_blocks(&binary);
        input_hoist_spirv_variables(&binary);
        input_list_spirv_phis(&binary, PHI_BY_BLOCK);
        spirv_edit(&binary, SPIRV_CODE, mend_instruction);
        spirv_require_for_types(&binary);
        spirv_serialise(&binary, result);
    }
    arena_free(&arena);
}
