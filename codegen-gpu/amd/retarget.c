/* Move the module from spir64 to amdgcn.
 *
 * Local and private pointers have 32 bits on AMD's processors, and -1 is their null. The front end
 * has laid out structures, and answered sizeof, for 64 bits and a null of zero. So both kinds
 * become flat pointers, which have those properties, with casts at the two ends:
 *
 *   before:  %p = getelementptr i32, ptr addrspace(3) @tile, i64 %i
 *            load i32, ptr addrspace(3) %p
 *   after:   %p = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
 *            %q = addrspacecast ptr %p to ptr addrspace(3)
 *            load i32, ptr addrspace(3) %q
 *
 * LLVM then removes the casts, except where a pointer is stored or turned into an integer.
 * Expects kernels that call no function of the user's.
 */
#include "ir/retarget.h"
#include "codegen-gpu/amd/passes.h"
#include "codegen-gpu/language.h"
#include "support/map.h"

#include <string.h>

/* What retargeting forgets. Functions and variables are replaced, so they go by name. */
struct kernel_note {
    const char *name;
    bool *is_local; /* for each argument */
};

struct notes {
    LIST(struct kernel_note) kernels;
    LIST(const char *) local_variables;
    struct map accesses; /* from each load, store and atomic to the type its address will have */
};

static bool points_to(LLVMValueRef value, unsigned space)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
           LLVMGetPointerAddressSpace(type) == space;
}

static LLVMTypeRef pointer_type(const struct amd_build *build, enum amd_address_space space)
{
    return LLVMPointerTypeInContext(build->context, space);
}

static void note_kernel(struct amd_build *build, LLVMValueRef kernel, struct notes *notes)
{
    struct kernel_note note = {arena_strdup(build->arena, ir_name(kernel)),
                               ARENA_NEW(build->arena, bool, LLVMCountParams(kernel))};
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        note.is_local[i] = points_to(LLVMGetParam(kernel, i), IR_LOCAL);
    LIST_PUSH(build->arena, notes->kernels, note);

    ir_values all = ir_instructions(build->arena, kernel);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef address = ir_address_of(all.items[i]);
        if (address && points_to(address, IR_LOCAL))
            map_put(&notes->accesses, all.items[i], pointer_type(build, AMD_LOCAL));
        else if (address && points_to(address, IR_PRIVATE))
            map_put(&notes->accesses, all.items[i], pointer_type(build, AMD_PRIVATE));
    }
}

static struct notes take_notes(struct amd_build *build)
{
    struct notes notes = {.accesses = {.arena = build->arena}};
    IR_EACH_FUNCTION (function, build->module)
        if (ir_is_kernel(function))
            note_kernel(build, function, &notes);
    for (LLVMValueRef variable = LLVMGetFirstGlobal(build->module); variable;
         variable = LLVMGetNextGlobal(variable)) {
        if (!points_to(variable, IR_LOCAL))
            continue;
        if (!*ir_name(variable))
            LLVMSetValueName2(variable, "local", strlen("local"));
        LIST_PUSH(build->arena, notes.local_variables,
                  arena_strdup(build->arena, ir_name(variable)));
    }
    return notes;
}

static void place_local_variable(struct amd_build *build, const char *name)
{
    LLVMValueRef old = LLVMGetNamedGlobal(build->module, name);
    LLVMTypeRef type = LLVMGlobalGetValueType(old);
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(build->module, type, "", AMD_LOCAL);
    LLVMSetInitializer(variable, LLVMGetUndef(type));
    LLVMSetLinkage(variable, LLVMInternalLinkage);
    LLVMSetAlignment(variable, LLVMGetAlignment(old));
    LLVMReplaceAllUsesWith(old, LLVMConstAddrSpaceCast(variable, LLVMTypeOf(old)));
    LLVMDeleteGlobal(old);
    LLVMSetValueName2(variable, name, strlen(name));
}

