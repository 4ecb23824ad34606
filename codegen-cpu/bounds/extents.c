/* An extent follows its pointer through arithmetic, casts, phis and selects. For a pointer that
 * comes out of memory or of an integer, the runtime is asked: see struct cpu_checker.
 */
#include "codegen-cpu/bounds/extents.h"

#include "container/cpu_abi.h"

#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

enum {
    MAX_INTEGER_DEPTH = 8
};

LLVMValueRef cpu_checker_of(LLVMValueRef item)
{
    return LLVMGetLastParam(item);
}

static LLVMValueRef load_field(struct cpu_build *build, LLVMTypeRef type, LLVMValueRef base,
                               size_t offset)
{
    LLVMValueRef field = ir_byte_offset(build->builder, base, ir_int(build->i64, (int64_t)offset));
    return LLVMBuildLoad2(build->builder, type, field, "");
}

LLVMValueRef cpu_call_checker(struct cpu_build *build, size_t offset, LLVMTypeRef result,
                              LLVMValueRef *args, unsigned count)
{
    LLVMTypeRef types[count];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(args[i]);
    return LLVMBuildCall2(build->builder, LLVMFunctionType(result, types, count, false),
                          load_field(build, build->pointer, args[0], offset), args, count, "");
}

static LLVMValueRef add_constant(struct cpu_build *build, LLVMValueRef value)
{
    LLVMValueRef global = LLVMAddGlobal(build->module, LLVMTypeOf(value), "bounds");
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMInternalLinkage);
    return global;
}

LLVMValueRef cpu_text_address(struct cpu_build *build, const char *text)
{
    LLVMValueRef bytes = LLVMConstStringInContext2(build->context, text, strlen(text), false);
    return LLVMConstPtrToInt(add_constant(build, bytes), build->i64);
}

/* An extent with no name: one that holds everything, or nothing. */
static struct extent nameless(const struct cpu_build *build, bool holds_everything)
{
    LLVMValueRef zero = ir_int(build->i64, 0);
    return (struct extent){{zero, ir_int(build->i64, holds_everything ? -1 : 0), zero}};
}

/* Clang and LLVM add to names, as in "kernel.tile", "limit.const", "table.1" and "array.i". */
static const char *source_name(struct arena *arena, LLVMValueRef variable)
{
    const char *name = "(unnamed)";
    char *rest = NULL;
    for (char *part = strtok_r(arena_strdup(arena, ir_name(variable)), ".", &rest); part;
         part = strtok_r(NULL, ".", &rest)) {
        if (!isdigit((unsigned char)*part) && strcmp(part, "const") != 0)
            name = part;
        if (LLVMIsAAllocaInst(variable))
            break;
    }
    return name;
}

static struct extent of_variable(struct cpu_build *build, LLVMValueRef variable, LLVMTypeRef type)
{
    return (struct extent){{LLVMBuildPtrToInt(build->builder, variable, build->i64, ""),
                            ir_int(build->i64, (int64_t)LLVMABISizeOfType(build->layout, type)),
                            cpu_text_address(build, source_name(build->scratch, variable))}};
}

static struct extent load_extent(struct cpu_build *build, LLVMValueRef array, unsigned index)
{
    struct extent result;
    for (unsigned f = 0; f < EXTENT_FIELDS; f++)
        result.fields[f] = load_field(build, build->i64, array,
                                      index * sizeof(struct cpu_extent) + f * sizeof(uint64_t));
    return result;
}

static struct extent of_argument(struct extents *self, LLVMValueRef param)
{
    struct cpu_build *build = self->build;
    unsigned index = 0;
    while (LLVMGetParam(self->item, CPU_FIRST_ARGUMENT + index) != param)
        index++;
    LLVMPositionBuilderBefore(build->builder,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(self->item)));
    LLVMSetCurrentDebugLocation2(build->builder, NULL);
    LLVMValueRef array = load_field(build, build->pointer, cpu_checker_of(self->item),
                                    offsetof(struct cpu_checker, arguments));
    struct extent result = load_extent(build, array, index);
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(param)) == IR_LOCAL)
        result.fields[EXTENT_START] = LLVMBuildPtrToInt(build->builder, param, build->i64, "");
    return result;
}

/* It ends with an entry that has no name. */
static LLVMValueRef variable_table(struct extents *self)
{
    struct cpu_build *build = self->build;
    if (self->variables)
        return self->variables;
    ir_values words = {0};
    for (LLVMValueRef global = LLVMGetFirstGlobal(build->module); global;
         global = LLVMGetNextGlobal(global)) {
        unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(global));
        if ((space != IR_GLOBAL && space != IR_CONSTANT) || ir_name_starts_with(global, "llvm."))
            continue;
        for (unsigned f = 0; f < EXTENT_FIELDS; f++)
            LIST_PUSH(build->scratch, words, cpu_extent_of(self, global)->fields[f]);
    }
    for (unsigned f = 0; f < EXTENT_FIELDS; f++)
        LIST_PUSH(build->scratch, words, ir_int(build->i64, 0));
    self->variables = add_constant(build, LLVMConstArray2(build->i64, words.items, words.count));
    return self->variables;
}

static void position_after(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(instruction));
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
}

