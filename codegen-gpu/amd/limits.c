/* Refuse, with a source line, what the hardware cannot do. LLVM would name no line, and for some
 * of these would end the process. Expects optimised kernels, from which dead code has gone. */
#include "codegen-gpu/amd/passes.h"
#include "support/map.h"
#include "targets/amd.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    /* No generation has more. LLVM checks the exact limit, once it knows the spills. */
    PRIVATE_MEMORY = 2 << 20
};

/* Intrinsics that Clang's __builtin_ functions can ask for, and that would need a C library. */
static const struct missing_operation {
    const char *name;
    bool only_for_double;
} missing_operations[] = {
    {"sin", true},    {"cos", true},   {"sincos", true}, {"exp", true},   {"exp2", true},
    {"exp10", true},  {"log", true},   {"log2", true},   {"log10", true}, {"pow", true},
    {"powi", true},   {"tan", false},  {"asin", false},  {"acos", false}, {"atan", false},
    {"atan2", false}, {"sinh", false}, {"cosh", false},  {"tanh", false}, {"frameaddress", false},
    {"modf", false},
};

static void check_operation(struct amd_build *build, LLVMValueRef instruction)
{
    if (!ir_calls(instruction, "llvm."))
        return;
    const char *name = ir_callee_name(instruction) + strlen("llvm.");
    size_t length = strcspn(name, ".");
    for (size_t i = 0; i < COUNT_OF(missing_operations); i++) {
        const struct missing_operation *missing = &missing_operations[i];
        if (strlen(missing->name) == length && strncmp(name, missing->name, length) == 0 &&
            (!missing->only_for_double || strstr(name, "f64")))
            diag_error(build->diag, ir_location(build->arena, instruction),
                       "%s has no instruction for the operation '%s'", build->arch, name);
    }
}

static uint64_t add_size(uint64_t total, uint64_t size)
{
    return size > UINT64_MAX - total ? UINT64_MAX : total + size;
}

/* The size of the local variables in a constant, less those that are already in `seen`. */
static uint64_t local_size_in(LLVMValueRef value, LLVMTargetDataRef layout, struct map *seen)
{
    if (!LLVMIsAConstant(value) || map_get(seen, value))
        return 0;
    map_put(seen, value, value);
    if (LLVMIsAGlobalValue(value))
        return LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == AMD_LOCAL
                   ? LLVMABISizeOfType(layout, LLVMGlobalGetValueType(value))
                   : 0;
    uint64_t size = 0;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        size = add_size(size, local_size_in(LLVMGetOperand(value, (unsigned)i), layout, seen));
    return size;
}

static uint64_t private_size_of(struct amd_build *build, LLVMValueRef kernel, LLVMValueRef variable)
{
    int64_t count;
    if (ir_constant_int(LLVMGetOperand(variable, 0), &count) &&
        LLVMGetInstructionParent(variable) == LLVMGetEntryBasicBlock(kernel))
        return (uint64_t)count *
               LLVMABISizeOfType(ir_layout(kernel), LLVMGetAllocatedType(variable));
    diag_error(build->diag, ir_location(build->arena, variable),
               "kernel '%s' allocates private memory as it runs, which %s does not allow",
               ir_name(kernel), build->arch);
    return 0;
}

/* Given a choice, LLVM takes an immediate if it can, and otherwise memory. */
static bool has_memory_operand(struct arena *arena, LLVMValueRef call)
{
    size_t length;
    const char *all = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    char *rest = arena_strndup(arena, all, length);
    for (unsigned operand = 0; rest && *rest && *rest != '~';) {
        const char *constraint = strsep(&rest, ",");
        if (strchr(constraint, '*'))
            return true;
        if (*constraint == '=')
            continue;
        bool is_immediate =
            LLVMIsAConstantInt(LLVMGetOperand(call, operand++)) && strpbrk(constraint, "in");
        if (*constraint != '{' && strpbrk(constraint, "moV") && !is_immediate)
            return true;
    }
    return false;
}

