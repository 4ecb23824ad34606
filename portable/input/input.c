#include "ir/serialise.h"
#include "portable/input/edit_bridge.h"
#include "portable/input/reader.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <stdlib.h>
#include <string.h>

#define LAYOUT_AFTER_POINTER                                                                       \
    "-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"

/* Clang gives its SPIR-V triples the same IR as its SPIR ones. */
static const struct {
    const char *architecture;
    unsigned pointer_bits;
} architectures[] = {{"spir", 32}, {"spir64", 64}, {"spirv32", 32}, {"spirv64", 64}};

/* Named metadata that the front end has too. */
static const char *const kept_metadata[] = {"llvm.", "ioc.", "opencl.ocl.version",
                                            "opencl.spir.version"};

static void ignore_diagnostic(LLVMDiagnosticInfoRef info, void *unused)
{
    (void)info, (void)unused;
}

/* LLVM's C API gives `NAME:LINE:COLUMN: error: TEXT`, then the line and a caret, as one string. */
static void report_syntax_error(const char *why, const char *name, struct diag *diag)
{
    static const char label[] = ": error: ";
    struct diag_record record = {DIAG_ERROR, .in_log = why};
    const char *rest = why + (strncmp(why, name, strlen(name)) == 0 ? strlen(name) : 0);
    if (rest[0] == ':' && rest[1] != ' ') {
        char *end;
        record.where = (struct location){name, (unsigned)strtoul(rest + 1, &end, 10), 0};
        record.where.column = *end ? (unsigned)strtoul(end + 1, &end, 10) : 0;
        rest = end;
    }
    rest += strncmp(rest, label, strlen(label)) == 0 ? strlen(label) : 0;
    record.text = arena_strndup(&diag->arena, rest, strcspn(rest, "\n"));
    diag_add(diag, record);
}

static void parse(struct input_reader *reader)
{
    const struct ir_input *input = reader->input;
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(input->bytes, input->size, input->name);
    char *why = NULL;
    if (input->skips_unused)
        reader->module = edit_bridge_read_used(buffer, reader->context, &why);
    else
        (void)LLVMParseIRInContext2(reader->context, buffer, &reader->module, &why);
    if (!why)
        return;
    if (ir_recognise(input->bytes, input->size) == IR_FORMAT_LLVM_TEXT) {
        report_syntax_error(why, input->name, reader->diag);
        return;
    }
    const char *reason = strstr(why, "error: ");
    reason = reason ? reason + strlen("error: ") : why;
    diag_error(reader->diag, NOWHERE, "'%s' is damaged, or is bitcode of a later LLVM: %.*s",
               input->name, (int)strcspn(reason, "\n"), reason);
}

static void set_target(struct input_reader *reader)
{
    const struct ir_input *input = reader->input;
    const char *triple = LLVMGetTarget(reader->module);
    /* A version may follow, as in spirv64v1.2. */
    size_t end = strnlen(triple, strlen("spirv"));
    end = strncmp(triple, "spirv", end) == 0 ? end + strcspn(triple + end, "-v")
                                             : strcspn(triple, "-");
    const char *architecture = arena_strndup(reader->arena, triple, end);
    unsigned bits = 0;
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        if (strcmp(architecture, architectures[i].architecture) == 0)
            bits = architectures[i].pointer_bits;

    if (!bits)
        diag_error(reader->diag, NOWHERE,
                   "'%s' is not portable: its target triple is '%s', not spir or spir64",
                   input->name, triple);
    else if (input->pointer_bits && bits != input->pointer_bits)
        diag_error(reader->diag, NOWHERE,
                   "'%s' is a %u-bit module, and the target needs a %u-bit one", input->name, bits,
                   input->pointer_bits);
    LLVMSetTarget(reader->module, bits == 64 ? "spir64-unknown-unknown" : "spir-unknown-unknown");
    LLVMSetDataLayout(reader->module,
                      bits == 64 ? "e" LAYOUT_AFTER_POINTER : "e-p:32:32" LAYOUT_AFTER_POINTER);
    /* LLVM names a module with no source after its file, and outputs must not depend on that. */
    size_t length = 0;
    if (strcmp(LLVMGetSourceFileName(reader->module, &length), input->name) == 0)
        LLVMSetSourceFileName(reader->module, "program", strlen("program"));
}

static void verify(struct input_reader *reader)
{
    char *why = NULL;
    if (LLVMVerifyModule(reader->module, LLVMReturnStatusAction, &why))
        diag_error(reader->diag, NOWHERE, "'%s' is not a valid module: %.*s", reader->input->name,
                   (int)strcspn(why, "\n"), why);
    LLVMDisposeMessage(why);
}

static void drop_foreign_metadata(struct input_reader *reader)
{
    LLVMNamedMDNodeRef next = NULL;
    for (LLVMNamedMDNodeRef node = LLVMGetFirstNamedMetadata(reader->module); node; node = next) {
        next = LLVMGetNextNamedMetadata(node);
        size_t length = 0;
        const char *name = LLVMGetNamedMetadataName(node, &length);
        bool kept = false;
        for (size_t i = 0; i < COUNT_OF(kept_metadata); i++)
            kept |= strncmp(name, kept_metadata[i], strlen(kept_metadata[i])) == 0;
        if (!kept)
            edit_bridge_erase_named_metadata(node);
    }
}

static void (*const steps[])(struct input_reader *) = {
    parse,
    set_target,
    input_attach_kernel_metadata,
    input_split_kernels, /* before `verify`, which refuses calls to kernels */
    verify,
    input_check_subset,
    input_tidy,
    input_respell_names,
    input_mask_shifts, /* before anything folds constants */
    input_retype_handles,
    input_complete_kernel_metadata,
    input_set_conventions,
    input_contract,
    drop_foreign_metadata,
    verify,
};

/* Frees nothing, since its process ends when it returns. */
static void read_module(const void *input, struct text *bitcode, struct diag *diag)
{
    struct arena arena = {0};
    struct input_reader reader = {
        .input = input, .arena = &arena, .context = LLVMContextCreate(), .diag = diag};
    reader.builder = LLVMCreateBuilderInContext(reader.context);
    LLVMContextSetDiagnosticHandler(reader.context, ignore_diagnostic, NULL);
    for (size_t i = 0; i < COUNT_OF(steps) && !diag->errors; i++)
        steps[i](&reader);
    if (diag->errors)
        return;
    ir_write_bitcode(reader.module, bitcode);
    /* The verifier misses some damage. What would stop the parent must stop this process. */
    ir_read_bitcode(bitcode, LLVMContextCreate());
}

LLVMModuleRef ir_read_input(const struct ir_input *input, LLVMContextRef context, struct diag *diag)
{
    struct ir_input llvm = *input;
    struct text translated = {0}, bitcode = {0};
    bool ok = true;
    if (ir_recognise(input->bytes, input->size) == IR_FORMAT_SPIRV) {
        ok = input_translate_spirv(input, &translated, diag);
        llvm.bytes = translated.bytes;
        llvm.size = translated.length;
    }
    ok = ok && input_isolate(read_module, &llvm, input->name, &bitcode, diag);
    LLVMModuleRef module = ok ? ir_read_bitcode(&bitcode, context) : NULL;
    text_free(&translated);
    text_free(&bitcode);
    return module;
}
