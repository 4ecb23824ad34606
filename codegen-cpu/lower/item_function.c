/* Turn each kernel into an item function: see enum cpu_param.
 *
 *   before:  kernel void k(global int *p) { ... }
 *   after:   void k.item(..., size_t global_id.0, ..., global int *p) { ... }
 *
 * Expects every call to a defined function to have been inlined.
 */
#include "codegen-cpu/calls.h"
#include "codegen-cpu/lower/lower.h"
#include "container/cpu_abi.h"
#include "ir/metadata.h"
#include "ir/uniform_groups.h"

#include <inttypes.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

static void name_param(LLVMValueRef function, unsigned param, const char *name)
{
    LLVMSetValueName2(LLVMGetParam(function, param), name, strlen(name));
}

static void bound_param(struct cpu_build *build, LLVMValueRef function, unsigned param,
                        uint64_t low)
{
    uint64_t end = (uint64_t)cpu_param_facts(param).id.most + 1;
    unsigned kind = LLVMGetEnumAttributeKindForName("range", strlen("range"));
    LLVMAddAttributeAtIndex(function, param + 1,
                            LLVMCreateConstantRangeAttribute(build->context, kind, 64, &low, &end));
}

static LLVMValueRef declare_item(struct cpu_build *build, LLVMValueRef source, const char *name)
{
    unsigned count = CPU_FIRST_ARGUMENT + LLVMCountParams(source) + build->options->check_bounds;
    LLVMTypeRef *types = ARENA_NEW(build->scratch, LLVMTypeRef, count);
    const LLVMTypeRef known[] = {[CPU_INTEGER] = build->i64,
                                 [CPU_POINTER] = build->pointer,
                                 [CPU_LOCAL_POINTER] =
                                     LLVMPointerTypeInContext(build->context, IR_LOCAL)};
    for (unsigned i = 0; i < count; i++)
        types[i] = i < CPU_FIRST_ARGUMENT ? known[cpu_param_facts(i).type] : build->pointer;
    LLVMGetParamTypes(LLVMGlobalGetValueType(source), types + CPU_FIRST_ARGUMENT);

    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(build->context), types, count, false);
    LLVMValueRef item = LLVMAddFunction(build->module, name, type);
    cpu_set_function_target(item, build->target);
    for (unsigned i = 0; i < CPU_FIRST_ARGUMENT; i++) {
        ir_add_attribute(item, i + 1, "noundef", 0);
        struct cpu_param_facts facts = cpu_param_facts(i);
        name_param(item, i,
                   facts.has_dimensions
                       ? arena_format(build->scratch, "%s.%u", facts.name, facts.id.dimension)
                       : facts.name);
    }
    /* These bounds hold for any launch. */
    for (unsigned d = 0; d < 3; d++) {
        bound_param(build, item, CPU_LOCAL_ID + d, 0);
        bound_param(build, item, CPU_LOCAL_SIZE + d, 1);
    }
    return item;
}

static void read_required_size(struct cpu_kernel_state *kernel, LLVMValueRef source)
{
    LLVMValueRef node = ir_function_metadata(source, "reqd_work_group_size");
    for (unsigned d = 0; d < 3; d++)
        if (LLVMIsAConstantInt(ir_metadata_operand(node, d)))
            kernel->required_size[d] =
                (unsigned)LLVMConstIntGetZExtValue(ir_metadata_operand(node, d));
}

static void read_sub_group_size(struct cpu_build *build, struct cpu_kernel_state *kernel,
                                LLVMValueRef source)
{
    static const size_t sizes[] = {CPU_REQUIRED_SUB_GROUP_SIZES};
    int64_t wanted;
    LLVMValueRef number =
        ir_metadata_operand(ir_function_metadata(source, "intel_reqd_sub_group_size"), 0);
    if (!number || !ir_constant_int(number, &wanted))
        return;
    for (unsigned i = 0; i < COUNT_OF(sizes); i++)
        if (sizes[i] == (size_t)wanted)
            kernel->required_sub_group_size = (unsigned)wanted;
    if (!kernel->required_sub_group_size)
        diag_error(build->diag,
                   kernel->subprogram ? ir_subprogram_location(build->scratch, kernel->subprogram)
                                      : NOWHERE,
                   "kernel '%s' requires sub-groups of %" PRId64
                   ", but those of the CPU device are a power of two from %zu to %zu",
                   kernel->report->name, wanted, sizes[0], sizes[COUNT_OF(sizes) - 1]);
}

/* A struct arrives as a pointer into the argument block, and each work-item may change its own
 * copy. LLVM drops the copy if none does. */
