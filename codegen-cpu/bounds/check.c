/* -check-bounds: test each access against the buffer or variable that its pointer came from.
 *
 *   before:  x = p[i];      after:  if (&p[i] is within the extent of p) x = p[i];
 *                                   else if (ioc_out_of_bounds(...)) return;
 *                                   else x = 0;
 *
 * The built-in functions have been inlined, so theirs are tested too, and have the position of the
 * call. It runs before the optimiser, which would assume that every access is in bounds.
 */
#include "codegen-cpu/bounds/check.h"
#include "codegen-cpu/bounds/extents.h"
#include "container/cpu_abi.h"
#include "ir/clone.h"
#include "ir/passes.h"

#include <assert.h>
#include <llvm-c/DebugInfo.h>

/* A place for breakpoints, which the manual names. */
#define REPORTER "ioc_out_of_bounds"

struct access {
    LLVMValueRef instruction;
    unsigned operand; /* the address */
    enum cpu_access kind;
    const struct extent *extent;
};

struct checker {
    struct cpu_build *build;
    struct extents extents;
    LIST(struct access) accesses;
};

static LLVMValueRef size_of(struct cpu_build *build, LLVMValueRef instruction)
{
    if (LLVMIsAMemIntrinsic(instruction))
        return LLVMBuildZExtOrBitCast(build->builder, LLVMGetOperand(instruction, 2), build->i64,
                                      "");
    return ir_int(build->i64,
                  (int64_t)LLVMStoreSizeOfType(build->layout, ir_accessed_type(instruction)));
}

/* Most accesses in unoptimised code are to a whole variable, or to a struct argument. */
static bool is_plainly_safe(struct cpu_build *build, LLVMValueRef instruction, LLVMValueRef address)
{
    if (LLVMIsAArgument(address))
        return LLVMGetPointerAddressSpace(LLVMTypeOf(address)) == IR_PRIVATE;
    int64_t size;
    ir_position_before(build->builder, instruction);
    return LLVMIsAAllocaInst(address) && ir_constant_int(size_of(build, instruction), &size) &&
           (uint64_t)size <= LLVMABISizeOfType(build->layout, LLVMGetAllocatedType(address));
}

static void add_access(struct checker *self, LLVMValueRef instruction, unsigned operand,
                       enum cpu_access kind)
{
    LLVMValueRef address = LLVMGetOperand(instruction, operand);
    if (is_plainly_safe(self->build, instruction, address))
        return;
    struct access access = {instruction, operand, kind, cpu_extent_of(&self->extents, address)};
    LIST_PUSH(self->build->scratch, self->accesses, access);
}

/* Other threads and later launches can read global memory, so no one thread can remember it. */
static bool is_followed(LLVMValueRef slot)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(slot)) != IR_GLOBAL;
}

static void note_store(struct checker *self, LLVMValueRef store)
{
    struct cpu_build *build = self->build;
    LLVMValueRef pointer = LLVMGetOperand(store, 0), slot = LLVMGetOperand(store, 1);
    if (LLVMGetTypeKind(LLVMTypeOf(pointer)) != LLVMPointerTypeKind || !is_followed(slot))
        return;
    const LLVMValueRef *extent = cpu_extent_of(&self->extents, pointer)->fields;
    LLVMValueRef args[] = {cpu_checker_of(self->extents.item),
                           slot,
                           pointer,
                           extent[EXTENT_START],
                           extent[EXTENT_SIZE],
                           extent[EXTENT_NAME]};
    ir_position_before(build->builder, store);
    cpu_call_checker(build, offsetof(struct cpu_checker, remember),
                     LLVMVoidTypeInContext(build->context), args, COUNT_OF(args));
}

static void note_copy(struct checker *self, LLVMValueRef copy)
{
    struct cpu_build *build = self->build;
    LLVMValueRef to = LLVMGetOperand(copy, 0), from = LLVMGetOperand(copy, 1);
    if (!is_followed(to) || !is_followed(from))
        return;
    ir_position_before(build->builder, copy);
    LLVMValueRef args[] = {cpu_checker_of(self->extents.item), to, from, size_of(build, copy)};
    cpu_call_checker(build, offsetof(struct cpu_checker, copy),
                     LLVMVoidTypeInContext(build->context), args, COUNT_OF(args));
}