/* Whether the directive's operands give its size, or that of its items, as a plain number of whole
 * words. */
static bool reserves_whole_words(const char *directive, const char *operands)
{
    if (strcmp(directive, ".fill") == 0) {
        operands += strcspn(operands, ",\n;(");
        if (*operands++ != ',')
            return false;
    } else if (strcmp(directive, ".zero") != 0 && strcmp(directive, ".space") != 0 &&
               strcmp(directive, ".skip") != 0) {
        return false;
    }
    char *end;
    unsigned long size = strtoul(operands, &end, 0);
    return end != operands && size % 4 == 0 && strchr(",\n", end[strspn(end, " \t")]);
}

/* Returns a directive whose data may not fill whole words, or NULL. */
static const char *find_odd_data(LLVMValueRef call)
{
    static const char *const directives[] = {".byte",  ".short",   ".hword",   ".2byte",  ".value",
                                             ".ascii", ".asciz",   ".string",  ".base64", ".zero",
                                             ".space", ".skip",    ".fill",    ".dc",     ".dcb",
                                             ".ds",    ".sleb128", ".uleb128", ".incbin", ".org"};
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    for (const char *dot = text; (dot = memchr(dot, '.', length - (size_t)(dot - text))); dot++) {
        size_t size = 1;
        while (dot + size < text + length &&
               (isalnum((unsigned char)dot[size]) || dot[size] == '_'))
            size++;
        for (unsigned i = 0; i < COUNT_OF(directives); i++)
            if (strlen(directives[i]) == size && strncasecmp(dot, directives[i], size) == 0 &&
                !reserves_whole_words(directives[i], dot + size))
                return directives[i];
    }
    return NULL;
}

/* LLVM's code generator ends the process at an operand in memory. Its assembler pads with whole
 * instructions, so after part of a word it never reaches the next alignment. */
static void check_assembly(struct amd_build *build, LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction) || !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        return;
    if (has_memory_operand(build->arena, instruction))
        diag_error(build->diag, ir_location(build->arena, instruction),
                   "assembly for %s cannot have an operand in memory", build->arch);
    const char *directive = find_odd_data(instruction);
    if (directive)
        diag_error(build->diag, ir_location(build->arena, instruction),
                   "assembly for %s must be whole words: write '.long' for '%s'", build->arch,
                   directive);
}

static void check_kernel(struct amd_build *build, LLVMValueRef kernel)
{
    uint64_t local_size = 0, private_size = 0;
    struct map seen = {.arena = build->arena};
    ir_values all = ir_instructions(build->arena, kernel);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef instruction = all.items[i];
        check_operation(build, instruction);
        check_assembly(build, instruction);
        if (LLVMIsAAllocaInst(instruction))
            private_size = add_size(private_size, private_size_of(build, kernel, instruction));
        for (int k = 0; k < LLVMGetNumOperands(instruction); k++)
            local_size =
                add_size(local_size, local_size_in(LLVMGetOperand(instruction, (unsigned)k),
                                                   ir_layout(kernel), &seen));
    }
    unsigned local_memory = amd_product_named(build->arch)->local_kib << 10;
    if (local_size > local_memory)
        diag_error(build->diag, amd_kernel_location(build, kernel),
                   "kernel '%s' needs %" PRIu64 " bytes of local memory, but %s has %u",
                   ir_name(kernel), local_size, build->arch, local_memory);
    if (private_size > PRIVATE_MEMORY)
        diag_error(build->diag, amd_kernel_location(build, kernel),
                   "kernel '%s' needs %" PRIu64 " bytes of private memory, more than %s allows",
                   ir_name(kernel), private_size, build->arch);
}

void amd_check_limits(struct amd_build *build)
{
    IR_EACH_FUNCTION (function, build->module)
        if (!LLVMIsDeclaration(function))
            check_kernel(build, function);
}
