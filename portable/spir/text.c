/* A module as text.
 *
 * Pointers are typed, as in the bitcode. The syntax is the later one that repeats the type in
 * load and getelementptr, because no LLVM since 3.7 can assemble that of 3.2.
 */
#include "portable/spir/module.h"

#include <inttypes.h>
#include <string.h>

struct printer {
    struct arena *arena;
    struct text *out;
};

#define PRINT(p, ...) text_format((p)->out, __VA_ARGS__)

static const char *const real_predicates[] = {"false", "oeq", "ogt", "oge", "olt", "ole",
                                              "one",   "ord", "uno", "ueq", "ugt", "uge",
                                              "ult",   "ule", "une", "true"};
static const char *const integer_predicates[] = {"eq",  "ne",  "ugt", "uge", "ult",
                                                 "ule", "sgt", "sge", "slt", "sle"};

static const struct {
    unsigned flag;
    const char *name;
} flag_names[] = {{SPIR_NO_UNSIGNED_WRAP, "nuw"},
                  {SPIR_NO_SIGNED_WRAP, "nsw"},
                  {SPIR_EXACT, "exact"},
                  {SPIR_IN_BOUNDS, "inbounds"},
                  {SPIR_VOLATILE, "volatile"}};

static void print_value(struct printer *p, const struct spir_value *value);

static const struct spir_type *first_part(const struct spir_type *type)
{
    return type->parts.items[0];
}

/* A float is written as the double of the same value. Converting a NaN might change it. */
static uint64_t widen_float(uint64_t bits)
{
    if ((bits >> 23 & 0xff) == 0xff)
        return bits >> 31 << 63 | UINT64_C(0x7ff) << 52 | (bits & 0x7fffff) << 29;
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    union {
        double value;
        uint64_t bits;
    } wide = {narrow.value};
    return wide.bits;
}

static void print_number(struct printer *p, const struct spir_type *type, uint64_t bits)
{
    if (type->kind == SPIR_HALF)
        PRINT(p, "0xH%04" PRIX64, bits);
    else if (type->kind != SPIR_INTEGER)
        PRINT(p, "0x%016" PRIX64, type->kind == SPIR_FLOAT ? widen_float(bits) : bits);
    else if (type->number == 1)
        PRINT(p, "%s", bits ? "true" : "false");
    else
        PRINT(p, "%" PRId64, (int64_t)(bits << (64 - type->number)) >> (64 - type->number));
}

static void print_typed(struct printer *p, const struct spir_value *value)
{
    PRINT(p, "%s ", value->kind == SPIR_BLOCK ? "label" : value->type->text);
    print_value(p, value);
}

static void print_list(struct printer *p, const spir_values *values, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        PRINT(p, "%s", i ? ", " : "");
        print_typed(p, values->items[i]);
    }
}

static void print_string(struct printer *p, const struct spir_value *data)
{
    char *bytes = ARENA_NEW(p->arena, char, data->numbers.count);
    for (unsigned i = 0; i < data->numbers.count; i++)
        bytes[i] = (char)data->numbers.items[i];
    PRINT(p, "c");
    spir_append_quoted(p->out, bytes, data->numbers.count);
}

static void print_elements(struct printer *p, const struct spir_value *value)
{
    const struct spir_type *type = value->type;
    const char *open = type->number ? "<{ " : "{ ", *close = type->number ? " }>" : " }";
    if (type->kind == SPIR_ARRAY || type->kind == SPIR_VECTOR) {
        open = type->kind == SPIR_ARRAY ? "[" : "<";
        close = type->kind == SPIR_ARRAY ? "]" : ">";
    }
    PRINT(p, "%s", open);
    print_list(p, &value->operands, value->operands.count);
    for (unsigned i = 0; i < value->numbers.count; i++) {
        PRINT(p, "%s%s ", i ? ", " : "", first_part(type)->text);
        print_number(p, first_part(type), value->numbers.items[i]);
    }
    PRINT(p, "%s", close);
}

