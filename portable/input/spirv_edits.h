#ifndef IOC_PORTABLE_INPUT_SPIRV_EDITS_H
#define IOC_PORTABLE_INPUT_SPIRV_EDITS_H

#include "portable/input/input.h"
#include "portable/spirv/binary.h"

enum {
    SPIRV_LLVM_BACK_END = 43 /* among Khronos's generators; it writes for Clang 22 and for ioc */
};

struct edited_spirv {
    struct text bytes;
    /* The built-ins of OpenCL C 1.2, which every target has, would lose orders and scopes. */
    bool needs_opencl_2;
};

/* Edits `size` bytes of any words in place, and returns their new size. */
size_t input_tidy_spirv_words(struct arena *arena, uint32_t *words, size_t size);

/* Work for input_isolate. Appends a mended copy of the module in the text `argument`, which may
 * still be invalid, or nothing if it cannot be parsed. */
void input_mend_spirv(const void *argument, struct text *result, struct diag *diag);

/* Puts each block after those that dominate it. The Khronos translator keeps LLVM's order. */
void input_sort_spirv_blocks(struct spirv_binary *binary);

/* Puts each function's variables first. The translator leaves those of inlined calls in place. */
void input_hoist_spirv_variables(struct spirv_binary *binary);

bool input_spirv_has(const struct spirv_binary *binary, SpvCapability capability);

/* Where one branch has several edges to a block, SPIR-V wants one entry in a phi, and LLVM one for
 * each edge. The Khronos translator converts in neither direction. */
enum phi_entries {
    PHI_BY_BLOCK,
    PHI_BY_EDGE /* only for a valid module */
};
void input_list_spirv_phis(struct spirv_binary *binary, enum phi_entries wanted);

/* Makes a copy of a valid SPIR-V module that suits the translator for LLVM `version`, with the
 * specialisation constants set. Returns false after reporting. */
bool input_edit_spirv(const struct ir_input *input, unsigned version, struct edited_spirv *result,
                      struct diag *diag);

/* Parts of the above, which respell what older translators abort on or misread. */
void input_simplify_spirv_constants(struct spirv_binary *binary);
void input_load_spirv_samplers(struct spirv_binary *binary);
void input_load_spirv_built_ins(struct spirv_binary *b);
void input_simplify_spirv_code(struct spirv_binary *binary);
/* Appends code for the value of `old` and returns its id, or returns 0 to keep `old`. */
uint32_t input_expand_spirv_arithmetic(struct spirv_binary *b, struct spirv_instruction *old);
/* Removes the names of what is not defined. */
void input_drop_spirv_names(struct spirv_binary *b);

#endif
