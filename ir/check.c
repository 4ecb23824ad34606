#include "ir/check.h"

#include "ir/demangle.h"
#include "ir/describe.h"
#include "ir/features.h"
#include "ir/handles.h"
#include "ir/llvm_helpers.h"
#include "ir/own_names.h"
#include "ir/unreached.h"
#include "support/map.h"

#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

/* The built-ins that the library leaves to a back end. */
static const char *const back_end_builtins[] = {
    "get_work_dim",
    "get_global_size",
    "get_global_id",
    "get_local_size",
    "get_local_id",
    "get_num_groups",
    "get_group_id",
    "get_global_offset",
    "barrier",
    "mem_fence",
    "read_mem_fence",
    "write_mem_fence",
    "get_enqueued_local_size",
    "get_global_linear_id",
    "get_local_linear_id",
    "get_fence",
    "get_max_sub_group_size",
    "get_num_sub_groups",
    "get_enqueued_num_sub_groups",
};
static const char *const group_prefixes[] = {"work_group_", "sub_group_", "get_sub_group_"};

/* Clang declares these itself, under names that are not mangled. */
static const char *const plain_builtins[] = {"printf", IR_SAMPLER_INITIALISER, "__to_global",
                                             "__to_local", "__to_private"};

static const char *const image_prefixes[] = {"read_image", "write_image", "get_image_"};

static bool has_prefix(const char *name, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_starts_with(name, prefixes[i]))
            return true;
    return false;
}

static bool is_one_of(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static bool is_image_function(const char *name)
{
    return has_prefix(name, image_prefixes, COUNT_OF(image_prefixes));
}

static bool is_overloaded(LLVMValueRef function)
{
    return ir_name_starts_with(function, "_Z") && isdigit((unsigned char)ir_name(function)[2]);
}

const char *ir_source_name(struct arena *arena, LLVMValueRef global)
{
    const char *name = ir_shown_name(ir_name(global));
    if (text_starts_with(name, "_Z") && isdigit((unsigned char)name[2])) {
        char *start;
        size_t length = strtoul(name + 2, &start, 10);
        return arena_strndup(arena, start, strnlen(start, length));
    }
    char *qualified = text_starts_with(name, "_Z") ? ir_demangle(name) : NULL;
    if (qualified) {
        name = arena_strdup(arena, qualified);
        free(qualified);
    }
    return text_starts_with(name, IR_KERNEL_BODY_PREFIX) ? name + strlen(IR_KERNEL_BODY_PREFIX)
                                                         : name;
}

static LLVMValueRef callee_of(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
}

static ir_values calls_in(struct arena *arena, LLVMValueRef function)
{
    ir_values calls = {0};
    IR_EACH_BLOCK (block, function)
        IR_EACH_INSTRUCTION (instruction, block)
            if (callee_of(instruction))
                LIST_PUSH(arena, calls, instruction);
    return calls;
}

/* The calls that some kernel can reach. */
static ir_values calls_of_kernels(struct arena *arena, LLVMModuleRef module)
{
    struct map seen = {.arena = arena};
    ir_values functions = {0}, reached = {0};
    IR_EACH_FUNCTION (function, module)
        if (ir_is_kernel(function))
            LIST_PUSH(arena, functions, function);
    for (unsigned i = 0; i < functions.count; i++) {
        ir_values calls = calls_in(arena, functions.items[i]);
        for (unsigned k = 0; k < calls.count; k++) {
            LLVMValueRef callee = callee_of(calls.items[k]);
            LIST_PUSH(arena, reached, calls.items[k]);
            if (!map_get(&seen, callee)) {
                map_put(&seen, callee, callee);
                LIST_PUSH(arena, functions, callee);
            }
        }
    }
    return reached;
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* Line tables give a function a line and no column, so this looks for `word` from there on. */
static struct location find_in_heading(struct arena *arena, LLVMValueRef function, const char *word,
                                       const struct sources *sources)
{
    enum {
        MOST_LINES = 64
    };
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(function, &length);
    if (!length)
        return NOWHERE;
    struct location start = {arena_strndup(arena, file, length), LLVMGetDebugLocLine(function), 1};
    for (unsigned number = start.line; *word && number < start.line + MOST_LINES; number++) {
        const char *line = sources_line(sources, start.file, number);
        if (!line)
            break;
        for (const char *at = strstr(line, word); at; at = strstr(at + 1, word))
            if ((at == line || !is_word_character(at[-1])) && !is_word_character(at[strlen(word)]))
                return (struct location){start.file, number, (unsigned)(at - line) + 1};
        if (strchr(line, '{'))
            break;
    }
    return start;
}

/* Finds an instruction that uses `value`, perhaps through constant expressions. */
static LLVMValueRef find_using_instruction(LLVMValueRef value)
{
    IR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMValueRef found =
            LLVMIsAConstantExpr(user) ? find_using_instruction(user) : LLVMIsAInstruction(user);
        if (found)
            return found;
    }
    return NULL;
}

/* Each `lacked_` function returns the name of what is needed and the device lacks, or NULL. */

static const char *lacked_feature(const struct ir_feature *feature,
                                  const struct ir_features *device)
{
    for (const char *const *macro = device->macros; feature && *macro; macro++)
        if (strcmp(*macro, feature->macro) == 0)
            return NULL;
    return feature ? feature->name : NULL;
}

static const char *lacked_by_call(struct arena *arena, LLVMValueRef callee,
                                  const struct ir_features *device)
{
    const char *name = ir_source_name(arena, callee);
    if (!device->has_images && LLVMIsDeclaration(callee)) {
        if (strcmp(name, IR_SAMPLER_INITIALISER) == 0)
            return "samplers";
        if (is_overloaded(callee) && is_image_function(name))
            return "images";
    }
    return lacked_feature(ir_feature_of_call(callee, name), device);
}

static void check_args(struct arena *arena, LLVMValueRef kernel, const struct ir_features *device,
                       struct diag *diag)
{
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        struct container_arg arg = ir_describe_arg(kernel, i, arena);
        const char *lacked =
            lacked_feature(ir_feature_of_type(LLVMTypeOf(LLVMGetParam(kernel, i))), device);
        if (!device->has_images && arg.kind == CONTAINER_ARG_IMAGE)
            lacked = "images";
        if (!device->has_images && arg.kind == CONTAINER_ARG_SAMPLER)
            lacked = "samplers";
        if (lacked)
            diag_error(diag, find_in_heading(arena, kernel, arg.name, diag->sources),
                       "the %s device does not support %s: argument '%s' of kernel '%s'",
                       device->device, lacked, arg.name, ir_name(kernel));
    }
}

