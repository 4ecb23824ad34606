#include "ir/features.h"

#include "ir/describe.h"
#include "ir/llvm_helpers.h"
#include "ir/mangle.h"

#include <fnmatch.h>
#include <string.h>

static const struct ir_feature pipes = {"pipes", "__opencl_c_pipes"};
static const struct ir_feature enqueue = {"device-side enqueue", "__opencl_c_device_enqueue"};
static const struct ir_feature blocks = {"blocks", "__opencl_c_device_enqueue"};
static const struct ir_feature atomics = {"C11 atomics", "__opencl_c_atomic_order_seq_cst"};
static const struct ir_feature sub_groups = {"sub-groups", "__opencl_c_subgroups"};
static const struct ir_feature collectives = {"work-group functions",
                                              "__opencl_c_work_group_collective_functions"};
static const struct ir_feature space_queries = {"to_global, to_local, to_private or get_fence",
                                                "__opencl_c_generic_address_space"};
static const struct ir_feature variables = {"program-scope variables",
                                            "__opencl_c_program_scope_global_variables"};

static const struct ir_feature lane_functions = {"the Khronos extensions of sub-groups",
                                                 "cl_khr_subgroup_ballot"};
static const struct ir_feature intel_sub_groups = {"cl_intel_subgroups", "cl_intel_subgroups"};

static const struct ir_feature float_atomics = {"cl_ext_float_atomics", "cl_ext_float_atomics"};

static const struct ir_feature guarded_statics = {"constructors for static objects in functions",
                                                  ""};

struct sign {
    const char *pattern;
    const struct ir_feature *feature;
};

/* The first that matches counts. Names that start with __ are Clang's. */
static const struct sign builtins[] = {
    {"__*_pipe*", &pipes},
    {"is_valid_reserve_id", &pipes},
    {"__enqueue_kernel*", &enqueue},
    {"__get_kernel_*", &enqueue},
    {"enqueue_marker", &enqueue},
    {"get_default_queue", &enqueue},
    {"ndrange_?D", &enqueue},
    {"*_event", &enqueue},
    {"set_user_event_status", &enqueue},
    {"capture_event_profiling_info", &enqueue},
    {"__ioc_number_of", &enqueue},
    {"work_group_barrier", NULL},
    {"work_group_*", &collectives},
    {"sub_group_shuffle*", &lane_functions},
    {"sub_group_*ballot*", &lane_functions},
    {"sub_group_non_uniform_*", &lane_functions},
    {"sub_group_clustered_*", &lane_functions},
    {"sub_group_broadcast_first", &lane_functions},
    {"sub_group_elect", &lane_functions},
    {"sub_group_rotate", &lane_functions},
    {"get_sub_group_??_mask", &lane_functions},
    {"intel_sub_group_*", &intel_sub_groups},
    {"sub_group_*", &sub_groups},
    {"get_*sub_group*", &sub_groups},
    {"atomic_work_item_fence", &atomics},
    {"__to_*", &space_queries},
    {"get_fence", &space_queries},
    {"__cxa_guard_acquire", &guarded_statics},
};

static const struct sign types[] = {
    {"spirv.Pipe", &pipes},
    {"spirv.ReserveId", &pipes},
    {"spirv.Queue", &enqueue},
    {"spirv.DeviceEvent", &enqueue},
};

static const struct ir_feature *find(const struct sign *signs, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (fnmatch(signs[i].pattern, name, 0) == 0)
            return signs[i].feature;
    return NULL;
}

const struct ir_feature *ir_feature_of_call(LLVMValueRef callee, const char *name)
{
    if (!LLVMIsDeclaration(callee))
        return fnmatch("__*_block_invoke*", name, 0) == 0 ? &blocks : NULL;
    if (!ir_name_starts_with(callee, "_"))
        return NULL;
    if (fnmatch("_Z*atomic_fetch_*U7_Atomic[fdD]*", ir_name(callee), 0) == 0 ||
        strstr(ir_name(callee), "U7_AtomicDh"))
        return &float_atomics;
    if (strncmp(name, "atomic_", strlen("atomic_")) == 0 && strstr(ir_name(callee), "U7_Atomic"))
        return &atomics;
    return find(builtins, COUNT_OF(builtins), name);
}

bool ir_is_of_pipes_or_enqueue(LLVMValueRef function)
{
    struct arena arena = {0};
    const struct ir_feature *feature =
        ir_feature_of_call(function, ir_unmangled_name(&arena, ir_name(function)));
    arena_free(&arena);
    return feature == &pipes || feature == &enqueue;
}

static bool calls_for(LLVMModuleRef module, const struct ir_feature *feature)
{
    struct arena arena = {0};
    bool found = false;
    IR_EACH_FUNCTION (function, module)
        found |=
            LLVMIsDeclaration(function) &&
            ir_feature_of_call(function, ir_unmangled_name(&arena, ir_name(function))) == feature;
    arena_free(&arena);
    return found;
}

bool ir_calls_lane_functions(LLVMModuleRef module)
{
    return calls_for(module, &lane_functions);
}

/* In a kernel from an older producer, only the metadata says so. */
static bool takes_pipe_or_queue(LLVMValueRef function, unsigned index, struct arena *arena)
{
    if (!ir_is_kernel(function))
        return ir_feature_of_type(LLVMTypeOf(LLVMGetParam(function, index)));
    uint32_t kind = ir_describe_arg(function, index, arena).kind;
    return kind == CONTAINER_ARG_PIPE || kind == CONTAINER_ARG_QUEUE;
}

bool ir_uses_pipes_or_enqueue(LLVMModuleRef module)
{
    struct arena arena = {0};
    bool found = calls_for(module, &pipes) || calls_for(module, &enqueue);
    IR_EACH_FUNCTION (function, module)
        for (unsigned i = 0; i < LLVMCountParams(function); i++)
            found |= takes_pipe_or_queue(function, i, &arena);
    arena_free(&arena);
    return found;
}

bool ir_calls_intel_sub_groups(LLVMModuleRef module)
{
    return calls_for(module, &intel_sub_groups);
}

const struct ir_feature *ir_feature_of_variable(LLVMValueRef variable)
{
    bool is_global = LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == IR_GLOBAL;
    return is_global && !LLVMIsGlobalConstant(variable) ? &variables : NULL;
}

const struct ir_feature *ir_feature_of_type(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMTargetExtTypeKind)
        return NULL;
    return find(types, COUNT_OF(types), LLVMGetTargetExtTypeName(type));
}
