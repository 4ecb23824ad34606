#include "tools/lsp/clang_symbols.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>

struct Symbols::Description {
    symbol_kind kind = SYMBOL_VARIABLE;
    std::string name, head, tail, comment;
    std::optional<std::vector<std::string>> parameters;
    bool is_local = false;
};

namespace
{

constexpr size_t most_members = 40, longest_value = 400;

/* Clang has these in any OpenCL C 2.0, whatever the device. */
const char *const of_pipes[] = {"pipe", "reserve_id_t"};
const char *const of_enqueue[] = {"queue_t", "clk_event_t", "ndrange_t", "kernel_enqueue_flags_t",
                                  "clk_profiling_info"};

class Finisher : public clang::ASTConsumer
{
    std::function<void()> finish;

  public:
    explicit Finisher(std::function<void()> finish) : finish(std::move(finish))
    {
    }

    void HandleTranslationUnit(clang::ASTContext & /*context*/) override
    {
        finish();
    }
};

class Action : public clang::ASTFrontendAction
{
    std::function<void()> start, finish;

  public:
    Action(std::function<void()> start, std::function<void()> finish)
        : start(std::move(start)), finish(std::move(finish))
    {
    }

  protected:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance & /*compiler*/,
                                                          llvm::StringRef /*file*/) override
    {
        start();
        return std::make_unique<Finisher>(finish);
    }
};

std::string without(std::string text, llvm::StringRef part)
{
    for (size_t at; (at = text.find(part)) != std::string::npos;)
        text.erase(at, part.size());
    return text;
}

const clang::NamedDecl *definition_of(const clang::NamedDecl &declaration)
{
    const clang::NamedDecl *definition = nullptr;
    if (const clang::FunctionDecl *function = declaration.getAsFunction())
        definition = function->getDefinition();
    else if (const auto *tag = llvm::dyn_cast<clang::TagDecl>(&declaration))
        definition = tag->getDefinition();
    else if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(&declaration))
        definition = variable->getDefinition();
    return definition ? definition : &declaration;
}

} // namespace

Symbols::Symbols(void *question, void *ready)
    : query(*static_cast<const struct query *>(question)),
      compiler(*static_cast<clang::CompilerInstance *>(ready))
{
}

void Symbols::parse(const std::function<void(clang::FileEntryRef)> &start,
                    const std::function<void()> &finish) const
{
    /* Only a file, and not a buffer, can have a completion point. */
    compiler.getFrontendOpts().Inputs = {{query.program, clang::Language::OpenCL}};
    compiler.getFrontendOpts().DisableFree = true;
    compiler.getLangOpts().CommentOpts.ParseAllComments = true;
    /* After a fatal error, such as a missing header, Clang would enter no other. */
    compiler.getDiagnostics().setSuppressAllDiagnostics(true);
    Action action(
        [&] {
            if (const auto file = compiler.getFileManager().getOptionalFileRef(query.file))
                start(*file);
        },
        [&] {
            compiler.getSema().TUScope = compiler.getSema().getCurScope();
            finish();
        });
    compiler.ExecuteAction(action);
}

bool Symbols::device_has(llvm::StringRef name) const
{
    if (name.contains("image") || name == "sampler_t")
        return query.has_images;
    if (llvm::is_contained(of_pipes, name))
        return compiler.getPreprocessor().isMacroDefined("__opencl_c_pipes");
    return !llvm::is_contained(of_enqueue, name) ||
           compiler.getPreprocessor().isMacroDefined("__opencl_c_device_enqueue");
}

std::vector<const clang::NamedDecl *> Symbols::look_up(llvm::StringRef name) const
{
    clang::Sema &sema = compiler.getSema();
    clang::LookupResult found(sema, compiler.getPreprocessor().getIdentifierInfo(name), {},
                              clang::Sema::LookupOrdinaryName);
    found.suppressDiagnostics();
    sema.LookupName(found, sema.TUScope, true);

    const auto is_there = [&](clang::QualType type) {
        return device_has(clang::QualType(type->getPointeeOrArrayElementType(), 0).getAsString());
    };
    std::vector<const clang::NamedDecl *> usable;
    for (const clang::NamedDecl *declaration : found) {
        const clang::FunctionDecl *function = declaration->getAsFunction();
        if (!function || !function->isImplicit() ||
            (is_there(function->getReturnType()) &&
             (function->param_empty() || is_there(function->getParamDecl(0)->getType()))))
            usable.push_back(declaration);
    }
    return usable;
}

