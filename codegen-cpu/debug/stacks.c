/* The C library's swapcontext would make a system call at each switch, and Android has none. */
#include "codegen-cpu/debug/stacks.h"

#include <elf.h>
#include <string.h>

struct stack_code {
    const char *save; /* pushes the registers that a callee must keep */
    const char *enter, *exchange;
};

/* The directives end a backtrace at the top of the new stack. */
static const struct stack_code x86 = {
    .save = "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n",
    .enter = "mov %rsp, (%rdi); mov %rdi, %rsp; .cfi_undefined %rip\n"
             "mov %rdx, %rdi; call *%rsi; ud2",
    .exchange = "mov (%rdi), %rax; mov %rsp, (%rdi); mov %rax, %rsp; mov %esi, %eax\n"
                "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret",
};

/* A callee also owns the 32 bytes above its return address. */
static const struct stack_code windows = {
    .save = "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15; push %rsi\n"
            "push %rdi; sub $$160, %rsp\n"
            ".irp n,6,7,8,9,10,11,12,13,14,15\nmovups %xmm\\n, 16*\\n-96(%rsp)\n.endr\n",
    .enter = "mov %rsp, (%rcx); lea -32(%rcx), %rsp; mov %r8, %rcx; call *%rdx; ud2",
    .exchange = "mov (%rcx), %rax; mov %rsp, (%rcx); mov %rax, %rsp; mov %edx, %eax\n"
                ".irp n,6,7,8,9,10,11,12,13,14,15\nmovups 16*\\n-96(%rsp), %xmm\\n\n.endr\n"
                "add $$160, %rsp; pop %rdi\n"
                "pop %rsi; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret",
};

static const struct stack_code aarch64 = {
    .save = "stp x29, x30, [sp, -160]!; stp x19, x20, [sp, 16]; stp x21, x22, [sp, 32]\n"
            "stp x23, x24, [sp, 48]; stp x25, x26, [sp, 64]; stp x27, x28, [sp, 80]\n"
            "stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]; stp d12, d13, [sp, 128]\n"
            "stp d14, d15, [sp, 144]\n",
    .enter = "mov x9, sp; str x9, [x0]; mov sp, x0; .cfi_undefined x30\n"
             "mov x0, x2; blr x1; brk 1",
    .exchange = "ldr x10, [x0]; mov x9, sp; str x9, [x0]; mov sp, x10; mov w0, w1\n"
                "ldp d14, d15, [sp, 144]; ldp d12, d13, [sp, 128]; ldp d10, d11, [sp, 112]\n"
                "ldp d8, d9, [sp, 96]; ldp x27, x28, [sp, 80]; ldp x25, x26, [sp, 64]\n"
                "ldp x23, x24, [sp, 48]; ldp x21, x22, [sp, 32]; ldp x19, x20, [sp, 16]\n"
                "ldp x29, x30, [sp], 160; ret",
};

static const struct stack_code *code_for(const struct cpu_build *build)
{
    if (build->target->system->is_windows)
        return &windows;
    return build->target->system->family->elf_machine == EM_AARCH64 ? &aarch64 : &x86;
}

static LLVMValueRef define(struct cpu_build *build, const char *name, LLVMTypeRef type,
                           const char *body)
{
    LLVMValueRef function = LLVMAddFunction(build->module, name, type);
    cpu_set_function_target(function, build->target);
    ir_add_attribute(function, IR_FUNCTION, "naked", 0);
    ir_add_attribute(function, IR_FUNCTION, "noinline", 0);

    const char *text = arena_format(build->scratch, "%s%s", code_for(build)->save, body);
    LLVMTypeRef plain = LLVMFunctionType(LLVMVoidTypeInContext(build->context), NULL, 0, false);
    LLVMValueRef code = LLVMGetInlineAsm(plain, text, strlen(text), "", 0, true, false,
                                         LLVMInlineAsmDialectATT, false);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(build->context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(build->context, function, ""));
    LLVMBuildCall2(builder, plain, code, NULL, 0, "");
    LLVMBuildUnreachable(builder);
    LLVMDisposeBuilder(builder);
    return function;
}

static LLVMValueRef call(struct cpu_build *build, const char *name, const char *body,
                         LLVMValueRef *args, unsigned count)
{
    LLVMTypeRef types[count];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(args[i]);
    LLVMValueRef function = LLVMGetNamedFunction(build->module, name);
    if (!function)
        function = define(build, name, LLVMFunctionType(build->i32, types, count, false), body);
    return ir_call(build->builder, function, args, count);
}

LLVMValueRef cpu_enter_stack(struct cpu_build *build, LLVMValueRef top, LLVMValueRef function,
                             LLVMValueRef argument)
{
    LLVMValueRef args[] = {top, function, argument};
    return call(build, "__ioc_enter_stack", code_for(build)->enter, args, COUNT_OF(args));
}

LLVMValueRef cpu_switch_stacks(struct cpu_build *build, LLVMValueRef top, unsigned message)
{
    LLVMValueRef args[] = {top, ir_int(build->i32, message)};
    return call(build, "__ioc_switch_stacks", code_for(build)->exchange, args, COUNT_OF(args));
}
