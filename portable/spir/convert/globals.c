/* The module's variables and functions. */
#include "ir/handles.h"
#include "ir/signature.h"
#include "portable/spir/convert/converter.h"

#include <string.h>

#define LAYOUT_AFTER_POINTER                                                                       \
    "-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32"         \
    "-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256"            \
    "-v512:512:512-v1024:1024:1024"

void spir_refuse(struct spir_converter *c, const char *what)
{
    if (!c->failed)
        diag_error(c->diag, c->instruction ? ir_location(c->arena, c->instruction) : NOWHERE,
                   "SPIR 1.2 cannot express %s", what);
    c->failed = true;
}

static enum spir_linkage linkage_of(LLVMValueRef global)
{
    switch (LLVMGetLinkage(global)) {
    case LLVMPrivateLinkage:
        return SPIR_PRIVATE;
    case LLVMInternalLinkage:
    case LLVMLinkOnceAnyLinkage:
    case LLVMLinkOnceODRLinkage:
        return SPIR_INTERNAL;
    case LLVMAvailableExternallyLinkage:
        return SPIR_AVAILABLE_EXTERNALLY;
    default:
        return SPIR_EXTERNAL;
    }
}

static void declare_variable(struct spir_converter *c, LLVMValueRef source)
{
    /* LLVM makes the name unique. */
    if (!*ir_name(source))
        LLVMSetValueName2(source, "unnamed", strlen("unnamed"));
    struct spir_global *variable = ARENA_NEW(c->arena, struct spir_global, 1);
    *variable = (struct spir_global){.value = {.kind = SPIR_GLOBAL,
                                               .type = spir_type_of(c, source),
                                               .name = ir_name(source),
                                               .alignment = LLVMGetAlignment(source)},
                                     .linkage = linkage_of(source),
                                     .is_constant = LLVMIsGlobalConstant(source),
                                     .has_unnamed_address =
                                         LLVMGetUnnamedAddress(source) == LLVMGlobalUnnamedAddr};
    LIST_PUSH(c->arena, c->module->variables, variable);
    map_put(&c->values, source, variable);
}

static void define_variable(struct spir_converter *c, LLVMValueRef source)
{
    struct spir_global *variable = map_get(&c->values, source);
    LLVMValueRef initialiser = LLVMGetInitializer(source);
    if (!variable || !initialiser)
        return;
    variable->initialiser = spir_constant_as(c, initialiser, variable->value.type->parts.items[0]);
}

struct spir_global *spir_find_function(struct spir_converter *c, const char *name)
{
    for (unsigned i = 0; i < c->module->functions.count; i++)
        if (strcmp(c->module->functions.items[i]->value.name, name) == 0)
            return c->module->functions.items[i];
    return NULL;
}

struct spir_global *spir_add_function(struct spir_converter *c, const char *name,
                                      spir_types signature, bool is_variadic)
{
    struct spir_type model = {.kind = SPIR_FUNCTION, .number = is_variadic, .parts = signature};
    struct spir_global *function = ARENA_NEW(c->arena, struct spir_global, 1);
    function->value = (struct spir_value){
        .kind = SPIR_GLOBAL,
        .type = spir_pointer_type(c->module, spir_type(c->module, model), IR_PRIVATE),
        .name = name};
    for (unsigned i = 1; i < signature.count; i++) {
        struct spir_value *parameter = ARENA_NEW(c->arena, struct spir_value, 1);
        *parameter = (struct spir_value){.kind = SPIR_PARAMETER, .type = signature.items[i]};
        LIST_PUSH(c->arena, function->parameters, parameter);
    }
    LIST_PUSH(c->arena, c->module->functions, function);
    return function;
}

