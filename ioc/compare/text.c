#include "ioc/compare/comparison.h"

enum {
    NAME_WIDTH = 42,
    VALUE_WIDTH = 10,
    CODE_WIDTH = 46
};

static void write_figures(const char *heading, compared_figures figures, struct arena *arena,
                          struct text *out)
{
    if (figures.count)
        text_format(out, "  %-*s %*s %*s\n", NAME_WIDTH, heading, VALUE_WIDTH, "before",
                    VALUE_WIDTH, "after");
    for (unsigned i = 0; i < figures.count; i++) {
        const struct compared_figure *figure = &figures.items[i];
        const char *change = compared_figure_change(figure, arena);
        text_format(out, "  %c %-*s", compared_figure_differs(figure) ? '*' : ' ', NAME_WIDTH - 2,
                    figure->name);
        for (unsigned side = 0; side < 2; side++)
            text_format(out, " %*s", VALUE_WIDTH,
                        figure->values[side] ? figure->values[side] : "-");
        text_format(out, "%s%s\n", *change ? "  " : "", change);
    }
}

static void write_lines(compared_lines lines, struct text *out)
{
    if (lines.count)
        text_format(out, "  %-*s after\n", CODE_WIDTH + 4, "The hot loop before");
    for (unsigned i = 0; i < lines.count; i++) {
        const char *const *texts = lines.items[i].texts;
        if (lines.items[i].left_out)
            text_format(out, "    ... %u alike\n", lines.items[i].left_out);
        else if (!texts[1])
            text_format(out, "  - %s\n", texts[0]);
        else
            text_format(out, "    %-*s %c %s\n", CODE_WIDTH, texts[0] ? texts[0] : "",
                        texts[0] ? ' ' : '+', texts[1]);
    }
}

void comparison_write_text(const struct comparison *comparison, struct arena *arena,
                           struct text *result)
{
    for (unsigned i = 0; i < 2; i++)
        text_format(result, "%s %s (%s)\n", i ? "After: " : "Before:", comparison->names[i],
                    comparison->builds[i]);
    for (unsigned i = 0; i < comparison->kernels.count; i++) {
        const struct compared_kernel *kernel = &comparison->kernels.items[i];
        if (kernel->remark) {
            bool follows_remark = i && kernel[-1].remark;
            text_format(result, "%s%s: %s\n", follows_remark ? "" : "\n", kernel->title,
                        kernel->remark);
            continue;
        }
        text_format(result, "\n%s\n", kernel->title);
        write_figures("Figures", kernel->figures, arena, result);
        write_figures("Instructions in the hot loop", kernel->mnemonics, arena, result);
        write_lines(kernel->lines, result);
    }
}