static struct extent ask_runtime(struct extents *self, LLVMValueRef pointer)
{
    struct cpu_build *build = self->build;
    LLVMValueRef variables = variable_table(self);
    position_after(build->builder, pointer);
    LLVMValueRef slot =
        LLVMIsALoadInst(pointer) ? ir_address_of(pointer) : LLVMConstNull(build->pointer);
    LLVMValueRef args[] = {cpu_checker_of(self->item), slot, pointer, variables};
    return load_extent(build,
                       cpu_call_checker(build, offsetof(struct cpu_checker, recall), build->pointer,
                                        args, COUNT_OF(args)),
                       0);
}

static LLVMOpcode opcode_of(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : ir_opcode(value);
}

/* Counts the pointers in a sum, and gives one of them. In `p + (q - r)` there are three. */
static unsigned find_pointers(LLVMValueRef integer, unsigned depth, LLVMValueRef *pointer)
{
    LLVMOpcode opcode = opcode_of(integer);
    if (opcode == LLVMPtrToInt) {
        *pointer = LLVMGetOperand(integer, 0);
        return 1;
    }
    if (depth == MAX_INTEGER_DEPTH ||
        (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMAnd && opcode != LLVMOr))
        return 0;
    unsigned left = find_pointers(LLVMGetOperand(integer, 0), depth + 1, pointer);
    unsigned right = find_pointers(LLVMGetOperand(integer, 1), depth + 1, pointer);
    return left + (opcode == LLVMSub ? 2 * right : right);
}

/* The pointer whose extent `pointer` shares, or NULL. */
static LLVMValueRef parent_of(LLVMValueRef pointer)
{
    LLVMOpcode opcode = opcode_of(pointer);
    if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMBitCast ||
        opcode == LLVMFreeze || ir_calls(pointer, "llvm.ptrmask"))
        return LLVMGetOperand(pointer, 0);
    LLVMValueRef parent = NULL;
    bool has_one =
        opcode == LLVMIntToPtr && find_pointers(LLVMGetOperand(pointer, 0), 0, &parent) == 1;
    return has_one ? parent : NULL;
}

/* `result` is in the map already, for the loops that lead back here. */
static void merge_at_phi(struct extents *self, LLVMValueRef phi, struct extent *result)
{
    ir_position_before(self->build->builder, phi);
    for (unsigned f = 0; f < EXTENT_FIELDS; f++)
        result->fields[f] = LLVMBuildPhi(self->build->builder, self->build->i64, "");
    for (unsigned k = 0; k < LLVMCountIncoming(phi); k++) {
        struct extent from = *cpu_extent_of(self, LLVMGetIncomingValue(phi, k));
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, k);
        for (unsigned f = 0; f < EXTENT_FIELDS; f++)
            LLVMAddIncoming(result->fields[f], &from.fields[f], &block, 1);
    }
}

/* A phi may lead back here too, and needs the selects before their operands are known. */
static void merge_at_select(struct extents *self, LLVMValueRef select, struct extent *result)
{
    struct cpu_build *build = self->build;
    ir_position_before(build->builder, select);
    LLVMValueRef pending = LLVMBuildFreeze(build->builder, LLVMGetPoison(build->i64), "");
    for (unsigned f = 0; f < EXTENT_FIELDS; f++)
        result->fields[f] =
            LLVMBuildSelect(build->builder, LLVMGetOperand(select, 0), pending, pending, "");
    for (unsigned k = 1; k <= 2; k++) {
        const struct extent *from = cpu_extent_of(self, LLVMGetOperand(select, k));
        for (unsigned f = 0; f < EXTENT_FIELDS; f++)
            LLVMSetOperand(result->fields[f], k, from->fields[f]);
    }
    LLVMInstructionEraseFromParent(pending);
}

/* See mark_descriptor_loads() in images.c. Image functions keep within the image themselves. */
static bool is_pixels(LLVMValueRef pointer)
{
    static const char mark[] = "invariant.load";
    return LLVMGetMetadata(pointer,
                           LLVMGetMDKindIDInContext(ir_context(pointer), mark, sizeof mark - 1));
}

static struct extent of_source(struct extents *self, LLVMValueRef pointer)
{
    struct cpu_build *build = self->build;
    if (LLVMIsAArgument(pointer))
        return of_argument(self, pointer);
    if (LLVMIsAGlobalVariable(pointer))
        return of_variable(build, pointer, LLVMGlobalGetValueType(pointer));
    if (!LLVMIsAInstruction(pointer))
        return nameless(build, false);
    if (!LLVMIsAAllocaInst(pointer))
        return is_pixels(pointer) ? nameless(build, true) : ask_runtime(self, pointer);
    int64_t count = 0;
    ir_constant_int(LLVMGetOperand(pointer, 0), &count);
    position_after(build->builder, pointer);
    return of_variable(build, pointer,
                       LLVMArrayType2(LLVMGetAllocatedType(pointer), (uint64_t)count));
}

const struct extent *cpu_extent_of(struct extents *self, LLVMValueRef pointer)
{
    for (LLVMValueRef parent; (parent = parent_of(pointer));)
        pointer = parent;
    struct extent *result = map_get(&self->by_pointer, pointer);
    if (result)
        return result;
    result = ARENA_NEW(self->build->scratch, struct extent, 1);
    map_put(&self->by_pointer, pointer, result);
    if (LLVMIsAPHINode(pointer))
        merge_at_phi(self, pointer, result);
    else if (LLVMIsASelectInst(pointer))
        merge_at_select(self, pointer, result);
    else
        *result = of_source(self, pointer);
    return result;
}
