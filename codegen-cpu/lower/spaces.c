/* Tell LLVM that global, local and private memory do not overlap. To it they are all one on a CPU.
 *
 * A sum in a global record can then stay in a register while a loop reads a local tile.
 */
#include "codegen-cpu/lower/lower.h"
#include "ir/metadata.h"

#include <string.h>

enum {
    SPACES = 3
};

static LLVMMetadataRef named_node(LLVMContextRef context, const char *name, LLVMMetadataRef domain)
{
    LLVMMetadataRef fields[] = {LLVMMDStringInContext2(context, name, strlen(name)), domain};
    return LLVMMDNodeInContext2(context, fields, domain ? 2 : 1);
}

static LLVMValueRef list_of(LLVMContextRef context, LLVMMetadataRef *scopes, size_t count)
{
    return LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, scopes, count));
}

void cpu_separate_spaces(struct cpu_build *build, struct cpu_form *form)
{
    /* One buffer may be passed both as `constant` and as `global`. */
    static const unsigned numbers[] = {
        [IR_PRIVATE] = 0, [IR_GLOBAL] = 1, [IR_CONSTANT] = 1, [IR_LOCAL] = 2};
    static const char *const names[SPACES] = {"private", "global", "local"};
    LLVMContextRef context = build->context;
    LLVMMetadataRef domain = named_node(context, "address spaces", NULL), scopes[2 * SPACES];
    for (unsigned i = 0; i < 2 * SPACES; i++)
        scopes[i] = named_node(context, names[i % SPACES], domain);

    ir_values all = ir_instructions(build->scratch, form->item);
    for (unsigned i = 0; i < all.count; i++) {
        if (!ir_is_plain_access(all.items[i]))
            continue;
        unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(ir_address_of(all.items[i])));
        LLVMMetadataRef *own = space < COUNT_OF(numbers) ? &scopes[numbers[space]] : NULL;
        ir_set_metadata(all.items[i], "alias.scope", own ? list_of(context, own, 1) : NULL);
        ir_set_metadata(all.items[i], "noalias",
                        own ? list_of(context, own + 1, SPACES - 1) : NULL);
    }
}
