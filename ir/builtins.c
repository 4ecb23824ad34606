/* Link the built-ins that a module calls.
 *
 * They are gathered in a module of their own first, so that nothing inside the library can bind
 * to a user's function of the same name. The archive holds element-wise built-ins for scalars
 * only; a vector overload is made here, as one scalar call per element.
 */
#include "ir/builtins.h"

#include "ir/build.h"
#include "ir/builtins/archive.h"
#include "ir/mangle.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PARAMETERS = 3 /* of an element-wise built-in */
};

__asm__(".pushsection .rodata\n"
        ".balign 16\n"
        "ir_builtins_archive: .incbin \"" IOC_BUILTINS_ARCHIVE "\"\n"
        ".popsection");
extern const char ir_builtins_archive[] __attribute__((visibility("hidden")));

struct gathering {
    struct arena arena;
    LLVMModuleRef library; /* the built-ins gathered so far */
    bool failed;
};

static int compare_with_entry(const void *name, const void *entry)
{
    return strcmp(name, ir_builtins_archive + ((const struct archive_entry *)entry)->name);
}

static const struct archive_entry *find_entry(const char *name)
{
    const struct archive *archive = (const struct archive *)ir_builtins_archive;
    return bsearch(name, archive->entries, archive->count, sizeof(*archive->entries),
                   compare_with_entry);
}

/* The linker prints a warning when these differ. */
static void copy_target(LLVMModuleRef to, LLVMModuleRef from)
{
    LLVMSetTarget(to, LLVMGetTarget(from));
    LLVMSetDataLayout(to, LLVMGetDataLayoutStr(from));
}

/* Returns the archive's function `name`, or NULL if there is none. */
static LLVMValueRef load(struct gathering *gathering, const char *name)
{
    const struct archive_entry *entry = name ? find_entry(name) : NULL;
    if (!entry)
        return NULL;
    LLVMValueRef loaded = LLVMGetNamedFunction(gathering->library, name);
    if (loaded)
        return loaded;

    LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(
        ir_builtins_archive + entry->module, entry->module_size, "built-ins", false);
    LLVMModuleRef piece = NULL;
    if (LLVMGetBitcodeModuleInContext2(LLVMGetModuleContext(gathering->library), bitcode, &piece)) {
        gathering->failed = true;
        return NULL;
    }
    copy_target(piece, gathering->library);
    LLVMSetLinkage(LLVMGetNamedFunction(piece, name), LLVMExternalLinkage);
    gathering->failed |= LLVMLinkModules2(gathering->library, piece);
    return LLVMGetNamedFunction(gathering->library, name);
}

/* Turns convert_int4_sat into convert_int_sat. */
static const char *without_width(struct arena *arena, const char *name)
{
    if (strncmp(name, "convert_", strlen("convert_")) != 0)
        return name;
    size_t start = strcspn(name, "0123456789");
    const char *rest = name + start + strspn(name + start, "0123456789");
    return arena_format(arena, "%.*s%s", (int)start, name, rest);
}

/* Returns the function that computes one element of the vector built-in `mangled`, or NULL. */
static LLVMValueRef load_for_element(struct gathering *gathering, const char *mangled)
{
    struct arena *arena = &gathering->arena;
    const char *name = without_width(arena, ir_unmangled_name(arena, mangled));
    const char *lane_name = arena_format(arena, "lane_%s", name);
    LLVMValueRef lane = load(gathering, ir_mangle_for_elements(arena, lane_name, mangled));
    return lane ? lane : load(gathering, ir_mangle_for_elements(arena, name, mangled));
}

static bool is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

/* Whether `whole` is `element` with vectors of one length. A user may declare anything. */
static bool is_vector_form(LLVMValueRef whole, LLVMValueRef element)
{
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(whole));
    unsigned count = LLVMCountParams(element);
    if (ir_scalar_type(result) != LLVMGetReturnType(LLVMGlobalGetValueType(element)) ||
        LLVMCountParams(whole) != count || count > MAX_PARAMETERS)
        return false;
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(whole, i));
        LLVMTypeRef scalar = LLVMTypeOf(LLVMGetParam(element, i));
        if (type != scalar && type != ir_like(result, scalar))
            return false;
    }
    return true;
}

