#include "codegen-cpu/target.h"

#include "codegen-cpu/lower/lower.h"
#include "ir/llvm_helpers.h"

#include <assert.h>
#include <elf.h>
#include <pthread.h>

enum {
    STACK_ALIGNMENT = 16,
    MXCSR_DENORMALS_ARE_ZERO = 0x40,
    MXCSR_FLUSH_TO_ZERO = 0x8000,
    FPCR_FLUSH_TO_ZERO = 1 << 24 /* inputs and results alike */
};

static const struct cpu_family x86 = {
    .elf_machine = EM_X86_64,
    .linker_emulation = "-melf_x86_64",
    .get_mode = "llvm.x86.sse.stmxcsr",
    .set_mode = "llvm.x86.sse.ldmxcsr",
    .mode_is_in_memory = true,
    .flush_denormals = MXCSR_DENORMALS_ARE_ZERO | MXCSR_FLUSH_TO_ZERO,
    .streaming_fence = "llvm.x86.sse.sfence",
    .saving_attribute = "no_caller_saved_registers",
    .saving_convention = LLVMCCallConv,
    /* LLVM would clear the upper halves of the registers after restoring them. */
    .saving_features = "-vzeroupper",
    .calls_half_helpers = true,
};

/* LLD aligns its segments to 64 KiB, which suits pages of 4, 16 and 64 KiB. */
static const struct cpu_family aarch64 = {
    .elf_machine = EM_AARCH64,
    .linker_emulation = "-maarch64linux",
    .get_mode = "llvm.aarch64.get.fpcr",
    .set_mode = "llvm.aarch64.set.fpcr",
    .flush_denormals = FPCR_FLUSH_TO_ZERO,
    .saving_convention = LLVMPreserveAllCallConv,
    .saving_features = "",
    .minimum_heeds_signalling_nans = true,
};

static const struct cpu_system x86_linux = {"x86_64-unknown-linux-gnu", &x86, "libm.so.6", true,
                                            false};
static const struct cpu_system windows = {"x86_64-w64-windows-gnu", &x86, NULL, false, true};
static const struct cpu_system arm_linux = {"aarch64-unknown-linux-gnu", &aarch64, "libm.so.6",
                                            true, false};
/* API level 23 is the first with the symbol `stdout`. The triple makes LLVM leave x18 alone. */
static const struct cpu_system android = {"aarch64-unknown-linux-android23", &aarch64, "libm.so",
                                          false, false};

/* Measured on x86. No instruction set has yet needed its own. */
static const struct cpu_costs costs = {.contiguous = 3,
                                       .gather = 20,
                                       .divide = 12,
                                       .per_lane = 60,
                                       .real_latency = 4,
                                       .multiply_latency = 10,
                                       .largest_pass = 1600,
                                       .cache_ways = 8,
                                       .private_bytes = 16 * 1024};

#define NEON(its_system)                                                                           \
    {.system = (its_system),                                                                       \
     .costs = &costs,                                                                              \
     .cpu = "generic",                                                                             \
     .features = "+neon",                                                                          \
     .tune = "generic",                                                                            \
     .lanes = 4,                                                                                   \
     .registers = 32,                                                                              \
     .estimates = CPU_ESTIMATES_NEON,                                                              \
     .has_fma = true,                                                                              \
     .has_half_convert = true,                                                                     \
     .has_unsigned_convert = true}

#define SSE42(its_system)                                                                          \
    {.system = (its_system),                                                                       \
     .costs = &costs,                                                                              \
     .cpu = "x86-64-v2",                                                                           \
     .features = "",                                                                               \
     .tune = "nehalem",                                                                            \
     .lanes = 4,                                                                                   \
     .registers = 16,                                                                              \
     .estimates = CPU_ESTIMATES_SSE}

#define AVX(its_system)                                                                            \
    {.system = (its_system),                                                                       \
     .costs = &costs,                                                                              \
     .cpu = "x86-64-v2",                                                                           \
     .features = "+avx",                                                                           \
     .tune = "ivybridge",                                                                          \
     .lanes = 8,                                                                                   \
     .registers = 16,                                                                              \
     .estimates = CPU_ESTIMATES_SSE}