/* The types of built-ins have no typedefs, so Clang would spell uint4 with an attribute. */
std::string Symbols::spell(clang::QualType type) const
{
    const clang::Type *bare = type.getTypePtr();
    const std::string qualifiers = type.getLocalQualifiers().getAsString();
    if (const auto *pointer = llvm::dyn_cast<clang::PointerType>(bare))
        return spell(pointer->getPointeeType()) + " *";
    std::string name;
    if (const auto *vector = llvm::dyn_cast<clang::ExtVectorType>(bare))
        name = spell(vector->getElementType()) + std::to_string(vector->getNumElements());
    else if (const auto *atomic = llvm::dyn_cast<clang::AtomicType>(bare))
        name = "atomic_" + spell(atomic->getValueType());
    else
        name = clang::QualType(bare, 0).getAsString(compiler.getSema().getPrintingPolicy());
    name = without(without(name, "nsigned "), "__");
    return qualifiers.empty() ? name : without(qualifiers, "__") + " " + name;
}

std::string Symbols::declare(clang::QualType type, llvm::StringRef name) const
{
    std::string text;
    llvm::raw_string_ostream out(text);
    clang::PrintingPolicy policy = compiler.getSema().getPrintingPolicy();
    policy.AnonymousTagLocations = false;
    type.print(out, policy, name);
    return without(without(without(text, "__private "), " __private"), "__private");
}

std::string Symbols::members_of(const clang::TagDecl *tag) const
{
    const auto *record = llvm::dyn_cast_or_null<clang::RecordDecl>(tag);
    if (!record || !record->isCompleteDefinition())
        return "";
    std::string text = " {\n";
    for (const clang::FieldDecl *field : record->fields()) {
        if (field->getFieldIndex() == most_members)
            return text + "    ...\n}";
        text += "    " + declare(field->getType(), field->getName()) + ";\n";
    }
    return text + "}";
}

void Symbols::describe_function(const clang::FunctionDecl &function, Description &about) const
{
    const bool is_builtin = function.isImplicit();
    about.kind = SYMBOL_FUNCTION;
    about.head = is_builtin ? spell(function.getReturnType()) + " " + about.name
                            : declare(function.getReturnType(), about.name);
    if (function.hasAttr<clang::DeviceKernelAttr>())
        about.head.insert(0, "kernel ");
    std::vector<std::string> &parameters = about.parameters.emplace();
    for (const clang::ParmVarDecl *parameter : function.parameters())
        parameters.push_back(is_builtin
                                 ? spell(parameter->getType().getLocalUnqualifiedType())
                                 : declare(parameter->getOriginalType(), parameter->getName()));
    if (function.isVariadic())
        parameters.emplace_back("...");
}

void Symbols::describe_other(const clang::NamedDecl &declaration, Description &about) const
{
    if (const auto *value = llvm::dyn_cast<clang::ValueDecl>(&declaration))
        about.head = declare(value->getType(), about.name);

    if (const auto *enumerator = llvm::dyn_cast<clang::EnumConstantDecl>(&declaration)) {
        about.kind = SYMBOL_ENUMERATOR;
        about.tail = " = " + llvm::toString(enumerator->getInitVal(), 10);
    } else if (llvm::isa<clang::FieldDecl, clang::IndirectFieldDecl>(declaration)) {
        about.kind = SYMBOL_FIELD;
    } else if (const auto *alias = llvm::dyn_cast<clang::TypedefNameDecl>(&declaration);
               alias && !alias->isImplicit()) {
        const clang::QualType type = alias->getUnderlyingType();
        const clang::TagDecl *tag = type->getAsTagDecl();
        about.kind = SYMBOL_TYPE;
        about.head =
            "typedef " + (tag && !tag->getIdentifier()
                              ? tag->getKindName().str() + members_of(tag) + " " + about.name
                              : declare(type, about.name));
    } else if (const auto *tag = llvm::dyn_cast<clang::TagDecl>(&declaration)) {
        about.kind = SYMBOL_TYPE;
        about.head = tag->getKindName().str() + " " + about.name;
        about.tail = members_of(tag);
    } else if (!llvm::isa<clang::ValueDecl>(declaration)) {
        about.kind = SYMBOL_TYPE;
        about.head = about.name;
    }
}

