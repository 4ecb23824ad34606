#include "frontend/clang_handles.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>
#include <clang/AST/Expr.h>

namespace
{

clang::Expr *number_of(clang::ASTContext &context, clang::Expr *handle)
{
    const clang::QualType type = context.UnsignedLongTy;
    const clang::SourceLocation at = handle->getExprLoc();
    if (handle->IgnoreParenImpCasts()->getType()->isIntegerType() ||
        handle->IgnoreParenImpCasts()->getType()->isPointerType())
        return clang::IntegerLiteral::Create(context, llvm::APInt(64, 0), type, at);
    for (clang::NamedDecl *found :
         context.getTranslationUnitDecl()->lookup(&context.Idents.get("__ioc_number_of"))) {
        clang::FunctionDecl *function = found->getAsFunction();
        if (!function || function->getNumParams() != 1 ||
            function->getParamDecl(0)->getType()->isQueueT() != handle->getType()->isQueueT())
            continue;
        clang::Expr *name = clang::DeclRefExpr::Create(context, {}, {}, function, false, at,
                                                       function->getType(), clang::VK_PRValue);
        name = clang::ImplicitCastExpr::Create(context, context.getPointerType(function->getType()),
                                               clang::CK_FunctionToPointerDecay, name, nullptr,
                                               clang::VK_PRValue, {});
        return clang::CallExpr::Create(context, name, {handle}, type, clang::VK_PRValue, at, {});
    }
    return handle;
}

bool is_handle(const clang::Expr *operand)
{
    return operand->getType()->isQueueT() || operand->getType()->isClkEventT();
}

class Comparer : public clang::ASTConsumer
{
  public:
    bool HandleTopLevelDecl(clang::DeclGroupRef group) override
    {
        for (const clang::Decl *decl : group) {
            if (!decl->getLangOpts().Blocks)
                continue;
            if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(decl))
                visit(decl->getASTContext(), const_cast<clang::Expr *>(variable->getInit()));
            else
                visit(decl->getASTContext(), decl->getBody());
        }
        return true;
    }

  private:
    static void visit(clang::ASTContext &context, clang::Stmt *body)
    {
        for (llvm::SmallVector<clang::Stmt *> left = {body}; !left.empty();) {
            clang::Stmt *statement = left.pop_back_val();
            if (!statement)
                continue;
            auto *test = llvm::dyn_cast<clang::BinaryOperator>(statement);
            if (test && test->isEqualityOp() && is_handle(test->getLHS())) {
                test->setLHS(number_of(context, test->getLHS()));
                test->setRHS(number_of(context, test->getRHS()));
            }
            if (auto *block = llvm::dyn_cast<clang::BlockExpr>(statement))
                left.push_back(block->getBody());
            llvm::append_range(left, statement->children());
        }
    }
};

} // namespace

std::unique_ptr<clang::ASTConsumer> clang_compare_handles_as_numbers()
{
    return std::make_unique<Comparer>();
}
