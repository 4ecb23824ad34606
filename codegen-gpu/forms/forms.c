#include "codegen-gpu/forms/steps.h"
#include "codegen-gpu/sums.h"
#include "codegen-gpu/wide_loads.h"
#include "ir/clone.h"
#include "ir/metadata.h"
#include "ir/passes.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_FACTOR = 16,
    MOST_GROUPS = 1 << 20, /* along an axis, so that ids have 31 bits */
    USUAL_GROUP = 256,
    WARP = 32,
    MOST_FOR_KNOWN = 2,
    /* With no more, a work-group of any size can be launched. */
    REGISTERS_IN_PLACE = 64,
    /* In place, the kernel cannot ask how large the GPU is. This many fill the largest. */
    COMPUTE_UNITS = 132
};

/* IOC_GPU_FORMS=none, or XxY[,XxY...][,bare] */
bool gpu_read_wishes(struct arena *arena, struct gpu_wishes *wishes, struct diag *diag)
{
    const char *text = getenv("IOC_GPU_FORMS");
    char *rest = text && *text ? arena_strdup(arena, text) : NULL;
    *wishes = (struct gpu_wishes){0};
    for (char *word, *end; (word = strsep(&rest, ","));) {
        unsigned long x = strtoul(word, &end, 10), y = *end == 'x' ? strtoul(end + 1, &end, 10) : 0;
        if (strcmp(word, "none") == 0) {
            wishes->wants_none = true;
        } else if (strcmp(word, "bare") == 0) {
            wishes->wants_bare = true;
        } else if (!*end && x && y && x <= MOST_FACTOR && y <= MOST_FACTOR / x) {
            LIST_PUSH(arena, wishes->forms, (struct container_form){.factors = {x, y}});
        } else {
            diag_error(diag, NOWHERE,
                       "IOC_GPU_FORMS is not a list of none, bare and factors such as 4x2, whose "
                       "product is at most %d: '%s'",
                       MOST_FACTOR, text);
            return false;
        }
    }
    return true;
}

static struct gpu_shaper start(LLVMModuleRef module, const struct gpu_forms_job *job)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    return (struct gpu_shaper){job,
                               job->arena,
                               module,
                               context,
                               LLVMCreateBuilderInContext(context),
                               LLVMInt1TypeInContext(context),
                               LLVMInt32TypeInContext(context),
                               LLVMInt64TypeInContext(context)};
}

static void finish(const struct gpu_shaper *self)
{
    ir_run_on_module(self->module, "always-inline,globaldce,function(sroa,simplifycfg)", NULL);
    LLVMDisposeBuilder(self->builder);
    /* NVIDIA's back end does this later, to all of its code. */
    IR_EACH_FUNCTION (function, self->module) {
        if (self->job->is_for_nvidia || !ir_is_kernel(function))
            continue;
        ir_run_on_function(function, "loop-simplify,lcssa", NULL);
        gpu_separate_sums(function);
        ir_run_on_function(function, "loop-mssa(licm),instsimplify,loop-simplify,lcssa", NULL);
        gpu_widen_loads(function, GPU_WIDE_BUDGET, false);
    }
}

static ir_values kernels_of(const struct gpu_shaper *self)
{
    ir_values kernels = {0};
    IR_EACH_FUNCTION (function, self->module)
        if (ir_is_kernel(function) && !LLVMIsDeclaration(function))
            LIST_PUSH(self->arena, kernels, function);
    return kernels;
}

void gpu_copy_metadata(const struct gpu_shaper *self, LLVMValueRef kernel, LLVMValueRef form)
{
    static const char *const kinds[][2] = {
        {"kernel_arg_addr_space", NULL}, {"kernel_arg_access_qual", "none"},
        {"kernel_arg_type", "uint"},     {"kernel_arg_base_type", "uint"},
        {"kernel_arg_type_qual", ""},    {"kernel_arg_name", ""},
        {"reqd_work_group_size", NULL}};
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        LLVMValueRef node = ir_function_metadata(kernel, kinds[k][0]);
        unsigned count = k + 1 < COUNT_OF(kinds) ? LLVMCountParams(form) : 3;
        LLVMValueRef *operands = ARENA_NEW(self->arena, LLVMValueRef, count);
        for (unsigned i = 0; i < count; i++) {
            operands[i] = ir_metadata_operand(node, i);
            if (!operands[i])
                operands[i] = kinds[k][1] ? ir_metadata_string(self->context, kinds[k][1])
                                          : ir_int(self->i32, IR_PRIVATE);
        }
        if (node)
            ir_set_function_metadata(form, kinds[k][0], operands, count);
    }
}

