#include "ioc/embed.h"
#include "container/pack.h"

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

/* It spells out the one function that it needs, so that the file builds with no OpenCL header. */
static void define_registration(struct text *file, const char *symbol)
{
    text_format(
        file,
        "\n#ifdef __cplusplus\nextern \"C\"\n#endif\n"
        "void *clGetExtensionFunctionAddressForPlatform(struct _cl_platform_id *, const char "
        "*);\n\n"
        "int %s_register(struct _cl_platform_id *platform)\n{\n"
        "    union {\n        void *address;\n        int (*call)(const void *, size_t);\n    } "
        "found;\n"
        "    found.address = clGetExtensionFunctionAddressForPlatform(platform, "
        "\"clRegisterPackIOC\");\n"
        "    return found.address ? found.call(%s, %s_size) : -59; /* CL_INVALID_OPERATION */\n}\n",
        symbol, symbol, symbol);
}

static void declare(struct text *file, const char *symbol, bool is_pack)
{
    text_format(file,
                "#include <stddef.h>\n\n"
                "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
                "%s"
                "extern const unsigned char %s[];\n"
                "extern const size_t %s_size;\n\n",
                is_pack ? "" : "/* For clCreateProgramWithBinary. */\n", symbol, symbol);
    if (is_pack)
        text_format(
            file,
            "/* Lets the pack serve this process's builds. Returns CL_SUCCESS, or an OpenCL error. "
            "*/\n"
            "struct _cl_platform_id;\nint %s_register(struct _cl_platform_id *platform);\n\n",
            symbol);
    text_format(file, "#ifdef __cplusplus\n}\n#endif\n\n");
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
    bool is_pack = pack_recognise(binary->bytes, binary->length);
    declare(source, symbol, is_pack);
    define(source, symbol, binary);
    if (is_pack)
        define_registration(source, symbol);

    struct text *header = result_text(result, request, PRODUCT_EMBED_HEADER);
    if (!header)
        return;
    text_format(header, "%s#ifndef INCLUDED_%s\n#define INCLUDED_%s\n\n", notice, symbol, symbol);
    declare(header, symbol, is_pack);
    text_format(header, "#endif\n");
}
