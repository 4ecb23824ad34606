/* Lower images and samplers to the numbers and addresses of container/cpu_image.h.
 *
 *   before:  read_imagef(image2d_t, sampler_t, int2)
 *   after:   __ioc_read_imagef(constant struct cpu_image *, ulong, int2)
 *
 * One pass runs on each side of linking the built-ins, which brings in builtins/library/image.cl.
 * Both come before inlining, so that the inliner drops the code that a constant sampler cannot
 * reach.
 */
#include "codegen-cpu/lower/lower.h"
#include "ir/handles.h"
#include "ir/mangle.h"
#include "ir/passes.h"
#include "ir/retarget.h"

#include <string.h>

#define LIBRARY_PREFIX "__ioc_"

static bool is_image_function(LLVMValueRef function)
{
    return ir_name_starts_with(function, "_Z") && LLVMCountParams(function) &&
           ir_image_of_type(LLVMTypeOf(LLVMGetParam(function, 0)));
}

void cpu_name_image_functions(struct cpu_build *build)
{
    IR_EACH_FUNCTION (function, build->module) {
        if (!LLVMIsDeclaration(function) || !is_image_function(function))
            continue;
        const char *name = ir_unmangled_name(build->scratch, ir_name(function));
        const char *parameters = strstr(ir_name(function), name) + strlen(name);
        name = arena_format(build->scratch, "_Z%zu" LIBRARY_PREFIX "%s%s",
                            strlen(LIBRARY_PREFIX) + strlen(name), name, parameters);
        LLVMSetValueName2(function, name, strlen(name));
    }
}

static bool has_handles(LLVMValueRef function)
{
    LLVMTypeRef sampler = ir_sampler_type(ir_context(function));
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, i));
        if (type == sampler || ir_image_of_type(type))
            return true;
    }
    return LLVMGetReturnType(LLVMGlobalGetValueType(function)) == sampler;
}

/* Events carry nothing, so the optimiser removes them. LLVM has no code for one that remains. */
static bool may_keep_events(const struct cpu_build *build)
{
    return !build->options->optimise || build->options->check_bounds;
}

static void retype_handles(struct cpu_build *build)
{
    struct ir_target target = {
        .machine = build->machine,
        .kernel_convention = LLVMSPIRKERNELCallConv,
        .image = LLVMPointerTypeInContext(build->context, IR_CONSTANT),
        .sampler = build->i64,
        .event = may_keep_events(build) ? build->i64 : ir_event_type(build->context),
    };
    for (unsigned space = 0; space < COUNT_OF(target.address_spaces); space++)
        target.address_spaces[space] = space;
    ir_retarget(build->module, &target);
}

/* The library reads nothing but descriptors from `constant` memory. Without this mark, each would
 * be read again after every store. */
static void mark_descriptor_loads(struct cpu_build *build, LLVMValueRef function)
{
    static const char name[] = "invariant.load";
    unsigned kind = LLVMGetMDKindIDInContext(build->context, name, sizeof name - 1);
    LLVMValueRef mark =
        LLVMMetadataAsValue(build->context, LLVMMDNodeInContext2(build->context, NULL, 0));
    IR_EACH_BLOCK (block, function)
        IR_EACH_INSTRUCTION (load, block)
            if (LLVMIsALoadInst(load) &&
                LLVMGetPointerAddressSpace(LLVMTypeOf(ir_address_of(load))) == IR_CONSTANT)
                LLVMSetMetadata(load, kind, mark);
}

/* `function` converts between a handle and what now stands for it. */
static void remove_conversions(struct cpu_build *build, LLVMValueRef function)
{
    ir_values calls = ir_users(build->scratch, function);
    for (unsigned i = 0; i < calls.count; i++) {
        LLVMValueRef call = calls.items[i];
        ir_position_before(build->builder, call);
        ir_replace(call, LLVMBuildZExtOrBitCast(build->builder, LLVMGetOperand(call, 0),
                                                LLVMTypeOf(call), ""));
    }
}

void cpu_lower_images(struct cpu_build *build)
{
    /* A debuggable kernel keeps even an event that no function is given. */
    bool found = cpu_is_debuggable(build->options);
    IR_EACH_FUNCTION (function, build->module) {
        found |= has_handles(function) ||
                 (may_keep_events(build) && LLVMGetReturnType(LLVMGlobalGetValueType(function)) ==
                                                ir_event_type(build->context));
        if (is_image_function(function) &&
            strstr(ir_unmangled_name(build->scratch, ir_name(function)), LIBRARY_PREFIX))
            mark_descriptor_loads(build, function);
    }
    if (!found)
        return;
    retype_handles(build);
    IR_EACH_FUNCTION (function, build->module) {
        if (ir_name_starts_with(function, LIBRARY_PREFIX "handle_") ||
            strcmp(ir_name(function), IR_SAMPLER_INITIALISER) == 0)
            remove_conversions(build, function);
        /* Even without optimisation, drop the code for instructions that the target lacks. */
        if (ir_name_starts_with(function, LIBRARY_PREFIX "cold_"))
            ir_run_on_function(function, "instsimplify,simplifycfg", build->machine);
    }
}
