#include "codegen-cpu/plan/estimate.h"

#include "codegen-cpu/plan/cost.h"
#include "ir/analysis/affine.h"
#include "ir/schedule.h"

enum {
    SHORT_CHAIN = 24,    /* cycles */
    LARGEST_RECORD = 128 /* bytes; a longer stride is taken to be a row */
};

/* The most registers that are live at once in `block`, given those live at its end. */
static unsigned pressure_in(struct arena *arena, const struct ir_shapes *shapes,
                            const struct ir_block *block, ir_values live_out)
{
    struct map live = {.arena = arena};
    unsigned now = 0;
    for (unsigned i = 0; i < live_out.count; i++) {
        now += map_get(&live, live_out.items[i]) ? 0 : cpu_registers_for(shapes, live_out.items[i]);
        map_put(&live, live_out.items[i], live_out.items[i]);
    }
    unsigned most = now;
    for (LLVMValueRef instruction = block->terminator; instruction && !LLVMIsAPHINode(instruction);
         instruction = LLVMGetPreviousInstruction(instruction)) {
        if (map_get(&live, instruction))
            now -= cpu_registers_for(shapes, instruction);
        for (int k = 0; k < LLVMGetNumOperands(instruction); k++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, k);
            if (!LLVMIsAInstruction(operand) || map_get(&live, operand))
                continue;
            map_put(&live, operand, operand);
            now += cpu_registers_for(shapes, operand);
        }
        most = now > most ? now : most;
    }
    return most;
}

static bool is_used_in(const struct ir_cfg *cfg, LLVMValueRef value, const struct ir_loop *loop)
{
    IR_EACH_USE (use, value)
        if (ir_loop_contains(loop, ir_cfg_block_of(cfg, LLVMGetUser(use))))
            return true;
    return false;
}

/* A value that only passes through a loop can be spilled around it for free, and is left out. */
static ir_values *find_live_out(struct arena *arena, const struct ir_shapes *shapes)
{
    const struct ir_cfg *cfg = shapes->cfg;
    ir_values *live_out = ARENA_NEW(arena, ir_values, cfg->blocks.count);
    LLVMValueRef *visited = ARENA_NEW(arena, LLVMValueRef, cfg->blocks.count);
    ir_values all = ir_instructions(arena, cfg->function);
    ir_blocks live_in = {0};
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef value = all.items[i];
        for (int k = 0; LLVMIsAPHINode(value) && k < LLVMGetNumOperands(value); k++) {
            const struct ir_block *from = ir_cfg_block(cfg, LLVMGetIncomingBlock(value, k));
            LIST_PUSH(arena, live_out[from->number], LLVMGetOperand(value, k));
        }
        if (!cpu_registers_for(shapes, value))
            continue;
        ir_live_in_blocks(arena, cfg, value, visited, &live_in);
        for (unsigned b = 0; b < live_in.count; b++) {
            for (unsigned p = 0; p < live_in.items[b]->predecessors.count; p++) {
                const struct ir_block *from = live_in.items[b]->predecessors.items[p];
                if (!from->loop || is_used_in(cfg, value, from->loop))
                    LIST_PUSH(arena, live_out[from->number], value);
            }
        }
    }
    return live_out;
}

static unsigned invariants_in(const struct ir_shapes *shapes, const struct ir_block *block,
                              ir_values live_out)
{
    struct map seen = {.arena = shapes->arena};
    unsigned registers = 0;
    for (unsigned i = 0; block->loop && i < live_out.count; i++) {
        LLVMValueRef value = live_out.items[i];
        if (LLVMIsAInstruction(value) && !map_get(&seen, value) &&
            !ir_loop_contains(block->loop, ir_cfg_block_of(shapes->cfg, value)))
            registers += cpu_registers_for(shapes, value);
        map_put(&seen, value, value);
    }
    return registers;
}

