#ifndef IOC_IR_INPUT_SPIRV_EDITS_H
#define IOC_IR_INPUT_SPIRV_EDITS_H

#include "ir/input/input.h"
#include "ir/spirv/binary.h"

struct edited_spirv {
    struct text bytes;
    /* The built-ins of OpenCL C 1.2, which every target has, would lose orders and scopes. */
    bool needs_opencl_2;
};

/* Makes a copy of a valid SPIR-V module that suits the translator for LLVM `version`, with the
 * specialisation constants set. Returns false after reporting. */
bool input_edit_spirv(const struct ir_input *input, unsigned version, struct edited_spirv *result,
                      struct diag *diag);

/* A part of the above: respells the instructions that older translators abort on. */
void input_simplify_spirv_code(struct spirv_binary *binary);

#endif
