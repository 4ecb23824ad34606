/* Links the built-ins into LLVM text from standard input, verifies it and prints it. */
#include "builtins/link.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef input = NULL;
    LLVMModuleRef module = NULL;
    struct diag diag = {0};
    char *why = NULL;

    bool done = !LLVMCreateMemoryBufferWithSTDIN(&input, &why) &&
                !LLVMParseIRInContext(context, input, &module, &why) &&
                ir_link_builtins(module, &diag) &&
                !LLVMVerifyModule(module, LLVMPrintMessageAction, NULL) &&
                !LLVMPrintModuleToFile(module, "-", &why);
    if (!done)
        (void)fprintf(stderr, "%s%s\n", why ? why : "",
                      diag.errors ? diag_first_error(&diag)->text : "");

    LLVMDisposeMessage(why);
    diag_free(&diag);
    LLVMContextDispose(context);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
