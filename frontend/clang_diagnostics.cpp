#include "frontend/clang_diagnostics.h"

#include "frontend/limits.h"

#include <clang/AST/DeclarationName.h>
#include <clang/Basic/AllDiagnostics.h>
#include <clang/Frontend/DiagnosticRenderer.h>

namespace
{

using Engine = clang::DiagnosticsEngine;

/* Clang's numbers change with each release, but its names seldom do. A switch, unlike a table of
 * pointers, costs nothing when the program is loaded. */
/* NOLINTNEXTLINE(readability-function-size): a case for each of Clang's diagnostics. */
const char *name_of(unsigned id)
{
    switch (id) {
#define DIAG(name, ...)                                                                            \
    case clang::diag::name:                                                                        \
        return #name;
#include <clang/Basic/DiagnosticASTKinds.inc>
#include <clang/Basic/DiagnosticCommonKinds.inc>
#include <clang/Basic/DiagnosticFrontendKinds.inc>
#include <clang/Basic/DiagnosticLexKinds.inc>
#include <clang/Basic/DiagnosticParseKinds.inc>
#include <clang/Basic/DiagnosticSemaKinds.inc>
#undef DIAG
    default:
        return nullptr;
    }
}

/* The first name among the arguments, or else the last string. */
std::string subject_of(const clang::Diagnostic &diagnostic)
{
    std::string last;
    for (unsigned i = 0; i < diagnostic.getNumArgs(); i++) {
        const Engine::ArgumentKind kind = diagnostic.getArgKind(i);
        if (kind == Engine::ak_identifierinfo && diagnostic.getArgIdentifier(i))
            return diagnostic.getArgIdentifier(i)->getName().str();
        if (kind == Engine::ak_declarationname)
            return clang::DeclarationName::getFromOpaqueInteger(diagnostic.getRawArg(i))
                .getAsString();
        if (kind == Engine::ak_std_string)
            last = diagnostic.getArgStdStr(i);
        if (kind == Engine::ak_c_string && diagnostic.getArgCStr(i))
            last = diagnostic.getArgCStr(i);
    }
    return last;
}

diag_severity severity_of(Engine::Level level)
{
    if (level >= Engine::Error)
        return DIAG_ERROR;
    if (level == Engine::Warning)
        return DIAG_WARNING;
    return level == Engine::Note ? DIAG_NOTE : DIAG_REMARK;
}

/* Clang leads it through one diagnostic: the #includes, the message, and a note for each macro. */
class Walker : public clang::DiagnosticRenderer
{
    struct diag *sink;
    const char *code, *subject;

    void add(diag_severity severity, clang::PresumedLoc place, llvm::StringRef message)
    {
        const std::string text = message.str();
        diag_record record = {severity, DIAG_IN_SOURCE, code, {}, text.c_str(), subject, ""};
        if (place.isValid())
            record.where = {place.getFilename(), place.getLine(), place.getColumn()};
        diag_add(sink, record);
    }

  public:
    Walker(const clang::LangOptions &language, clang::DiagnosticOptions &options, struct diag *sink,
           const char *code, const char *subject)
        : DiagnosticRenderer(language, options), sink(sink), code(code), subject(subject)
    {
    }

  protected:
    /* NOLINTBEGIN(readability-named-parameter): most of what Clang offers is for printing. */
    void emitDiagnosticMessage(clang::FullSourceLoc, clang::PresumedLoc place, Engine::Level level,
                               llvm::StringRef message, llvm::ArrayRef<clang::CharSourceRange>,
                               clang::DiagOrStoredDiag) override
    {
        add(severity_of(level), place, message);
        code = "note_macro_expansion";
    }

    void emitIncludeLocation(clang::FullSourceLoc, clang::PresumedLoc place) override
    {
        add(DIAG_INCLUDE, place, "");
    }

    void emitDiagnosticLoc(clang::FullSourceLoc, clang::PresumedLoc, Engine::Level,
                           llvm::ArrayRef<clang::CharSourceRange>) override
    {
    }

    void emitCodeContext(clang::FullSourceLoc, Engine::Level,
                         llvm::SmallVectorImpl<clang::CharSourceRange> &,
                         llvm::ArrayRef<clang::FixItHint>) override
    {
    }

    void emitImportLocation(clang::FullSourceLoc, clang::PresumedLoc, llvm::StringRef) override
    {
    }

    void emitBuildingModuleLocation(clang::FullSourceLoc, clang::PresumedLoc,
                                    llvm::StringRef) override
    {
    }
    /* NOLINTEND(readability-named-parameter) */
};

} // namespace

void DiagnosticRecorder::BeginSourceFile(const clang::LangOptions &of_file,
                                         const clang::Preprocessor *preprocessor)
{
    language = &of_file;
    TextDiagnosticPrinter::BeginSourceFile(of_file, preprocessor);
}

void DiagnosticRecorder::HandleDiagnostic(Engine::Level level, const clang::Diagnostic &diagnostic)
{
    /* A macro can repeat one warning millions of times. */
    if (level != Engine::Note)
        is_dropping = level == Engine::Warning && NumWarnings >= LIMIT_DIAGNOSTICS;
    if (is_dropping) {
        NumWarnings += level == Engine::Warning ? 1 : 0;
        return;
    }
    TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);

    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    const llvm::StringRef group =
        diagnostic.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(diagnostic.getID());
    const std::string flag = (level == Engine::Remark ? "-R" : "-W") + group.str();
    if (!group.empty())
        message += " [" + flag + "]";
    const std::string subject = subject_of(diagnostic);
    const clang::LangOptions none;
    Walker walker(language ? *language : none, options, sink,
                  group.empty() ? name_of(diagnostic.getID()) : flag.c_str(), subject.c_str());
    walker.emitDiagnostic(
        diagnostic.getLocation().isValid()
            ? clang::FullSourceLoc(diagnostic.getLocation(), diagnostic.getSourceManager())
            : clang::FullSourceLoc(),
        level, message, diagnostic.getRanges(), {});
}
