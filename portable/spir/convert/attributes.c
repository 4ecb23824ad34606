/* The attributes that LLVM 3.2 had. Dropping any other only loses a hint. */
#include "portable/spir/convert/converter.h"

#include <string.h>

/* A `memory` attribute has two bits for each kind of memory, of which the higher allows writes. */
static const uint64_t memory_write_bits = 0xAAAAAAAAAAAAAAAA;

static LLVMAttributeRef find(LLVMValueRef holder, LLVMAttributeIndex index, const char *name)
{
    if (LLVMIsAFunction(holder))
        return ir_get_attribute(holder, index, name);
    return LLVMGetCallSiteEnumAttribute(holder, index,
                                        LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

static uint64_t mask_at(LLVMValueRef holder, LLVMAttributeIndex index)
{
    uint64_t mask = 0;
    for (const struct spir_attribute_name *known = spir_attribute_names; known->name; known++)
        if (find(holder, index, known->name))
            mask |= known->bit;
    /* These were for functions alone. */
    mask &= ~(uint64_t)(SPIR_READNONE | SPIR_READONLY);

    LLVMAttributeRef alignment = find(holder, index, "align");
    if (alignment && mask & SPIR_BYVAL)
        mask |= (LLVMGetEnumAttributeValue(alignment) & SPIR_ALIGNMENT_MASK)
                << SPIR_ALIGNMENT_SHIFT;
    return mask;
}

static uint64_t function_mask(LLVMValueRef holder)
{
    uint64_t mask = mask_at(holder, IR_FUNCTION) | SPIR_NOUNWIND;
    LLVMAttributeRef memory = find(holder, IR_FUNCTION, "memory");
    if (!memory || LLVMGetEnumAttributeValue(memory) & memory_write_bits)
        return mask;
    return mask | (LLVMGetEnumAttributeValue(memory) ? SPIR_READONLY : SPIR_READNONE);
}

struct spir_attributes *spir_convert_attributes(struct spir_converter *c, LLVMValueRef holder)
{
    struct spir_attributes model = {.function = function_mask(holder)};
    model.count =
        1 + (LLVMIsAFunction(holder) ? LLVMCountParams(holder) : LLVMGetNumArgOperands(holder));
    model.masks = ARENA_NEW(c->arena, uint64_t, model.count);
    for (unsigned i = 0; i < model.count; i++)
        model.masks[i] = mask_at(holder, i);
    return spir_attributes(c->module, model);
}
