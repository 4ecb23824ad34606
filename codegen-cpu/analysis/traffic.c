/* A load that every work-item makes need not give them all one value, for two reasons.
 *
 * They may take turns, as under a lock. And LLVM makes a guarded load unconditional where it cannot
 * fault, so that in
 *
 *   before = id == 0 ? carry : 0;  if (id == 0) carry = next;
 *
 * all seem to read `carry`, though only the one that writes it does.
 */
#include "codegen-cpu/analysis/traffic.h"

#include "codegen-cpu/calls.h"
#include "codegen-cpu/regions/barriers.h"
#include "ir/analysis/effects.h"

enum {
    MAX_DEPTH = 6,
    READS_TO_WRITES = CPU_WRITES_LOCAL / CPU_READS_LOCAL
};

static unsigned as_reads(ir_values pointers)
{
    unsigned reads = 0;
    for (unsigned i = 0; i < pointers.count; i++) {
        unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointers.items[i]));
        reads |= space == IR_LOCAL || space == CPU_GENERIC ? CPU_READS_LOCAL : 0;
        reads |= space == IR_GLOBAL || space == CPU_GENERIC ? CPU_READS_GLOBAL : 0;
    }
    return reads;
}

unsigned cpu_traffic_of(struct arena *arena, LLVMValueRef instruction)
{
    /* It may find pointers in the memory that it is given. */
    if (cpu_kept_callee(instruction) && ir_runs_per_lane(instruction))
        return CPU_READS_LOCAL | CPU_READS_GLOBAL | CPU_WRITES_LOCAL | CPU_WRITES_GLOBAL;
    struct ir_footprint footprint = ir_footprint_of(arena, instruction);
    return as_reads(footprint.reads) | READS_TO_WRITES * as_reads(footprint.writes) |
           (ir_watches(instruction) ? CPU_WATCHES : 0);
}

static unsigned traffic_in(struct arena *arena, const struct ir_block *block)
{
    unsigned traffic = 0;
    IR_EACH_INSTRUCTION (instruction, block->ref)
        traffic |= cpu_traffic_of(arena, instruction);
    return traffic;
}

static bool add_to(unsigned *traffic, unsigned more)
{
    unsigned old = *traffic;
    *traffic |= more;
    return *traffic != old;
}

struct cpu_traffic *cpu_traffic_between_barriers(struct arena *arena, const struct ir_cfg *cfg)
{
    unsigned count = cfg->blocks.count, *own = ARENA_NEW(arena, unsigned, count);
    struct cpu_traffic *traffic = ARENA_NEW(arena, struct cpu_traffic, count);
    bool *is_barrier = ARENA_NEW(arena, bool, count);
    for (unsigned i = 0; i < count; i++) {
        own[i] = traffic_in(arena, cfg->blocks.items[i]);
        is_barrier[i] = cpu_is_group_barrier(LLVMGetFirstInstruction(cfg->blocks.items[i]->ref));
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned first = 0, last = count - 1; first < count; first++, last--) {
            const ir_blocks *from = &cfg->blocks.items[first]->predecessors;
            for (unsigned p = 0; !is_barrier[first] && p < from->count; p++) {
                unsigned other = from->items[p]->number;
                changed |= add_to(&traffic[first].before, traffic[other].before | own[other]);
            }
            from = &cfg->blocks.items[last]->predecessors;
            for (unsigned p = 0; !is_barrier[last] && p < from->count; p++)
                changed |=
                    add_to(&traffic[from->items[p]->number].after, traffic[last].after | own[last]);
        }
    }
    return traffic;
}

/* Whether no operand can make the others irrelevant, as with a select or a mask. */
static bool needs_every_operand(LLVMValueRef value)
{
    LLVMOpcode opcode = ir_opcode(value);
    return LLVMIsACastInst(value) || LLVMIsACmpInst(value) || opcode == LLVMGetElementPtr ||
           opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl ||
           opcode == LLVMLShr || opcode == LLVMAShr;
}

/* Whether each work-item that passes `home` goes on to branch on `value`, or to use it in an
 * address. Then the source has each of them load it too, and none may write there meanwhile. */
static bool is_relied_on(const struct ir_cfg *cfg, const struct ir_block *home, LLVMValueRef value,
                         unsigned depth)
{
    IR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsABranchInst(user) || ir_address_of(user) == value
                ? ir_leads_to(cfg, home, ir_cfg_block_of(cfg, user))
                : depth < MAX_DEPTH && needs_every_operand(user) &&
                      is_relied_on(cfg, home, user, depth + 1))
            return true;
    }
    return false;
}

/* As in `while (!done && i < n)`. If the other tests are the same for all, then either each
 * work-item relies on `value` or none uses it. If not, the branch is divergent anyway. */
static bool is_only_tested(LLVMValueRef value, unsigned depth)
{
    LLVMValueRef user = ir_only_user(value);
    if (!user || LLVMGetInstructionParent(user) != LLVMGetInstructionParent(value))
        return false;
    bool is_test = LLVMTypeOf(user) == LLVMInt1TypeInContext(ir_context(user));
    return LLVMIsABranchInst(user) || (is_test && depth < MAX_DEPTH && !LLVMIsAPHINode(user) &&
                                       is_only_tested(user, depth + 1));
}

/* The plain loads from which work-items that run at different times may get different values, at
 * one address and with no race in the source. */
static ir_values unsettled_loads(struct arena *arena, const struct ir_cfg *cfg,
                                 const struct map *trusted)
{
    const struct cpu_traffic *traffic = cpu_traffic_between_barriers(arena, cfg);
    ir_values loads = {0};
    for (unsigned i = 0; i < cfg->blocks.count; i++) {
        const struct ir_block *block = cfg->blocks.items[i];
        unsigned before = traffic[i].before;
        unsigned around = before | traffic_in(arena, block) | traffic[i].after;
        IR_EACH_INSTRUCTION (load, block->ref) {
            unsigned own = cpu_traffic_of(arena, load);
            if (own && LLVMIsALoadInst(load) && ir_is_plain_access(load) &&
                !(trusted && map_get(trusted, load)) &&
                ((before & CPU_WATCHES) ||
                 ((around & READS_TO_WRITES * own) && !is_relied_on(cfg, block, load, 0) &&
                  !is_only_tested(load, 0))))
                LIST_PUSH(arena, loads, load);
            before |= own;
        }
    }
    return loads;
}

const struct ir_shapes *cpu_shapes_across_barriers(const struct ir_facts *facts,
                                                   LLVMValueRef function, enum ir_axis axis,
                                                   const struct map *trusted)
{
    const struct ir_cfg *cfg = ir_cfg_create(facts->arena, function);
    return ir_analyse_shapes(facts, cfg, axis, unsettled_loads(facts->arena, cfg, trusted));
}
