/* SPIR-V out of portable IR. Everything here is safe to call on several threads. */
#ifndef IOC_PORTABLE_SPIRV_SPIRV_H
#define IOC_PORTABLE_SPIRV_SPIRV_H

#include "support/arena.h"
#include "support/diag.h"

#include <llvm-c/Types.h>

#define IR_SPIRV_NEWEST_MINOR 6

/* Set `arena` and leave the rest zero. */
struct ir_spirv_files {
    struct arena *arena;
    LIST(const char *) names;
};

struct ir_spirv_options {
    bool optimise;
    bool lines;           /* keep source positions, as OpLine */
    bool allow_undefined; /* for an object: keep what is not a kernel, and import what is missing */
    unsigned minor_version; /* SPIR-V 1.N; version 1.0 holds all of OpenCL C 1.2 */
    struct text *llvm;      /* if set, receives the last IR before translation */
    struct text *bitcode;   /* if set, becomes the last IR that has its source positions */
    /* If set, receives the source files, which the module then names only by their index. */
    struct ir_spirv_files *files;
};

/* Appends a valid SPIR-V binary to `result`. `module` is the front end's spir or spir64 IR without
 * the built-in library, and is not changed. Returns false after reporting. */
bool ir_spirv_write(LLVMModuleRef module, const struct ir_spirv_options *options,
                    struct text *result, struct diag *diag);

/* Checks any bytes with SPIRV-Tools. Returns false after appending the reason to `why`. */
bool ir_spirv_validate(const void *bytes, size_t size, struct text *why);

/* Appends the assembly text of a SPIR-V binary to `result`. Returns false after reporting. */
bool ir_spirv_disassemble(const void *bytes, size_t size, struct text *result, struct diag *diag);

/* ir_spirv_write runs LLVM's back end in a second copy of this program, so `main` must begin with
 * this call. In that copy it does not return. */
void ir_spirv_serve_if_asked(char **argv);

#endif