static void print_operation(struct printer *p, const struct spir_value *value)
{
    PRINT(p, "%s", spir_operation(value->opcode)->name);
    for (size_t i = 0; i < COUNT_OF(flag_names); i++)
        if (value->flags & flag_names[i].flag)
            PRINT(p, " %s", flag_names[i].name);
}

/* The usual form of what follows an instruction's or an expression's name. */
static void print_operands(struct printer *p, const struct spir_value *value)
{
    if (value->opcode == LLVMLoad || value->opcode == LLVMGetElementPtr)
        PRINT(p, "%s, ", first_part(value->operands.items[0]->type)->text);
    print_list(p, &value->operands, value->operands.count);
    for (unsigned i = 0; i < value->numbers.count; i++)
        PRINT(p, ", %" PRIu64, value->numbers.items[i]);
    if (spir_operation(value->opcode)->group == SPIR_CAST)
        PRINT(p, " to %s", value->type->text);
}

static void print_null(struct printer *p, const struct spir_type *type)
{
    if (type->kind == SPIR_POINTER)
        PRINT(p, "null");
    else if (type->parts.count || type->kind == SPIR_STRUCT || type->kind == SPIR_UNNAMED_STRUCT)
        PRINT(p, "zeroinitializer");
    else
        print_number(p, type, 0);
}

static void print_value(struct printer *p, const struct spir_value *value)
{
    switch (value->kind) {
    case SPIR_NULL:
        print_null(p, value->type);
        break;
    case SPIR_UNDEF:
        PRINT(p, "undef");
        break;
    case SPIR_SCALAR:
        print_number(p, value->type, value->numbers.items[0]);
        break;
    case SPIR_DATA:
    case SPIR_AGGREGATE:
        if (value->kind == SPIR_DATA && value->type->kind == SPIR_ARRAY &&
            first_part(value->type)->number == 8)
            print_string(p, value);
        else
            print_elements(p, value);
        break;
    case SPIR_EXPRESSION:
        print_operation(p, value);
        PRINT(p, " (");
        print_operands(p, value);
        PRINT(p, ")");
        break;
    default:
        if (value->name)
            PRINT(p, "%s",
                  spir_identifier(p->arena, value->kind == SPIR_GLOBAL ? '@' : '%', value->name));
        else
            PRINT(p, "%%%u", value->id);
    }
}

/* `type` is that of the parameter, if the mask is for one. */
static void print_mask(struct printer *p, uint64_t mask, const struct spir_type *type)
{
    for (const struct spir_attribute_name *known = spir_attribute_names; known->name; known++) {
        if (!(mask & known->bit))
            continue;
        PRINT(p, " %s", known->name);
        if (type && known->bit & (SPIR_BYVAL | SPIR_SRET))
            PRINT(p, "(%s)", first_part(type)->text);
    }
    if (mask >> SPIR_ALIGNMENT_SHIFT)
        PRINT(p, " align %" PRIu64, mask >> SPIR_ALIGNMENT_SHIFT & SPIR_ALIGNMENT_MASK);
}

static uint64_t mask_at(const struct spir_attributes *attributes, unsigned index)
{
    return attributes && index < attributes->count ? attributes->masks[index] : 0;
}

/* What a call and a function's heading share. `holder` is one of the two. */
static void print_signature(struct printer *p, const struct spir_value *holder,
                            const struct spir_value *function, struct spir_value *const *args,
                            unsigned count, bool with_values)
{
    const struct spir_type *type = first_part(function->type);
    bool is_call = holder != function;
    if (function->convention != LLVMCCallConv)
        PRINT(p, " %s", function->convention == LLVMSPIRFUNCCallConv ? "spir_func" : "spir_kernel");
    print_mask(p, mask_at(holder->attributes, 0), NULL);
    PRINT(p, " %s ", (is_call && type->number ? type : first_part(type))->text);
    print_value(p, function);
    PRINT(p, "(");
    for (unsigned i = 0; i < count; i++) {
        PRINT(p, "%s%s", i ? ", " : "", args[i]->type->text);
        print_mask(p, mask_at(holder->attributes, i + 1), args[i]->type);
        if (with_values) {
            PRINT(p, " ");
            print_value(p, args[i]);
        }
    }
    if (!is_call && type->number)
        PRINT(p, "%s...", count ? ", " : "");
    PRINT(p, ")");
    print_mask(p, holder->attributes ? holder->attributes->function : 0, NULL);
}