static void survey(struct checker *self, LLVMValueRef instruction)
{
    if (LLVMIsAGetElementPtrInst(instruction)) {
        LLVMGEPSetNoWrapFlags(instruction, 0);
    } else if (LLVMIsALoadInst(instruction)) {
        add_access(self, instruction, 0, CPU_ACCESS_READ);
    } else if (LLVMIsAStoreInst(instruction)) {
        add_access(self, instruction, 1, CPU_ACCESS_WRITE);
        note_store(self, instruction);
    } else if (ir_address_of(instruction)) {
        add_access(self, instruction, 0, CPU_ACCESS_UPDATE);
    } else if (LLVMIsAMemSetInst(instruction)) {
        add_access(self, instruction, 0, CPU_ACCESS_WRITE);
    } else if (LLVMIsAMemIntrinsic(instruction)) {
        add_access(self, instruction, 1, CPU_ACCESS_READ);
        add_access(self, instruction, 0, CPU_ACCESS_WRITE);
        note_copy(self, instruction);
    }
}

enum {
    FAULT_WORDS = sizeof(struct cpu_fault) / sizeof(uint64_t)
};

/* It takes the checker and then the words of a struct cpu_fault. */
static LLVMValueRef define_reporter(struct cpu_build *build)
{
    LLVMBuilderRef builder = build->builder;
    LLVMTypeRef types[1 + FAULT_WORDS] = {build->pointer};
    for (unsigned i = 1; i <= FAULT_WORDS; i++)
        types[i] = build->i64;
    LLVMValueRef function = LLVMAddFunction(
        build->module, REPORTER, LLVMFunctionType(build->i32, types, COUNT_OF(types), false));
    cpu_set_function_target(function, build->target);
    ir_add_attribute(function, IR_FUNCTION, "noinline", 0);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(build->context, function, ""));
    LLVMSetCurrentDebugLocation2(builder, NULL);

    LLVMValueRef fault = LLVMBuildAlloca(builder, LLVMArrayType2(build->i64, FAULT_WORDS), "fault");
    for (unsigned i = 0; i < FAULT_WORDS; i++)
        LLVMBuildStore(builder, LLVMGetParam(function, i + 1),
                       ir_byte_offset(builder, fault, ir_int(build->i64, 8L * i)));
    LLVMValueRef args[] = {LLVMGetParam(function, 0), fault};
    LLVMBuildRet(builder, cpu_call_checker(build, offsetof(struct cpu_checker, report), build->i32,
                                           args, COUNT_OF(args)));
    return function;
}

static const char *position_of(struct arena *arena, LLVMValueRef instruction)
{
    struct location where = ir_location(arena, instruction);
    return where.file ? arena_format(arena, "%s:%u:%u", where.file, where.line, where.column)
                      : "(no line)";
}

/* Returns whether the work-item must end. */
static LLVMValueRef report(const struct checker *self, const struct access *access,
                           const char *position, LLVMValueRef address, LLVMValueRef size)
{
    struct cpu_build *build = self->build;
    LLVMValueRef item = self->extents.item;
    const LLVMValueRef *extent = access->extent->fields;
    LLVMValueRef args[] = {cpu_checker_of(item),
                           cpu_text_address(build, position),
                           ir_int(build->i64, access->kind),
                           address,
                           size,
                           extent[EXTENT_START],
                           extent[EXTENT_SIZE],
                           extent[EXTENT_NAME],
                           LLVMGetParam(item, CPU_GLOBAL_ID),
                           LLVMGetParam(item, CPU_GLOBAL_ID + 1),
                           LLVMGetParam(item, CPU_GLOBAL_ID + 2)};
    static_assert(COUNT_OF(args) == 1 + FAULT_WORDS, "one word is missing");
    LLVMValueRef reporter = LLVMGetNamedFunction(build->module, REPORTER);
    return LLVMBuildIsNotNull(build->builder,
                              ir_call(build->builder, reporter, args, COUNT_OF(args)), "");
}

