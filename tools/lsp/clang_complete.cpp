/* Completion and signatures: Clang's own, and what it does not know of OpenCL C. */
#include "tools/lsp/clang_symbols.h"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/CodeCompleteConsumer.h>
#include <clang/Sema/Sema.h>

namespace
{

using Context = clang::CodeCompletionContext;
using Result = clang::CodeCompletionResult;

const char *const builtin_names[] = {
#include "builtin_names.inc"
};

/* Offered if they are keywords in this version of the language. */
const char *const keywords[] = {
    "kernel",
    "global",
    "local",
    "constant",
    "private",
    "generic",
    "read_only",
    "write_only",
    "read_write",
    "__kernel",
    "__global",
    "__local",
    "__constant",
    "__private",
    "__generic",
    "__read_only",
    "__write_only",
    "__read_write",
    "__attribute__",
    "bool",
    "true",
    "false",
    "half",
    "vec_step",
    "restrict",
    "inline",
    "image1d_t",
    "image1d_array_t",
    "image1d_buffer_t",
    "image2d_t",
    "image2d_array_t",
    "image3d_t",
    "image2d_depth_t",
    "image2d_array_depth_t",
};

/* Clang offers these keywords of C, which OpenCL C lacks. */
const char *const foreign_keywords[] = {"auto",          "register", "typeof",
                                        "typeof_unqual", "NULL",     "nullptr"};

/* Words that can be used only if a macro is defined. */
const struct {
    const char *word, *macro;
} conditional_words[] = {
    {"double", "cl_khr_fp64"},
    {"generic", "__opencl_c_generic_address_space"},
    {"__generic", "__opencl_c_generic_address_space"},
    {"image2d_depth_t", "cl_khr_depth_images"},
    {"image2d_array_depth_t", "cl_khr_depth_images"},
};

bool takes_expression(const Context &context)
{
    return llvm::is_contained({Context::CCC_Statement, Context::CCC_Expression,
                               Context::CCC_ParenthesizedExpression, Context::CCC_Recovery,
                               Context::CCC_TopLevelOrExpression, Context::CCC_Symbol},
                              context.getKind());
}

bool takes_declaration(const Context &context)
{
    return llvm::is_contained({Context::CCC_TopLevel, Context::CCC_ClassStructUnion,
                               Context::CCC_Type, Context::CCC_SymbolOrNewName},
                              context.getKind());
}

class Consumer : public clang::CodeCompleteConsumer
{
    clang::CodeCompletionTUInfo info{std::make_shared<clang::GlobalCodeCompletionAllocator>()};

    static clang::CodeCompleteOptions options()
    {
        clang::CodeCompleteOptions options;
        options.IncludeMacros = true;
        options.IncludeCodePatterns = true; /* or there would be no `if` or `for` */
        return options;
    }

  public:
    Consumer() : CodeCompleteConsumer(options())
    {
    }

    clang::CodeCompletionAllocator &getAllocator() override
    {
        return info.getAllocator();
    }

    clang::CodeCompletionTUInfo &getCodeCompletionTUInfo() override
    {
        return info;
    }
};

class Completer : public Consumer
{
    const Symbols &symbols;
    bool &wants_functions;

    bool can_use(llvm::StringRef word) const
    {
        for (const auto &[name, macro] : conditional_words)
            if (word == name)
                return symbols.instance().getPreprocessor().isMacroDefined(macro);
        return symbols.device_has(word);
    }

    void add_word(llvm::StringRef word, const Context &context) const
    {
        if (context.getKind() == Context::CCC_IncludedFile)
            symbols.report(SYMBOL_FILE, word.rtrim("\">").str());
        else if (!word.starts_with("_") && !word.contains(' ') &&
                 !llvm::is_contained(foreign_keywords, word) && can_use(word))
            symbols.report(SYMBOL_KEYWORD, word.str());
    }

    void add_declaration(const clang::NamedDecl &declaration) const
    {
        const clang::SourceManager &sources = symbols.instance().getSourceManager();
        const bool is_builtin =
            declaration.isImplicit() || sources.isInSystemHeader(declaration.getLocation());
        /* Built-in functions come later, whether they have been used or not. */
        if (!declaration.getIdentifier() ||
            (declaration.isImplicit() && declaration.getAsFunction()))
            return;
        if (!is_builtin || can_use(declaration.getName()))
            symbols.report(declaration);
    }