/* A lifetime marker must name the alloca itself. */
static void move_lifetime_markers(struct amd_build *build, LLVMValueRef old, LLVMValueRef variable)
{
    LLVMTypeRef type = LLVMTypeOf(variable);
    ir_values users = ir_users(build->arena, old);
    for (unsigned i = 0; i < users.count; i++) {
        LLVMValueRef marker = users.items[i];
        if (!ir_calls(marker, "llvm.lifetime."))
            continue;
        ir_position_before(build->builder, marker);
        ir_intrinsic(build->builder,
                     ir_calls(marker, "llvm.lifetime.start") ? "llvm.lifetime.start"
                                                             : "llvm.lifetime.end",
                     &type, 1, &variable, 1);
        LLVMInstructionEraseFromParent(marker);
    }
}

static void place_private_variable(struct amd_build *build, LLVMValueRef old)
{
    ir_position_before(build->builder, old);
    LLVMValueRef variable =
        LLVMBuildArrayAlloca(build->builder, LLVMGetAllocatedType(old), LLVMGetOperand(old, 0), "");
    LLVMSetAlignment(variable, LLVMGetAlignment(old));
    LLVMValueRef flat = LLVMBuildAddrSpaceCast(build->builder, variable, LLVMTypeOf(old), "");
    move_lifetime_markers(build, old, variable);
    ir_replace(old, flat);
}

static void narrow_address(struct amd_build *build, LLVMValueRef access, LLVMTypeRef type)
{
    ir_position_before(build->builder, access);
    LLVMSetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0,
                   LLVMBuildAddrSpaceCast(build->builder, ir_address_of(access), type, ""));
}

static void add_mark(struct amd_build *build, LLVMValueRef instruction, const char *name)
{
    LLVMSetMetadata(
        instruction, LLVMGetMDKindIDInContext(build->context, name, (unsigned)strlen(name)),
        LLVMMetadataAsValue(build->context, LLVMMDNodeInContext2(build->context, NULL, 0)));
}

/* Anything stronger costs a cache flush or a compare-and-swap loop for each. */
static void relax_atomic(struct amd_build *build, LLVMValueRef access)
{
    const char *scope = points_to(ir_address_of(access), AMD_LOCAL) ? "workgroup" : "agent";
    if (gpu_relax_atomic(access, scope) && LLVMIsAAtomicRMWInst(access)) {
        add_mark(build, access, "amdgpu.no.fine.grained.memory");
        add_mark(build, access, "amdgpu.no.remote.memory");
    }
}

static void fix_instruction(struct amd_build *build, LLVMValueRef instruction,
                            const struct notes *notes)
{
    LLVMTypeRef address_type = map_get(&notes->accesses, instruction);
    if (address_type)
        narrow_address(build, instruction, address_type);

    if (ir_address_of(instruction))
        relax_atomic(build, instruction);
}

static void fix_kernel(struct amd_build *build, LLVMValueRef kernel, const struct notes *notes)
{
    ir_values all = ir_instructions(build->arena, kernel), variables = {0};
    for (unsigned i = 0; i < all.count; i++) {
        if (LLVMIsAAllocaInst(all.items[i]))
            LIST_PUSH(build->arena, variables, all.items[i]);
        else
            fix_instruction(build, all.items[i], notes);
    }
    for (unsigned i = 0; i < variables.count; i++)
        place_private_variable(build, variables.items[i]);
}

void amd_retarget(struct amd_build *build)
{
    struct notes notes = take_notes(build);
    struct ir_target target = {
        .machine = build->machine,
        .address_spaces = {[IR_PRIVATE] = AMD_FLAT,
                           [IR_GLOBAL] = AMD_GLOBAL,
                           [IR_CONSTANT] = AMD_CONSTANT,
                           [IR_LOCAL] = AMD_FLAT},
        .kernel_convention = LLVMAMDGPUKERNELCallConv,
        .image = pointer_type(build, AMD_CONSTANT),
        .sampler = pointer_type(build, AMD_CONSTANT),
        .event = pointer_type(build, AMD_FLAT),
    };
    ir_retarget(build->module, &target);

    for (unsigned i = 0; i < notes.local_variables.count; i++)
        place_local_variable(build, notes.local_variables.items[i]);
    for (unsigned i = 0; i < notes.kernels.count; i++) {
        LLVMValueRef kernel = LLVMGetNamedFunction(build->module, notes.kernels.items[i].name);
        fix_kernel(build, kernel, &notes);
        amd_rewrite_arguments(build, kernel, notes.kernels.items[i].is_local);
    }
}
