/* The page: the files of page/ around the report, the sources and the listings, each of which is
 * JSON in a script element. page/data.js reads them. */
#include "support/page.h"
#include "ioc/report/report.h"
#include "ir/listing.h"
#include "ir/serialise.h"

#include <llvm-c/Core.h>
#include <string.h>

/* clang-format off */
__asm__(".pushsection .rodata\n"
        "listing_page_top:\n"
        PAGE_PART("page.html")
        ".ascii \"<style>\"\n" PAGE_SHARED_STYLE PAGE_PART("page.css") ".asciz \"</style>\"\n"
        "listing_page_script:\n"
        PAGE_SHARED_SCRIPT PAGE_PART("data.js") PAGE_PART("syntax.js") PAGE_PART("code.js")
        PAGE_PART("layout.js") PAGE_PART("wrap.js") PAGE_PART("panes.js") PAGE_PART("source.js")
        PAGE_PART("graph.js") PAGE_PART("footer.js") PAGE_PART("main.js") ".byte 0\n"
        ".popsection");
/* clang-format on */
extern const char listing_page_top[], listing_page_script[];

struct page {
    const struct report *report;
    struct text *out;
    struct text listings; /* their descriptions */
    unsigned text_count;
};

static void open_data(const struct page *page, const char *id)
{
    text_format(page->out, "\n<script type=\"application/json\" id=\"%s\">", id);
}

static void store(const struct page *page, const char *id, const struct text *text)
{
    open_data(page, id);
    report_put_string(page->report->arena, page->out, text->bytes);
    text_format(page->out, "</script>");
}

/* The source is read once for each device. */
static bool is_repeated(const struct sources *sources, const struct source_run *run)
{
    for (const struct source_run *other = sources->runs.items; other < run; other++)
        if (other->first_line == run->first_line && other->lines.count == run->lines.count &&
            strcmp(other->file, run->file) == 0)
            return true;
    return false;
}

static void store_sources(const struct page *page)
{
    const struct sources *sources = page->report->sources;
    struct text *out = page->out;
    open_data(page, "sources");
    text_format(out, "[");
    for (unsigned i = 0; i < sources->runs.count; i++) {
        const struct source_run *run = &sources->runs.items[i];
        if (is_repeated(sources, run))
            continue;
        text_format(out, "%s{\"first\":%u,\"file\":", i ? "," : "", run->first_line);
        report_put_string(page->report->arena, out, report_file_name(page->report, run->file));
        text_format(out, ",\"name\":");
        report_put_string(page->report->arena, out, sources_short_name(sources, run->file));
        for (unsigned k = 0; k < run->lines.count; k++) {
            text_format(out, k ? ",\n" : ",\"lines\":[\n");
            report_put_string(page->report->arena, out, run->lines.items[k]);
        }
        text_format(out, "]}");
    }
    text_format(out, "]</script>");
}

/* Leaves the description open, for its text or kernels. */
static void describe(struct page *page, const char *name, const char *form, const char *syntax,
                     bool shown)
{
    text_format(&page->listings, "%s\n{\"title\":\"%s%s%s\",\"syntax\":\"%s\",\"shown\":%s,",
                page->listings.length ? "," : "", name, *name && *form ? " " : "", form, syntax,
                shown ? "true" : "false");
}

static void close_with_text(struct page *page, const struct text *text)
{
    const char *id = arena_format(page->report->arena, "text-%u", page->text_count++);
    store(page, id, text);
    text_format(&page->listings, "\"text\":\"%s\"}", id);
}

static void add_ir(struct page *page, const char *name, const char *form,
                   const struct text *bitcode, bool shown)
{
    if (!bitcode->length)
        return;
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = ir_read_bitcode(bitcode, context);
    struct text text = {0};
    ir_write_listing(module, page->report->sources, &text);
    describe(page, name, form, "llvm", shown);
    close_with_text(page, &text);
    text_free(&text);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
}

static void add_gpu_code(struct page *page, const struct slice *slice, const char *form,
                         const char *syntax, bool second_listing)
{
    describe(page, slice->target->name, form, syntax, true);
    text_format(&page->listings, "\"kernels\":[");
    for (unsigned i = 0; i < slice->gpu.kernels.count; i++) {
        const struct gpu_kernel_report *kernel = &slice->gpu.kernels.items[i];
        text_format(&page->listings, "%s{\"name\":", i ? "," : "");
        report_put_string(page->report->arena, &page->listings, kernel->name);
        text_format(&page->listings, ",");
        close_with_text(page, second_listing ? &kernel->ptx : &kernel->listing);
    }
    text_format(&page->listings, "]}");
}

static void add_machine_code(struct page *page, const struct slice *slice)
{
    const struct target *target = slice->target;
    if (target->kind == TARGET_CPU) {
        describe(page, target->name, "", cpu_isa_is_x86(target->isa) ? "x86" : "aarch64", true);
        close_with_text(page, &slice->listing);
    } else if (target->vendor == &gpu_nvidia) {
        bool has_sass = slice->gpu.kernels.count && slice->gpu.kernels.items[0].ptx.length;
        add_gpu_code(page, slice, "PTX", "ptx", has_sass);
        if (has_sass)
            add_gpu_code(page, slice, "SASS", "sass", false);
    } else if (target->kind == TARGET_GPU) {
        add_gpu_code(page, slice, "", target->vendor == &gpu_amd ? "amd" : "intel", false);
    }
}

static bool repeats_portable_ir(const struct slice *slices, unsigned index)
{
    for (unsigned i = 0; i < index; i++)
        if (text_equal(&slices[i].program->bitcode, &slices[index].program->bitcode))
            return true;
    return false;
}

/* The IR of all targets but the first is hidden until it is asked for. */
static void store_listings(struct page *page)
{
    const struct slice *slices = page->report->slices;
    for (unsigned i = 0; i < page->report->request->targets.list.count; i++) {
        const struct slice *slice = &slices[i];
        const char *name = slice->target->name;
        if (!repeats_portable_ir(slices, i))
            add_ir(page, i ? name : "", i ? "portable IR" : "Portable IR", &slice->program->bitcode,
                   !i);
        add_ir(page, name, "IR",
               slice->target->kind == TARGET_CPU ? &slice->bitcode : &slice->gpu.bitcode, !i);
        add_machine_code(page, slice);
    }
    open_data(page, "listings");
    text_format(page->out, "[%s]</script>", page->listings.bytes);
    text_free(&page->listings);
}

void report_write_page(const struct report *report, struct text *result)
{
    struct page page = {.report = report, .out = result};
    text_format(result, "%s", listing_page_top);
    struct text xml = {0};
    report_write_xml(report, &xml);
    store(&page, "report", &xml);
    text_free(&xml);
    store_sources(&page);
    store_listings(&page);
    text_format(result, "\n<script>\n%s</script>\n</html>\n", listing_page_script);
}
