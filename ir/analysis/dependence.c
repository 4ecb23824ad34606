#include "ir/analysis/dependence.h"

struct ir_dependence ir_dependence_start(struct arena *arena, const struct ir_cfg *cfg)
{
    return (struct ir_dependence){.arena = arena,
                                  .cfg = cfg,
                                  .is_dependent.arena = arena,
                                  .guarded = ARENA_NEW(arena, bool, cfg->blocks.count)};
}

bool ir_depends(const struct ir_dependence *self, LLVMValueRef value)
{
    return map_get(&self->is_dependent, value);
}

static void mark(struct ir_dependence *self, LLVMValueRef value)
{
    if (ir_depends(self, value))
        return;
    map_put(&self->is_dependent, value, value);
    LIST_PUSH(self->arena, self->dependent, value);
}

static struct ir_span including(struct ir_span span, unsigned start, unsigned end)
{
    return (struct ir_span){start < span.start ? start : span.start,
                            end > span.end ? end : span.end};
}

static struct ir_span with_edges_of(struct ir_span span, const struct ir_block *block)
{
    for (unsigned s = 0; s < block->successors.count; s++) {
        const struct ir_block *next = block->successors.items[s];
        bool goes_back = next->number <= block->number;
        span =
            including(span, goes_back ? next->loop->preheader->number : span.start, next->number);
    }
    for (unsigned p = 0; block->number != span.start && p < block->predecessors.count; p++) {
        unsigned from = block->predecessors.items[p]->number;
        span = including(span, from, from + 1);
    }
    return span;
}

struct ir_span ir_span_of_branch(const struct ir_cfg *cfg, const struct ir_block *branch)
{
    struct ir_span span = {branch->number, branch->number + 1}, old = {0};
    while (span.start != old.start || span.end != old.end) {
        old = span;
        for (unsigned i = span.start; i < span.end; i++)
            span = with_edges_of(span, cfg->blocks.items[i]);
    }
    return span;
}

static void guard_from(struct ir_dependence *self, const struct ir_block *branch)
{
    const ir_blocks *blocks = &self->cfg->blocks;
    struct ir_span span = ir_span_of_branch(self->cfg, branch);
    mark(self, blocks->items[span.start]->terminator);
    for (unsigned i = span.start + 1; i < span.end; i++) {
        self->guarded[i] = true;
        self->may_not_join |= !blocks->items[i]->successors.count;
        IR_EACH_INSTRUCTION (instruction, blocks->items[i]->ref)
            mark(self, instruction);
    }
    self->may_not_join |= span.end == blocks->count;
    if (span.end < blocks->count)
        IR_EACH_PHI (phi, blocks->items[span.end]->ref)
            mark(self, phi);
}

void ir_depend(struct ir_dependence *self, LLVMValueRef value)
{
    unsigned next = self->dependent.count;
    for (mark(self, value); next < self->dependent.count; next++) {
        value = self->dependent.items[next];
        IR_EACH_USE (use, value)
            mark(self, LLVMGetUser(use));
        if (LLVMIsATerminatorInst(value) &&
            !self->guarded[ir_cfg_block_of(self->cfg, value)->number])
            guard_from(self, ir_cfg_block_of(self->cfg, value));
    }
}
