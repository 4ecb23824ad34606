/* Link the built-ins, from two libraries.
 *
 * The portable one is spir64 IR and comes first. AMD's own, in library/, can only be linked once
 * the module is retargeted. Until then its functions are declarations, with a prefix that keeps
 * them apart from the user's names.
 */
#include "codegen-gpu/amd/passes.h"
#include "codegen-gpu/language.h"
#include "ir/flush_arguments.h"
#include "ir/guard_division.h"
#include "ir/mangle.h"
#include "ir/own_names.h"
#include "support/map.h"

#include <assert.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <string.h>

#define PREFIX "amd."
#define FLOAT_SQRT "_Z4sqrtf"

__asm__(".pushsection .rodata\n"
        ".balign 16\n"
        "amd_library_start: .incbin \"" IOC_AMD_LIBRARY "\"\n"
        "amd_library_size: .quad . - amd_library_start\n"
        ".popsection");
extern const char amd_library_start[] __attribute__((visibility("hidden")));
extern const uint64_t amd_library_size __attribute__((visibility("hidden"), aligned(1)));

static void set_name(LLVMValueRef value, const char *name)
{
    LLVMSetValueName2(value, name, strlen(name));
}

static void load_library(struct amd_build *build)
{
    LLVMMemoryBufferRef bitcode =
        LLVMCreateMemoryBufferWithMemoryRange(amd_library_start, amd_library_size, "", false);
    bool failed = LLVMParseBitcodeInContext2(build->context, bitcode, &build->library);
    assert(!failed);
    LLVMDisposeMemoryBuffer(bitcode);

    gpu_answer_query(build->library, "__amd_generation", build->generation, build->arena);
    gpu_answer_query(build->library, "__amd_object_version", build->object_version, build->arena);

    IR_EACH_FUNCTION (function, build->library) {
        if (LLVMIsDeclaration(function))
            continue;
        set_name(function, arena_format(build->arena, PREFIX "%s", ir_name(function)));
        LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    }
}

/* The library's function for `function`, whose name the linker may have given a suffix. */
static LLVMValueRef find_own(struct amd_build *build, LLVMValueRef function)
{
    const char *name = ir_name(function);
    if (ir_name_starts_with(function, PREFIX))
        return LLVMGetNamedFunction(build->library, name);
    return LLVMGetNamedFunction(
        build->library, arena_format(build->arena, PREFIX "%.*s", (int)strcspn(name, "."), name));
}

static void redirect(struct amd_build *build, LLVMValueRef function, const char *name)
{
    LLVMValueRef declaration = LLVMGetNamedFunction(build->module, name);
    if (!declaration) {
        declaration = LLVMAddFunction(build->module, name, LLVMGlobalGetValueType(function));
        LLVMSetFunctionCallConv(declaration, LLVMGetFunctionCallConv(function));
    }
    LLVMReplaceAllUsesWith(function, declaration);
}

/* The portable functions count on `mad` being fused when __ioc_has_fma is true. LLVM would split
 * it on some processors, when subnormal numbers are flushed. */
static void fuse_multiply_adds(struct amd_build *build, LLVMValueRef function)
{
    ir_values all = ir_instructions(build->arena, function);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef call = all.items[i];
        if (!ir_calls(call, "llvm.fmuladd."))
            continue;
        LLVMTypeRef type = LLVMTypeOf(call);
        LLVMValueRef args[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                               LLVMGetOperand(call, 2)};
        ir_position_before(build->builder, call);
        ir_replace(call, ir_intrinsic(build->builder, "llvm.fma", &type, 1, args, 3));
    }
}

static void adapt_portable(struct amd_build *build, LLVMValueRef function)
{
    LLVMValueRef own = find_own(build, function);
    bool too_rough =
        build->options->correctly_rounded_divide_sqrt && ir_name_starts_with(function, FLOAT_SQRT);
    if (own && !too_rough)
        redirect(build, function, ir_name(own));
    else if (build->generation >= 9)
        fuse_multiply_adds(build, function);
}

void amd_link_portable_builtins(struct amd_build *build)
{
    gpu_check_sub_group_sizes(build->module, build->generation < 10 ? 64 : 32, build->arena,
                              build->diag);
    ir_hide_reserved_names(build->module);
    ir_hide_kernel_names(build->module);
    /* A kernel's variable `kd` would have the name of its descriptor. */
    for (LLVMValueRef v = LLVMGetFirstGlobal(build->module); v; v = LLVMGetNextGlobal(v))
        if (!LLVMIsDeclaration(v) && LLVMGetLinkage(v) != LLVMAppendingLinkage)
            ir_hide_name(v);
    struct map users = {.arena = build->arena};
    IR_EACH_FUNCTION (function, build->module) {
        if (LLVMIsDeclaration(function))
            continue;
        ir_guard_division(build->arena, build->builder, function);
        map_put(&users, function, function);
    }
    if (build->options->denorms_are_zero)
        ir_flush_arguments(build->module);
    load_library(build);
    if (!gpu_link_portable_builtins(build->module, build->arena, build->diag))
        return;
    IR_EACH_FUNCTION (function, build->module)
        if (!LLVMIsDeclaration(function) && !map_get(&users, function))
            adapt_portable(build, function);
}

/* A user may declare a built-in's name with any type. */
static bool is_provided(struct amd_build *build, LLVMValueRef declaration)
{
    LLVMValueRef own = find_own(build, declaration);
    return own && LLVMGlobalGetValueType(own) == LLVMGlobalGetValueType(declaration);
}

static void check_calls(struct amd_build *build, LLVMValueRef function)
{
    struct map reported = {.arena = build->arena};
    ir_values all = ir_instructions(build->arena, function);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef call = LLVMIsACallInst(all.items[i]);
        LLVMValueRef callee = call ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
        if (!callee || LLVMGetIntrinsicID(callee) || map_get(&reported, callee) ||
            (LLVMIsDeclaration(callee) && is_provided(build, callee)))
            continue;
        map_put(&reported, callee, callee);
        diag_error(build->diag, ir_location(build->arena, call),
                   LLVMIsDeclaration(callee)
                       ? "undefined function '%s': it is declared, but has no definition for %s"
                       : "function '%s' cannot be inlined, as it must be for %s",
                   ir_unmangled_name(build->arena, ir_name(callee)), build->arch);
    }
}

void amd_link_own_builtins(struct amd_build *build)
{
    unsigned errors = build->diag->errors;
    IR_EACH_FUNCTION (function, build->module)
        check_calls(build, function);
    if (build->diag->errors != errors)
        return;

    IR_EACH_FUNCTION (function, build->module)
        if (LLVMIsDeclaration(function) && !ir_name_starts_with(function, PREFIX) &&
            is_provided(build, function))
            redirect(build, function, ir_name(find_own(build, function)));
    /* The linker reports its own errors, and frees the library. */
    LLVMLinkModules2(build->module, build->library);
    build->library = NULL;
    ir_show_kernel_names(build->module);

    IR_EACH_FUNCTION (function, build->module) {
        if (!ir_name_starts_with(function, PREFIX) || LLVMIsDeclaration(function))
            continue;
        LLVMSetLinkage(function, LLVMInternalLinkage);
        ir_add_attribute(function, IR_FUNCTION, "alwaysinline", 0);
    }
}
