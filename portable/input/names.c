/* Mangled names as Clang 22 spells them, which is how the built-in library knows them. */
#include "portable/input/reader.h"

#include <string.h>

/* A pointer parameter that is qualified in the built-in's declaration. SPIR-V has no qualifiers,
 * so a name that was made from it may lack them. */
static const struct {
    const char *prefix;
    unsigned index;
    bool is_const, is_volatile;
} qualified[] = {
    {"vload", 1, true, false},    {"intel_sub_group_block_read", 0, true, false},
    {"prefetch", 0, true, false}, {"async_work_group_", 1, true, false},
    {"atomic_", 0, false, true},  {"atom_", 0, false, true},
};

static void qualify(struct ir_signature *signature)
{
    for (size_t i = 0; i < COUNT_OF(qualified); i++) {
        if (strncmp(signature->name, qualified[i].prefix, strlen(qualified[i].prefix)) != 0 ||
            qualified[i].index >= signature->parameters.count)
            continue;
        struct ir_parameter *parameter = &signature->parameters.items[qualified[i].index];
        parameter->is_const |= qualified[i].is_const;
        parameter->is_volatile |= qualified[i].is_volatile;
    }
}

/* OpenCL 1.1 had scalar forms of vloada_half and vstorea_half, the same as the unaligned ones. */
static void replace_withdrawn(struct arena *arena, struct ir_signature *signature)
{
    const char *name = signature->name;
    if (strcmp(name, "vloada_half") == 0)
        signature->name = "vload_half";
    else if (strcmp(name, "vstorea_half") == 0 ||
             strncmp(name, "vstorea_half_", strlen("vstorea_half_")) == 0)
        signature->name = arena_format(arena, "vstore%s", name + strlen("vstorea"));
}

static void respell(struct input_reader *reader, LLVMValueRef function, enum ir_mangling mangling)
{
    struct ir_signature signature;
    if (ir_is_kernel(function) ||
        !ir_parse_signature(reader->arena, ir_name(function), mangling, &signature))
        return;
    if (LLVMIsDeclaration(function)) {
        replace_withdrawn(reader->arena, &signature);
        qualify(&signature);
    }
    const char *name = ir_mangle_signature(reader->arena, &signature, IR_MANGLING_CLANG);
    LLVMValueRef other = LLVMGetNamedFunction(reader->module, name);
    if (!other)
        LLVMSetValueName2(function, name, strlen(name));
    else if (other != function && LLVMIsDeclaration(function) &&
             LLVMGlobalGetValueType(other) == LLVMGlobalGetValueType(function))
        LLVMReplaceAllUsesWith(function, other);
}

static bool has_metadata(LLVMModuleRef module, const char *name)
{
    return LLVMGetNamedMetadata(module, name, strlen(name)) != NULL;
}

/* Clang does not write these, and both SPIR 1.2 and the translator do. */
bool input_is_foreign(const struct input_reader *reader)
{
    LLVMModuleRef module = reader->module;
    return has_metadata(module, "opencl.used.extensions") || has_metadata(module, "opencl.kernels");
}

bool input_is_spir(const struct input_reader *reader)
{
    return input_is_foreign(reader) && !has_metadata(reader->module, "spirv.MemoryModel");
}

void input_respell_names(struct input_reader *reader)
{
    if (!input_is_foreign(reader))
        return;
    enum ir_mangling mangling = input_is_spir(reader) ? IR_MANGLING_SPIR : IR_MANGLING_CLANG;
    IR_EACH_FUNCTION (function, reader->module)
        respell(reader, function, mangling);
}

bool input_signature(struct arena *arena, LLVMValueRef function, struct ir_signature *signature)
{
    return ir_parse_signature(arena, ir_name(function), IR_MANGLING_CLANG, signature) &&
           signature->parameters.count == LLVMCountParams(function);
}
