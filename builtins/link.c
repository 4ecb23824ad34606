/* Link the built-ins that a module calls.
 *
 * They are gathered in a module of their own first, so that nothing inside the library can bind
 * to a user's function of the same name. The archive holds element-wise built-ins for scalars
 * only; a vector overload is made here, as one scalar call per element.
 */
#include "builtins/link.h"

#include "builtins/archive.h"
#include "ir/llvm_helpers.h"
#include "ir/signature.h"

#include <fnmatch.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PARAMETERS = 4 /* of an element-wise built-in */
};

__asm__(".pushsection .rodata\n"
        ".balign 16\n"
        "ir_builtins_archive: .incbin \"" IOC_BUILTINS_ARCHIVE "\"\n"
        ".popsection");
extern const char ir_builtins_archive[] __attribute__((visibility("hidden")));

/* A declaration, and the archive's function for it or for one of its elements. */
struct request {
    LLVMValueRef declaration;
    const struct archive_entry *entry;
};

typedef LIST(struct request) request_list;

static const char *name_of(const struct archive_entry *entry)
{
    return ir_builtins_archive + entry->name;
}

static int compare_with_entry(const void *name, const void *entry)
{
    return strcmp(name, name_of(entry));
}

static const struct archive_entry *find_entry(const char *name)
{
    const struct archive *archive = (const struct archive *)ir_builtins_archive;
    return bsearch(name, archive->entries, archive->count, sizeof(*archive->entries),
                   compare_with_entry);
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

static const struct archive_entry *find_source(struct arena *arena, const char *mangled)
{
    const struct archive_entry *entry = find_entry(mangled);
    struct ir_signature scalar;
    if (entry || !ir_parse_signature(arena, mangled, IR_MANGLING_CLANG, &scalar))
        return entry;
    for (unsigned i = 0; i < scalar.parameters.count; i++)
        scalar.parameters.items[i].lanes = 0;
    scalar.name = without_width(arena, scalar.name);
    struct ir_signature lane = scalar;
    lane.name = arena_format(arena, "lane_%s", scalar.name);
    entry = find_entry(ir_mangle_signature(arena, &lane, IR_MANGLING_CLANG));
    return entry ? entry : find_entry(ir_mangle_signature(arena, &scalar, IR_MANGLING_CLANG));
}

static bool is_collective(const char *mangled)
{
    return fnmatch("_Z[0-9][0-9]@(sub|work)_group_@(any|all|broadcast[!_]|reduce_|scan_)*", mangled,
                   FNM_EXTMATCH) == 0;
}

static request_list find_requests(struct arena *arena, LLVMModuleRef module, bool with_collectives)
{
    request_list requests = {0};
    IR_EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function) || !LLVMGetFirstUse(function) ||
            (!with_collectives && is_collective(ir_name(function))))
            continue;
        const struct archive_entry *entry = find_source(arena, ir_name(function));
        if (entry)
            LIST_PUSH(arena, requests, (struct request){function, entry});
    }
    return requests;
}

/* The linker prints a warning when these differ. */
static void copy_target(LLVMModuleRef to, LLVMModuleRef from)
{
    LLVMSetTarget(to, LLVMGetTarget(from));
    LLVMSetDataLayout(to, LLVMGetDataLayoutStr(from));
}

/* Loads all that is requested from the module that holds `entry`. Each run of the linker walks
 * the whole of `library`, so one run per function would be slow. */
static bool load(LLVMModuleRef library, const struct archive_entry *entry, request_list requests)
{
    LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(
        ir_builtins_archive + entry->module, entry->module_size, "built-ins", false);
    LLVMModuleRef piece = NULL;
    if (LLVMGetBitcodeModuleInContext2(LLVMGetModuleContext(library), bitcode, &piece))
        return false;
    copy_target(piece, library);
    for (unsigned i = 0; i < requests.count; i++) {
        const struct archive_entry *wanted = requests.items[i].entry;
        if (wanted->module == entry->module)
            LLVMSetLinkage(LLVMGetNamedFunction(piece, name_of(wanted)), LLVMExternalLinkage);
    }
    return !LLVMLinkModules2(library, piece);
}

static bool load_all(LLVMModuleRef library, request_list requests)
{
    for (unsigned i = 0; i < requests.count; i++) {
        const struct archive_entry *entry = requests.items[i].entry;
        if (!LLVMGetNamedFunction(library, name_of(entry)) && !load(library, entry, requests))
            return false;
    }
    return true;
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
    if (!is_vector(result) ||
        ir_scalar_type(result) != LLVMGetReturnType(LLVMGlobalGetValueType(element)) ||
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

/* Returns the library's definition for `request`, or NULL if the declaration has another type. */
static LLVMValueRef definition_for(LLVMModuleRef library, struct request request)
{
    const char *name = ir_name(request.declaration);
    LLVMTypeRef type = LLVMGlobalGetValueType(request.declaration);
    LLVMValueRef source = LLVMGetNamedFunction(library, name_of(request.entry));
    if (strcmp(name, name_of(request.entry)) == 0)
        return LLVMGlobalGetValueType(source) == type ? source : NULL;
    if (!is_vector_form(request.declaration, source))
        return NULL;

    LLVMValueRef whole = LLVMAddFunction(library, name, type);
    LLVMSetFunctionCallConv(whole, LLVMGetFunctionCallConv(request.declaration));
    ir_add_attribute(whole, IR_FUNCTION, "alwaysinline", 0);
    ir_add_attribute(whole, IR_FUNCTION, "nounwind", 0);
    define_by_elements(whole, source);
    return whole;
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

/* Consumes `library`. Only what was requested is visible to the linker, and only while it runs. */
static bool link_requested(struct arena *arena, LLVMModuleRef module, LLVMModuleRef library,
                           request_list requests)
{
    hide_definitions(library);
    LIST(const char *) names = {0};
    for (unsigned i = 0; i < requests.count; i++) {
        LLVMValueRef definition = definition_for(library, requests.items[i]);
        if (definition) {
            LLVMSetLinkage(definition, LLVMExternalLinkage);
            LIST_PUSH(arena, names, arena_strdup(arena, ir_name(definition)));
        }
    }
    if (LLVMLinkModules2(module, library))
        return false;
    for (unsigned i = 0; i < names.count; i++)
        LLVMSetLinkage(LLVMGetNamedFunction(module, names.items[i]), LLVMInternalLinkage);
    return true;
}

static bool link_builtins(LLVMModuleRef module, bool with_collectives, struct diag *diag)
{
    struct arena arena = {0};
    request_list requests = find_requests(&arena, module, with_collectives);
    LLVMModuleRef library =
        LLVMModuleCreateWithNameInContext("built-ins", LLVMGetModuleContext(module));
    copy_target(library, module);

    bool linked = load_all(library, requests);
    if (linked)
        linked = link_requested(&arena, module, library, requests);
    else
        LLVMDisposeModule(library);
    if (!linked)
        diag_error(diag, NOWHERE, "cannot link the built-in library");
    arena_free(&arena);
    return linked;
}

bool ir_link_builtins(LLVMModuleRef module, struct diag *diag)
{
    return link_builtins(module, false, diag);
}

bool ir_link_builtins_with_collectives(LLVMModuleRef module, struct diag *diag)
{
    return link_builtins(module, true, diag);
}
