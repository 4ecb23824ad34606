#include "ioc/embed.h"

#include <ctype.h>
#include <string.h>

enum {
    BYTES_PER_LINE = 16
};

/* The prefix keeps a file such as main.c or 3d.c from giving a name that C refuses, and single
 * underscores keep it out of the names that C++ reserves. */
static const char *symbol_for(const char *name, struct arena *arena)
{
    struct text symbol = {0};
    text_format(&symbol, "ioc");
    for (bool in_word = false; *name; name++) {
        unsigned char byte = (unsigned char)*name;
        bool belongs = !isascii(byte) || isalnum(byte);
        if (belongs)
            text_format(&symbol, isascii(byte) ? "%s%c" : "%s%02x", in_word ? "" : "_", byte);
        in_word = belongs;
    }
    const char *copy = arena_strdup(arena, symbol.bytes);
    text_free(&symbol);
    return copy;
}

static void declare(struct text *file, const char *symbol)
{
    text_format(file,
                "#include <stddef.h>\n\n"
                "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
                "/* For clCreateProgramWithBinary. */\n"
                "extern const unsigned char %s[];\n"
                "extern const size_t %s_size;\n\n"
                "#ifdef __cplusplus\n}\n#endif\n\n",
                symbol, symbol);
}

static void define(struct text *file, const char *symbol, const struct text *binary)
{
    static const char digits[] = "0123456789abcdef";
    text_format(file,
                "#ifdef _MSC_VER\n__declspec(align(64))\n"
                "#else\n__attribute__((aligned(64)))\n#endif\n"
                "const unsigned char %s[] = {",
                symbol);
    for (size_t i = 0; i < binary->length; i++) {
        unsigned char byte = (unsigned char)binary->bytes[i];
        const char item[] = {' ', '0', 'x', digits[byte / 16], digits[byte % 16], ','};
        if (i % BYTES_PER_LINE == 0)
            text_format(file, "\n   ");
        text_append(file, item, sizeof item);
    }
    text_format(file, "\n};\nconst size_t %s_size = sizeof %s;\n", symbol, symbol);
}

void embed_format(const struct request *request, const struct text *binary, struct result *result)
{
    static const char notice[] = "/* Written by ioc -embed. Do not edit. */\n";
    struct text *source = result_text(result, request, PRODUCT_EMBED);
    if (!source)
        return;
    /* The C file does not include the header, whose name #include may be unable to spell. */
    const char *symbol = symbol_for(request->embed_name, result->arena);
    text_format(source, "%s", notice);
    declare(source, symbol);
    define(source, symbol, binary);

    struct text *header = result_text(result, request, PRODUCT_EMBED_HEADER);
    if (!header)
        return;
    text_format(header, "%s#ifndef INCLUDED_%s\n#define INCLUDED_%s\n\n", notice, symbol, symbol);
    declare(header, symbol);
    text_format(header, "#endif\n");
}