    void add(const Result &result, const Context &context) const
    {
        if (result.Kind == Result::RK_Declaration && !result.Hidden)
            add_declaration(*result.Declaration);
        else if (result.Kind == Result::RK_Keyword)
            add_word(result.Keyword, context);
        else if (result.Kind == Result::RK_Pattern && result.Pattern->getTypedText())
            add_word(result.Pattern->getTypedText(), context);
        else if (result.Kind == Result::RK_Macro)
            if (const auto *macro = symbols.instance().getPreprocessor().getMacroInfo(result.Macro))
                symbols.report(result.Macro->getName(), *macro);
    }

    void add_components(const clang::ExtVectorType &vector) const
    {
        const std::string element = symbols.spell(vector.getElementType());
        const unsigned length = vector.getNumElements();
        const auto offer = [&](const std::string &name, unsigned count) {
            symbols.report(SYMBOL_FIELD, name, element + (count > 1 ? std::to_string(count) : ""));
        };
        const bool has_colours =
            symbols.instance().getLangOpts().getOpenCLCompatibleVersion() >= 300;
        for (const std::string letters : {"xyzw", has_colours ? "rgba" : ""}) {
            for (unsigned i = 0; i < length && length <= letters.size(); i++) {
                offer(letters.substr(i, 1), 1);
                offer(letters.substr(0, i + 1), i + 1);
            }
        }
        for (unsigned i = 0; i < std::min(length, 16U); i++)
            offer({'s', llvm::hexdigit(i, true)}, 1);
        for (const char *half : {"lo", "hi", "even", "odd"})
            offer(half, (length + 1) / 2);
    }

    void add_keywords() const
    {
        const clang::Preprocessor &preprocessor = symbols.instance().getPreprocessor();
        for (const char *word : keywords)
            if (preprocessor.getIdentifierInfo(word)->getTokenID() != clang::tok::identifier &&
                can_use(word))
                symbols.report(SYMBOL_KEYWORD, word);
    }

  public:
    Completer(const Symbols &symbols, bool &wants_functions)
        : symbols(symbols), wants_functions(wants_functions)
    {
    }

    void ProcessCodeCompleteResults(clang::Sema & /*sema*/, Context context, Result *results,
                                    unsigned count) override
    {
        for (const Result &result : llvm::ArrayRef(results, count))
            add(result, context);
        const clang::QualType base = context.getBaseType();
        if (const auto *vector = base.isNull() ? nullptr : base->getAs<clang::ExtVectorType>())
            add_components(*vector);
        wants_functions |= takes_expression(context);
        if (takes_expression(context) || takes_declaration(context))
            add_keywords();
    }
};

class Overloads : public Consumer
{
    const Symbols &symbols;
    bool &has_found;

  public:
    Overloads(const Symbols &symbols, bool &has_found) : symbols(symbols), has_found(has_found)
    {
    }

    void ProcessOverloadCandidates(clang::Sema & /*sema*/, unsigned /*argument*/,
                                   OverloadCandidate *candidates, unsigned count,
                                   clang::SourceLocation /*bracket*/, bool /*braced*/) override
    {
        for (const OverloadCandidate &candidate : llvm::ArrayRef(candidates, count)) {
            const clang::FunctionDecl *function = candidate.getFunction();
            if (function && function->getNameAsString() == symbols.asked().name) {
                symbols.report(*function);
                has_found = true;
            }
        }
    }
};

void complete(const Symbols &symbols, std::unique_ptr<Consumer> consumer,
              const std::function<void()> &finish)
{
    clang::CompilerInstance &compiler = symbols.instance();
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    compiler.setCodeCompletionConsumer(consumer.release());
    symbols.parse(
        [&](clang::FileEntryRef file) {
            compiler.getPreprocessor().SetCodeCompletionPoint(file, symbols.asked().line,
                                                              symbols.asked().column);
        },
        finish);
}

} // namespace

void query_completions(void *query, void *compiler)
{
    const Symbols symbols(query, compiler);
    bool wants_functions = false;
    complete(symbols, std::make_unique<Completer>(symbols, wants_functions), [&] {
        if (!wants_functions)
            return;
        for (const char *name : builtin_names) {
            const std::vector<const clang::NamedDecl *> forms = symbols.look_up(name);
            if (!forms.empty() && forms[0]->getAsFunction())
                symbols.report(*forms[0]);
        }
    });
}

void query_signatures(void *query, void *compiler)
{
    const Symbols symbols(query, compiler);
    bool has_found = false;
    /* Clang has nothing to say of a macro, or of a call that no form fits. */
    complete(symbols, std::make_unique<Overloads>(symbols, has_found), [&] {
        if (!has_found)
            symbols.report_by_name();
    });
}
