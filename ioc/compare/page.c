/* The comparison as one page. It has no script. */
#include "support/page.h"
#include "ioc/compare/comparison.h"
#include "ioc/report/report.h"

#include <libxml/entities.h>

/* clang-format off */
__asm__(".pushsection .rodata\n"
        "comparison_page_top:\n"
        PAGE_PART("page.html")
        ".ascii \"<style>\"\n" PAGE_SHARED_STYLE PAGE_PART("page.css") ".asciz \"</style>\"\n"
        ".popsection");
/* clang-format on */
extern const char comparison_page_top[];

struct page {
    struct arena *arena;
    struct text *out;
};

static const char *escaped(const struct page *page, const char *text)
{
    xmlChar *made = xmlEncodeSpecialChars(NULL, BAD_CAST report_clean_text(page->arena, text));
    const char *copy = arena_strdup(page->arena, (const char *)made);
    xmlFree(made);
    return copy;
}

static void write_figures(const struct page *page, const char *heading, compared_figures figures)
{
    if (!figures.count)
        return;
    text_format(page->out,
                "<table class=\"figures\"><thead><tr><th>%s<th>Before<th>After<th>Change<tbody>\n",
                heading);
    for (unsigned i = 0; i < figures.count; i++) {
        const struct compared_figure *figure = &figures.items[i];
        text_format(page->out, "<tr class=\"%s\"><th scope=\"row\">%s",
                    compared_figure_differs(figure) ? "differs" : "muted",
                    escaped(page, figure->name));
        for (unsigned side = 0; side < 2; side++)
            text_format(page->out, "<td>%s",
                        figure->values[side] ? escaped(page, figure->values[side]) : "&ndash;");
        text_format(page->out, "<td>%s\n", compared_figure_change(figure, page->arena));
    }
    text_format(page->out, "</table>\n");
}

static void write_lines(const struct page *page, compared_lines lines)
{
    if (!lines.count)
        return;
    text_format(page->out,
                "<table class=\"code\"><thead><tr><th>The hot loop before<th>After<tbody>\n");
    for (unsigned i = 0; i < lines.count; i++) {
        const char *const *texts = lines.items[i].texts;
        if (lines.items[i].left_out)
            text_format(page->out, "<tr><td colspan=\"2\" class=\"muted\">&hellip; %u alike\n",
                        lines.items[i].left_out);
        else if (!texts[1])
            text_format(page->out, "<tr><td><del>%s</del><td>\n", escaped(page, texts[0]));
        else if (!texts[0])
            text_format(page->out, "<tr><td><td><ins>%s</ins>\n", escaped(page, texts[1]));
        else
            text_format(page->out, "<tr><td>%s<td>%s\n", escaped(page, texts[0]),
                        escaped(page, texts[1]));
    }
    text_format(page->out, "</table>\n");
}

static void write_index(const struct page *page, const struct comparison *comparison)
{
    text_format(page->out, "<nav aria-label=\"Kernels\"><ul>\n");
    for (unsigned i = 0; i < comparison->kernels.count; i++) {
        const struct compared_kernel *kernel = &comparison->kernels.items[i];
        if (kernel->remark)
            text_format(page->out, "<li>%s <span class=\"muted\">%s</span>\n",
                        escaped(page, kernel->title), escaped(page, kernel->remark));
        else
            text_format(page->out, "<li><a href=\"#kernel-%u\">%s</a>\n", i,
                        escaped(page, kernel->title));
    }
    text_format(page->out, "</ul></nav>\n");
}

void comparison_write_page(const struct comparison *comparison, struct arena *arena,
                           struct text *result)
{
    struct page page = {arena, result};
    text_format(result, "%s\n<header><h1>Two builds</h1>\n", comparison_page_top);
    for (unsigned i = 0; i < 2; i++)
        text_format(result, "<span><b>%s</b> %s <span class=\"muted\">(%s)</span></span>\n",
                    i ? "After" : "Before", escaped(&page, comparison->names[i]),
                    escaped(&page, comparison->builds[i]));
    text_format(result, "</header>\n<div id=\"columns\">\n");
    write_index(&page, comparison);
    text_format(result, "<main tabindex=\"0\" data-empty=\"No kernel that both builds have differs "
                        "in its figures.\">");
    for (unsigned i = 0; i < comparison->kernels.count; i++) {
        const struct compared_kernel *kernel = &comparison->kernels.items[i];
        if (kernel->remark)
            continue;
        text_format(result, "<section id=\"kernel-%u\"><h2>%s</h2><div>\n", i,
                    escaped(&page, kernel->title));
        write_figures(&page, "Figures", kernel->figures);
        write_figures(&page, "Instructions in the hot loop", kernel->mnemonics);
        text_format(result, "</div>\n");
        write_lines(&page, kernel->lines);
        text_format(result, "</section>\n");
    }
    text_format(result, "</main></div>\n</html>\n");
}