static LLVMValueRef copy_struct(struct cpu_build *build, LLVMValueRef item, unsigned param,
                                LLVMTypeRef type)
{
    uint64_t size = LLVMABISizeOfType(build->layout, type);
    unsigned alignment = (unsigned)cpu_arg_offset(1, size);
    ir_add_attribute(item, param + 1, "noalias", 0);
    ir_add_attribute(item, param + 1, "readonly", 0);
    ir_add_attribute(item, param + 1, "align", alignment);
    if (size)
        ir_add_attribute(item, param + 1, "dereferenceable", size);

    LLVMValueRef copy = LLVMBuildAlloca(build->builder, type, "");
    LLVMSetAlignment(copy, alignment);
    LLVMBuildMemCpy(build->builder, copy, alignment, LLVMGetParam(item, param), alignment,
                    ir_int(build->i64, (int64_t)size));
    return copy;
}

static void move_body(struct cpu_build *build, struct cpu_kernel_state *kernel, LLVMValueRef source,
                      LLVMValueRef item)
{
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(source));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(item, block);
    }
    LLVMPositionBuilderBefore(build->builder,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(item)));
    LLVMSetCurrentDebugLocation2(build->builder, NULL);

    uint64_t end = 0;
    for (unsigned i = 0; i < LLVMCountParams(source); i++) {
        unsigned param = CPU_FIRST_ARGUMENT + i;
        LLVMValueRef old = LLVMGetParam(source, i), value = LLVMGetParam(item, param);
        LLVMAttributeRef by_value = ir_get_attribute(source, i + 1, "byval");
        LLVMTypeRef type = by_value ? LLVMGetTypeAttributeValue(by_value) : LLVMTypeOf(old);
        uint64_t size = LLVMABISizeOfType(build->layout, type);
        struct cpu_argument argument = {
            .offset = cpu_arg_offset(end, size),
            .by_reference = by_value != NULL,
            .restricted = ir_get_attribute(source, i + 1, "noalias") != NULL,
        };
        LIST_PUSH(build->arena, kernel->arguments, argument);
        end = argument.offset + size;
        name_param(item, param, ir_name(old));
        LLVMReplaceAllUsesWith(old, by_value ? copy_struct(build, item, param, type) : value);
    }
}

static void make_item_function(struct cpu_build *build, LLVMValueRef source,
                               struct cpu_kernel_report *report)
{
    struct cpu_kernel_state *kernel = ARENA_NEW(build->arena, struct cpu_kernel_state, 1);
    LIST_PUSH(build->arena, build->kernels, kernel);
    kernel->name = report->name;
    kernel->report = report;
    kernel->subprogram = LLVMGetSubprogram(source);
    kernel->allows_short_groups = !ir_needs_uniform_groups(source);
    read_required_size(kernel, source);
    read_sub_group_size(build, kernel, source);

    for (unsigned kind = 0; kind < CPU_FORM_COUNT; kind++)
        kernel->forms[kind] = (struct cpu_form){kernel, kind, &kernel->schedule.forms[kind],
                                                .buffer_limit = UINT64_MAX};
    kernel->schedule.forms[CPU_ONE_LANE] = (struct cpu_form_schedule){.is_used = true, .step = 1};
    struct cpu_form *form = &kernel->forms[CPU_ONE_LANE];
    form->name = arena_format(build->arena, "%s.one_lane", report->name);
    form->item = declare_item(build, source, arena_format(build->scratch, "%s.item", form->name));
    move_body(build, kernel, source, form->item);
    LLVMDeleteFunction(source);
}

void cpu_make_item_functions(struct cpu_build *build)
{
    ir_values sources = {0};
    IR_EACH_FUNCTION (function, build->module) {
        if (!ir_is_kernel(function))
            continue;
        if (LLVMGetFirstUse(function)) {
            diag_error(build->diag, NOWHERE, "kernel '%s' is recursive", ir_name(function));
            return;
        }
        struct cpu_kernel_report report = {
            .name = arena_strdup(build->arena, ir_name(function)), .width = 1, .step = 1};
        LIST_PUSH(build->arena, build->report->kernels, report);
        LIST_PUSH(build->scratch, sources, function);
    }
    for (unsigned i = 0; i < sources.count; i++)
        make_item_function(build, sources.items[i], &build->report->kernels.items[i]);
}

void cpu_check_calls(struct cpu_build *build, struct cpu_form *form)
{
    IR_EACH_BLOCK (block, form->item) {
        IR_EACH_INSTRUCTION (call, block) {
            const char *name = ir_callee_name(call);
            if (!LLVMIsACallInst(call) || ir_calls(call, "llvm.") || ir_calls(call, "__ioc_") ||
                ir_calls(call, CPU_BARRIER) || strcmp(name, "printf") == 0 ||
                (*name && cpu_stays_a_call(LLVMGetCalledValue(call))))
                continue;
            diag_error(build->diag, ir_location(build->scratch, call),
                       *name
                           ? "the CPU device cannot call '%s'"
                           : "the CPU device does not support inline assembly or indirect calls%s",
                       name);
        }
    }
}
