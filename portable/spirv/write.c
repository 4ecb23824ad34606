/* Portable IR to SPIR-V: the stages in order, and what happens when one fails. */
#include "ir/features.h"
#include "ir/mangle.h"
#include "ir/serialise.h"
#include "portable/input/input.h"
#include "portable/spirv/spirv.h"
#include "portable/spirv/writer.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>
#include <sys/param.h>

enum outcome {
    WRITTEN,
    FAULT_IN_PROGRAM,
    FAULT_IN_TRANSLATION
};

static struct location first_call(struct arena *arena, LLVMModuleRef module, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    LLVMUseRef use = function ? LLVMGetFirstUse(function) : NULL;
    return use && LLVMIsAInstruction(LLVMGetUser(use)) ? ir_location(arena, LLVMGetUser(use))
                                                       : NOWHERE;
}

/* A function that is still imported is neither defined nor a built-in that SPIR-V has. */
static bool check_imports(const struct spirv_binary *binary, LLVMModuleRef original,
                          struct diag *diag)
{
    unsigned errors = diag->errors;
    for (unsigned i = 0; i < binary->sections[SPIRV_DECORATIONS].count; i++) {
        const struct spirv_instruction *note = binary->sections[SPIRV_DECORATIONS].items[i];
        const uint32_t *words = note->operands.items;
        if (note->op != SpvOpDecorate || words[1] != SpvDecorationLinkageAttributes ||
            words[note->operands.count - 1] != SpvLinkageTypeImport ||
            spirv_definition(binary, words[0])->op != SpvOpFunction)
            continue;
        const char *name = spirv_string(note, 2);
        diag_error(diag, first_call(binary->arena, original, name),
                   "undefined function '%s': it is declared, but has no definition",
                   ir_unmangled_name(binary->arena, name));
    }
    return diag->errors == errors;
}

static void number_files(struct spirv_writer *writer, struct ir_spirv_files *files)
{
    for (unsigned i = 0; i < writer->lines.count; i++) {
        const char *name = writer->lines.items[i].file;
        unsigned index = 0;
        while (index < files->names.count && strcmp(files->names.items[index], name) != 0)
            index++;
        if (index == files->names.count)
            LIST_PUSH(files->arena, files->names, arena_strdup(files->arena, name));
        writer->lines.items[i].file = arena_format(writer->arena, "%u", index);
    }
}

static void make_ir(struct spirv_writer *writer, const struct ir_spirv_options *options)
{
    spirv_prepare(writer, options->allow_undefined);
    spirv_lower_builtins(writer);
    spirv_lower_enqueue(writer);
    spirv_optimise(writer, options->optimise);
    spirv_legalise(writer);
    if (options->bitcode) {
        text_free(options->bitcode);
        ir_write_bitcode(writer->module, options->bitcode);
    }
    if (options->lines)
        spirv_mark_lines(writer);
    if (options->files)
        number_files(writer, options->files);
    spirv_hide_initialisers(writer);
    LLVMStripModuleDebugInfo(writer->module);
}

static enum outcome make_binary(const struct spirv_writer *writer, LLVMModuleRef original,
                                const struct ir_spirv_options *options, struct text *bytes,
                                struct diag *diag, struct diag *faults)
{
    struct spirv_binary binary;
    unsigned version = MAX(options->minor_version, ir_calls_lane_functions(original) ? 3U : 0U);
    /* The back end takes pipes and queues to have come with 1.1. */
    bool pretends = version == 0 && ir_uses_pipes_or_enqueue(original);
    if (!spirv_run_back_end(writer->module, pretends ? 1 : version, bytes, faults))
        return FAULT_IN_TRANSLATION;
    if (spirv_parse(writer->arena, bytes, &binary)) {
        if (pretends)
            binary.version = SPIRV_VERSION(0);
        spirv_resolve_stand_ins(writer, &binary);
        if (!spirv_restore_initialisers(writer, &binary, diag))
            return FAULT_IN_PROGRAM;
        spirv_finish(writer, &binary);
        spirv_add_scopes(&binary);
        if (!options->allow_undefined && !check_imports(&binary, original, diag))
            return FAULT_IN_PROGRAM;
        text_free(bytes);
        spirv_serialise(&binary, bytes);
    }
    struct text why = {0};
    bool valid = ir_spirv_validate(bytes->bytes, bytes->length, &why);
    if (!valid)
        diag_error(faults, NOWHERE, "cannot express this program in valid SPIR-V: %s", why.bytes);
    text_free(&why);
    return valid ? WRITTEN : FAULT_IN_TRANSLATION;
}

/* Reports a fault in the program to `diag`, and one in translation to `faults`. */
static enum outcome attempt(LLVMModuleRef module, const struct ir_spirv_options *options,
                            struct text *result, struct diag *diag, struct diag *faults)
{
    /* Constants belong to a context, so editing them needs a context of our own. */
    LLVMContextRef context = LLVMContextCreate();
    struct text bytes = {0};
    ir_write_bitcode(module, &bytes);
    struct arena arena = {0};
    struct spirv_writer writer = {
        .arena = &arena,
        .module = ir_read_bitcode(&bytes, context),
        .builder = LLVMCreateBuilderInContext(context),
    };
    text_free(&bytes);
    enum outcome outcome = FAULT_IN_PROGRAM;
    if (!ir_uses_pipes_or_enqueue(module) ||
        ir_retype_pipes_and_queues(writer.module, writer.builder, &arena)) {
        make_ir(&writer, options);
        outcome = make_binary(&writer, module, options, &bytes, diag, faults);
    } else {
        diag_error(diag, NOWHERE,
                   "SPIR-V cannot express a pipe, a queue or an event that is used as a pointer");
    }
    if (outcome == WRITTEN) {
        text_append(result, bytes.bytes, bytes.length);
        if (options->llvm)
            ir_write_text(writer.module, false, options->llvm);
    }
    text_free(&bytes);
    LLVMDisposeBuilder(writer.builder);
    LLVMDisposeModule(writer.module);
    LLVMContextDispose(context);
    arena_free(&arena);
    return outcome;
}

bool ir_spirv_write(LLVMModuleRef module, const struct ir_spirv_options *options,
                    struct text *result, struct diag *diag)
{
    if (LLVMGetNamedGlobal(module, "llvm.global_ctors")) {
        diag_error(diag, NOWHERE,
                   "SPIR-V output cannot run the constructors of program-scope objects");
        return false;
    }
    struct diag first = {0};
    enum outcome outcome =
        attempt(module, options, result, diag, options->optimise ? &first : diag);
    if (outcome == FAULT_IN_TRANSLATION && options->optimise) {
        /* The optimiser has more forms than the legaliser knows, and drivers optimise anyway. */
        struct ir_spirv_options plain = *options;
        plain.optimise = false;
        outcome = attempt(module, &plain, result, diag, diag);
        const char *reason = diag_first_error(&first)->text;
        if (outcome == WRITTEN)
            diag_remark(diag, NOWHERE, "the SPIR-V is not optimised; when optimised: %.*s",
                        (int)strcspn(reason, "\n"), reason);
    }
    diag_free(&first);
    return outcome == WRITTEN;
}