static void report_lack(struct arena *arena, LLVMValueRef instruction, const char *lacked,
                        const struct ir_features *device, struct diag *diag)
{
    if (lacked && instruction)
        diag_error(diag, ir_location(arena, instruction), "the %s device does not support %s",
                   device->device, lacked);
}

bool ir_check_features(LLVMModuleRef module, const struct ir_features *features, struct diag *diag)
{
    struct arena arena = {0};
    unsigned errors = diag->errors;
    IR_EACH_FUNCTION (function, module)
        if (ir_is_kernel(function) && !LLVMIsDeclaration(function))
            check_args(&arena, function, features, diag);

    ir_values calls = calls_of_kernels(&arena, module);
    for (unsigned i = 0; i < calls.count; i++)
        report_lack(&arena, calls.items[i],
                    lacked_by_call(&arena, callee_of(calls.items[i]), features), features, diag);
    for (LLVMValueRef v = LLVMGetFirstGlobal(module); v; v = LLVMGetNextGlobal(v))
        report_lack(&arena, find_using_instruction(v),
                    lacked_feature(ir_feature_of_variable(v), features), features, diag);
    arena_free(&arena);
    return diag->errors == errors;
}

/* A depth-first search of the call graph. */
struct search {
    struct arena *arena;
    struct map entered, left;
    ir_values path;
    struct diag *diag;
};

