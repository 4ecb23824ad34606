/* Run several neighbouring work-groups of a tiled kernel as one: see jam.h.
 *
 * In a matrix product, the groups along x copy the same tile of the left matrix. A bundle copies it
 * once, and each value that it loads from there serves all its groups. With one load for each
 * multiplication, a group on its own is bound by loads.
 *
 * A `local` variable is common to the bundle until something that differs between the groups is
 * stored in it. The others get a copy for each group.
 */
#include "codegen-cpu/analysis/shape.h"
#include "codegen-cpu/regions/barriers.h"
#include "codegen-cpu/transform/jam.h"
#include "container/cpu_abi.h"
#include "ir/address.h"

enum {
    MAX_GROUPS = 4,
    MAX_ADDED_INSTRUCTIONS = 2000
};

/* What can be told before the kernel is optimised. */
static bool might_gain(struct cpu_build *build, const struct cpu_kernel_state *kernel)
{
    LLVMValueRef item = kernel->one_lane.item;
    if (!cpu_vectorises(build->options) || build->options->lanes || !cpu_is_tiled(kernel) ||
        kernel->required_size[0] % cpu_lanes_for(build, kernel) ||
        cpu_reads(item, CPU_WORKSPACE_SIZE))
        return false;
    /* There is no room to copy a `local` argument, whose size is not known. */
    for (unsigned i = CPU_FIRST_ARGUMENT; i < LLVMCountParams(item); i++)
        if (LLVMTypeOf(LLVMGetParam(item, i)) == LLVMTypeOf(LLVMGetParam(item, CPU_LOCAL_MEMORY)) &&
            cpu_reads(item, i))
            return false;
    ir_values all = ir_instructions(build->scratch, item);
    for (unsigned i = 0; i < all.count; i++)
        if (ir_calls(all.items[i], CPU_BARRIER) && cpu_is_in_loop(build->scratch, all.items[i]))
            return true;
    return false;
}

static bool reaches_local_memory(LLVMValueRef instruction)
{
    LLVMValueRef address = ir_address_of(instruction);
    unsigned space = address ? LLVMGetPointerAddressSpace(LLVMTypeOf(address)) : IR_GLOBAL;
    return space == IR_LOCAL || space == CPU_GENERIC;
}

/* The address of the `local` variable that `access` is in, or NULL if that is not clear. */
static LLVMValueRef variable_of(LLVMValueRef item, LLVMValueRef access)
{
    for (LLVMValueRef at = ir_address_of(access); LLVMIsAGetElementPtrInst(at);
         at = LLVMGetOperand(at, 0))
        if (LLVMGetOperand(at, 0) == LLVMGetParam(item, CPU_LOCAL_MEMORY))
            return at;
    return NULL;
}

/* Returns false if the kernel has an effect that this cannot follow. */
static bool find_local_accesses(struct arena *arena, LLVMValueRef item, ir_values *accesses)
{
    IR_EACH_BLOCK (block, item) {
        IR_EACH_INSTRUCTION (instruction, block) {
            if (cpu_runs_per_lane(instruction) && !ir_calls(instruction, CPU_BARRIER))
                return false;
            if (!reaches_local_memory(instruction))
                continue;
            if (!variable_of(item, instruction))
                return false;
            LIST_PUSH(arena, *accesses, instruction);
        }
    }
    return true;
}

static void find_differences(struct cpu_jam *jam, LLVMValueRef item, ir_values accesses)
{
    ir_depend(&jam->differs, LLVMGetParam(item, CPU_GROUP_ID));
    ir_depend(&jam->differs, LLVMGetParam(item, CPU_GLOBAL_ID));
    for (unsigned known = 0; known < jam->differs.dependent.count;) {
        known = jam->differs.dependent.count;
        for (unsigned i = 0; i < accesses.count; i++)
            if (LLVMIsAStoreInst(accesses.items[i]) && ir_depends(&jam->differs, accesses.items[i]))
                ir_depend(&jam->differs, variable_of(item, accesses.items[i]));
    }
}

static bool shares_loads(const struct cpu_jam *jam, ir_values accesses)
{
    for (unsigned i = 0; i < accesses.count; i++)
        if (LLVMIsALoadInst(accesses.items[i]) && !ir_depends(&jam->differs, accesses.items[i]) &&
            ir_cfg_block_of(jam->differs.cfg, accesses.items[i])->loop)
            return true;
    return false;
}

/* The registers for a group's running values, such as sums, in the loop that has most. */
static unsigned carried_registers(const struct cpu_build *build, const struct cpu_jam *jam)
{
    unsigned most = 0;
    for (unsigned i = 0; i < jam->differs.cfg->blocks.count; i++) {
        unsigned bytes = 0;
        IR_EACH_PHI (phi, jam->differs.cfg->blocks.items[i]->ref)
            if (ir_is_loop_header(jam->differs.cfg->blocks.items[i]) &&
                ir_depends(&jam->differs, phi))
                bytes += (unsigned)LLVMStoreSizeOfType(build->layout, LLVMTypeOf(phi));
        most = bytes / 4 > most ? bytes / 4 : most;
    }
    return most;
}

