/* Clang's diagnostics as records. Clang also prints them in its own way, which is what the log has.
 */
#ifndef IOC_FRONTEND_CLANG_DIAGNOSTICS_H
#define IOC_FRONTEND_CLANG_DIAGNOSTICS_H

#include "frontend/clang_bridge.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>

class DiagnosticRecorder : public clang::TextDiagnosticPrinter
{
    clang::DiagnosticOptions &options;
    struct diag *sink;
    const clang::LangOptions *language = nullptr;
    bool is_dropping = false; /* a warning, and so its notes */

  public:
    DiagnosticRecorder(llvm::raw_ostream &log, clang::DiagnosticOptions &options, struct diag *sink)
        : TextDiagnosticPrinter(log, options), options(options), sink(sink)
    {
    }

    void BeginSourceFile(const clang::LangOptions &of_file,
                         const clang::Preprocessor *preprocessor) override;
    void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                          const clang::Diagnostic &diagnostic) override;
};

#endif
