#include "frontend/clang_bridge.h"

#include "frontend/clang_diagnostics.h"
#include "frontend/clang_dialect.h"
#include "frontend/clang_files.h"
#include "frontend/clang_handles.h"
#include "frontend/clang_limits.h"
#include "frontend/clang_vendors.h"
#include "frontend/editor.h"
#include "frontend/limits.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/Stack.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <csetjmp>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/FileSystem.h>
#include <pthread.h>

namespace
{

constexpr uint64_t last_date = 253402300799; /* the end of the year 9999 */

/* Clang drops the body of a C99 inline definition that it could not inline. Those get GNU's
 * meaning of `inline`, which is an ordinary definition. */
class KeepInlineBodies : public clang::ASTConsumer
{
  public:
    bool HandleTopLevelDecl(clang::DeclGroupRef group) override
    {
        for (clang::Decl *decl : group) {
            auto *function = llvm::dyn_cast<clang::FunctionDecl>(decl);
            if (function && function->doesThisDeclarationHaveABody() && function->isInlined() &&
                function->getStorageClass() == clang::SC_None &&
                (function->hasAttr<clang::NoInlineAttr>() ||
                 function->hasAttr<clang::DeviceKernelAttr>()))
                function->addAttr(clang::GNUInlineAttr::CreateImplicit(function->getASTContext()));
        }
        return true;
    }
};

/* A function that replaces a built-in inherits its promise to have no effects. */
class ForgetBuiltinPromises : public clang::ASTConsumer
{
  public:
    bool HandleTopLevelDecl(clang::DeclGroupRef group) override
    {
        for (clang::Decl *decl : group) {
            const auto *function = llvm::dyn_cast<clang::FunctionDecl>(decl);
            if (function && function->getFirstDecl()->isImplicit())
                decl->dropAttrs<clang::ConstAttr, clang::PureAttr>();
        }
        return true;
    }
};

class Action : public clang::EmitLLVMOnlyAction
{
    const clang_job &job;
    std::jmp_buf escape = {};

    /* Clang reads on after a fatal error, and cannot be told to stop. */
    [[noreturn]] void abandon(clang::SourceLocation where, const char *what, int limit)
    {
        const clang::CompilerInstance &compiler = getCompilerInstance();
        clang::DiagnosticsEngine &engine = compiler.getDiagnostics();
        engine.Report(
            compiler.getSourceManager().getExpansionLoc(where),
            engine.getCustomDiagID(clang::DiagnosticsEngine::Fatal, "over the limit of %0 %1"))
            << limit << what;
        std::longjmp(escape, 1);
    }

  public:
    Action(const clang_job &job, llvm::LLVMContext *context) : EmitLLVMOnlyAction(context), job(job)
    {
    }

    /* Returns no answer if Clang was left at a limit. It must not be destroyed in that state. */
    std::optional<bool> run(clang::CompilerInstance &compiler)
    {
        if (setjmp(escape))
            return std::nullopt;
        return compiler.ExecuteAction(*this);
    }

  protected:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                          llvm::StringRef file) override
    {
        const OverLimit stop = [this](clang::SourceLocation where, const char *what, int limit) {
            abandon(where, what, limit);
        };
        std::vector<TokenHook> hooks = {clang_keep_builtins_visible(compiler, job.quiet_extensions),
                                        clang_take_plain_asm(compiler)};
        if (target_has_assembly(job.device))
            hooks.push_back(clang_take_vendor_constraints(compiler));
        if (job.device->dialect == TARGET_AMD_DIALECT)
            hooks.push_back(clang_declare_amd_builtins(compiler, job.device->processor));
        clang_limit_tokens(compiler.getPreprocessor(), stop, std::move(hooks));
        clang_take_extension_pragmas(compiler);
        std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
        consumers.push_back(clang_limit_declarations(stop));
        consumers.push_back(std::make_unique<KeepInlineBodies>());
        consumers.push_back(std::make_unique<ForgetBuiltinPromises>());
        consumers.push_back(clang_compare_handles_as_numbers());
        consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(compiler, file));
        return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
    }
};

void report_lines(const clang_job &job, const clang::SourceManager &sources,
                  clang::SourceLocation start, llvm::StringRef text)
{
    for (size_t at = 0; at < text.size();) {
        const size_t end = std::min(text.find_first_of("\r\n", at), text.size());
        const clang::PresumedLoc place =
            sources.getPresumedLoc(start.getLocWithOffset(static_cast<int>(at)));
        if (place.isValid())
            job.on_line(job.user, place.getFilename(), place.getLine(), text.data() + at, end - at);
        at = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
    }
}

void tell_editor(const clang_job &job, const clang::SourceManager &sources, llvm::StringRef name,
                 llvm::StringRef text, clang::SourceLocation included_at)
{
    if (!job.editor || !job.editor->on_file)
        return;
    const clang::PresumedLoc place = sources.getPresumedLoc(included_at, false);
    job.editor->on_file(job.editor->user, name.str().c_str(), text.data(), text.size(),
                        place.isValid() ? place.getFilename() : "",
                        place.isValid() ? place.getLine() : 0);
}

