/* What a name in the source refers to. */
#include "tools/lsp/clang_symbols.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Expr.h>
#include <clang/Lex/Preprocessor.h>

namespace
{

using clang::SourceLocation;

/* The query's place, which is answered for once. */
class Place
{
    const Symbols &symbols;
    clang::OptionalFileEntryRef file;
    bool is_answered = false;

  public:
    explicit Place(const Symbols &symbols) : symbols(symbols)
    {
    }

    void set_file(clang::FileEntryRef found)
    {
        file = found;
    }

    bool is_on_line(SourceLocation where) const
    {
        const clang::SourceManager &sources = symbols.instance().getSourceManager();
        where = sources.getSpellingLoc(where);
        return !is_answered && file && where.isValid() &&
               sources.getFileEntryRefForID(sources.getFileID(where)) == file &&
               sources.getSpellingLineNumber(where) == symbols.asked().line;
    }

    bool is_at(SourceLocation where) const
    {
        return is_on_line(where) && symbols.instance().getSourceManager().getSpellingColumnNumber(
                                        where) == symbols.asked().column;
    }

    bool is_between(SourceLocation first, SourceLocation last) const
    {
        const clang::SourceManager &sources = symbols.instance().getSourceManager();
        const unsigned line = symbols.asked().line;
        return sources.getFileEntryRefForID(sources.getFileID(sources.getExpansionLoc(first))) ==
                   file &&
               sources.getExpansionLineNumber(first) <= line &&
               line <= sources.getExpansionLineNumber(last);
    }

    /* Returns true the first time only. */
    bool claim()
    {
        return !std::exchange(is_answered, true);
    }
};

class Directives : public clang::PPCallbacks
{
    const Symbols &symbols;
    Place &place;

    void consider(const clang::Token &name, const clang::MacroInfo *macro)
    {
        if (macro && place.is_at(name.getLocation()) && place.claim())
            symbols.report(name.getIdentifierInfo()->getName(), *macro);
    }

  public:
    Directives(const Symbols &symbols, Place &place) : symbols(symbols), place(place)
    {
    }

    void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                      clang::SourceRange /*range*/, const clang::MacroArgs * /*args*/) override
    {
        consider(name, definition.getMacroInfo());
    }

    void MacroDefined(const clang::Token &name, const clang::MacroDirective *directive) override
    {
        consider(name, directive->getMacroInfo());
    }

    void MacroUndefined(const clang::Token &name, const clang::MacroDefinition &definition,
                        const clang::MacroDirective * /*directive*/) override
    {
        consider(name, definition.getMacroInfo());
    }

    void InclusionDirective(SourceLocation hash, const clang::Token & /*keyword*/,
                            llvm::StringRef /*name*/, bool /*is_angled*/,
                            clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef file,
                            llvm::StringRef /*search_path*/, llvm::StringRef /*relative_path*/,
                            const clang::Module * /*module*/, bool /*is_imported*/,
                            clang::SrcMgr::CharacteristicKind /*kind*/) override
    {
        if (file && place.is_on_line(hash) && place.claim())
            symbols.report(SYMBOL_FILE, file->getName().str(), file->getName().str());
    }
};

/* Each visit returns false, which ends the walk, once the place is found. */
class Names : public clang::DynamicRecursiveASTVisitor
{
    const Symbols &symbols;
    Place &place;
    const clang::NamedDecl *nearest_local = nullptr; /* of that name, before the place */

    bool consider(SourceLocation where, const clang::NamedDecl *declaration)
    {
        if (!declaration || !declaration->getIdentifier() || !place.is_at(where) || !place.claim())
            return true;
        symbols.report(*declaration);
        return false;
    }

    bool may_be_meant(const clang::NamedDecl &declaration) const
    {
        const auto *function = llvm::dyn_cast<clang::FunctionDecl>(declaration.getDeclContext());
        return function && declaration.getIdentifier() &&
               declaration.getName() == symbols.asked().name &&
               place.is_between(declaration.getLocation(), function->getEndLoc());
    }

  public:
    Names(const Symbols &symbols, Place &place) : symbols(symbols), place(place)
    {
    }

    /* For a name in code that is broken or left out. */
    void guess() const
    {
        if (nearest_local)
            symbols.report(*nearest_local);
        else
            symbols.report_by_name();
    }

    bool VisitNamedDecl(clang::NamedDecl *declaration) override
    {
        if (may_be_meant(*declaration))
            nearest_local = declaration;
        return consider(declaration->getLocation(), declaration);
    }

    bool VisitDeclRefExpr(clang::DeclRefExpr *use) override
    {
        return consider(use->getLocation(), use->getDecl());
    }

    bool VisitMemberExpr(clang::MemberExpr *use) override
    {
        return consider(use->getMemberLoc(), use->getMemberDecl());
    }

    bool VisitTypedefTypeLoc(clang::TypedefTypeLoc use) override
    {
        return consider(use.getNameLoc(), use.getDecl());
    }

    bool VisitTagTypeLoc(clang::TagTypeLoc use) override
    {
        return consider(use.getNameLoc(), use.getDecl());
    }

    bool VisitGotoStmt(clang::GotoStmt *jump) override
    {
        return consider(jump->getLabelLoc(), jump->getLabel());
    }

    bool VisitDesignatedInitExpr(clang::DesignatedInitExpr *initialiser) override
    {
        return llvm::all_of(initialiser->designators(), [&](const auto &part) {
            return !part.isFieldDesignator() || consider(part.getFieldLoc(), part.getFieldDecl());
        });
    }

    bool VisitExtVectorElementExpr(clang::ExtVectorElementExpr *use) override
    {
        if (!place.is_at(use->getAccessorLoc()) || !place.claim())
            return true;
        const std::string name = use->getAccessor().getName().str();
        const clang::QualType type = use->getType().getCanonicalType().getUnqualifiedType();
        symbols.report(SYMBOL_FIELD, name, symbols.spell(type) + " " + name);
        return false;
    }
};

} // namespace

void query_meaning(void *query, void *compiler)
{
    const Symbols symbols(query, compiler);
    Place place(symbols);
    symbols.parse(
        [&](clang::FileEntryRef file) {
            place.set_file(file);
            symbols.instance().getPreprocessor().addPPCallbacks(
                std::make_unique<Directives>(symbols, place));
        },
        [&] {
            Names names(symbols, place);
            names.TraverseAST(symbols.instance().getASTContext());
            if (place.claim() && *symbols.asked().name)
                names.guess();
        });
}
