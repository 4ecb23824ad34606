#include "codegen-cpu/debug/describe.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum {
    DW_ATE_UNSIGNED = 7,
    DW_OP_PLUS_UCONST = 0x23
};

/* The frame `work_item` and these names are what tools/gdb/ioc.py reads. Backtraces show the
 * arguments, which are numbers. The others have one for each dimension. */
static const struct variable {
    const char *name;
    enum cpu_param param;
    bool is_argument;
} work_item_variables[] = {
    {"x", CPU_GLOBAL_ID, true},
    {"y", CPU_GLOBAL_ID + 1, true},
    {"z", CPU_GLOBAL_ID + 2, true},
    {"global_id", CPU_GLOBAL_ID, false},
    {"local_id", CPU_LOCAL_ID, false},
    {"group_id", CPU_GROUP_ID, false},
    {"global_size", CPU_GLOBAL_SIZE, false},
    {"local_size", CPU_LOCAL_SIZE, false},
};

static LLVMMetadataRef describe(struct cpu_build *build, LLVMMetadataRef kernel,
                                LLVMValueRef function, const char *name, unsigned line)
{
    LLVMMetadataRef file = LLVMDIScopeGetFile(kernel);
    bool optimised = build->options->optimise;
    if (!build->debug) {
        build->debug = LLVMCreateDIBuilder(build->module);
        LLVMDIBuilderCreateCompileUnit(build->debug, LLVMDWARFSourceLanguageOpenCL, file, "ioc",
                                       strlen("ioc"), optimised, "", 0, 0, "", 0,
                                       build->options->debug_info ? LLVMDWARFEmissionFull
                                                                  : LLVMDWARFEmissionLineTablesOnly,
                                       0, false, false, "", 0, "", 0);
    }
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(build->debug, file, NULL, 0, 0);
    LLVMMetadataRef scope =
        LLVMDIBuilderCreateFunction(build->debug, file, name, strlen(name), "", 0, file, line, type,
                                    true, true, line, LLVMDIFlagArtificial, optimised);
    LLVMDIBuilderFinalizeSubprogram(build->debug, scope);
    LLVMSetSubprogram(function, scope);
    return LLVMDIBuilderCreateDebugLocation(build->context, line, 0, scope, NULL);
}

/* Regions keep the kernel's source positions but have no description of their own. Inlining them
 * into a described function makes the kernel appear as a function inlined there. A debuggable
 * kernel is not inlined, and a breakpoint on its heading should not stop in the loops. */
LLVMMetadataRef cpu_describe_loops(struct cpu_build *build, const struct cpu_kernel_state *kernel,
                                   LLVMValueRef function)
{
    if (!kernel->subprogram || cpu_is_debuggable(build->options))
        return NULL;
    return describe(build, kernel->subprogram, function, ir_name(function),
                    LLVMDISubprogramGetLine(kernel->subprogram));
}

/* An unsigned number, or an array of `count` of them. */
static LLVMMetadataRef create_type(LLVMDIBuilderRef debug, const char *name, uint64_t bits,
                                   uint64_t count)
{
    LLVMMetadataRef type = LLVMDIBuilderCreateBasicType(debug, name, strlen(name), bits,
                                                        DW_ATE_UNSIGNED, LLVMDIFlagZero);
    LLVMMetadataRef range = LLVMDIBuilderGetOrCreateSubrange(debug, 0, (int64_t)count);
    return count ? LLVMDIBuilderCreateArrayType(debug, count * bits, 0, type, &range, 1) : type;
}

void cpu_describe_bytes(struct cpu_build *build, LLVMValueRef global, const char *name)
{
    LLVMMetadataRef type =
        create_type(build->debug, "uchar", 8, LLVMGetArrayLength2(LLVMGlobalGetValueType(global)));
    LLVMGlobalSetMetadata(global, LLVMGetMDKindIDInContext(build->context, "dbg", strlen("dbg")),
                          LLVMDIBuilderCreateGlobalVariableExpression(
                              build->debug, NULL, name, strlen(name), "", 0, NULL, 0, type, true,
                              LLVMDIBuilderCreateExpression(build->debug, NULL, 0), NULL, 0));
}

static LLVMMetadataRef create_variable(LLVMDIBuilderRef debug, LLVMMetadataRef scope,
                                       const struct variable *variable)
{
    const char *name = variable->name;
    LLVMMetadataRef type = create_type(debug, "size_t", 64, variable->is_argument ? 0 : 3);
    if (variable->is_argument)
        return LLVMDIBuilderCreateParameterVariable(debug, scope, name, strlen(name),
                                                    variable->param - CPU_GLOBAL_ID + 1, NULL, 0,
                                                    type, false, LLVMDIFlagZero);
    return LLVMDIBuilderCreateAutoVariable(debug, scope, name, strlen(name), NULL, 0, type, false,
                                           LLVMDIFlagZero, 0);
}

LLVMMetadataRef cpu_describe_work_item(struct cpu_build *build,
                                       const struct cpu_kernel_state *kernel, LLVMValueRef function,
                                       LLVMValueRef params)
{
    if (!kernel->subprogram)
        return NULL;
    LLVMMetadataRef place = describe(build, kernel->subprogram, function, "work_item", 0);
    for (unsigned i = 0; i < COUNT_OF(work_item_variables); i++) {
        const struct variable *variable = &work_item_variables[i];
        uint64_t offset[] = {DW_OP_PLUS_UCONST, variable->param * sizeof(uint64_t)};
        LLVMDIBuilderInsertDeclareRecordAtEnd(
            build->debug, params,
            create_variable(build->debug, LLVMGetSubprogram(function), variable),
            LLVMDIBuilderCreateExpression(build->debug, offset, COUNT_OF(offset)), place,
            LLVMGetInstructionParent(params));
    }
    return place;
}
