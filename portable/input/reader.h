/* The steps of ir_read_input. Each leaves alone what is already in the front end's form. */
#ifndef IOC_PORTABLE_INPUT_READER_H
#define IOC_PORTABLE_INPUT_READER_H

#include "ir/llvm_helpers.h"
#include "ir/signature.h"
#include "portable/input/input.h"
#include "support/map.h"

struct input_reader {
    const struct ir_input *input;
    struct arena *arena;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    struct diag *diag;
    bool retypes_pipes_and_queues;
};

/* Appends the translator's bitcode for a SPIR-V module. Returns false after reporting. */
bool input_translate_spirv(const struct ir_input *input, struct text *bitcode, struct diag *diag);

/* Runs `work` in a child process, and passes on what it appends to `result` and reports. If it
 * crashes or runs out of time or memory, reports that `name` is damaged. */
bool input_isolate(void (*work)(const void *argument, struct text *result, struct diag *diag),
                   const void *argument, const char *name, struct text *result, struct diag *diag);

/* A step fails by reporting an error. */
void input_attach_kernel_metadata(struct input_reader *reader);
void input_split_kernels(struct input_reader *reader);
void input_check_subset(struct input_reader *reader);
void input_tidy(struct input_reader *reader);
void input_respell_names(struct input_reader *reader);
void input_retype_handles(struct input_reader *reader);
void input_complete_kernel_metadata(struct input_reader *reader);
void input_set_conventions(struct input_reader *reader);
void input_contract(struct input_reader *reader);
void input_mask_shifts(struct input_reader *reader);

/* Whether the module is SPIR 1.2 or the SPIR-V translator's, rather than Clang's. */
bool input_is_foreign(const struct input_reader *reader);
/* Whether the module is SPIR 1.2, rather than Clang's or the SPIR-V translator's. */
bool input_is_spir(const struct input_reader *reader);

/* Maps each parameter and instruction that is an image, a sampler or an event to the type that it
 * should have, and each function that returns one to that type. */
struct map input_find_handles(struct input_reader *reader);
/* The type of a built-in's parameter if that is an image, a sampler or an event; or NULL. */
LLVMTypeRef input_handle_type(LLVMContextRef context, const struct ir_signature *signature,
                              unsigned index);
/* The translator gives such a function pipes of either access, whatever its name says. */
bool input_is_pipe_query(const char *name);
/* Reads the signature of an overloaded function, if it agrees in length with the function's. */
bool input_signature(struct arena *arena, LLVMValueRef function, struct ir_signature *signature);

#endif