#define AVX2(its_system)                                                                           \
    {.system = (its_system),                                                                       \
     .costs = &costs,                                                                              \
     .cpu = "x86-64-v3",                                                                           \
     .features = "",                                                                               \
     .tune = "skylake",                                                                            \
     .lanes = 8,                                                                                   \
     .registers = 16,                                                                              \
     .estimates = CPU_ESTIMATES_SSE,                                                               \
     .has_fma = true,                                                                              \
     .has_half_convert = true,                                                                     \
     .has_gather = true}

#define AVX512(its_system)                                                                         \
    {.system = (its_system),                                                                       \
     .costs = &costs,                                                                              \
     .cpu = "x86-64-v4",                                                                           \
     .features = "",                                                                               \
     .tune = "icelake-server",                                                                     \
     .lanes = 16,                                                                                  \
     .registers = 32,                                                                              \
     .estimates = CPU_ESTIMATES_AVX512,                                                            \
     .has_fma = true,                                                                              \
     .has_half_convert = true,                                                                     \
     .has_unsigned_convert = true,                                                                 \
     .has_gather = true,                                                                           \
     .has_mask_registers = true}

static const struct cpu_target targets[CPU_ISA_COUNT] = {
    [CPU_ISA_SSE42] = SSE42(&x86_linux),   [CPU_ISA_SSE42_WINDOWS] = SSE42(&windows),
    [CPU_ISA_AVX] = AVX(&x86_linux),       [CPU_ISA_AVX_WINDOWS] = AVX(&windows),
    [CPU_ISA_AVX2] = AVX2(&x86_linux),     [CPU_ISA_AVX2_WINDOWS] = AVX2(&windows),
    [CPU_ISA_AVX512] = AVX512(&x86_linux), [CPU_ISA_AVX512_WINDOWS] = AVX512(&windows),
    [CPU_ISA_AARCH64] = NEON(&arm_linux),  [CPU_ISA_AARCH64_ANDROID] = NEON(&android),
};

const struct cpu_target *cpu_target_of(enum cpu_isa isa)
{
    return &targets[isa];
}

void cpu_set_function_target(LLVMValueRef function, const struct cpu_target *target)
{
    ir_set_text_attribute(function, "target-cpu", target->cpu);
    ir_set_text_attribute(function, "target-features", target->features);
    ir_set_text_attribute(function, "tune-cpu", target->tune);
    /* Without these, LLVM splits 512-bit vectors in two. */
    ir_set_text_attribute(function, "prefer-vector-width", "512");
    ir_set_text_attribute(function, "min-legal-vector-width", "512");
    ir_add_attribute(function, IR_FUNCTION, "nounwind", 0);
    ir_add_attribute(function, IR_FUNCTION, "uwtable", 2);
}

void cpu_avoid_gathers(LLVMValueRef function, const struct cpu_target *target)
{
    if (target->has_gather)
        ir_set_text_attribute(function, "target-features", "+prefer-no-gather,+prefer-no-scatter");
}

void cpu_align_spills(LLVMValueRef function, const struct cpu_target *target)
{
    unsigned register_size = 4 * target->lanes;
    if (register_size > STACK_ALIGNMENT)
        ir_add_attribute(function, IR_FUNCTION, "alignstack", register_size);
}

static void register_targets(void)
{
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    LLVMInitializeX86Disassembler();
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
    LLVMInitializeAArch64AsmParser();
    LLVMInitializeAArch64Disassembler();
    /* For cpu_infer_address_spaces(). */
    LLVMInitializeSPIRVTargetInfo();
    LLVMInitializeSPIRVTarget();
    LLVMInitializeSPIRVTargetMC();
}

void cpu_register_targets(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_targets);
}

LLVMTargetMachineRef cpu_create_target(const struct cpu_options *options)
{
    cpu_register_targets();
    const struct cpu_target *target = cpu_target_of(options->isa);
    LLVMTargetRef back_end = NULL;
    LLVMGetTargetFromTriple(target->system->triple, &back_end, NULL);
    assert(back_end);
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(back_end, target->system->triple, target->cpu, target->features,
                                options->optimise ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone,
                                LLVMRelocPIC, LLVMCodeModelDefault);
    /* Unoptimised AArch64 would use it, and it knows only address space 0. */
    LLVMSetTargetMachineGlobalISel(machine, false);
    return machine;
}
