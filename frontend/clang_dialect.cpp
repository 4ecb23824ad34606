#include "frontend/clang_dialect.h"

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>

namespace
{

using clang::NamedDecl;
using Declarations = llvm::SmallVector<NamedDecl *>;
namespace tok = clang::tok;

bool adds_atomically(const clang::IdentifierInfo &name)
{
    return name.getName().starts_with("atomic_fetch_add") ||
           name.getName().starts_with("atomic_fetch_sub");
}

/* `atomic_uintptr_t` also takes a `ptrdiff_t`. It is the same type as `atomic_ulong`, so that
 * overload makes `atomic_fetch_add(p, 1)` ambiguous, and the unsigned one does the same work. */
bool is_redundant(const clang::FunctionDecl &builtin)
{
    return adds_atomically(*builtin.getIdentifier()) &&
           builtin.getReturnType()->isUnsignedIntegerType() &&
           builtin.getParamDecl(1)->getType()->isSignedIntegerType();
}

/* Clang declares a built-in only when the look-up of its name finds nothing, so one function of the
 * program's hides them all. Declaring every built-in beforehand would slow each build. Instead,
 * those of a name are put beside the program's function when that name is next met. */
class BuiltinOverloads
{
    clang::CompilerInstance &compiler;
    const char *const *quiet_extensions;
    llvm::DenseSet<const NamedDecl *> not_builtins; /* functions whose names no built-in has */
    llvm::DenseSet<const NamedDecl *> joined; /* the built-ins, and functions that they joined */
    llvm::DenseMap<const clang::IdentifierInfo *, Declarations> at_file_scope;

    clang::IdentifierResolver::iterator find_function(clang::IdentifierInfo *name) const
    {
        clang::IdentifierResolver &names = compiler.getSema().IdResolver;
        auto at = names.begin(name);
        while (at != names.end() &&
               !((*at)->getUnderlyingDecl()->getAsFunction() &&
                 ((*at)->isLocalExternDecl() ||
                  (*at)->getDeclContext()->getRedeclContext()->isTranslationUnit())))
            ++at;
        return at;
    }

    /* A function with a built-in's own parameters takes its place. */
    bool is_replaced(NamedDecl *builtin, const Declarations &own) const
    {
        return llvm::any_of(own, [&](NamedDecl *declaration) {
            auto *function = llvm::dyn_cast<clang::FunctionDecl>(declaration->getUnderlyingDecl());
            return function &&
                   !compiler.getSema().IsOverload(builtin->getAsFunction(), function, false);
        });
    }

    /* Clang asks only whether an extension's name is marked as a macro's. */
    bool look_up(clang::LookupResult &builtins) const
    {
        llvm::SmallVector<clang::IdentifierInfo *> marked;
        for (const char *const *name = quiet_extensions; name && *name; name++)
            if (auto *macro = compiler.getPreprocessor().getIdentifierInfo(*name);
                !macro->hasMacroDefinition())
                marked.push_back(macro);
        for (clang::IdentifierInfo *macro : marked)
            macro->setHasMacroDefinition(true);
        const bool found = compiler.getSema().LookupBuiltin(builtins);
        for (clang::IdentifierInfo *macro : marked)
            macro->setHasMacroDefinition(false);
        return found;
    }

    /* Whether Clang's own look-up would not find the right overloads. */
    bool needs_help(const clang::IdentifierInfo &name) const
    {
        return adds_atomically(name) ||
               (quiet_extensions &&
                (name.getName().contains("sub_group_") || name.getName().starts_with("dot") ||
                 name.getName().starts_with("atomic_") || name.getName().starts_with("bitfield_") ||
                 name.isStr("bit_reverse")));
    }

    /* `function` is null if the program has none of that name. */
    void join(const clang::Token &token, NamedDecl *function)
    {
        clang::Sema &sema = compiler.getSema();
        clang::IdentifierInfo *name = token.getIdentifierInfo();
        clang::LookupResult builtins(sema, name, token.getLocation(),
                                     clang::Sema::LookupOrdinaryName);
        builtins.suppressDiagnostics();
        clang::Scope *scope = function ? sema.getCurScope() : sema.TUScope;
        while (function && scope && !scope->isDeclScope(function))
            scope = scope->getParent();
        if (!scope || name->getBuiltinID() || !look_up(builtins)) {
            not_builtins.insert(function);
            return;
        }

        Declarations own;
        for (NamedDecl *declaration : sema.IdResolver.decls(name))
            if (scope->isDeclScope(declaration))
                own.push_back(declaration);
        joined.insert(own.begin(), own.end());
        for (NamedDecl *builtin : builtins) {
            if (is_replaced(builtin, own) || is_redundant(*builtin->getAsFunction()))
                continue;
            joined.insert(builtin);
            scope->AddDecl(builtin);
            sema.IdResolver.InsertDeclAfter(find_function(name), builtin);
            if (scope == sema.TUScope && sema.getLangOpts().CPlusPlus)
                sema.Context.getTranslationUnitDecl()->makeDeclVisibleInContext(builtin);
            else if (scope == sema.TUScope)
                at_file_scope[name].push_back(builtin);
        }
    }

