#ifndef IOC_FRONTEND_CLANG_HANDLES_H
#define IOC_FRONTEND_CLANG_HANDLES_H

#include <clang/AST/ASTConsumer.h>
#include <memory>

/* Clang compares queues and events as if they were pointers, and crashes or makes invalid IR. This
 * has it compare what __ioc_number_of() gives. It must come before the code generator. */
std::unique_ptr<clang::ASTConsumer> clang_compare_handles_as_numbers();

#endif