void Symbols::send(const Description &about, clang::SourceLocation where) const
{
    std::vector<const char *> parameters;
    if (about.parameters)
        for (const std::string &parameter : *about.parameters)
            parameters.push_back(parameter.c_str());
    symbol result = {}; // NOLINT(bugprone-invalid-enum-default-initialization): set next
    result.kind = about.kind;
    result.name = about.name.c_str();
    result.head = about.head.c_str();
    result.tail = about.tail.c_str();
    result.comment = about.comment.c_str();
    result.has_brackets = about.parameters.has_value();
    result.parameters = parameters.data();
    result.parameter_count = parameters.size();
    result.is_local = about.is_local;

    const clang::SourceManager &sources = compiler.getSourceManager();
    where = sources.getFileLoc(where);
    const std::string file = sources.getFilename(where).str();
    result.is_builtin = file.empty() || llvm::StringRef(file).starts_with("/<built-in>/");
    if (!result.is_builtin) {
        result.file = file.c_str();
        result.line = sources.getSpellingLineNumber(where) - 1;
        result.start = sources.getSpellingColumnNumber(where) - 1;
        result.end =
            result.start + clang::Lexer::MeasureTokenLength(where, sources, compiler.getLangOpts());
        result.line_text = sources.getCharacterData(where) - result.start;
    }
    query.on_symbol(query.user, &result);
}

void Symbols::report(const clang::NamedDecl &declaration) const
{
    const clang::NamedDecl &definition = *definition_of(declaration);
    Description about;
    about.name = definition.getNameAsString();
    about.is_local = !definition.isDefinedOutsideFunctionOrMethod();
    if (const clang::FunctionDecl *function = definition.getAsFunction())
        describe_function(*function, about);
    else
        describe_other(definition, about);

    const clang::SourceManager &sources = compiler.getSourceManager();
    /* A built-in function has the place of its first use. */
    const bool is_builtin = definition.isImplicit() && about.kind != SYMBOL_FIELD;
    const clang::RawComment *comment =
        is_builtin || sources.isInSystemHeader(definition.getLocation())
            ? nullptr
            : compiler.getASTContext().getRawCommentForAnyRedecl(&definition);
    if (comment)
        about.comment = comment->getFormattedText(sources, compiler.getDiagnostics());
    send(about, is_builtin ? clang::SourceLocation() : definition.getLocation());
}

void Symbols::report(llvm::StringRef name, const clang::MacroInfo &macro) const
{
    Description about;
    about.kind = SYMBOL_MACRO;
    about.name = name;
    about.head = "#define " + about.name;
    if (macro.isFunctionLike()) {
        std::vector<std::string> &parameters = about.parameters.emplace();
        for (const clang::IdentifierInfo *parameter : macro.params())
            parameters.emplace_back(parameter->isStr("__VA_ARGS__") ? "..." : parameter->getName());
    }
    for (const clang::Token &token : macro.tokens()) {
        if (about.tail.size() > longest_value) {
            about.tail += " ...";
            break;
        }
        about.tail += about.tail.empty() || token.hasLeadingSpace() ? " " : "";
        about.tail += compiler.getPreprocessor().getSpelling(token);
    }
    send(about, macro.getDefinitionLoc());
}

void Symbols::report(symbol_kind kind, const std::string &name, const std::string &head) const
{
    Description about;
    about.kind = kind;
    about.name = name;
    about.head = head;
    send(about, {});
}

void Symbols::report_by_name() const
{
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    const clang::IdentifierInfo *name = preprocessor.getIdentifierInfo(query.name);
    if (const auto *macro = preprocessor.getMacroInfo(name))
        report(query.name, *macro);
    else if (name->getTokenID() != clang::tok::identifier)
        report(SYMBOL_KEYWORD, query.name, query.name);
    else
        for (const clang::NamedDecl *declaration : look_up(query.name))
            report(*declaration);
}
