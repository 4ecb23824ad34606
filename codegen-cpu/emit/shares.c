/* Divide a batch's functions into shares, whose code is generated on separate threads. That is most
 * of a build's time. The division depends on the program alone, as that into batches does.
 */
#include "codegen-cpu/emit/emit.h"
#include "ir/llvm_helpers.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_SHARE = 150 /* instructions; one for fewer takes longer to start than it saves */
};

struct weighed {
    unsigned number;
    uint64_t size;
};

typedef LIST(struct weighed) weighed_list;

static int largest_first(const void *left, const void *right)
{
    const struct weighed *a = left, *b = right;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

/* A power of two, since two threads take as long over three shares as over four. Those beyond the
 * second pay only on some machines, so they must be larger. */
static unsigned count_shares(weighed_list sorted, unsigned most)
{
    unsigned count = 1;
    for (; 2 * count <= most && 2 * count <= sorted.count; count *= 2) {
        uint64_t rest = 0;
        for (unsigned i = count; i < sorted.count; i++)
            rest += sorted.items[i].size;
        if (rest < (uint64_t)SMALLEST_SHARE * count * count * count * count)
            break;
    }
    return count;
}

/* A variable of LLVM's own lists constructors, or functions that each share would need. */
static bool must_stay_whole(LLVMModuleRef module)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        if (ir_name_starts_with(global, "llvm.") || LLVMIsDeclaration(global))
            return true;
    return LLVMGetFirstGlobalAlias(module);
}

static void show_to_other_shares(struct arena *arena, LLVMValueRef global, unsigned batch)
{
    LLVMLinkage linkage = LLVMGetLinkage(global);
    if (linkage == LLVMWeakAnyLinkage)
        return;
    if (linkage == LLVMPrivateLinkage) {
        const char *name = arena_format(arena, "constant%s.batch%u", ir_name(global), batch);
        LLVMSetValueName2(global, name, strlen(name));
    }
    LLVMSetLinkage(global, LLVMExternalLinkage);
    if (linkage != LLVMExternalLinkage)
        LLVMSetVisibility(global, LLVMHiddenVisibility);
}

struct cpu_shares cpu_divide_into_shares(LLVMModuleRef module, unsigned batch, unsigned most,
                                         struct arena *arena)
{
    weighed_list functions = {0};
    IR_EACH_FUNCTION (function, module) {
        struct weighed next = {functions.count, 0};
        IR_EACH_BLOCK (block, function)
            IR_EACH_INSTRUCTION (instruction, block)
                next.size++;
        if (!LLVMIsDeclaration(function))
            LIST_PUSH(arena, functions, next);
    }
    if (functions.count)
        qsort(functions.items, functions.count, sizeof *functions.items, largest_first);
    struct cpu_shares shares = {ARENA_NEW(arena, unsigned, functions.count),
                                .count =
                                    must_stay_whole(module) ? 1 : count_shares(functions, most)};
    for (unsigned i = 0; i < functions.count; i++) {
        unsigned least = 0;
        for (unsigned k = 1; k < shares.count; k++)
            least = shares.sizes[k] < shares.sizes[least] ? k : least;
        shares.of_function[functions.items[i].number] = least;
        shares.sizes[least] += functions.items[i].size;
    }
    if (shares.count == 1)
        return shares;
    IR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            show_to_other_shares(arena, function, batch);
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        show_to_other_shares(arena, global, batch);
    return shares;
}