static LLVMValueRef is_within(LLVMBuilderRef builder, const struct extent *extent,
                              LLVMValueRef address, LLVMValueRef size)
{
    LLVMValueRef whole = extent->fields[EXTENT_SIZE];
    LLVMValueRef offset = LLVMBuildSub(builder, address, extent->fields[EXTENT_START], "");
    LLVMValueRef starts_within = LLVMBuildICmp(builder, LLVMIntULE, offset, whole, "");
    LLVMValueRef room = LLVMBuildSub(builder, whole, offset, "");
    LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntULE, size, room, "");
    /* An index that was never set must not let the optimiser choose. */
    return LLVMBuildFreeze(builder, LLVMBuildAnd(builder, starts_within, fits, ""), "");
}

static void give_zero_if_skipped(LLVMBuilderRef builder, LLVMValueRef instruction,
                                 LLVMBasicBlockRef skipped, LLVMBasicBlockRef rest)
{
    LLVMPositionBuilderBeforeInstrAndDbgRecords(builder, LLVMGetFirstInstruction(rest));
    LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(instruction), "");
    LLVMReplaceAllUsesWith(instruction, phi);
    LLVMAddIncoming(phi, (LLVMValueRef[]){instruction, LLVMConstNull(LLVMTypeOf(instruction))},
                    (LLVMBasicBlockRef[]){LLVMGetInstructionParent(instruction), skipped}, 2);
}

static void guard(const struct checker *self, const struct access *access)
{
    struct cpu_build *build = self->build;
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef instruction = access->instruction, next = LLVMGetNextInstruction(instruction);
    const char *position = position_of(build->scratch, instruction);
    LLVMValueRef jump = ir_split_before(build->scratch, builder, instruction);
    ir_split_before(build->scratch, builder, next);
    LLVMBasicBlockRef made = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(next);
    LLVMBasicBlockRef skipped = LLVMInsertBasicBlockInContext(build->context, rest, "skipped");
    LLVMBasicBlockRef end = LLVMInsertBasicBlockInContext(build->context, rest, "");

    LLVMPositionBuilderBefore(builder, jump);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
    LLVMValueRef address =
        LLVMBuildPtrToInt(builder, LLVMGetOperand(instruction, access->operand), build->i64, "");
    LLVMValueRef size = size_of(build, instruction);
    ir_set_likely(
        LLVMBuildCondBr(builder, is_within(builder, access->extent, address, size), made, skipped),
        true);
    LLVMInstructionEraseFromParent(jump);

    LLVMPositionBuilderAtEnd(builder, skipped);
    LLVMBuildCondBr(builder, report(self, access, position, address, size), end, rest);
    LLVMPositionBuilderAtEnd(builder, end);
    LLVMBuildRetVoid(builder);
    if (LLVMGetFirstUse(instruction))
        give_zero_if_skipped(builder, instruction, skipped, rest);
}

void cpu_check_bounds(struct cpu_build *build, struct cpu_form *form)
{
    /* Pointers are quicker to follow as values. Dead code may define one in terms of itself. */
    ir_run_on_function(form->item,
                       cpu_is_debuggable(build->options) ? "unreachableblockelim"
                                                         : "unreachableblockelim,sroa",
                       build->machine);
    if (!LLVMGetNamedFunction(build->module, REPORTER))
        define_reporter(build);

    struct checker self = {
        .build = build,
        .extents = {.build = build, .item = form->item, .by_pointer.arena = build->scratch}};
    ir_values all = ir_instructions(build->scratch, form->item);
    for (unsigned i = 0; i < all.count; i++)
        survey(&self, all.items[i]);
    for (unsigned i = 0; i < self.accesses.count; i++)
        guard(&self, &self.accesses.items[i]);
}
