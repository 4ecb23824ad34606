/* Where ioc's language differs from Clang's, in ways that no option gives. For C++ only. */
#ifndef IOC_FRONTEND_CLANG_DIALECT_H
#define IOC_FRONTEND_CLANG_DIALECT_H

#include <functional>

namespace clang
{
class CompilerInstance;
class Token;
} // namespace clang

/* Must see each token just before the parser does, and may change it. */
using TokenHook = std::function<void(clang::Token &token)>;

/* Keeps the built-ins of a name in view beside the program's own functions of that name, and
 * declares those of `quiet_extensions` too, which may be NULL. */
TokenHook clang_keep_builtins_visible(clang::CompilerInstance &compiler,
                                      const char *const *quiet_extensions);

/* Takes `asm` for a keyword where it starts a statement and names nothing. */
TokenHook clang_take_plain_asm(clang::CompilerInstance &compiler);

/* Takes the pragma of each extension whose macro is defined, in any version of the language. */
void clang_take_extension_pragmas(clang::CompilerInstance &compiler);

#endif
