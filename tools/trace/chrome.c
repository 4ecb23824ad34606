/* Writes Chrome's trace event format, which Perfetto reads. It is streamed, one event a line: a
 * tree of a million calls would take gigabytes. Every text in it was quoted by strings.c. */
#include "tools/trace/trace.h"

#include <inttypes.h>

enum {
    FIRST_LANE_ID = 1 << 23 /* above any thread id that Linux gives */
};

/* The format counts in microseconds. */
static void put_time(FILE *file, const char *key, int64_t time)
{
    uint64_t size = time < 0 ? -(uint64_t)time : (uint64_t)time;
    fprintf(file, ",\"%s\":%s%" PRIu64 ".%03u", key, time < 0 ? "-" : "", size / 1000,
            (unsigned)(size % 1000));
}

/* Whole numbers that a double can hold go in as numbers, so that they can be summed and sorted. */
static void put_value(FILE *file, const char *key, const struct api_type *type,
                      const struct string *value)
{
    size_t digits = strspn(value->text, "0123456789");
    bool is_number = type->form == API_UNSIGNED && digits && digits < 16 && !value->text[digits];
    fprintf(file, ",\"%s\":%s", key, is_number ? value->text : value->json);
}

/* Leaves the event open. `name` is quoted already. */
static void begin_event(const struct trace *trace, FILE *file, const char *phase, const char *name,
                        struct thread thread)
{
    fprintf(file, ",\n{\"ph\":\"%s\",\"name\":%s,\"pid\":%d,\"tid\":%u", phase, name,
            trace->processes.items[thread.process].pid, thread.id);
}

static struct thread lane_thread(const struct trace *trace, unsigned lane)
{
    return (struct thread){trace->lanes.items[lane].queue->process, FIRST_LANE_ID + lane};
}

static void write_names(const struct trace *trace, FILE *file)
{
    for (unsigned i = 0; i < trace->processes.count; i++) {
        begin_event(trace, file, "M", "\"process_name\"", (struct thread){i, 0});
        fprintf(file, ",\"args\":{\"name\":%s}}", trace->processes.items[i].name->json);
    }
    for (unsigned i = 0; i < trace->lanes.count; i++) {
        begin_event(trace, file, "M", "\"thread_name\"", lane_thread(trace, i));
        fprintf(file, ",\"args\":{\"name\":%s}}", trace->lanes.items[i].name->json);
    }
}

static void write_call(const struct trace *trace, FILE *file, unsigned index)
{
    const struct traced_call *call = &trace->calls.items[index];
    const struct api_function *function = &api_functions[call->function];
    char name[80];

    snprintf(name, sizeof name, "\"%s\"", function->name);
    begin_event(trace, file, call->duration == NONE ? "B" : "X", name,
                trace->threads.items[call->thread]);
    put_time(file, "ts", call->start);
    if (call->duration != NONE)
        put_time(file, "dur", call->duration);
    if (call->command != NONE && trace->commands.items[call->command].state == COMMAND_TIMED)
        fprintf(file, ",\"bind_id\":\"0x%x\",\"flow_out\":true", index + 1);
    fprintf(file, ",\"cat\":\"call\",\"args\":{\"call\":%u,\"result\":%s", index,
            call->result->json);
    for (int i = 0; i < function->parameter_count; i++)
        put_value(file, function->parameters[i].name, function->parameters[i].type,
                  call->values[i]);
    fputs("}}", file);
}

static void write_command(const struct trace *trace, FILE *file, const struct command *command)
{
    static const char *const moment_names[MOMENT_COUNT] = {"queued", "submitted", "start", "end"};
    bool timed = command->state == COMMAND_TIMED;

    begin_event(trace, file, timed ? "X" : "i", command->name->json,
                lane_thread(trace, command->lane));
    put_time(file, "ts", command->at[STARTED]);
    if (timed) {
        put_time(file, "dur", command->at[ENDED] - command->at[STARTED]);
        fprintf(file, ",\"bind_id\":\"0x%x\",\"flow_in\":true", command->call + 1);
    }
    fprintf(file, ",\"cat\":\"%s\",\"args\":{\"call\":%u,\"queue\":%s,\"status\":\"%s\"",
            command->arguments ? "kernel" : "command", command->call, command->queue->label->json,
            command_state_names[command->state]);
    for (int i = 0; timed && i < MOMENT_COUNT; i++)
        put_time(file, moment_names[i], command->at[i]);
    if (command->arguments)
        fprintf(file, ",\"arguments\":%s", command->arguments->json);
    fputs("}}", file);
}

static void write_problem(const struct trace *trace, FILE *file, const struct problem *problem)
{
    const struct traced_call *call = &trace->calls.items[problem->call];

    begin_event(trace, file, "i", problem->message->json, trace->threads.items[call->thread]);
    put_time(file, "ts", call->start);
    fprintf(file, ",\"cat\":\"problem\",\"args\":{\"call\":%u,\"kind\":\"%s\"}}", problem->call,
            problem_names[problem->kind]);
}

void chrome_write(const struct trace *trace, FILE *file)
{
    /* This first event lets every other begin with a comma. */
    fputs("{\"traceEvents\":[\n"
          "{\"ph\":\"M\",\"name\":\"version\",\"pid\":0,\"tid\":0,"
          "\"args\":{\"ioc-trace\":\"" IOC_VERSION "\"}}",
          file);
    write_names(trace, file);
    for (unsigned i = 0; i < trace->calls.count; i++)
        write_call(trace, file, i);
    for (unsigned i = 0; i < trace->commands.count; i++)
        if (trace->commands.items[i].state != COMMAND_REFUSED)
            write_command(trace, file, &trace->commands.items[i]);
    for (unsigned i = 0; i < trace->problems.count; i++)
        write_problem(trace, file, &trace->problems.items[i]);
    fprintf(file, "\n],\"displayTimeUnit\":\"ns\",\"otherData\":{\"command\":%s,\"ending\":%s}}\n",
            trace->title->json, trace->ending->json);
}