static const char *spir_name(struct arena *arena, LLVMValueRef function)
{
    struct ir_signature signature;
    if (ir_is_kernel(function) ||
        !ir_parse_signature(arena, ir_name(function), IR_MANGLING_CLANG, &signature))
        return ir_name(function);
    for (unsigned i = 0; i < signature.parameters.count; i++) {
        struct ir_parameter *parameter = &signature.parameters.items[i];
        const struct ir_image *image = parameter->name ? ir_image_of_name(parameter->name) : NULL;
        if (image && strncmp(parameter->name, "ocl_", strlen("ocl_")) == 0)
            parameter->name = image->spir_name;
    }
    return ir_mangle_signature(arena, &signature, IR_MANGLING_SPIR);
}

static void declare_function(struct spir_converter *c, LLVMValueRef source)
{
    if (!*ir_name(source))
        LLVMSetValueName2(source, "unnamed", strlen("unnamed"));
    /* Overloads that differ only in an image's access get one name. Built-ins are then one
     * function. Of a user's, the later keeps the name that it had. */
    const char *name = spir_name(c->arena, source);
    struct spir_global *function = spir_find_function(c, name);
    if (function && LLVMIsDeclaration(source)) {
        map_put(&c->values, source, function);
        return;
    }

    LLVMTypeRef type = LLVMGlobalGetValueType(source);
    spir_types signature = {0};
    LIST_PUSH(c->arena, signature, spir_convert_type(c, LLVMGetReturnType(type)));
    for (unsigned i = 0; i < LLVMCountParams(source); i++)
        LIST_PUSH(c->arena, signature, spir_type_of(c, LLVMGetParam(source, i)));
    function = spir_add_function(c, function ? ir_name(source) : name, signature,
                                 LLVMIsFunctionVarArg(type));
    function->linkage = linkage_of(source);
    function->value.convention = LLVMGetFunctionCallConv(source) == LLVMSPIRKERNELCallConv
                                     ? LLVMSPIRKERNELCallConv
                                     : LLVMSPIRFUNCCallConv;
    function->value.attributes = spir_convert_attributes(c, source);
    map_put(&c->values, source, function);
}

static bool has_counterpart(LLVMValueRef global)
{
    return !ir_name_starts_with(global, "llvm.") &&
           strcmp(ir_name(global), IR_SAMPLER_INITIALISER) != 0 &&
           (!LLVMIsDeclaration(global) || LLVMGetFirstUse(global));
}

static void convert_globals(struct spir_converter *c)
{
    for (LLVMValueRef v = LLVMGetFirstGlobal(c->source); v; v = LLVMGetNextGlobal(v))
        if (has_counterpart(v))
            declare_variable(c, v);
    for (LLVMValueRef v = LLVMGetFirstGlobal(c->source); v; v = LLVMGetNextGlobal(v))
        define_variable(c, v);
    IR_EACH_FUNCTION (function, c->source)
        if (has_counterpart(function))
            declare_function(c, function);
    IR_EACH_FUNCTION (function, c->source)
        if (has_counterpart(function) && !LLVMIsDeclaration(function) && !c->failed)
            spir_convert_body(c, function, map_get(&c->values, function));
}

struct spir_module *spir_convert(struct arena *arena, LLVMModuleRef source,
                                 const struct spir_options *options, bool may_contract,
                                 struct diag *diag)
{
    struct spir_module *module = ARENA_NEW(arena, struct spir_module, 1);
    bool wide = LLVMPointerSize(LLVMGetModuleDataLayout(source)) == sizeof(uint64_t);
    module->arena = arena;
    module->triple = wide ? "spir64-unknown-unknown" : "spir-unknown-unknown";
    module->layout =
        wide ? "e-p:64:64:64" LAYOUT_AFTER_POINTER : "e-p:32:32:32" LAYOUT_AFTER_POINTER;
    module->metadata_type = spir_type(module, (struct spir_type){.kind = SPIR_METADATA});

    struct spir_converter c = {.arena = arena,
                               .module = module,
                               .source = source,
                               .context = LLVMGetModuleContext(source),
                               .types = {.arena = arena},
                               .values = {.arena = arena},
                               .pointees = {.arena = arena},
                               .diag = diag};
    convert_globals(&c);
    if (!c.failed)
        spir_convert_metadata(&c, options, may_contract);
    return c.failed ? NULL : module;
}
