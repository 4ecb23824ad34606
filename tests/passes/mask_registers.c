/* A gather's mask register is set, though the mask also goes to a general register. No kernel is
 * known to give this IR, so it goes straight to the code generator. */
#include "codegen-cpu/target.h"
#include "ir/generate.h"

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <stdio.h>
#include <string.h>

static const char source[] =
    "define <16 x i32> @both(<16 x i1> %mask, ptr %table, <16 x i32> %places) {\n"
    "  %bits = bitcast <16 x i1> %mask to i16\n"
    "  %word = zext i16 %bits to i32\n"
    "  store volatile i32 %word, ptr %table\n"
    "  %pointers = getelementptr i32, ptr %table, <16 x i32> %places\n"
    "  %values = call <16 x i32> @llvm.masked.gather.v16i32.v16p0(<16 x ptr> align 4 %pointers,\n"
    "                                                      <16 x i1> %mask, <16 x i32> poison)\n"
    "  ret <16 x i32> %values\n"
    "}\n";

int main(void)
{
    LLVMMemoryBufferRef text =
        LLVMCreateMemoryBufferWithMemoryRange(source, strlen(source), "both", true);
    LLVMModuleRef module = NULL;
    if (LLVMParseIRInContext2(LLVMContextCreate(), text, &module, NULL))
        return 1;
    const struct cpu_options options = {.isa = CPU_ISA_AVX512, .optimise = true};
    cpu_set_function_target(LLVMGetFirstFunction(module), cpu_target_of(options.isa));
    struct diag diag = {0};
    LLVMMemoryBufferRef file =
        ir_generate_for_cpu(module, cpu_create_target(&options), LLVMAssemblyFile, &diag);
    const char *assembly = file ? LLVMGetBufferStart(file) : "";
    puts(assembly);
    return !strstr(assembly, "vpgatherdd") || !strstr(assembly, "vpmovb2m") ||
           strstr(assembly, "fake_use");
}
