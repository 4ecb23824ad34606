/* Refusals in place of the readers and writers that this tree does not have yet. */
#include "ir/input/input.h"
#include "ir/spir/spir.h"
#include "ir/spirv/spirv.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

#ifdef NO_input
enum ir_format ir_recognise(const void *bytes, size_t size)
{
    return IR_FORMAT_OTHER;
}

LLVMModuleRef ir_read_input(const struct ir_input *input, LLVMContextRef context, struct diag *diag)
{
    diag_error(diag, NOWHERE, "reading '%s' is not supported yet", input->name);
    return NULL;
}
#endif

#ifdef NO_spir
bool spir_write(LLVMModuleRef module, const struct spir_options *options, struct text *bitcode,
                struct text *listing, struct diag *diag)
{
    diag_error(diag, NOWHERE, "writing SPIR is not supported yet");
    return false;
}
#endif

#ifdef NO_spirv
bool ir_spirv_write(LLVMModuleRef module, const struct ir_spirv_options *options,
                    struct text *result, struct diag *diag)
{
    diag_error(diag, NOWHERE, "writing SPIR-V is not supported yet");
    return false;
}

bool ir_spirv_disassemble(const void *bytes, size_t size, struct text *result, struct diag *diag)
{
    return false;
}

void ir_spirv_serve_if_asked(char **argv)
{
}
#endif
