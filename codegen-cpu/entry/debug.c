/* Debug information for entry points.
 *
 * Regions keep the kernel's source positions but have no description of their own. Inlining them
 * into a described entry point makes the kernel appear as a function inlined there.
 */
#include "codegen-cpu/entry/nest.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

LLVMMetadataRef nest_describe(const struct nest *self)
{
    struct cpu_build *build = self->build;
    const char *name = ir_name(self->function);
    LLVMMetadataRef kernel = self->path->kernel->subprogram;
    if (!kernel)
        return NULL;
    LLVMMetadataRef file = LLVMDIScopeGetFile(kernel);
    unsigned line = LLVMDISubprogramGetLine(kernel);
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
    LLVMMetadataRef entry =
        LLVMDIBuilderCreateFunction(build->debug, file, name, strlen(name), "", 0, file, line, type,
                                    true, true, line, LLVMDIFlagArtificial, optimised);
    LLVMDIBuilderFinalizeSubprogram(build->debug, entry);
    LLVMSetSubprogram(self->function, entry);
    return LLVMDIBuilderCreateDebugLocation(build->context, line, 0, entry, NULL);
}
