#include "codegen-cpu/target.h"

#include "ir/build.h"

#include <assert.h>
#include <pthread.h>
#include <string.h>

static const struct cpu_target targets[CPU_ISA_COUNT] = {
    [CPU_ISA_SSE42] =
        {.cpu = "x86-64-v2", .features = "", .tune = "nehalem", .lanes = 4, .registers = 16},
    [CPU_ISA_AVX] =
        {.cpu = "x86-64-v2", .features = "+avx", .tune = "ivybridge", .lanes = 8, .registers = 16},
    [CPU_ISA_AVX2] = {.cpu = "x86-64-v3",
                      .features = "",
                      .tune = "skylake",
                      .lanes = 8,
                      .registers = 16,
                      .has_fma = true,
                      .has_half_convert = true,
                      .has_gather = true},
    [CPU_ISA_AVX512] = {.cpu = "x86-64-v4",
                        .features = "",
                        .tune = "icelake-server",
                        .lanes = 16,
                        .registers = 32,
                        .has_fma = true,
                        .has_half_convert = true,
                        .has_gather = true,
                        .has_mask_registers = true},
};

const struct cpu_target *cpu_target_of(enum cpu_isa isa)
{
    return &targets[isa];
}

static void set_text_attribute(LLVMValueRef function, const char *key, const char *value)
{
    LLVMAddAttributeAtIndex(function, IR_FUNCTION,
                            LLVMCreateStringAttribute(ir_context(function), key,
                                                      (unsigned)strlen(key), value,
                                                      (unsigned)strlen(value)));
}

void cpu_set_function_target(LLVMValueRef function, const struct cpu_target *target)
{
    set_text_attribute(function, "target-cpu", target->cpu);
    set_text_attribute(function, "target-features", target->features);
    set_text_attribute(function, "tune-cpu", target->tune);
    /* Without these, LLVM splits 512-bit vectors in two. */
    set_text_attribute(function, "prefer-vector-width", "512");
    set_text_attribute(function, "min-legal-vector-width", "512");
    ir_add_attribute(function, IR_FUNCTION, "nounwind", 0);
    ir_add_attribute(function, IR_FUNCTION, "uwtable", 2);
}

static void register_x86(void)
{
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    LLVMInitializeX86Disassembler();
    /* For cpu_infer_address_spaces(). */
    LLVMInitializeSPIRVTargetInfo();
    LLVMInitializeSPIRVTarget();
    LLVMInitializeSPIRVTargetMC();
}

LLVMTargetMachineRef cpu_create_target(const struct cpu_options *options)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_x86);

    const struct cpu_target *target = cpu_target_of(options->isa);
    LLVMTargetRef x86 = LLVMGetTargetFromName("x86-64");
    assert(x86);
    return LLVMCreateTargetMachine(x86, CPU_TRIPLE, target->cpu, target->features,
                                   options->optimise ? LLVMCodeGenLevelDefault
                                                     : LLVMCodeGenLevelNone,
                                   LLVMRelocPIC, LLVMCodeModelDefault);
}
