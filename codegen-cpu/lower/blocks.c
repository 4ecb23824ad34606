/* Mark the accesses of Intel's block reads and writes of memory.
 *
 * They take one pointer for the whole sub-group, so they are contiguous however it was computed.
 */
#include "codegen-cpu/lower/lower.h"
#include "ir/address.h"
#include "ir/metadata.h"

#include <string.h>

cpu_names cpu_find_block_functions(struct cpu_build *build)
{
    cpu_names names = {0};
    IR_EACH_FUNCTION (function, build->module) {
        const char *name = ir_name(function);
        if (LLVMIsDeclaration(function) && strstr(name, "intel_sub_group_block_") &&
            !strstr(name, "image"))
            LIST_PUSH(build->scratch, names, arena_strdup(build->scratch, name));
    }
    return names;
}

void cpu_mark_block_accesses(struct cpu_build *build, cpu_names names)
{
    LLVMValueRef mark =
        LLVMMetadataAsValue(build->context, LLVMMDNodeInContext2(build->context, NULL, 0));
    for (unsigned i = 0; i < names.count; i++) {
        LLVMValueRef function = LLVMGetNamedFunction(build->module, names.items[i]);
        ir_values all = function ? ir_instructions(build->scratch, function) : (ir_values){0};
        for (unsigned k = 0; k < all.count; k++)
            if (ir_is_plain_access(all.items[k]) &&
                LLVMGetPointerAddressSpace(LLVMTypeOf(ir_address_of(all.items[k]))) != IR_PRIVATE)
                ir_set_metadata(all.items[k], CPU_IN_BLOCK, mark);
    }
}
