#include "ioc/result.h"
#include "ioc/embed.h"

#include <ctype.h>
#include <string.h>

static struct text *text_at(struct result *result, enum product product, const char *path)
{
    for (unsigned i = 0; i < result->files.count; i++) {
        struct result_file *file = result->files.items[i];
        if (file->product == product && strcmp(file->path, path) == 0)
            return &file->contents;
    }
    struct result_file *file = ARENA_NEW(result->arena, struct result_file, 1);
    *file = (struct result_file){.product = product, .path = path};
    LIST_PUSH(result->arena, result->files, file);
    return &file->contents;
}

struct text *result_text(struct result *result, const struct request *request, enum product product)
{
    return request->paths[product] ? text_at(result, product, request->paths[product]) : NULL;
}

static void add_section(struct text *file, const char *heading, const char *name,
                        const struct text *contents)
{
    if (!file)
        return;
    text_format(file, "%s%s: %s\n", file->length ? "\n" : "", heading, name);
    text_append(file, contents->bytes, contents->length);
}

void result_add_cpu_listing(struct result *result, const struct request *request, const char *isa,
                            const struct text *listing)
{
    add_section(result_text(result, request, PRODUCT_ASM), "# Instruction set", isa, listing);
}

/* A name from SPIR-V or a stored binary may hold anything, and must not lead to another folder. */
static const char *safe_name(struct arena *arena, const char *name)
{
    char *safe = arena_strdup(arena, name);
    for (char *at = safe; *at; at++)
        if (*at == '/' || iscntrl((unsigned char)*at))
            *at = '_';
    return safe;
}

void result_add_gpu_listings(struct result *result, const struct request *request, const char *arch,
                             const struct gpu_result *code)
{
    struct arena *arena = result->arena;
    /* A named file is written even if there are no kernels. */
    struct text *file = request->asm_stem ? NULL : result_text(result, request, PRODUCT_ASM);
    for (unsigned i = 0; i < code->kernels.count; i++) {
        const struct gpu_kernel_report *kernel = &code->kernels.items[i];
        const char *name = safe_name(arena, kernel->name);
        if (request->asm_stem)
            file = text_at(result, PRODUCT_ASM,
                           arena_format(arena, "%s_%s.gen", request->asm_stem, name));
        add_section(file, "// Architecture",
                    arena_format(arena, "%s, kernel: %s", safe_name(arena, arch), name),
                    &kernel->listing);
    }
}

void result_add_llvm(struct result *result, const struct request *request, const char *heading,
                     const char *target, const struct text *ir)
{
    add_section(result_text(result, request, PRODUCT_LLVM),
                arena_format(result->arena, "; %s", heading), target, ir);
}

void result_free(struct result *result)
{
    for (unsigned i = 0; i < result->files.count; i++)
        text_free(&result->files.items[i]->contents);
}

void result_take_binary(struct result *result, const struct request *request, struct text *binary)
{
    struct text *file = result_text(result, request, PRODUCT_IR);
    embed_format(request, binary, result);
    if (file)
        *file = *binary;
    else
        text_free(binary);
    *binary = (struct text){0};
}
