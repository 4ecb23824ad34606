/* Answer the work-item and sub-group functions from the item function's parameters. */
#include "codegen-cpu/lower/lower.h"

#include <string.h>

static const struct query {
    const char *function;
    enum cpu_param param;
    int beyond; /* the answer for a dimension past the last */
} queries[] = {
    {"_Z12get_local_idj", CPU_LOCAL_ID, 0},
    {"_Z13get_global_idj", CPU_GLOBAL_ID, 0},
    {"_Z12get_group_idj", CPU_GROUP_ID, 0},
    {"_Z14get_local_sizej", CPU_LOCAL_SIZE, 1},
    {"_Z23get_enqueued_local_sizej", CPU_ENQUEUED_SIZE, 1},
    {"_Z15get_global_sizej", CPU_GLOBAL_SIZE, 1},
    {"_Z14get_num_groupsj", CPU_GROUP_COUNT, 1},
    {"_Z17get_global_offsetj", CPU_GLOBAL_OFFSET, 0},
};

static LLVMValueRef param_value(const struct cpu_build *build, const struct cpu_form *form,
                                enum cpu_param param, unsigned dimension)
{
    const struct cpu_kernel_state *kernel = form->kernel;
    if (param == CPU_LOCAL_SIZE || param == CPU_ENQUEUED_SIZE) {
        bool is_full = param == CPU_ENQUEUED_SIZE || !kernel->allows_short_groups;
        if (is_full && kernel->required_size[dimension])
            return ir_int(build->i64, kernel->required_size[dimension]);
        if (!kernel->allows_short_groups)
            param = CPU_LOCAL_SIZE;
    }
    return LLVMGetParam(form->item, param + dimension);
}

static LLVMValueRef in_dimension(struct cpu_build *build, const struct cpu_form *form,
                                 const struct query *query, LLVMValueRef dimension)
{
    LLVMValueRef result = ir_int(build->i64, query->beyond);
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef value = param_value(build, form, query->param, d);
        LLVMValueRef chosen =
            LLVMBuildICmp(build->builder, LLVMIntEQ, dimension, ir_int(build->i32, d), "");
        if (!LLVMIsAConstantInt(chosen))
            result = LLVMBuildSelect(build->builder, chosen, value, result, "");
        else if (!LLVMIsNull(chosen))
            result = value;
    }
    return result;
}

static LLVMValueRef linear_id(struct cpu_build *build, const struct cpu_form *form,
                              enum cpu_param id, enum cpu_param size)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef result = ir_int(build->i64, 0);
    for (unsigned d = 3; d-- > 0;) {
        LLVMValueRef own = param_value(build, form, id, d);
        if (id == CPU_GLOBAL_ID)
            own = LLVMBuildSub(builder, own, param_value(build, form, CPU_GLOBAL_OFFSET, d), "");
        result = LLVMBuildNUWMul(builder, result, param_value(build, form, size, d), "");
        result = LLVMBuildNUWAdd(builder, result, own, "");
    }
    return result;
}

LLVMValueRef cpu_own_number(struct cpu_build *build, const struct cpu_form *form, bool in_sub_group)
{
    if (!in_sub_group)
        return linear_id(build, form, CPU_LOCAL_ID, CPU_LOCAL_SIZE);
    return LLVMBuildNSWSub(build->builder, LLVMGetParam(form->item, CPU_ITEM),
                           LLVMGetParam(form->item, CPU_SUB_GROUP_START), "");
}

static LLVMValueRef volume(struct cpu_build *build, const struct cpu_form *form,
                           enum cpu_param size)
{
    LLVMValueRef result = ir_int(build->i64, 1);
    for (unsigned d = 0; d < 3; d++)
        result = LLVMBuildNUWMul(build->builder, result, param_value(build, form, size, d), "");
    return result;
}

static LLVMValueRef max_sub_group_size(struct cpu_build *build, const struct cpu_form *form)
{
    LLVMValueRef size[3];
    for (unsigned d = 0; d < 3; d++)
        size[d] = param_value(build, form, CPU_ENQUEUED_SIZE, d);
    return cpu_max_sub_group_size(build, form->kernel, size);
}

static LLVMValueRef sub_group_size(struct cpu_build *build, const struct cpu_form *form)
{
    LLVMValueRef left = LLVMBuildSub(build->builder, volume(build, form, CPU_LOCAL_SIZE),
                                     LLVMGetParam(form->item, CPU_SUB_GROUP_START), "");
    return ir_binary_intrinsic(build->builder, "llvm.umin", left, max_sub_group_size(build, form));
}

static LLVMValueRef sub_group_count(struct cpu_build *build, const struct cpu_form *form,
                                    enum cpu_param size)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef one = ir_int(build->i64, 1);
    LLVMValueRef last = LLVMBuildSub(builder, volume(build, form, size), one, "");
    return LLVMBuildAdd(builder, LLVMBuildUDiv(builder, last, max_sub_group_size(build, form), ""),
                        one, "");
}

/* Returns NULL unless `call` is a query. */
static LLVMValueRef answer(struct cpu_build *build, const struct cpu_form *form, LLVMValueRef call)
{
    const char *name = ir_callee_name(call);
    for (unsigned q = 0; q < COUNT_OF(queries); q++)
        if (strcmp(name, queries[q].function) == 0)
            return in_dimension(build, form, &queries[q], LLVMGetOperand(call, 0));
    if (strcmp(name, "_Z12get_work_dimv") == 0)
        return LLVMGetParam(form->item, CPU_WORK_DIM);
    if (strcmp(name, "_Z20get_global_linear_idv") == 0)
        return linear_id(build, form, CPU_GLOBAL_ID, CPU_GLOBAL_SIZE);
    if (strcmp(name, "_Z19get_local_linear_idv") == 0)
        return cpu_own_number(build, form, false);
    if (strcmp(name, "_Z22get_sub_group_local_idv") == 0)
        return cpu_own_number(build, form, true);
    if (strcmp(name, "_Z18get_sub_group_sizev") == 0)
        return sub_group_size(build, form);
    if (strcmp(name, "_Z22get_max_sub_group_sizev") == 0)
        return max_sub_group_size(build, form);
    if (strcmp(name, "_Z18get_num_sub_groupsv") == 0)
        return sub_group_count(build, form, CPU_LOCAL_SIZE);
    if (strcmp(name, "_Z27get_enqueued_num_sub_groupsv") == 0)
        return sub_group_count(build, form, CPU_ENQUEUED_SIZE);
    return strcmp(name, "_Z16get_sub_group_idv") == 0 ? LLVMGetParam(form->item, CPU_SUB_GROUP_ID)
                                                      : NULL;
}

void cpu_answer_queries(struct cpu_build *build, struct cpu_form *form)
{
    ir_values all = ir_instructions(build->scratch, form->item);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef call = all.items[i];
        if (!ir_calls(call, "_Z"))
            continue;
        ir_position_before(build->builder, call);
        LLVMValueRef result = answer(build, form, call);
        if (result)
            ir_replace(call,
                       LLVMBuildIntCast2(build->builder, result, LLVMTypeOf(call), false, ""));
    }
}