static void report_cycle(struct search *search, LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);
    struct text cycle = {0};
    for (unsigned i = 0; i < search->path.count; i++)
        if (cycle.length || search->path.items[i] == callee)
            text_format(&cycle, "'%s' calls ",
                        ir_source_name(search->arena, search->path.items[i]));
    diag_error(search->diag, ir_location(search->arena, call),
               "recursion is not allowed in OpenCL C: %s'%s'", cycle.bytes,
               ir_source_name(search->arena, callee));
    text_free(&cycle);
}

static void search_calls(struct search *search, LLVMValueRef function)
{
    map_put(&search->entered, function, function);
    LIST_PUSH(search->arena, search->path, function);
    ir_values calls = calls_in(search->arena, function);
    for (unsigned i = 0; i < calls.count; i++) {
        LLVMValueRef callee = callee_of(calls.items[i]);
        if (!map_get(&search->entered, callee))
            search_calls(search, callee);
        else if (!map_get(&search->left, callee))
            report_cycle(search, calls.items[i]);
    }
    search->path.count--;
    map_put(&search->left, function, function);
}

bool ir_check_recursion(LLVMModuleRef module, struct diag *diag)
{
    struct arena arena = {0};
    struct search search = {&arena, {.arena = &arena}, {.arena = &arena}, {0}, diag};
    unsigned errors = diag->errors;
    IR_EACH_FUNCTION (function, module)
        if (!map_get(&search.entered, function))
            search_calls(&search, function);
    arena_free(&arena);
    return diag->errors == errors;
}

static void report_undefined_call(struct arena *arena, LLVMValueRef call, struct diag *diag)
{
    diag_error(diag, ir_location(arena, call),
               "undefined function '%s': it is declared, but has no definition",
               ir_source_name(arena, callee_of(call)));
}

bool ir_must_be_defined(LLVMValueRef function)
{
    return !LLVMGetIntrinsicID(function) && !is_overloaded(function) &&
           !ir_is_of_pipes_or_enqueue(function) && !ir_name_starts_with(function, IR_AMD_BUILTIN) &&
           !is_one_of(ir_name(function), plain_builtins, COUNT_OF(plain_builtins));
}

bool ir_check_undefined(LLVMModuleRef module, struct diag *diag)
{
    struct arena arena = {0};
    unsigned errors = diag->errors;
    IR_EACH_FUNCTION (function, module) {
        ir_values calls = calls_in(&arena, function);
        for (unsigned i = 0; i < calls.count; i++) {
            LLVMValueRef callee = callee_of(calls.items[i]);
            if (LLVMIsDeclaration(callee) && ir_must_be_defined(callee))
                report_undefined_call(&arena, calls.items[i], diag);
        }
    }
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable;
         variable = LLVMGetNextGlobal(variable))
        if (LLVMIsDeclaration(variable) && LLVMGetFirstUse(variable))
            diag_error(diag, ir_location(&arena, find_using_instruction(variable)),
                       "undefined variable '%s': it is declared, but has no definition",
                       ir_name(variable));
    arena_free(&arena);
    return diag->errors == errors;
}

static bool is_back_end_builtin(const char *name)
{
    return is_one_of(name, back_end_builtins, COUNT_OF(back_end_builtins)) ||
           has_prefix(name, group_prefixes, COUNT_OF(group_prefixes)) || is_image_function(name);
}

static bool is_missing_overload(LLVMValueRef function)
{
    struct arena arena = {0};
    bool is_missing = LLVMIsDeclaration(function) && is_overloaded(function) &&
                      !is_back_end_builtin(ir_source_name(&arena, function)) &&
                      !ir_is_of_pipes_or_enqueue(function);
    arena_free(&arena);
    return is_missing;
}

bool ir_check_undefined_overloads(LLVMModuleRef module, struct diag *diag)
{
    ir_define_unreached(module, is_missing_overload);
    struct arena arena = {0};
    unsigned errors = diag->errors;
    ir_values calls = calls_of_kernels(&arena, module);
    for (unsigned i = 0; i < calls.count; i++) {
        if (is_missing_overload(callee_of(calls.items[i])))
            report_undefined_call(&arena, calls.items[i], diag);
    }
    arena_free(&arena);
    return diag->errors == errors;
}
