/* Strings that are chosen as a kernel runs, for targets whose printf takes only literals. */
#ifndef IOC_IR_STRING_CHOICES_H
#define IOC_IR_STRING_CHOICES_H

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes each call of printf whose format is one of several constant strings into a call for each,
 * behind a test of the pointer. So it does for each string for %s that is read from a table, or
 * with `every_string` for all. A call is
 * left alone if its string may come from outside the program. Expects calls to have been inlined,
 * and variables to be values. */
void ir_split_string_choices(LLVMModuleRef module, bool every_string);

/* What that needs to know of formats, from printf.c. */

/* Whether the format of `call` is a literal that suits its arguments. */
bool ir_printf_fits(LLVMValueRef call);

/* Whether `call` reads a string through that operand: its format, or the argument of a %s. */
bool ir_printf_reads(LLVMValueRef call, unsigned operand);

#ifdef __cplusplus
}
#endif

#endif
