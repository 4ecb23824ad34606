/* Holding Clang to frontend/limits.h. For C++ only. */
#ifndef IOC_FRONTEND_CLANG_LIMITS_H
#define IOC_FRONTEND_CLANG_LIMITS_H

#include "frontend/clang_dialect.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/SourceLocation.h>
#include <functional>
#include <memory>
#include <vector>

namespace clang
{
class Preprocessor;
}

/* Told that there are more than `limit` of `what`. It does not return. */
using OverLimit = std::function<void(clang::SourceLocation where, const char *what, int limit)>;

/* The limits on includes, macros and nesting, which stop Clang before it has parsed too much.
 * A preprocessor has only one watcher, so this one also runs the `hooks`. */
void clang_limit_tokens(clang::Preprocessor &preprocessor, const OverLimit &stop,
                        std::vector<TokenHook> hooks);

/* Those on types, templates and loops. The result must see each declaration first. */
std::unique_ptr<clang::ASTConsumer> clang_limit_declarations(const OverLimit &stop);

#endif