static unsigned choose_groups(const struct cpu_build *build, const struct cpu_jam *jam,
                              ir_values accesses)
{
    if (jam->differs.may_not_join || !shares_loads(jam, accesses))
        return 1;
    for (unsigned i = 0; i < jam->differs.dependent.count; i++)
        if (ir_calls(jam->differs.dependent.items[i], CPU_BARRIER))
            return 1;
    unsigned groups = MAX_GROUPS, carried = carried_registers(build, jam);
    while (groups > 1 && (groups * carried > build->target->registers / 2 ||
                          (groups - 1) * jam->differs.dependent.count > MAX_ADDED_INSTRUCTIONS))
        groups /= 2;
    return groups;
}

/* Two copies of one group do no harm in lockstep, where both load before either stores. */
static bool can_repeat_group(const struct cpu_jam *jam)
{
    bool loads = false, stores = false;
    for (unsigned i = 0; i < jam->differs.cfg->blocks.count; i++) {
        IR_EACH_INSTRUCTION (instruction, jam->differs.cfg->blocks.items[i]->ref) {
            bool counts = !reaches_local_memory(instruction);
            loads = jam->differs.guarded[i] && (loads || (counts && LLVMIsALoadInst(instruction)));
            stores =
                jam->differs.guarded[i] && (stores || (counts && LLVMIsAStoreInst(instruction)));
            if (loads && stores)
                return false;
        }
    }
    return true;
}

static LLVMValueRef distance_to(const struct cpu_build *build, const struct cpu_path *path,
                                unsigned group)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef distance = ir_int(build->i64, group);
    if (!path->repeats_group || group + 1 < path->groups)
        return distance;
    LLVMValueRef left = LLVMBuildSub(builder, LLVMGetParam(path->item, CPU_GROUP_COUNT),
                                     LLVMGetParam(path->item, CPU_GROUP_ID), "");
    return ir_binary_intrinsic(builder, "llvm.umin", distance,
                               LLVMBuildSub(builder, left, ir_int(build->i64, 1), ""));
}

static void add_group(struct cpu_build *build, const struct cpu_path *path, struct cpu_jam *jam,
                      unsigned group)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef item = path->item;
    struct ir_cloner cloner = ir_cloner_start(build->scratch, builder, item, item);
    ir_position_before(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(item)));
    LLVMValueRef distance = distance_to(build, path, group);
    LLVMValueRef group_id = LLVMGetParam(item, CPU_GROUP_ID);
    LLVMValueRef global_id = LLVMGetParam(item, CPU_GLOBAL_ID);
    LLVMValueRef memory = LLVMGetParam(item, CPU_LOCAL_MEMORY);
    LLVMValueRef items = LLVMBuildNUWMul(builder, LLVMGetParam(item, CPU_LOCAL_SIZE), distance, "");
    LLVMValueRef bytes = ir_int(build->i64, (int64_t)(group * path->local_size));
    map_put(&cloner.values, group_id, LLVMBuildNUWAdd(builder, group_id, distance, ""));
    map_put(&cloner.values, global_id, LLVMBuildNUWAdd(builder, global_id, items, ""));
    map_put(&cloner.values, memory,
            LLVMBuildInBoundsGEP2(builder, build->i8, memory, &bytes, 1, ""));
    cpu_jam_add_copy(jam, &cloner);
}

/* Optimising comes before placing the variables here, since it would blur which is which. */
void cpu_fork_bundle(struct cpu_build *build, struct cpu_path *one_lane)
{
    struct cpu_kernel_state *kernel = one_lane->kernel;
    struct cpu_path *path = &kernel->bundle;
    if (!might_gain(build, kernel))
        return;
    cpu_fork_path(build, kernel, path, "bundle");
    cpu_simplify(build, path);
    cpu_fuse_reciprocal_roots(build, path);
    ir_canonicalise(path->item, build->machine);
    cpu_place_local_variables(build, path);

    ir_values accesses = {0};
    struct cpu_jam jam = cpu_jam_start(build->scratch, path->item);
    if (find_local_accesses(build->scratch, path->item, &accesses)) {
        find_differences(&jam, path->item, accesses);
        path->groups = choose_groups(build, &jam, accesses);
    }
    if (path->groups <= 1) {
        LLVMDeleteFunction(path->item);
        *path = (struct cpu_path){0};
        return;
    }
    /* With short groups, the kernel cannot tell where the row of whole ones ends. */
    path->repeats_group =
        path->groups > 2 && !kernel->allows_short_groups && can_repeat_group(&jam);
    path->local_size = cpu_round_up(path->local_size, CPU_ALIGNMENT);
    for (unsigned group = path->groups - 1; group > 0; group--)
        add_group(build, path, &jam, group);
    path->local_size *= path->groups;
}