static void print_pair(struct printer *p, const struct spir_value *instruction)
{
    PRINT(p, " ");
    print_typed(p, instruction->operands.items[0]);
    PRINT(p, ", ");
    print_value(p, instruction->operands.items[1]);
}

static void print_phi(struct printer *p, const struct spir_value *phi)
{
    PRINT(p, " %s", phi->type->text);
    for (unsigned i = 0; i < phi->operands.count; i += 2) {
        PRINT(p, "%s [ ", i ? "," : "");
        print_value(p, phi->operands.items[i]);
        PRINT(p, ", ");
        print_value(p, phi->operands.items[i + 1]);
        PRINT(p, " ]");
    }
}

static void print_switch(struct printer *p, const struct spir_value *instruction)
{
    const struct spir_type *type = instruction->operands.items[0]->type;
    PRINT(p, " ");
    print_list(p, &instruction->operands, 2);
    PRINT(p, " [\n");
    for (unsigned i = 0; i < instruction->numbers.count; i++) {
        PRINT(p, "    %s ", type->text);
        print_number(p, type, instruction->numbers.items[i]);
        PRINT(p, ", ");
        print_typed(p, instruction->operands.items[2 + i]);
        PRINT(p, "\n");
    }
    PRINT(p, "  ]");
}

static void print_details(struct printer *p, const struct spir_value *instruction)
{
    const spir_values *operands = &instruction->operands;
    switch (instruction->opcode) {
    case LLVMICmp:
    case LLVMFCmp: {
        uint64_t predicate = instruction->numbers.items[0];
        PRINT(p, " %s",
              predicate < LLVMIntEQ ? real_predicates[predicate]
                                    : integer_predicates[predicate - LLVMIntEQ]);
        print_pair(p, instruction);
        break;
    }
    case LLVMPHI:
        print_phi(p, instruction);
        break;
    case LLVMSwitch:
        print_switch(p, instruction);
        break;
    case LLVMCall:
        print_signature(p, instruction, operands->items[0], operands->items + 1,
                        operands->count - 1, true);
        break;
    case LLVMAlloca:
        PRINT(p, " %s", first_part(instruction->type)->text);
        if (operands->items[0]->kind != SPIR_SCALAR || operands->items[0]->numbers.items[0] != 1) {
            PRINT(p, ", ");
            print_typed(p, operands->items[0]);
        }
        break;
    case LLVMUnreachable:
        break;
    default:
        PRINT(p, " %s", operands->count ? "" : "void");
        print_operands(p, instruction);
    }
}

static void print_alignment(struct printer *p, const struct spir_value *value)
{
    if (value->alignment)
        PRINT(p, ", align %u", value->alignment);
}

static void print_instruction(struct printer *p, const struct spir_value *instruction)
{
    PRINT(p, "  ");
    if (instruction->type->kind != SPIR_VOID) {
        print_value(p, instruction);
        PRINT(p, " = ");
    }
    print_operation(p, instruction);
    if (spir_operation(instruction->opcode)->group == SPIR_BINARY)
        print_pair(p, instruction);
    else
        print_details(p, instruction);
    print_alignment(p, instruction);
    PRINT(p, "\n");
}

static void number_unnamed(const spir_values *values, unsigned *next)
{
    for (unsigned i = 0; i < values->count; i++) {
        struct spir_value *value = values->items[i];
        if (!value->name && (value->kind == SPIR_BLOCK || value->type->kind != SPIR_VOID))
            value->id = (*next)++;
        if (value->kind == SPIR_BLOCK)
            number_unnamed(&value->operands, next);
    }
}

static const char *linkage_of(const struct spir_global *global)
{
    switch (global->linkage) {
    case SPIR_INTERNAL:
        return " internal";
    case SPIR_PRIVATE:
        return " private";
    case SPIR_AVAILABLE_EXTERNALLY:
        return " available_externally";
    default:
        return "";
    }
}

