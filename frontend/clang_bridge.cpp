#include "frontend/clang_bridge.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/Stack.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/Module.h>
#include <pthread.h>

namespace
{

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

class Action : public clang::EmitLLVMOnlyAction
{
  public:
    using EmitLLVMOnlyAction::EmitLLVMOnlyAction;

  protected:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                          llvm::StringRef file) override
    {
        std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
        consumers.push_back(std::make_unique<KeepInlineBodies>());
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
        report_lines(job, sources, clang::SourceLocation::getFromRawEncoding(entry.getOffset()),
                     *text);
    }
}

std::unique_ptr<llvm::Module> compile(const clang_job &job, llvm::LLVMContext *context,
                                      llvm::raw_ostream &log)
{
    auto invocation = std::make_shared<clang::CompilerInvocation>();
    clang::TextDiagnosticPrinter printer(log, invocation->getDiagnosticOpts());
    clang::DiagnosticOptions plain;
    clang::DiagnosticsEngine engine(clang::DiagnosticIDs::create(), plain, &printer, false);
    if (!clang::CompilerInvocation::CreateFromArgs(*invocation, {job.args, job.arg_count}, engine))
        return nullptr;
    log.enable_colors(invocation->getDiagnosticOpts().ShowColors);

    /* In a last line that has no ending, Clang finds each column by scanning back to its start. */
    std::string source(job.source, job.source_size);
    if (!llvm::StringRef(source).ends_with("\n"))
        source += '\n';
    invocation->getFrontendOpts().Inputs = {
        clang::FrontendInputFile(llvm::MemoryBufferRef(source, job.name), clang::Language::OpenCL)};
    clang::PreprocessorOptions &preprocessor = invocation->getPreprocessorOpts();
    preprocessor.addRemappedFile(job.header_name,
                                 llvm::MemoryBuffer::getMemBuffer(job.header).release());
    preprocessor.Includes.emplace_back(job.header_name);

    clang::CompilerInstance compiler(invocation);
    compiler.createVirtualFileSystem();
    compiler.createDiagnostics(&printer, false);
    compiler.setVerboseOutputStream(log);
    Action action(context);
    const bool ok = compiler.ExecuteAction(action);
    if (compiler.hasSourceManager() && compiler.getSourceManager().getMainFileID().isValid())
        report_files(job, compiler.getSourceManager());
    return ok ? action.takeModule() : nullptr;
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
    job->on_diagnostics(job->user, text.data(), text.size());
    return llvm::wrap(module.release());
}
