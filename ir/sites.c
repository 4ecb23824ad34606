#include "ir/sites.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

/* Returns NULL unless `instruction` calls a built-in. */
static const char *builtin_called(struct arena *arena, LLVMValueRef instruction)
{
    const char *name = ir_callee_name(instruction);
    if (!*name || ir_calls(instruction, "llvm.") ||
        !LLVMIsDeclaration(LLVMGetCalledValue(instruction)))
        return NULL;
    if (strncmp(name, "_Z", 2) != 0)
        return arena_strdup(arena, name);
    char *start;
    size_t length = strtoul(name + 2, &start, 10);
    return arena_strndup(arena, start, strnlen(start, length));
}

ir_sites ir_find_sites(struct arena *arena, LLVMModuleRef module)
{
    ir_sites sites = {0};
    unsigned loop =
        LLVMGetMDKindIDInContext(LLVMGetModuleContext(module), "llvm.loop", strlen("llvm.loop"));
    IR_EACH_FUNCTION (function, module) {
        IR_EACH_BLOCK (block, function) {
            IR_EACH_INSTRUCTION (instruction, block) {
                const char *builtin = builtin_called(arena, instruction);
                if ((builtin || LLVMGetMetadata(instruction, loop)) &&
                    LLVMGetDebugLocLine(instruction))
                    LIST_PUSH(arena, sites,
                              (struct ir_site){ir_location(arena, instruction), builtin});
            }
        }
    }
    return sites;
}

static bool is_at(const struct ir_site *site, struct location where)
{
    return site->where.column == where.column && location_same_line(site->where, where);
}

const char *ir_builtin_at(const ir_sites *sites, struct location where, const char *part)
{
    for (unsigned i = 0; i < sites->count; i++) {
        const struct ir_site *site = &sites->items[i];
        if (site->builtin && is_at(site, where) && strstr(site->builtin, part))
            return site->builtin;
    }
    return NULL;
}

bool ir_is_users_loop(const ir_sites *sites, struct location where)
{
    for (unsigned i = 0; i < sites->count; i++)
        if (!sites->items[i].builtin && is_at(&sites->items[i], where))
            return true;
    return !ir_builtin_at(sites, where, "");
}

struct location ir_subprogram_location(struct arena *arena, LLVMMetadataRef subprogram)
{
    LLVMMetadataRef file = subprogram ? LLVMDIScopeGetFile(subprogram) : NULL;
    if (!file)
        return NOWHERE;
    unsigned length;
    const char *name = LLVMDIFileGetFilename(file, &length);
    return (struct location){arena_strndup(arena, name, length),
                             LLVMDISubprogramGetLine(subprogram), 1};
}

struct location ir_kernel_location(struct arena *arena, LLVMModuleRef module, const char *name)
{
    LLVMValueRef kernel = LLVMGetNamedFunction(module, name);
    return ir_subprogram_location(arena, kernel ? LLVMGetSubprogram(kernel) : NULL);
}
