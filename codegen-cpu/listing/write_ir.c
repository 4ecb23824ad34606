#include "codegen-cpu/listing/listing.h"
#include "ir/listing.h"

#include <string.h>

/* A comment on a function's attributes comes before its first line. */
static bool starts_function(ir_lines lines, unsigned index)
{
    bool is_comment = *lines.items[index].text == ';';
    if (is_comment)
        return index + 1 < lines.count && lines.items[index + 1].function;
    return lines.items[index].function && !(index && *lines.items[index - 1].text == ';');
}

void cpu_list_ir(const struct cpu_lister *lister, LLVMModuleRef module)
{
    struct arena arena = {0};
    struct map instructions = {.arena = &arena};
    cpu_order_functions(module, lister->report);
    code_functions functions = code_read_ir(module, lister->report, &instructions, &arena);
    ir_lines lines = {0};
    if (lister->whole || lister->hot)
        lines = ir_print_lines(module, lister->options->debug_info, &arena);
    for (unsigned i = 0; i < lines.count; i++) {
        const struct ir_line *line = &lines.items[i];
        if (line->instruction)
            ((struct code_instruction *)map_get(&instructions, line->instruction))->text =
                line->text + strspn(line->text, " ");
    }

    struct listing listing = {&arena, lister->sources, lister->whole, .comment = ";"};
    for (unsigned i = 0, next = 0; i < lines.count; i++) {
        if (starts_function(lines, i))
            cpu_open_kernel(lister, functions, functions.items[next++], false);
        if (lister->whole)
            ir_list_line(&listing, &lines.items[i]);
    }
    arena_free(&arena);
}