unsigned gpu_largest_group_of(const struct container_form *form)
{
    if (form->flags & CONTAINER_FORM_ONE_WARP)
        return WARP;
    return form->most_threads ? USUAL_GROUP : 0;
}

static bool add_form(const struct gpu_shaper *self, const struct gpu_item *item,
                     struct container_form *form, unsigned number)
{
    LLVMValueRef kernel = item->survey->kernel;
    unsigned count = 3 + item->areas.count - item->survey->variables.count;
    LLVMTypeRef *more = ARENA_NEW(self->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        more[i] = self->i32;
    LLVMValueRef function =
        ir_add_function_with(kernel, arena_format(self->arena, "ioc_form_%u", number),
                             LLVMVoidTypeInContext(self->context), more, count);
    LLVMSetFunctionCallConv(function, LLVMGetFunctionCallConv(kernel));
    gpu_copy_metadata(self, kernel, function);
    if (form->most_threads)
        LLVMAddTargetDependentFunctionAttr(function, GPU_FOR_FEW_THREADS, "");
    /* Without these, ptxas saves registers by waiting for each few loads. */
    if (gpu_largest_group_of(form)) {
        LLVMAddTargetDependentFunctionAttr(function, "nvvm.minctasm", "1");
        if (!ir_function_metadata(kernel, "reqd_work_group_size"))
            LLVMAddTargetDependentFunctionAttr(
                function, "nvvm.maxntid",
                arena_format(self->arena, "%u", gpu_largest_group_of(form)));
    }

    LLVMValueRef *arguments = ARENA_NEW(self->arena, LLVMValueRef, item->first + count);
    LLVMGetParams(function, arguments);
    LLVMPositionBuilderAtEnd(self->builder,
                             LLVMAppendBasicBlockInContext(self->context, function, ""));
    LLVMSetCurrentDebugLocation2(self->builder, NULL);
    for (unsigned i = item->first + 3; i < item->first + count; i++)
        arguments[i] = LLVMBuildAnd(self->builder, arguments[i],
                                    ir_int(self->i32, -CONTAINER_FORM_ALIGNMENT), "");
    if (gpu_build_entry(self, item, form, false, arguments))
        return true;
    LLVMDeleteFunction(function);
    return false;
}

/* `common` has the fields that the plan leaves. */
static void add_forms(const struct gpu_shaper *self, LLVMValueRef kernel,
                      const struct container_form *common, unsigned most, gpu_plan *made)
{
    struct gpu_survey survey;
    if (!gpu_survey(self, kernel, true, &survey))
        return;
    struct gpu_item item = gpu_make_item(self, &survey, !survey.sees_groups);
    gpu_plan plan = gpu_plan_forms(self, &item, false);
    for (struct container_form *form = plan.items; most && form < plan.items + plan.count; form++) {
        form->origin = common->origin;
        form->worth_knowing = common->worth_knowing;
        memcpy(form->values, common->values, sizeof form->values);
        if (add_form(self, &item, form, made->count)) {
            LIST_PUSH(self->arena, *made, *form);
            most--;
        }
    }
}

ir_kernels gpu_make_forms(LLVMModuleRef module, const struct gpu_forms_job *job)
{
    struct gpu_shaper self = start(module, job);
    gpu_plan made = {0};
    LLVMStripModuleDebugInfo(module);
    gpu_flatten(&self);
    ir_values kernels = kernels_of(&self);
    for (unsigned k = 0, count = kernels.count; k < count; k++) {
        LLVMValueRef kernel = kernels.items[k];
        struct container_form common = {arena_strdup(self.arena, ir_name(kernel)),
                                        .worth_knowing = gpu_worth_knowing(&self, kernel)},
                              special = common;
        LLVMValueRef copy = gpu_copy_with_known(&self, kernel, &special);
        if (copy) {
            LIST_PUSH(self.arena, kernels, copy);
            add_forms(&self, copy, &special, MOST_FOR_KNOWN, &made);
        }
        add_forms(&self, kernel, &common, UINT32_MAX, &made);
    }
    for (unsigned k = 0; k < kernels.count; k++) {
        LLVMSetLinkage(kernels.items[k], LLVMInternalLinkage);
        LLVMSetFunctionCallConv(kernels.items[k], LLVMSPIRFUNCCallConv);
    }
    finish(&self);
    ir_kernels forms = ir_describe_kernels(module, self.arena);
    for (unsigned i = 0; i < made.count; i++)
        forms.items[i].form = made.items[i];
    return forms;
}

/* Each surplus work-item makes this test, so it must be short. */
static LLVMValueRef suits_launch(const struct gpu_shaper *self, const struct container_form *form,
                                 const LLVMValueRef groups[3])
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef bad = ir_int(self->i32, 0), count = ir_int(self->i32, 1);
    for (unsigned d = 0; d < 3; d++) {
        bad = LLVMBuildOr(builder, bad, gpu_ask(self, GPU_GLOBAL_OFFSET, d), "");
        bad =
            LLVMBuildOr(builder, bad,
                        LLVMBuildAnd(builder, groups[d], ir_int(self->i32, -MOST_GROUPS), ""), "");
        count = LLVMBuildMul(builder, count, groups[d], "");
    }
    int64_t fewest = (int64_t)COMPUTE_UNITS * form->fewest_threads / USUAL_GROUP *
                     form->factors[0] * form->factors[1];
    LLVMValueRef suits =
        LLVMBuildAnd(builder, LLVMBuildIsNull(builder, bad, ""),
                     LLVMBuildICmp(builder, LLVMIntUGE, count, ir_int(self->i32, fewest), ""), "");
    for (unsigned d = 0; d < 2; d++)
        suits = LLVMBuildAnd(
            builder, suits,
            LLVMBuildICmp(builder, LLVMIntUGE, groups[d], ir_int(self->i32, form->factors[d]), ""),
            "");
    return suits;
}

