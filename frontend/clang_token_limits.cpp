/* Clang recurses on the source, and takes quadratic time on some chains, before any declaration is
 * complete. So nesting is judged from the tokens, as the parser takes them. */
#include "frontend/clang_limits.h"
#include "frontend/limits.h"

#include <clang/Basic/OperatorPrecedence.h>
#include <clang/Lex/Preprocessor.h>

namespace
{

namespace tok = clang::tok;

/* How deep the parser is at the latest token. */
struct Depth {
    int statements = 0;   /* `if`, `for` and the like, whose bodies have not ended */
    int operators = 0;    /* of the expressions that have not ended */
    int sequenced = 0;    /* those of them that branch or assign */
    int prefixes = 0;     /* operators and casts since the last operand */
    bool in_list = false; /* of initialisers or enumerators, which may have any number of commas */
};

class TokenLimits : public clang::PPCallbacks
{
    const clang::Preprocessor &preprocessor;
    OverLimit stop;
    int tokens = 0, includes = 0, include_depth = 0;
    unsigned parsed = 0;
    std::vector<Depth> brackets = {{}}; /* the depth just inside each that is open */
    Depth depth;
    tok::TokenKind previous = tok::unknown;

    void check(const clang::Token &token, size_t count, int limit, const char *what) const
    {
        if (count > static_cast<size_t>(limit))
            stop(token.getLocation(), what, limit);
    }

    void count(const clang::Token &token)
    {
        check(token, ++tokens, LIMIT_TOKENS, "tokens, counting macro expansion");
    }

    void end_expression()
    {
        const int statements = depth.statements;
        depth = brackets.back();
        depth.statements = statements;
        depth.prefixes = 0;
    }

    void open(const clang::Token &bracket)
    {
        const bool is_brace = bracket.is(tok::l_brace);
        depth.prefixes = is_brace ? 0 : depth.prefixes + 1;
        depth.in_list =
            is_brace &&
            (previous == tok::l_brace || previous == tok::comma
                 ? depth.in_list
                 : llvm::is_contained({tok::equal, tok::identifier, tok::kw_enum, tok::r_square},
                                      previous));
        brackets.push_back(depth);
    }

    void add_operator(const clang::Token &token)
    {
        /* After a bracket, an operator is most likely between two operands. */
        depth.prefixes = is_between_operands(token) ? 0 : depth.prefixes + 1;
        depth.operators++;
        const clang::prec::Level level = clang::getBinOpPrecedence(token.getKind(), true, true);
        if (level >= clang::prec::Assignment && level <= clang::prec::LogicalAnd)
            depth.sequenced++;
    }

    void follow(const clang::Token &token)
    {
        if ((previous == tok::semi || previous == tok::r_brace) && token.isNot(tok::kw_else))
            depth.statements = brackets.back().statements;
        if (previous == tok::r_brace)
            end_expression();

        if (token.isOneOf(tok::semi, tok::kw_case) || (token.is(tok::comma) && depth.in_list)) {
            end_expression();
        } else if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
            open(token);
        } else if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace)) {
            depth = brackets.back();
            if (brackets.size() > 1)
                brackets.pop_back();
            depth.in_list = brackets.back().in_list;
        } else if (token.isOneOf(tok::kw_if, tok::kw_for, tok::kw_while, tok::kw_do,
                                 tok::kw_switch)) {
            end_expression();
            depth.statements++;
        } else if (token.isLiteral() || token.is(tok::identifier)) {
            depth.prefixes = 0;
        } else if (token.is(tok::kw_sizeof) || tok::getPunctuatorSpelling(token.getKind())) {
            add_operator(token);
        }
        previous = token.getKind();
    }

    bool is_between_operands(const clang::Token &token) const
    {
        return (previous == tok::r_paren || previous == tok::r_square) &&
               !token.isOneOf(tok::exclaim, tok::tilde, tok::kw_sizeof);
    }

  public:
    TokenLimits(const clang::Preprocessor &preprocessor, OverLimit stop)
        : preprocessor(preprocessor), stop(std::move(stop))
    {
    }

    /* Returns whether the token is for the parser. */
    bool on_token(const clang::Token &token)
    {
        count(token);
        /* The others belong to directives, or to the arguments of macros. */
        if (std::exchange(parsed, preprocessor.getTokenCount()) == preprocessor.getTokenCount())
            return false;
        follow(token);
        check(token, brackets.size() - 1, LIMIT_BRACKETS, "levels of brackets");
        check(token, depth.statements, LIMIT_STATEMENT_DEPTH,
              "levels of statements, counting each 'else if'");
        check(token, depth.operators, LIMIT_OPERATORS, "operators in one expression");
        check(token, depth.sequenced, LIMIT_SEQUENCED,
              "of &&, ||, ?: and assignment in one expression");
        check(token, depth.prefixes, LIMIT_PREFIXES, "operators or casts in a row");
        return true;
    }

    void MacroExpands(const clang::Token &name, const clang::MacroDefinition & /*definition*/,
                      clang::SourceRange /*range*/, const clang::MacroArgs * /*args*/) override
    {
        count(name);
    }

    void LexedFileChanged(clang::FileID /*file*/, LexedFileChangeReason reason,
                          clang::SrcMgr::CharacteristicKind /*kind*/, clang::FileID /*previous*/,
                          clang::SourceLocation where) override
    {
        const bool enters = reason == LexedFileChangeReason::EnterFile;
        /* The source itself is at depth 0. */
        if (enters && include_depth > LIMIT_INCLUDE_DEPTH)
            stop(where, "levels of #include", LIMIT_INCLUDE_DEPTH);
        if (enters && ++includes > LIMIT_INCLUDES)
            stop(where, "inclusions of files", LIMIT_INCLUDES);
        include_depth += enters ? 1 : -1;
    }
};

} // namespace

void clang_limit_tokens(clang::Preprocessor &preprocessor, const OverLimit &stop,
                        std::vector<TokenHook> hooks)
{
    auto limits = std::make_unique<TokenLimits>(preprocessor, stop);
    preprocessor.setPreprocessToken(true);
    preprocessor.setTokenWatcher(
        [watcher = limits.get(), hooks = std::move(hooks)](const clang::Token &token) {
            if (watcher->on_token(token))
                for (const TokenHook &hook : hooks)
                    hook(const_cast<clang::Token &>(token));
        });
    preprocessor.addPPCallbacks(std::move(limits));
}
