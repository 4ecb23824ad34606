/* Writes the HTML page: the files of page/ around the trace as tables of JSON rows. page/data.js
 * names their columns. A text is an index into the table of strings, and -1 is none. */
#include "support/page.h"
#include "tools/trace/trace.h"

#include <inttypes.h>

enum {
    ROWS_IN_A_BLOCK = 100000 /* a browser's strings have a greatest length */
};

/* clang-format off */
__asm__(".pushsection .rodata\n"
        "page_top:\n"
        PAGE_PART("page.html")
        ".ascii \"<style>\"\n" PAGE_SHARED_STYLE PAGE_PART("page.css") ".asciz \"</style>\"\n"
        "page_script:\n"
        PAGE_SHARED_SCRIPT PAGE_PART("data.js") PAGE_PART("details.js") PAGE_PART("lists.js")
        PAGE_PART("objects.js") PAGE_PART("timeline.js") PAGE_PART("pixels.js")
        PAGE_PART("preprocess.js") PAGE_PART("types.js") PAGE_PART("contents.js")
        PAGE_PART("main.js") ".byte 0\n"
        ".popsection");
/* clang-format on */
extern const char page_top[], page_script[];

typedef void row_writer(const struct trace *trace, FILE *file, unsigned index);

static int64_t index_of(const struct string *string)
{
    return string ? (int64_t)string->index : NONE;
}

static void put_numbers(FILE *file, const int64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fprintf(file, i ? ",%" PRId64 : "%" PRId64, numbers[i]);
}

static void write_about(const struct trace *trace, FILE *file, unsigned index)
{
    (void)index;
    fprintf(file, "%s,%s", trace->title->json, trace->ending->json);
    for (unsigned i = 0; i < trace->warnings.count; i++)
        fprintf(file, ",%s", trace->warnings.items[i]->json);
}

static void write_string(const struct trace *trace, FILE *file, unsigned index)
{
    fputs(trace->string_list.items[index]->json, file);
}

static void write_function(const struct trace *trace, FILE *file, unsigned index)
{
    const struct api_function *function = &api_functions[index];

    (void)trace;
    fprintf(file, "\"%s\"", function->name);
    for (int i = 0; i < function->parameter_count; i++)
        fprintf(file, ",\"%s\"", function->parameters[i].name);
}

static void write_thread(const struct trace *trace, FILE *file, unsigned index)
{
    struct thread thread = trace->threads.items[index];
    const struct process *process = &trace->processes.items[thread.process];
    fprintf(file, "%s,%d,%u", process->name->json, process->pid, thread.id);
}

static void write_call(const struct trace *trace, FILE *file, unsigned index)
{
    const struct traced_call *call = &trace->calls.items[index];
    int64_t row[7 + API_MOST_PARAMETERS] = {call->function, call->thread,        call->start,
                                            call->duration, call->result->index, call->failed,
                                            call->command};
    size_t count = 7;

    for (int i = 0; i < api_functions[call->function].parameter_count; i++)
        row[count++] = call->values[i]->index;
    put_numbers(file, row, count);
}

static void write_command(const struct trace *trace, FILE *file, unsigned index)
{
    const struct command *command = &trace->commands.items[index];
    const int64_t row[] = {command->call,
                           command->queue->index,
                           command->state == COMMAND_REFUSED ? NONE : (int64_t)command->lane,
                           command->name->index,
                           index_of(command->arguments),
                           command->state == COMMAND_TIMED};

    put_numbers(file, row, COUNT_OF(row));
    fprintf(file, ",\"%s\",", command_state_names[command->state]);
    put_numbers(file, command->at, MOMENT_COUNT);
}

static void write_lane(const struct trace *trace, FILE *file, unsigned index)
{
    const struct lane *lane = &trace->lanes.items[index];
    fprintf(file, "%u,%s", lane->queue->index, lane->name->json);
}