    /* Between functions, C can only be declaring the name again. A `static` function could not
     * replace a built-in that is in view. */
    void withdraw(clang::IdentifierInfo *name)
    {
        clang::Sema &sema = compiler.getSema();
        for (NamedDecl *builtin : at_file_scope.lookup(name)) {
            sema.TUScope->RemoveDecl(builtin);
            sema.IdResolver.RemoveDecl(builtin);
        }
        at_file_scope.erase(name);
        for (const NamedDecl *declaration : sema.IdResolver.decls(name))
            joined.erase(declaration);
    }

  public:
    BuiltinOverloads(clang::CompilerInstance &compiler, const char *const *quiet_extensions)
        : compiler(compiler), quiet_extensions(quiet_extensions)
    {
    }

    void operator()(const clang::Token &token)
    {
        if (!token.is(tok::identifier))
            return;
        if (!token.getIdentifierInfo()->getFETokenInfo()) {
            if (needs_help(*token.getIdentifierInfo()) && compiler.getSema().getCurFunctionDecl())
                join(token, nullptr);
            return;
        }
        clang::Sema &sema = compiler.getSema();
        const auto found = find_function(token.getIdentifierInfo());
        if (found == sema.IdResolver.end() || not_builtins.contains(*found))
            return;
        if (!sema.getLangOpts().CPlusPlus && !sema.getCurFunctionDecl())
            withdraw(token.getIdentifierInfo());
        else if (!joined.contains(*found))
            join(token, *found);
    }
};

class ExtensionPragmas : public clang::PPCallbacks
{
    clang::Preprocessor &preprocessor;

  public:
    explicit ExtensionPragmas(clang::Preprocessor &preprocessor) : preprocessor(preprocessor)
    {
    }

    /* The parser judges the pragma later, by the warnings that are on at its name. */
    void PragmaOpenCLExtension(clang::SourceLocation at_name, const clang::IdentifierInfo *name,
                               clang::SourceLocation after, unsigned /*state*/) override
    {
        if (!name->hasMacroDefinition())
            return;
        clang::DiagnosticsEngine &engine = preprocessor.getDiagnostics();
        engine.pushMappings(at_name);
        for (const unsigned warning : {clang::diag::warn_pragma_unknown_extension,
                                       clang::diag::warn_pragma_unsupported_extension})
            engine.setSeverity(warning, clang::diag::Severity::Ignored, at_name);
        engine.popMappings(after);
    }
};

bool may_precede_statement(tok::TokenKind kind)
{
    return tok::isAnnotation(kind) ||
           llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace, tok::r_paren, tok::colon,
                               tok::kw_else, tok::kw_do},
                              kind);
}

bool is_asm_keyword(const clang::CompilerInstance &compiler, const clang::Token &token)
{
    const clang::IdentifierInfo *name = token.getIdentifierInfo();
    if (!name->isStr("asm") || name->getFETokenInfo())
        return false;
    const clang::SourceManager &sources = compiler.getSourceManager();
    const std::optional<clang::Token> next = clang::Lexer::findNextToken(
        sources.getSpellingLoc(token.getLocation()), sources, compiler.getLangOpts());
    return next && next->isOneOf(tok::l_paren, tok::raw_identifier);
}

} // namespace

TokenHook clang_keep_builtins_visible(clang::CompilerInstance &compiler,
                                      const char *const *quiet_extensions)
{
    return BuiltinOverloads(compiler, quiet_extensions);
}

TokenHook clang_take_plain_asm(clang::CompilerInstance &compiler)
{
    return [&compiler, previous = tok::unknown](clang::Token &token) mutable {
        if (token.is(tok::identifier) && may_precede_statement(previous) &&
            is_asm_keyword(compiler, token) && compiler.getSema().getCurFunctionDecl())
            token.setKind(tok::kw_asm);
        previous = token.getKind();
    };
}

void clang_take_extension_pragmas(clang::CompilerInstance &compiler)
{
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<ExtensionPragmas>(preprocessor));
}