static void add_in_place(const struct gpu_shaper *self, const struct gpu_item *item,
                         struct container_form *form)
{
    LLVMValueRef kernel = item->survey->kernel,
                 *arguments = ARENA_NEW(self->arena, LLVMValueRef, item->first + 3);
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel));
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    LLVMGetParams(kernel, arguments);
    ir_position_before(self->builder, first);
    for (unsigned d = 0; d < 3; d++)
        arguments[item->first + d] = gpu_ask(self, GPU_GROUP_COUNT, d);
    LLVMValueRef leave = ir_fork_before(self->arena, self->builder, first,
                                        suits_launch(self, form, arguments + item->first))
                             .if_true;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(leave), plain = LLVMGetSuccessor(leave, 0);
    LLVMInstructionEraseFromParent(leave);
    LLVMPositionBuilderAtEnd(self->builder, block);
    if (!gpu_build_entry(self, item, form, true, arguments)) {
        LLVMPositionBuilderAtEnd(self->builder, block);
        LLVMBuildBr(self->builder, plain);
    } else if (self->job->is_for_nvidia && !ir_function_metadata(kernel, "reqd_work_group_size")) {
        LLVMAddTargetDependentFunctionAttr(kernel, "nvvm.maxnreg",
                                           arena_format(self->arena, "%d", REGISTERS_IN_PLACE));
    }
}

/* Returns whether any kernel has a form. */
static bool coarsen_in_place(LLVMModuleRef module, const struct gpu_forms_job *job)
{
    struct gpu_shaper self = start(module, job);
    bool has_any = false;
    gpu_flatten(&self);
    ir_values kernels = kernels_of(&self);
    for (unsigned k = 0; k < kernels.count; k++) {
        struct gpu_survey survey;
        if (!gpu_survey(&self, kernels.items[k], false, &survey))
            continue;
        struct gpu_item item = gpu_make_item(&self, &survey, false);
        gpu_plan plan = gpu_plan_forms(&self, &item, true);
        /* The application has sized its local arguments for one group. */
        if (plan.count && item.areas.count == survey.variables.count) {
            add_in_place(&self, &item, plan.items);
            has_any = true;
        }
    }
    finish(&self);
    return has_any;
}

LLVMModuleRef gpu_coarsen_in_place(LLVMModuleRef module, const struct gpu_forms_job *job)
{
    LLVMModuleRef copy = LLVMCloneModule(module);
    bool has_any = coarsen_in_place(copy, job);
    LLVMDisposeModule(has_any ? module : copy);
    return has_any ? copy : module;
}
