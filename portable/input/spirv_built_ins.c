/* DPC++ reads a lane of a built-in variable through casts and steps of its address. Debian's
 * translator takes only a load of the whole vector. */
#include "portable/input/spirv_edits.h"
#include "portable/spirv/values.h"

/* An address in a built-in vector, or zeros. */
struct place {
    uint32_t variable;
    uint64_t offset;
};

static const struct spirv_instruction *pointee_of(const struct spirv_binary *b, uint32_t pointer)
{
    const struct spirv_instruction *type = spirv_type_of(b, pointer);
    return spirv_definition(b, type->op == SpvOpTypePointer ? type->operands.items[1] : 0);
}

static struct place follow(const struct spirv_binary *b, const struct place *places,
                           const struct spirv_instruction *step)
{
    const uint32_t *operands = step->operands.items;
    if (step->op == SpvOpBitcast || step->op == SpvOpPtrCastToGeneric)
        return places[operands[0]];
    uint64_t count;
    if ((step->op != SpvOpPtrAccessChain && step->op != SpvOpInBoundsPtrAccessChain) ||
        step->operands.count != 2 || pointee_of(b, operands[0])->op != SpvOpTypeInt ||
        !spirv_read_constant(b, operands[1], &count))
        return (struct place){0};
    struct place place = places[operands[0]];
    place.offset += count * pointee_of(b, operands[0])->operands.items[0] / 8;
    return place;
}

static void load_lane(struct spirv_binary *b, struct spirv_instruction *load, struct place place)
{
    const struct spirv_instruction *vector = pointee_of(b, place.variable);
    const struct spirv_instruction *lane = spirv_scalar_type(b, vector->id);
    uint32_t whole = spirv_emit(b, SpvOpLoad, vector->id, SPIRV_WORDS(place.variable));
    if (spirv_definition(b, load->type)->op == SpvOpTypeInt) {
        uint32_t index = (uint32_t)(place.offset * 8 / lane->operands.items[0]);
        whole = spirv_emit(b, SpvOpCompositeExtract, lane->id, SPIRV_WORDS(whole, index));
        whole = spirv_resize(b, whole, load->type);
    }
    spirv_become(b, load, whole);
}

static struct place *find_variables(const struct spirv_binary *b)
{
    struct place *places = ARENA_NEW(b->arena, struct place, b->definitions.count);
    for (unsigned i = 0; i < b->sections[SPIRV_DECORATIONS].count; i++) {
        const struct spirv_instruction *note = b->sections[SPIRV_DECORATIONS].items[i];
        const uint32_t *words = note->operands.items;
        if (note->op == SpvOpDecorate && words[1] == SpvDecorationBuiltIn &&
            pointee_of(b, words[0])->op == SpvOpTypeVector)
            places[words[0]].variable = words[0];
    }
    return places;
}

void input_load_spirv_built_ins(struct spirv_binary *b)
{
    struct place *places = find_variables(b);
    spirv_instructions code = b->sections[SPIRV_CODE];
    b->sections[SPIRV_CODE] = (spirv_instructions){0};
    for (unsigned i = 0; i < code.count; i++) {
        struct spirv_instruction *instruction = code.items[i];
        const uint32_t *operands = instruction->operands.items;
        places[instruction->id] = follow(b, places, instruction);
        if (places[instruction->id].variable)
            instruction->op = SpvOpNop;
        else if (instruction->op == SpvOpLoad && places[operands[0]].variable &&
                 places[operands[0]].variable != operands[0])
            load_lane(b, instruction, places[operands[0]]);
        LIST_PUSH(b->arena, b->sections[SPIRV_CODE], instruction);
    }
}
