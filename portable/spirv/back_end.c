/* LLVM's SPIR-V back end, in a process of its own: it has global state, and it answers IR that it
 * does not know with an abort or a crash. Bitcode goes in and SPIR-V comes out. */
#include "ir/serialise.h"
#include "portable/spirv/spirv.h"
#include "portable/spirv/writer.h"
#include "support/process.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <llvm-c/TargetMachine.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define NAME "LLVM's SPIR-V back end"
#define REQUEST "--internal-spirv-back-end"

static _Noreturn void fail(const char *reason)
{
    (void)fprintf(stderr, "%s\n", reason ? reason : "it cannot read its input");
    _exit(1);
}

/* The back end follows chains of values by recursion. */
static void grow_stack(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        (void)setrlimit(RLIMIT_STACK, &limit);
    }
}

static LLVMMemoryBufferRef translate(LLVMModuleRef module, const char *triple)
{
    LLVMInitializeSPIRVTargetInfo();
    LLVMInitializeSPIRVTarget();
    LLVMInitializeSPIRVTargetMC();
    LLVMInitializeSPIRVAsmPrinter();
    /* The back end looks up a format's address space in the wrong function, and may then demand
     * this extension. Formats are always `constant`, so finish.c takes it out again. */
    const char *const options[] = {NAME, "-spirv-ext=+SPV_INTEL_subgroups,+" SPIRV_RELAXED_PRINTF};
    LLVMParseCommandLineOptions(COUNT_OF(options), options, NULL);
    char *why = NULL;
    LLVMTargetRef target;
    if (LLVMGetTargetFromTriple(triple, &target, &why))
        fail(why);
    /* Any higher level runs passes that would undo the legalisation. */
    LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
        target, triple, "", "", LLVMCodeGenLevelNone, LLVMRelocDefault, LLVMCodeModelDefault);
    LLVMSetTarget(module, triple);
    LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(machine));
    LLVMMemoryBufferRef output;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &why) ||
        LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &why, &output))
        fail(why);
    return output;
}

void ir_spirv_serve_if_asked(char **argv)
{
    if (!argv[0] || !argv[1] || strcmp(argv[1], REQUEST) != 0 || !argv[2])
        return;
    LLVMInstallFatalErrorHandler(fail);
    grow_stack();
    char *why = NULL;
    LLVMMemoryBufferRef input;
    LLVMModuleRef module;
    if (LLVMCreateMemoryBufferWithSTDIN(&input, &why) ||
        LLVMParseBitcodeInContext2(LLVMContextCreate(), input, &module))
        fail(why);
    LLVMMemoryBufferRef output = translate(module, argv[2]);
    size_t size = LLVMGetBufferSize(output);
    if (fwrite(LLVMGetBufferStart(output), 1, size, stdout) != size || fflush(stdout) != 0)
        fail("it cannot write its output");
    _exit(0);
}

bool spirv_run_back_end(LLVMModuleRef module, unsigned minor_version, struct text *result,
                        struct diag *diag)
{
    char triple[64];
    (void)snprintf(triple, sizeof triple, "spirv%uv1.%u-unknown-unknown",
                   8 * LLVMPointerSize(LLVMGetModuleDataLayout(module)), minor_version);
    struct text bitcode = {0};
    ir_write_bitcode(module, &bitcode);
    const char *const args[] = {NAME, REQUEST, triple, NULL};
    struct process process = {.path = "/proc/self/exe", .args = args, .input = &bitcode};
    struct process_result run;
    bool exited = process_run(&process, &run, diag), ok = exited && run.status == 0;
    if (ok)
        text_append(result, run.output.bytes, run.output.length);
    else if (exited)
        diag_error(diag, NOWHERE, NAME " cannot translate this program: %.*s",
                   (int)strcspn(run.errors.bytes, "\n"), run.errors.bytes);
    process_result_free(&run);
    text_free(&bitcode);
    return ok;
}
