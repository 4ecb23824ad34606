#include "frontend/clang_limits.h"
#include "frontend/limits.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>

namespace
{

using llvm::dyn_cast;

struct TypeExtent {
    int depth = 0;
    int64_t members = 1; /* with those of its members; an array counts as one element */
};

class DeclarationLimits : public clang::ASTConsumer
{
    OverLimit stop;
    const clang::ASTContext *context = nullptr;
    llvm::DenseMap<const clang::Type *, TypeExtent> extents;
    int instantiations = 0;

    static llvm::SmallVector<clang::QualType> parts_of(const clang::Type *type)
    {
        const clang::QualType plain = type->getLocallyUnqualifiedSingleStepDesugaredType();
        if (plain.getTypePtr() != type)
            return {plain};
        if (const auto *array = dyn_cast<clang::ArrayType>(type))
            return {array->getElementType()};
        /* A structure may point to itself. */
        if (type->isPointerType() && !type->getPointeeType()->isRecordType())
            return {type->getPointeeType()};
        llvm::SmallVector<clang::QualType> parts;
        if (const clang::RecordDecl *record = type->getAsRecordDecl())
            for (const clang::FieldDecl *field : record->fields())
                parts.push_back(field->getType());
        return parts;
    }

    TypeExtent check_type(const clang::Type *type, clang::SourceLocation where)
    {
        if (const auto known = extents.find(type); known != extents.end())
            return known->second;
        const auto *vector = dyn_cast<clang::VectorType>(type);
        if (vector && vector->getNumElements() > LIMIT_VECTOR_LENGTH)
            stop(where, "elements in a vector", LIMIT_VECTOR_LENGTH);
        TypeExtent extent = extents[type];
        const auto parts = parts_of(type);
        extent.members = parts.empty() ? 1 : 0;
        for (const clang::QualType part : parts) {
            const TypeExtent inner = check_type(part.getTypePtr(), where);
            extent.depth = std::max(extent.depth, inner.depth + 1);
            extent.members += inner.members;
        }
        if (extent.depth > LIMIT_TYPE_DEPTH)
            stop(where, "levels in one type", LIMIT_TYPE_DEPTH);
        if (extent.members > LIMIT_TYPE_MEMBERS)
            stop(where, "members in one type, counting nested ones", LIMIT_TYPE_MEMBERS);
        return extents[type] = extent;
    }

    uint64_t unroll_count(const clang::Attr *attribute) const
    {
        if (const auto *hint = dyn_cast<clang::OpenCLUnrollHintAttr>(attribute))
            return hint->getUnrollHint();
        const auto *hint = dyn_cast<clang::LoopHintAttr>(attribute);
        if (!hint || hint->getOption() != clang::LoopHintAttr::UnrollCount || !hint->getValue() ||
            hint->getValue()->isValueDependent())
            return 1;
        return hint->getValue()->EvaluateKnownConstInt(*context).getLimitedValue(UINT32_MAX);
    }

    /* Returns `loop`, or the same without its hints. A count is often far above the loop's real
     * length, so a nest of them that passes the limit is no reason to refuse the program. */
    clang::Stmt *check_hints(clang::AttributedStmt *loop, uint64_t &copies)
    {
        for (const clang::Attr *attribute : loop->getAttrs()) {
            const uint64_t count = std::max<uint64_t>(1, unroll_count(attribute));
            if (count > LIMIT_UNROLL)
                stop(attribute->getLocation(), "unrolled copies of a loop", LIMIT_UNROLL);
            if (copies * count <= LIMIT_UNROLL) {
                copies *= count;
                continue;
            }
            clang::DiagnosticsEngine &engine = context->getDiagnostics();
            engine.Report(attribute->getLocation(),
                          engine.getCustomDiagID(clang::DiagnosticsEngine::Warning,
                                                 "ignored: with the loops around it, this is over "
                                                 "the limit of %0 unrolled copies"))
                << static_cast<int>(LIMIT_UNROLL);
            return loop->getSubStmt();
        }
        return loop;
    }

    /* `copies` is how many of `statement` the loops around it ask for. */
    void check_statement(clang::Stmt *statement, uint64_t copies)
    {
        if (!statement || llvm::isa<clang::Expr>(statement))
            return;
        if (const auto *declarations = dyn_cast<clang::DeclStmt>(statement))
            for (const clang::Decl *declaration : declarations->decls())
                check_declaration(declaration);
        for (clang::Stmt *&child : statement->children()) {
            uint64_t inner = copies;
            if (auto *loop = llvm::dyn_cast_or_null<clang::AttributedStmt>(child))
                child = check_hints(loop, inner);
            check_statement(child, inner);
        }
    }

    void check_declaration(const clang::Decl *declaration)
    {
        if (const auto *name = dyn_cast<clang::TypedefNameDecl>(declaration))
            check_type(name->getUnderlyingType().getTypePtr(), name->getLocation());
        else if (const auto *variable = dyn_cast<clang::VarDecl>(declaration))
            check_type(variable->getType().getTypePtr(), variable->getLocation());
        else if (const auto *function = dyn_cast<clang::FunctionDecl>(declaration))
            check_statement(function->getBody(), 1);
        else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
            for (const clang::Decl *member : llvm::cast<clang::DeclContext>(declaration)->decls())
                check_declaration(member);
    }

    void count_instantiation(const clang::Decl *declaration)
    {
        if (++instantiations > LIMIT_INSTANTIATIONS)
            stop(declaration->getLocation(), "instantiations of templates", LIMIT_INSTANTIATIONS);
    }

  public:
    explicit DeclarationLimits(OverLimit stop) : stop(std::move(stop))
    {
    }

    void Initialize(clang::ASTContext &ast) override
    {
        context = &ast;
    }

    bool HandleTopLevelDecl(clang::DeclGroupRef group) override
    {
        for (const clang::Decl *declaration : group)
            check_declaration(declaration);
        return true;
    }

    void HandleInlineFunctionDefinition(clang::FunctionDecl *function) override
    {
        check_declaration(function);
    }

    void HandleTagDeclDefinition(clang::TagDecl *tag) override
    {
        check_type(context->getCanonicalTagType(tag).getTypePtr(), tag->getLocation());
        const auto *record = dyn_cast<clang::CXXRecordDecl>(tag);
        if (record && record->getTemplateInstantiationPattern())
            count_instantiation(tag);
    }

    void HandleCXXImplicitFunctionInstantiation(clang::FunctionDecl *function) override
    {
        count_instantiation(function);
    }

    void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *variable) override
    {
        count_instantiation(variable);
    }
};

} // namespace

std::unique_ptr<clang::ASTConsumer> clang_limit_declarations(const OverLimit &stop)
{
    return std::make_unique<DeclarationLimits>(stop);
}
