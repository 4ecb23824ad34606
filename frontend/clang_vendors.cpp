#include "frontend/clang_vendors.h"
#include "frontend/constraints.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>

namespace
{

namespace tok = clang::tok;

/* Clang takes any constraint for an input. */
class Constraints
{
    clang::Preprocessor &preprocessor;
    bool is_in_asm = false;
    tok::TokenKind previous = tok::unknown;

    void widen(clang::Token &token) const
    {
        std::string text = preprocessor.getSpelling(token);
        const size_t letter = text.find_first_not_of("\"=+&");
        if (letter == std::string::npos || letter < 2 ||
            !llvm::StringRef(FRONTEND_VENDOR_REGISTERS).contains(text[letter]))
            return;
        text.insert(letter, "r");
        preprocessor.CreateString(text, token, token.getLocation(), token.getLocation());
    }

  public:
    explicit Constraints(clang::Preprocessor &preprocessor) : preprocessor(preprocessor)
    {
    }

    void operator()(clang::Token &token)
    {
        is_in_asm = token.is(tok::kw_asm) || (is_in_asm && !token.is(tok::semi));
        if (is_in_asm && token.is(tok::string_literal) &&
            llvm::is_contained({tok::colon, tok::comma, tok::r_square}, previous))
            widen(token);
        previous = token.getKind();
    }
};

class AmdBuiltins
{
    clang::CompilerInstance &compiler;
    std::shared_ptr<clang::TargetOptions> options = std::make_shared<clang::TargetOptions>();
    llvm::IntrusiveRefCntPtr<clang::TargetInfo> target; /* made on first use */

    /* Returns Clang's code for the function's type, or NULL if the processor lacks it. */
    const char *find_signature(llvm::StringRef name)
    {
        if (!target)
            target = clang::TargetInfo::CreateTargetInfo(compiler.getDiagnostics(), *options);
        for (const clang::Builtin::InfosShard &shard : target->getTargetBuiltins()) {
            for (const clang::Builtin::Info &info : shard.Infos) {
                if (info.getName(shard) != name)
                    continue;
                const llvm::StringRef needs = (*shard.Strings)[info.Offsets.Features];
                const bool is_there =
                    needs.empty() ||
                    clang::Builtin::evaluateRequiredTargetFeatures(needs, options->FeatureMap);
                return is_there ? (*shard.Strings)[info.Offsets.Type].data() : nullptr;
            }
        }
        return nullptr;
    }

    /* Clang's table numbers address spaces as the target does. */
    clang::QualType in_language(clang::QualType type) const
    {
        using clang::LangAS;
        static const LangAS spaces[] = {LangAS::opencl_generic,  LangAS::opencl_global,
                                        LangAS::Default,         LangAS::opencl_local,
                                        LangAS::opencl_constant, LangAS::opencl_private};
        if (type.isNull() || !type->isPointerType())
            return type;
        const clang::ASTContext &context = compiler.getASTContext();
        const clang::QualType pointee = type->getPointeeType();
        const LangAS own = pointee.getAddressSpace();
        const unsigned number = isTargetAddressSpace(own) ? toTargetAddressSpace(own) : 0;
        if (number >= std::size(spaces) || spaces[number] == LangAS::Default)
            return {};
        return context.getPointerType(
            context.getAddrSpaceQualType(context.removeAddrSpaceQualType(pointee), spaces[number]));
    }

    /* The result comes first. */
    llvm::SmallVector<clang::QualType> read_types(const char *code) const
    {
        const clang::ASTContext &context = compiler.getASTContext();
        llvm::SmallVector<clang::QualType> types;
        while (*code && *code != '.') {
            auto error = clang::ASTContext::GE_None;
            bool is_constant = false;
            types.push_back(
                in_language(context.DecodeTypeStr(code, context, error, is_constant, true)));
            if (error || types.back().isNull())
                return {};
        }
        return *code ? llvm::SmallVector<clang::QualType>() : types;
    }

    void declare(const clang::Token &token, llvm::ArrayRef<clang::QualType> types) const
    {
        clang::ASTContext &context = compiler.getASTContext();
        const clang::SourceLocation where = token.getLocation();
        clang::DeclContext *scope = context.getTranslationUnitDecl();
        if (compiler.getLangOpts().CPlusPlus)
            scope = clang::LinkageSpecDecl::Create(context, scope, where, where,
                                                   clang::LinkageSpecLanguageIDs::C, false);
        const clang::FunctionProtoType::ExtProtoInfo info(
            context.getDefaultCallingConvention(false, false));
        auto *function = clang::FunctionDecl::Create(
            context, scope, where, where, token.getIdentifierInfo(),
            context.getFunctionType(types.front(), types.drop_front(), info), nullptr,
            clang::SC_Extern);
        llvm::SmallVector<clang::ParmVarDecl *> parameters;
        for (const clang::QualType type : types.drop_front())
            parameters.push_back(clang::ParmVarDecl::Create(
                context, function, where, where, nullptr, type, nullptr, clang::SC_None, nullptr));
        function->setParams(parameters);
        function->setImplicit();
        clang::Sema &sema = compiler.getSema();
        const clang::Sema::ContextRAII at_file_scope(sema, scope);
        sema.PushOnScopeChains(function, sema.TUScope);
    }

  public:
    AmdBuiltins(clang::CompilerInstance &compiler, const char *processor) : compiler(compiler)
    {
        options->Triple = "amdgcn-amd-amdhsa";
        options->CPU = processor;
    }

    void operator()(const clang::Token &token)
    {
        const clang::IdentifierInfo *name =
            token.is(tok::identifier) ? token.getIdentifierInfo() : nullptr;
        if (!name || name->getFETokenInfo() || !name->getName().starts_with("__builtin_amdgcn_"))
            return;
        const char *signature = find_signature(name->getName());
        if (const auto types = read_types(signature ? signature : ""); !types.empty())
            declare(token, types);
    }
};

} // namespace

TokenHook clang_take_vendor_constraints(clang::CompilerInstance &compiler)
{
    return Constraints(compiler.getPreprocessor());
}

TokenHook clang_declare_amd_builtins(clang::CompilerInstance &compiler, const char *processor)
{
    return AmdBuiltins(compiler, processor);
}
