#include "ir/analysis/facts.h"

#include "ir/analysis/shape.h"

struct ir_function_facts {
    const struct ir_cfg *cfg;
    const struct ir_shapes *shapes[IR_WHOLE_GROUP + 1];
};

static struct ir_function_facts *known_of(struct ir_facts *facts, LLVMValueRef function)
{
    facts->known.arena = facts->arena;
    struct ir_function_facts *known = map_get(&facts->known, function);
    if (!known) {
        known = ARENA_NEW(facts->arena, struct ir_function_facts, 1);
        known->cfg = ir_cfg_create(facts->arena, function);
        map_put(&facts->known, function, known);
    }
    return known;
}

const struct ir_cfg *ir_cfg_of(struct ir_facts *facts, LLVMValueRef function)
{
    return known_of(facts, function)->cfg;
}

const struct ir_shapes *ir_shapes_of(struct ir_facts *facts, LLVMValueRef function,
                                     enum ir_axis axis)
{
    struct ir_function_facts *known = known_of(facts, function);
    if (!known->shapes[axis])
        known->shapes[axis] = ir_analyse_shapes(facts, known->cfg, axis, (ir_values){0});
    return known->shapes[axis];
}

void ir_forget(struct ir_facts *facts, LLVMValueRef function)
{
    if (map_get(&facts->known, function))
        map_put(&facts->known, function, NULL);
}
