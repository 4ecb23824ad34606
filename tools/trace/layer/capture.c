/* Copies a call's arguments, and what they point to, into the log. Inputs are written before the
 * driver runs: it may crash, or write an output over them. */
#include "tools/trace/layer/layer.h"

#include <stdlib.h>

/* The most bytes that are kept of one parameter. */
enum {
    MOST_ARRAY = 1 << 16,
    MOST_TEXT = 1 << 24
};

static size_t array_size(const struct call *call, const struct api_parameter *parameter)
{
    size_t count =
        parameter->extent == API_FIXED ? (size_t)parameter->count : call->given[parameter->count];
    size_t unit = parameter->extent == API_SIZED ? 1 : parameter->type->size;
    return smaller(count, MOST_ARRAY / unit) * unit;
}

/* Includes the zero that ends the list. */
static size_t list_size(const char *list, size_t element, size_t stride)
{
    size_t at = 0;
    for (; at < MOST_ARRAY && readable_size(list + at, element) == element; at += stride)
        if (api_number(list + at, element) == 0)
            return at + element;
    return readable_size(list, at);
}

/* A program's source is joined as it is, and header names get a line each. The caller frees it. */
static struct piece join_strings(const struct call *call, const char *const *strings, size_t count)
{
    bool is_source = call->id == API_clCreateProgramWithSource;
    const size_t *lengths = is_source ? as_pointer(call->given[3]) : NULL;
    char *joined = NULL;
    size_t size = 0;

    count = readable_size((const void *)strings, count * sizeof *strings) / sizeof *strings;
    if (lengths)
        count = readable_size(lengths, count * sizeof *lengths) / sizeof *lengths;
    for (size_t i = 0; i < count && size < MOST_TEXT; i++) {
        size_t most = lengths && lengths[i] ? smaller(lengths[i], MOST_TEXT) : MOST_TEXT;
        size_t length = readable_string(strings[i], most);
        char *longer = realloc(joined, size + length + 1);
        if (!longer)
            break;
        joined = longer;
        if (i > 0 && !is_source)
            joined[size++] = '\n';
        if (length)
            memcpy(joined + size, strings[i], length);
        size += length;
    }
    return (struct piece){joined, size};
}

static struct piece capture_input(const struct call *call, int at)
{
    const struct api_parameter *parameter = &call->function->parameters[at];
    const void *start = as_pointer(call->given[at]);
    size_t element = parameter->type->size;

    switch (parameter->extent) {
    case API_STRING:
        return (struct piece){start, readable_string(start, MOST_TEXT)};
    case API_STRINGS:
        return join_strings(call, (const char *const *)start, call->given[parameter->count]);
    case API_PAIRS:
        return (struct piece){start, list_size(start, element, 2 * element)};
    case API_TERMINATED:
        return (struct piece){start, list_size(start, element, element)};
    default:
        return (struct piece){start, readable_size(start, array_size(call, parameter))};
    }
}

void capture_inputs(struct call *call)
{
    const struct api_function *function = call->function;
    struct piece pieces[MOST_PIECES];
    unsigned count = 0;
    const void *joined = NULL;

    pieces[count++] = (struct piece){call->given, function->parameter_count * sizeof(uintptr_t)};
    for (int i = 0; i < function->parameter_count; i++) {
        if (function->parameters[i].passing != API_IN)
            continue;
        pieces[count++] = capture_input(call, i);
        if (function->parameters[i].extent == API_STRINGS)
            joined = pieces[count - 1].bytes;
    }
    struct record record = {.type = RECORD_ENTER, .function = call->id, .time = trace_now()};
    call->number = log_write(record, pieces, count);
    free((void *)joined);
}

struct piece capture_output(const struct call *call, int at)
{
    const struct api_function *function = call->function;
    const struct api_parameter *parameter = &function->parameters[at];

    if (!call->given[at] || call->status != CL_SUCCESS)
        return (struct piece){0};
    size_t size = array_size(call, parameter);
    if (at + 1 == function->filled_at) {
        size_t filled = api_number(as_pointer(call->args[at + 1]), parameter[1].type->size);
        size = smaller(size, filled * parameter->type->size);
    }
    return (struct piece){as_pointer(call->given[at]), size};
}

void capture_outputs(const struct call *call, uint64_t time)
{
    const struct api_function *function = call->function;
    struct outcome outcome = {call->result, call->status, call->started};
    struct piece pieces[MOST_PIECES];
    unsigned count = 0;

    pieces[count++] = (struct piece){&outcome, sizeof outcome};
    for (int i = 0; i < function->parameter_count; i++)
        if (function->parameters[i].passing == API_OUT)
            pieces[count++] = capture_output(call, i);
    struct record record = {.type = RECORD_LEAVE, .call = call->number, .time = time};
    log_write(record, pieces, count);
}
