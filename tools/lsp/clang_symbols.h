/* Running Clang for a query, and describing what it finds. For C++ only. */
#ifndef IOC_TOOLS_LSP_CLANG_SYMBOLS_H
#define IOC_TOOLS_LSP_CLANG_SYMBOLS_H

#include "tools/lsp/query.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/MacroInfo.h>

class Symbols
{
  public:
    Symbols(void *question, void *ready);

    const struct query &asked() const
    {
        return query;
    }

    clang::CompilerInstance &instance() const
    {
        return compiler;
    }

    /* Parses the program. Calls `start` just before, and `finish` while names can be looked up. */
    void parse(const std::function<void(clang::FileEntryRef)> &start,
               const std::function<void()> &finish) const;

    /* What `name` means outside any function, without what the device lacks. */
    std::vector<const clang::NamedDecl *> look_up(llvm::StringRef name) const;
    bool device_has(llvm::StringRef name) const;

    void report(const clang::NamedDecl &declaration) const;
    void report(llvm::StringRef name, const clang::MacroInfo &macro) const;
    void report(symbol_kind kind, const std::string &name, const std::string &head = "") const;
    /* Reports the macro, the keyword or each declaration that the query's name has at the end. */
    void report_by_name() const;

    std::string spell(clang::QualType type) const;

  private:
    struct Description;

    const struct query &query;
    clang::CompilerInstance &compiler;

    std::string declare(clang::QualType type, llvm::StringRef name) const;
    std::string members_of(const clang::TagDecl *tag) const;
    void describe_function(const clang::FunctionDecl &function, Description &about) const;
    void describe_other(const clang::NamedDecl &declaration, Description &about) const;
    void send(const Description &about, clang::SourceLocation where) const;
};

#endif