static void print_function(struct printer *p, const struct spir_global *function)
{
    bool defined = function->blocks.count > 0;
    unsigned next = 0;
    number_unnamed(&function->parameters, &next);
    number_unnamed(&function->blocks, &next);
    PRINT(p, "\n%s%s", defined ? "define" : "declare", linkage_of(function));
    print_signature(p, &function->value, &function->value, function->parameters.items,
                    function->parameters.count, defined);
    for (unsigned i = 0; i < function->blocks.count; i++) {
        const struct spir_value *block = function->blocks.items[i];
        PRINT(p, "%s\n", i ? "" : " {");
        if (block->name)
            PRINT(p, "%s:\n", spir_identifier(p->arena, '%', block->name) + 1);
        else
            PRINT(p, "%u:\n", block->id);
        for (unsigned k = 0; k < block->operands.count; k++)
            print_instruction(p, block->operands.items[k]);
    }
    PRINT(p, "%s\n", defined ? "}" : "");
}

static void print_variable(struct printer *p, const struct spir_global *variable)
{
    const struct spir_type *type = variable->value.type;
    print_value(p, &variable->value);
    PRINT(p, " =%s%s", variable->initialiser ? linkage_of(variable) : " external",
          variable->has_unnamed_address ? " unnamed_addr" : "");
    if (type->number)
        PRINT(p, " addrspace(%" PRIu64 ")", type->number);
    PRINT(p, " %s ", variable->is_constant ? "constant" : "global");
    if (variable->initialiser)
        print_typed(p, variable->initialiser);
    else
        PRINT(p, "%s", first_part(type)->text);
    print_alignment(p, &variable->value);
    PRINT(p, "\n");
}

static void print_type_definition(struct printer *p, const struct spir_type *type)
{
    PRINT(p, "%s = type ", type->text);
    if (type->kind == SPIR_OPAQUE) {
        PRINT(p, "opaque\n");
        return;
    }
    PRINT(p, "%s{", type->number ? "<" : "");
    for (unsigned i = 0; i < type->parts.count; i++)
        PRINT(p, "%s %s", i ? "," : "", type->parts.items[i]->text);
    PRINT(p, " }%s\n", type->number ? ">" : "");
}

static void print_node(struct printer *p, const spir_metadata_list *operands)
{
    PRINT(p, " = !{");
    for (unsigned i = 0; i < operands->count; i++) {
        const struct spir_metadata *operand = operands->items[i];
        PRINT(p, "%s%s", i ? ", " : "", operand->value ? "" : "!");
        if (operand->value)
            print_typed(p, operand->value);
        else if (operand->string)
            spir_append_quoted(p->out, operand->string, strlen(operand->string));
        else
            PRINT(p, "%u", operand->id);
    }
    PRINT(p, "}\n");
}

static void print_metadata(struct printer *p, const struct spir_module *module)
{
    PRINT(p, "\n");
    for (unsigned i = 0; i < module->named_metadata.count; i++) {
        PRINT(p, "!%s", module->named_metadata.items[i].name);
        print_node(p, &module->named_metadata.items[i].nodes);
    }
    PRINT(p, "\n");
    for (unsigned i = 0; i < module->metadata.count; i++) {
        if (module->metadata.items[i]->string)
            continue;
        PRINT(p, "!%u", module->metadata.items[i]->id);
        print_node(p, &module->metadata.items[i]->operands);
    }
}

void spir_write_text(struct spir_module *module, struct text *result)
{
    struct printer p = {module->arena, result};
    PRINT(&p, "target datalayout = \"%s\"\ntarget triple = \"%s\"\n\n", module->layout,
          module->triple);
    for (unsigned i = 0; i < module->types.count; i++)
        if (module->types.items[i]->name)
            print_type_definition(&p, module->types.items[i]);
    for (unsigned i = 0; i < module->variables.count; i++)
        print_variable(&p, module->variables.items[i]);
    for (unsigned i = 0; i < module->functions.count; i++)
        print_function(&p, module->functions.items[i]);
    print_metadata(&p, module);
}