/* `pointee` is the element type behind a pointer parameter. */
static LLVMValueRef element_of(LLVMBuilderRef builder, LLVMValueRef parameter, LLVMValueRef lane,
                               LLVMTypeRef pointee)
{
    if (is_vector(LLVMTypeOf(parameter)))
        return LLVMBuildExtractElement(builder, parameter, lane, "");
    if (LLVMGetTypeKind(LLVMTypeOf(parameter)) == LLVMPointerTypeKind)
        return LLVMBuildInBoundsGEP2(builder, pointee, parameter, &lane, 1, "");
    return parameter;
}

static void define_by_elements(LLVMValueRef whole, LLVMValueRef element)
{
    LLVMContextRef context = ir_context(whole);
    LLVMTypeRef int_type = LLVMInt32TypeInContext(context);
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(whole));
    /* A second result comes last, and is an int or of the first one's type. */
    const char *name = ir_name(element);
    LLVMTypeRef pointee = name[strlen(name) - 1] == 'i' ? int_type : ir_scalar_type(type);

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, whole, ""));
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef lane = ir_int(int_type, i);
        LLVMValueRef args[MAX_PARAMETERS];
        for (unsigned p = 0; p < LLVMCountParams(whole); p++)
            args[p] = element_of(builder, LLVMGetParam(whole, p), lane, pointee);
        LLVMValueRef call = ir_call(builder, element, args, LLVMCountParams(whole));
        LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(element));
        result = LLVMBuildInsertElement(builder, result, call, lane, "");
    }
    LLVMBuildRet(builder, result);
    LLVMDisposeBuilder(builder);
}

/* Returns whether the library now defines `declaration`. */
static bool gather(struct gathering *gathering, LLVMValueRef declaration)
{
    const char *name = ir_name(declaration);
    LLVMTypeRef type = LLVMGlobalGetValueType(declaration);
    LLVMValueRef exact = load(gathering, name);
    if (exact)
        return LLVMGlobalGetValueType(exact) == type;
    if (!is_vector(LLVMGetReturnType(type)))
        return false;

    LLVMValueRef element = load_for_element(gathering, name);
    if (!element || !is_vector_form(declaration, element))
        return false;
    LLVMValueRef whole = LLVMAddFunction(gathering->library, name, type);
    LLVMSetFunctionCallConv(whole, LLVMGetFunctionCallConv(declaration));
    ir_add_attribute(whole, IR_FUNCTION, "alwaysinline", 0);
    ir_add_attribute(whole, IR_FUNCTION, "nounwind", 0);
    define_by_elements(whole, element);
    return true;
}

static void hide_definitions(LLVMModuleRef module)
{
    IR_EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
    }
    for (LLVMValueRef table = LLVMGetFirstGlobal(module); table; table = LLVMGetNextGlobal(table))
        LLVMSetLinkage(table, LLVMInternalLinkage);
}

bool ir_link_builtins(LLVMModuleRef module, struct diag *diag)
{
    struct gathering gathering = {
        .library = LLVMModuleCreateWithNameInContext("built-ins", LLVMGetModuleContext(module))};
    struct arena *arena = &gathering.arena;
    copy_target(gathering.library, module);

    LIST(const char *) names = {0};
    IR_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
            gather(&gathering, function))
            LIST_PUSH(arena, names, arena_strdup(arena, ir_name(function)));
    }

    hide_definitions(gathering.library);
    for (unsigned i = 0; i < names.count; i++)
        LLVMSetLinkage(LLVMGetNamedFunction(gathering.library, names.items[i]),
                       LLVMExternalLinkage);
    bool linked = !LLVMLinkModules2(module, gathering.library) && !gathering.failed;
    for (unsigned i = 0; linked && i < names.count; i++)
        LLVMSetLinkage(LLVMGetNamedFunction(module, names.items[i]), LLVMInternalLinkage);

    if (!linked)
        diag_error(diag, NOWHERE, "cannot link the built-in library");
    arena_free(arena);
    return linked;
}