static void write_object(const struct trace *trace, FILE *file, unsigned index)
{
    const struct object *object = trace->objects.items[index];
    const int64_t row[] = {object->label->index,
                           index_of(object->name),
                           object->parent ? (int64_t)object->parent->index : NONE,
                           object->created,
                           object->released,
                           object->references};

    put_numbers(file, row, COUNT_OF(row));
    fprintf(file, ",\"0x%" PRIx64 "\"", object->address);
    for (unsigned i = 0; i < object->properties.count; i++)
        fprintf(file, ",[%u,%u]", object->properties.items[i].name->index,
                object->properties.items[i].value->index);
}

static void write_problem(const struct trace *trace, FILE *file, unsigned index)
{
    const struct problem *problem = &trace->problems.items[index];
    fprintf(file, "\"%s\",%u,%u", problem_names[problem->kind], problem->call,
            problem->message->index);
}

static void write_kernel(const struct trace *trace, FILE *file, unsigned index)
{
    const struct kernel_total *kernel = &trace->kernels.items[index];
    const int64_t row[] = {kernel->name->index, kernel->runs, kernel->total, kernel->least,
                           kernel->most};
    put_numbers(file, row, COUNT_OF(row));
}

static void write_snapshot(const struct trace *trace, FILE *file, unsigned index)
{
    const struct snapshot *snapshot = &trace->snapshots.items[index];
    const uint64_t *region = snapshot->shape.region;
    const struct use *use = &snapshot->use;
    const int64_t row[] = {snapshot->call,
                           snapshot->object->index,
                           snapshot->blob,
                           (int64_t)snapshot->shape.whole_size,
                           use->kernel ? (int64_t)use->kernel->index : NONE,
                           use->argument,
                           snapshot->format->index,
                           (int64_t)region[0],
                           (int64_t)region[1],
                           (int64_t)region[2]};
    put_numbers(file, row, COUNT_OF(row));
}

static void write_table(const struct trace *trace, FILE *file, const char *name, unsigned count,
                        row_writer *write_row)
{
    for (unsigned i = 0; i < count; i++) {
        if (i % ROWS_IN_A_BLOCK == 0)
            fprintf(file, "<script type=\"application/json\" data-table=\"%s\">[[", name);
        write_row(trace, file, i);
        bool ends_block = (i + 1) % ROWS_IN_A_BLOCK == 0 || i + 1 == count;
        fputs(ends_block ? "]]</script>\n" : "],[", file);
    }
}

static void write_base64(FILE *file, struct piece blob)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    for (size_t at = 0; at < blob.size; at += 3) {
        size_t count = smaller(blob.size - at, 3);
        uint32_t bits = __builtin_bswap32(api_number((const char *)blob.bytes + at, count));
        for (size_t i = 0; i < 4; i++)
            putc_unlocked(i <= count ? digits[bits >> (26 - 6 * i) & 63] : '=', file);
    }
}

void page_write(const struct trace *trace, FILE *file)
{
    fputs(page_top, file);
    write_table(trace, file, "about", 1, write_about);
    write_table(trace, file, "strings", trace->string_list.count, write_string);
    write_table(trace, file, "functions", API_COUNT, write_function);
    write_table(trace, file, "threads", trace->threads.count, write_thread);
    write_table(trace, file, "calls", trace->calls.count, write_call);
    write_table(trace, file, "commands", trace->commands.count, write_command);
    write_table(trace, file, "lanes", trace->lanes.count, write_lane);
    write_table(trace, file, "objects", trace->objects.count, write_object);
    write_table(trace, file, "problems", trace->problems.count, write_problem);
    write_table(trace, file, "kernels", trace->kernels.count, write_kernel);
    write_table(trace, file, "snapshots", trace->snapshots.count, write_snapshot);
    for (unsigned i = 0; i < trace->blobs.count; i++) {
        fprintf(file, "<script type=\"text/plain\" id=\"blob-%u\">", i);
        write_base64(file, trace->blobs.items[i]);
        fputs("</script>\n", file);
    }
    fprintf(file, "<script>\n%s</script>\n", page_script);
}