static void note_access(struct cpu_estimate *estimate, const struct ir_shapes *shapes,
                        const struct ir_loop *loop, LLVMValueRef access, uint64_t work)
{
    LLVMValueRef address = ir_address_of(access);
    bool is_load = LLVMIsALoadInst(access);
    bool varies = ir_shape_of(shapes, address).kind == IR_VARYING;
    if (!ir_is_uniform(shapes, address) && ir_access_size(access) > estimate->widest_access)
        estimate->widest_access = ir_access_size(access);
    if (is_load && varies) {
        estimate->gathering += work;
        estimate->reads_records |= cpu_registers_for(shapes, access) >= 4;
    }
    if (cpu_is_dense(shapes, access))
        return;
    estimate->scattered += work;
    estimate->scattering += is_load ? 0 : work;
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(address)) != IR_GLOBAL)
        return;
    struct ir_shape shape = ir_shape_of(shapes, address);
    if (shape.kind == IR_STRIDED && shape.stride > 0 && shape.stride <= LARGEST_RECORD &&
        !cpu_is_record(access)) {
        estimate->fields += work;
        estimate->field_store = is_load ? estimate->field_store : access;
    }
    /* Smaller elements than words share their gathers: see widen/subword.c. */
    if (ir_access_size(access) < 4 || !cpu_walks_along(shapes, access))
        return;
    estimate->walking += work;
    if (is_load && varies && loop && shapes->blocks[loop->header->number].divergent_loop)
        estimate->ragged_walk = access;
}

struct cpu_estimate cpu_estimate_region(const struct cpu_costs *costs,
                                        const struct ir_shapes *shapes)
{
    struct arena *arena = shapes->arena;
    const ir_blocks *blocks = &shapes->cfg->blocks;
    struct cpu_estimate estimate = {.size =
                                        cpu_cost_of_blocks(costs, shapes, 0, blocks->count - 1)};
    for (unsigned i = 0; i < blocks->count; i++) {
        /* A loop that only steps the group's counters, between barriers, does not count. */
        IR_EACH_INSTRUCTION (instruction, blocks->items[i]->ref)
            estimate.has_loop |= blocks->items[i]->loop && !ir_is_uniform(shapes, instruction);
    }
    uint64_t divergent = 0;
    struct map ready = {.arena = arena};
    const ir_values *live_out = find_live_out(arena, shapes);
    for (unsigned i = 0; i < blocks->count; i++) {
        if (cpu_is_rare(blocks->items[i])) {
            i = blocks->items[i]->subtree_end - 1;
            continue;
        }
        if (estimate.has_loop && !blocks->items[i]->loop)
            continue;
        bool is_divergent = false;
        estimate.has_masked_loop |= shapes->blocks[i].divergent_loop;
        for (const struct ir_loop *loop = blocks->items[i]->loop; loop; loop = loop->parent)
            is_divergent |= shapes->blocks[loop->header->number].divergent_loop &&
                            !cpu_is_shared_walk(shapes, loop);
        IR_EACH_INSTRUCTION (instruction, blocks->items[i]->ref) {
            unsigned cost = cpu_cost_of(costs, shapes, instruction);
            uint64_t work = cost * cpu_weight_of(blocks->items[i]);
            estimate.cost += cost;
            estimate.work += work;
            divergent += is_divergent ? work : 0;
            unsigned time =
                ir_schedule(&ready, instruction, cpu_latency_of(costs, shapes, instruction));
            estimate.latency = time > estimate.latency ? time : estimate.latency;
            if (cpu_divides(instruction))
                estimate.dividing += work;
            if (ir_is_plain_access(instruction))
                note_access(&estimate, shapes, blocks->items[i]->loop, instruction, work);
        }
        unsigned pressure = pressure_in(arena, shapes, blocks->items[i], live_out[i]);
        if (pressure > estimate.pressure) {
            estimate.pressure = pressure;
            estimate.invariants = invariants_in(shapes, blocks->items[i], live_out[i]);
        }
    }
    estimate.has_divergent_loop = 8 * divergent > estimate.work;
    return estimate;
}

/* Without a loop or a long chain, the processor overlaps one pass with the next by itself. */
bool cpu_needs_company(struct cpu_estimate estimate)
{
    return estimate.has_loop || (estimate.cost >= CPU_SHORT_PASS && estimate.latency > SHORT_CHAIN);
}