void report_files(const clang_job &job, const clang::SourceManager &sources)
{
    const clang::FileID main = sources.getMainFileID();
    report_lines(job, sources, sources.getLocForStartOfFile(main), sources.getBufferData(main));

    llvm::StringSet<> seen = {job.header_name};
    for (unsigned i = 0; i < sources.local_sloc_entry_size(); i++) {
        const clang::SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(i);
        if (!entry.isFile())
            continue;
        const clang::SrcMgr::ContentCache &content = entry.getFile().getContentCache();
        const llvm::StringRef name = entry.getFile().getName();
        const std::optional<llvm::StringRef> text = content.getBufferDataIfLoaded();
        if (!content.OrigEntry || !text || !seen.insert(name).second)
            continue;
        job.on_include(job.user, name.str().c_str());
        tell_editor(job, sources, name, *text, entry.getFile().getIncludeLoc());
        report_lines(job, sources, clang::SourceLocation::getFromRawEncoding(entry.getOffset()),
                     *text);
    }
}

void adapt_to_editor(const frontend_editor &editor, clang::CompilerInvocation &invocation)
{
    /* An editor's lines are those of the file, whatever #line says. */
    invocation.getDiagnosticOpts().ShowPresumedLoc = false;
    for (const frontend_unsaved &file : llvm::ArrayRef(editor.unsaved, editor.unsaved_count))
        invocation.getPreprocessorOpts().addRemappedFile(
            file.path,
            llvm::MemoryBuffer::getMemBufferCopy({file.text, file.size}, file.path).release());
}

std::unique_ptr<llvm::Module> compile(const clang_job &job, llvm::LLVMContext *context,
                                      llvm::raw_ostream &log)
{
    auto invocation = std::make_shared<clang::CompilerInvocation>();
    DiagnosticRecorder printer(log, invocation->getDiagnosticOpts(), job.diag);
    clang::DiagnosticOptions plain;
    clang::DiagnosticsEngine engine(clang::DiagnosticIDs::create(), plain, &printer, false);
    if (!clang::CompilerInvocation::CreateFromArgs(*invocation, {job.args, job.arg_count}, engine))
        return nullptr;
    log.enable_colors(invocation->getDiagnosticOpts().ShowColors);
    invocation->getDiagnosticOpts().ErrorLimit = LIMIT_DIAGNOSTICS;
    /* Lets a function be named `main`. The option would also keep LLVM from making a memset. */
    invocation->getLangOpts().Freestanding = true;

    /* In a last line that has no ending, Clang finds each column by scanning back to its start. */
    std::string source(job.source, job.source_size);
    if (!llvm::StringRef(source).ends_with("\n"))
        source += '\n';
    invocation->getFrontendOpts().Inputs = {
        clang::FrontendInputFile(llvm::MemoryBufferRef(source, job.name), clang::Language::OpenCL)};
    /* Keeps full paths out of __FILE__. The option for this cannot take a folder with a `=`. */
    if (llvm::SmallString<256> folder; !llvm::sys::fs::real_path(".", folder))
        invocation->getLangOpts().MacroPrefixMap.emplace((folder + "/").str(), "");
    clang::PreprocessorOptions &preprocessor = invocation->getPreprocessorOpts();
    preprocessor.addRemappedFile(job.header_name,
                                 llvm::MemoryBuffer::getMemBuffer(job.header).release());
    preprocessor.Includes.emplace_back(job.header_name);
    if (uint64_t seconds; llvm::to_integer(getenv("SOURCE_DATE_EPOCH"), seconds, 10))
        preprocessor.SourceDateEpoch = std::min(seconds, last_date);
    if (job.editor)
        adapt_to_editor(*job.editor, *invocation);

    auto compiler = std::make_unique<clang::CompilerInstance>(invocation);
    compiler->createVirtualFileSystem(clang_files_create(job));
    compiler->createDiagnostics(&printer, false);
    compiler->setVerboseOutputStream(log);
    if (job.editor && job.editor->examine) {
        job.editor->examine(job.editor->user, compiler.get());
        return nullptr;
    }
    auto action = std::make_unique<Action>(job, context);
    const std::optional<bool> ok = action->run(*compiler);
    if (job.on_line && compiler->hasSourceManager() &&
        compiler->getSourceManager().getMainFileID().isValid())
        report_files(job, compiler->getSourceManager());
    if (ok.has_value())
        return *ok ? action->takeModule() : nullptr;
    llvm::BuryPointer(std::move(action));
    llvm::BuryPointer(std::move(compiler));
    return nullptr;
}

bool has_large_stack()
{
    pthread_attr_t attributes;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &size);
        pthread_attr_destroy(&attributes);
    }
    return size >= 8 * clang::DesiredStackSize;
}

} // namespace

LLVMModuleRef clang_bridge_compile(const clang_job *job, LLVMContextRef context)
{
    /* Clang takes every stack to be 8 MB. Near that depth it warns, and starts a thread for each
     * deeper call. Beyond that depth it stops watching, so start there. */
    clang::noteBottomOfStack(true);
    const void *gap = __builtin_alloca(has_large_stack() ? clang::DesiredStackSize : 1);
    __asm__ volatile("" : : "r"(gap));

    std::string text;
    llvm::raw_string_ostream log(text);
    std::unique_ptr<llvm::Module> module = compile(*job, llvm::unwrap(context), log);
    diag_prose(job->diag, text.data(), text.size());
    return llvm::wrap(module.release());
}
