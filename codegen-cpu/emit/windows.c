#include "codegen-cpu/emit/windows.h"

#include "codegen-cpu/target.h"
#include "container/cpu_windows.h"
#include "ir/llvm_helpers.h"

#include <assert.h>
#include <string.h>

/* Windows grows a stack only when the page just below it is touched. This reads each page of the
 * %rax bytes that its caller is about to take, from the top, and changes no register. */
static const char stack_probe[] = ".text\n"
                                  ".globl " CPU_STACK_PROBE "\n"
                                  ".seh_proc " CPU_STACK_PROBE "\n" CPU_STACK_PROBE ":\n"
                                  "push %rcx; .seh_stackalloc 8; .seh_endprologue\n"
                                  "xor %ecx, %ecx\n"
                                  "1: add $4096, %rcx; cmp %rax, %rcx; cmova %rax, %rcx\n"
                                  "neg %rcx; testb %al, 16(%rsp,%rcx); neg %rcx\n"
                                  "cmp %rax, %rcx; jb 1b\n"
                                  "pop %rcx; ret\n"
                                  ".seh_endproc\n";

struct glue {
    LLVMContextRef context;
    LLVMModuleRef module;
    struct arena arena;
    ir_values rows;
};

static LLVMValueRef define(struct glue *glue, const char *name, LLVMValueRef value)
{
    LLVMValueRef global = LLVMAddGlobal(glue->module, LLVMTypeOf(value), name);
    LLVMSetInitializer(global, value);
    return global;
}

/* As a struct cpu_symbol. */
static void add_row(struct glue *glue, const char *name, LLVMValueRef address, bool is_import)
{
    LLVMValueRef text =
        define(glue, "", LLVMConstStringInContext2(glue->context, name, strlen(name), false));
    LLVMSetLinkage(text, LLVMPrivateLinkage);
    LLVMSetGlobalConstant(text, true);
    LLVMValueRef fields[] = {text, address,
                             ir_int(LLVMInt64TypeInContext(glue->context), is_import)};
    LIST_PUSH(&glue->arena, glue->rows,
              LLVMConstStructInContext(glue->context, fields, COUNT_OF(fields), false));
}

static void add_export(struct glue *glue, const char *name)
{
    if (!LLVMGetNamedGlobal(glue->module, name))
        add_row(glue, name, LLVMAddGlobal(glue->module, LLVMInt8TypeInContext(glue->context), name),
                false);
}

/* A function is a jump through its pointer. `stdout` is the pointer. */
static void add_import(struct glue *glue, const char *name)
{
    bool is_function = strcmp(name, "stdout") != 0;
    const char *pointer = is_function ? arena_format(&glue->arena, "ioc_import.%s", name) : name;
    if (LLVMGetNamedGlobal(glue->module, pointer))
        return;
    add_row(glue, name,
            define(glue, pointer, LLVMConstNull(LLVMPointerTypeInContext(glue->context, 0))), true);
    const char *jump =
        arena_format(&glue->arena, ".globl %s; %s: jmp *%s(%%rip)\n", name, name, pointer);
    if (is_function)
        LLVMAppendModuleInlineAsm(glue->module, jump, strlen(jump));
}

static void define_table(struct glue *glue, const struct cpu_symbols *symbols)
{
    add_export(glue, CPU_CONSTRUCTORS_SYMBOL);
    for (unsigned i = 0; i < symbols->exports.count; i++)
        add_export(glue, symbols->exports.items[i]);
    for (unsigned i = 0; i < symbols->imports.count; i++)
        add_import(glue, symbols->imports.items[i]);
    assert(glue->rows.items);
    LLVMTypeRef row = LLVMTypeOf(glue->rows.items[0]);
    LIST_PUSH(&glue->arena, glue->rows, LLVMConstNull(row));
    LLVMValueRef table =
        define(glue, "ioc.symbols", LLVMConstArray2(row, glue->rows.items, glue->rows.count));
    LLVMSetGlobalConstant(table, true);
    LLVMSetSection(table, CPU_SYMBOL_SECTION);
}

bool cpu_make_windows_glue(const struct cpu_symbols *symbols, const struct cpu_options *options,
                           struct text *object, struct diag *diag)
{
    struct glue glue = {.context = LLVMContextCreate()};
    glue.module = LLVMModuleCreateWithNameInContext("glue", glue.context);
    LLVMSetTarget(glue.module, cpu_target_of(options->isa)->system->triple);
    LLVMSetModuleInlineAsm2(glue.module, stack_probe, sizeof stack_probe - 1);
    define_table(&glue, symbols);

    LLVMTargetMachineRef machine = cpu_create_target(options);
    LLVMMemoryBufferRef code = NULL;
    char *why = NULL;
    bool ok =
        !LLVMTargetMachineEmitToMemoryBuffer(machine, glue.module, LLVMObjectFile, &why, &code);
    if (ok)
        text_append(object, LLVMGetBufferStart(code), LLVMGetBufferSize(code));
    else
        diag_error(diag, NOWHERE, "cannot link the program: %s", why);
    LLVMDisposeMessage(why);
    LLVMDisposeMemoryBuffer(code);
    LLVMDisposeTargetMachine(machine);
    LLVMContextDispose(glue.context);
    arena_free(&glue.arena);
    return ok;
}
