#include "tools/trace/replay.h"

#include "tools/common/error_names.h"

enum {
    MOST_UNFINISHED_REPORTED = 3 /* for each queue */
};

const char *const problem_names[PROBLEM_KIND_COUNT] = {
    "failed call", "failed command", "use after release", "leak", "unfinished",
};

const char *const command_state_names[] = {
    "not seen to end", "refused", "failed", "complete, but the driver gave no times", "complete",
};

void replay_problem(struct trace *trace, enum problem_kind kind, unsigned call,
                    const struct string *message)
{
    LIST_PUSH(&trace->arena, trace->problems, (struct problem){kind, call, message});
}

static unsigned thread_index(struct replay *replay, uint32_t id)
{
    struct trace *trace = replay->trace;
    unsigned *index = map_get(&replay->threads, as_key(id + 1ULL));

    if (!index) {
        index = ARENA_NEW(&trace->arena, unsigned, 1);
        *index = trace->threads.count;
        map_put(&replay->threads, as_key(id + 1ULL), index);
        LIST_PUSH(&trace->arena, trace->threads, (struct thread){replay->process, id});
    }
    return *index;
}

/* `target` is what the parameter points to, as far as that was recorded. */
static void decode_parameter(struct replay *replay, struct traced_call *call, int at,
                             struct piece target)
{
    const struct api_function *function = &api_functions[call->function];
    const struct api_parameter *parameter = &function->parameters[at];
    const struct api_type *type = parameter->type;
    uint64_t word = call_word(call, at);

    replay->first_seen = NULL;
    if (parameter->passing == API_VALUE)
        decode_number(replay, type, word);
    else if (!word || (target.size == 0 && type->form != API_TEXT))
        decode_number(replay, &api_pointer, word);
    else if (type->form == API_ANSWER)
        decode_answer(replay, call->function, call_word(call, function->query_at), target);
    else if (type->form == API_KERNEL_ARG)
        kernels_decode_value(replay, call, target);
    else
        decode_piece(replay, type, target, parameter->extent == API_COUNTED);
    call->values[at] = decode_finish(replay);
}

static void add_command(struct replay *replay, struct traced_call *call)
{
    struct trace *trace = replay->trace;
    const struct object *kernel = call->second;
    struct command command = {.call = replay->call, .queue = call->subject};

    if (kernel && kernel->kind == KIND_KERNEL) {
        command.name = kernel->name ? kernel->name : kernel->label;
        command.arguments = kernels_launch(replay, kernel);
    } else {
        command.name = intern(trace, api_functions[call->function].name + strlen("clEnqueue"));
    }
    call->command = (int)trace->commands.count;
    LIST_PUSH(&trace->arena, trace->commands, command);
}

static bool enter(struct replay *replay, const struct record *record, const struct piece *pieces)
{
    struct trace *trace = replay->trace;
    const struct api_function *function = &api_functions[record->function];
    size_t count = function->parameter_count;

    if (pieces[0].size != count * sizeof(uintptr_t))
        return false;
    replay->call = (int)trace->calls.count;
    replay->sighting = SIGHTING_USED;
    LIST_PUSH(&trace->arena, trace->calls,
              (struct traced_call){.function = record->function,
                                   .thread = thread_index(replay, record->thread),
                                   .start = (int64_t)(record->time - trace->origin),
                                   .duration = NONE,
                                   .result = intern(trace, "did not return"),
                                   .values = ARENA_NEW(&trace->arena, const struct string *, count),
                                   .words = pieces[0].bytes,
                                   .command = NONE});
    struct traced_call *call = &trace->calls.items[replay->call];
    for (int i = 0; i < function->parameter_count; i++) {
        bool recorded = function->parameters[i].passing == API_IN;
        decode_parameter(replay, call, i, recorded ? *++pieces : (struct piece){0});
        if (i == 0)
            call->subject = replay->first_seen;
        else if (!call->second)
            call->second = replay->first_seen;
    }

    /* Another thread may be given the same address before a release returns. */
    if (function->role == API_RELEASE && call->function != API_clSVMFree)
        call->dropped = objects_count(replay, call->subject, -1);
    if (call->function == API_clSetEventCallback && call->subject)
        call->subject->called_back = true;
    if (function->role == API_ENQUEUE && call->subject && call->subject->kind == KIND_QUEUE)
        add_command(replay, call);
    return true;
}

static void note_failure(struct replay *replay, struct traced_call *call, cl_int status)
{
    struct trace *trace = replay->trace;
    const char *name = api_functions[call->function].name;

    call->failed = true;
    replay_problem(
        trace, PROBLEM_FAILED_CALL, replay->call,
        intern_format(trace, "%s returned %s", name, status ? error_text(status) : "NULL"));
    if (call->command != NONE)
        trace->commands.items[call->command].state = COMMAND_REFUSED;
    if (call->dropped)
        objects_count(replay, call->subject, 1);
}

/* An extension's function goes straight to the driver. */
static void note_extension(struct replay *replay, const struct traced_call *call)
{
    struct trace *trace = replay->trace;
    const char *name = call->values[api_functions[call->function].parameter_count - 1]->text;

    for (size_t i = 0; i < API_COUNT; i++)
        if (strcmp(name, api_functions[i].name) == 0)
            return;
    if (!trace->untraced)
        trace->untraced = name;
}

static void decode_result(struct replay *replay, struct traced_call *call, struct outcome outcome)
{
    const struct api_function *function = &api_functions[call->function];
    bool only_error = outcome.status && !outcome.result;

    replay->first_seen = NULL;
    decode_number(replay, only_error ? &api_error : function->result,
                  only_error ? (uint64_t)outcome.status : outcome.result);
    call->result = decode_finish(replay);
}

static void leave(struct replay *replay, struct traced_call *call, const struct record *record,
                  const struct piece *pieces)
{
    const struct api_function *function = &api_functions[call->function];
    struct outcome outcome;

    memcpy(&outcome, pieces[0].bytes, sizeof outcome);
    cl_int status = (cl_int)outcome.status;
    call->start = (int64_t)(outcome.started - replay->trace->origin);
    call->duration = (int64_t)(record->time - outcome.started);
    bool creates = function->role == API_CREATE || function->role == API_ENQUEUE;
    replay->sighting = creates ? SIGHTING_CREATED : SIGHTING_RETURNED;
    for (int i = 0; i < function->parameter_count; i++) {
        if (function->parameters[i].passing != API_OUT)
            continue;
        pieces++;
        decode_parameter(replay, call, i,
                         i == function->error_at ? (struct piece){&status, sizeof status}
                                                 : *pieces);
    }
    decode_result(replay, call, outcome);

    if (status || (function->result->form == API_HANDLE && !outcome.result))
        note_failure(replay, call, status);
    else if (function->role == API_RETAIN)
        objects_count(replay, call->subject, 1);
    else if (strstr(function->name, "ExtensionFunctionAddress") && outcome.result)
        note_extension(replay, call);
    else
        kernels_follow(replay, call);
}

static void end_command(struct replay *replay, struct command *command, struct piece piece)
{
    struct trace *trace = replay->trace;
    struct command_times times;

    memcpy(&times, piece.bytes, sizeof times);
    if (command->state != COMMAND_UNFINISHED)
        return;
    memcpy(command->at, times.at, sizeof times.at);
    command->state = times.timed ? COMMAND_TIMED : COMMAND_UNTIMED;
    if (times.status == CL_COMPLETE)
        return;
    command->state = COMMAND_FAILED;
    replay_problem(trace, PROBLEM_FAILED_COMMAND, command->call,
                   intern_format(trace, "%s on %s ended with %s", command->name->text,
                                 command->queue->label->text, error_text(times.status)));
}

static void add_snapshot(struct replay *replay, const struct piece *pieces)
{
    struct trace *trace = replay->trace;
    struct snapshot snapshot = {.call = replay->call, .blob = trace->blobs.count};

    memcpy(&snapshot.shape, pieces[0].bytes, sizeof snapshot.shape);
    struct object *object = map_get(&replay->objects, as_key(snapshot.shape.handle));
    if (!object)
        return;
    if (object->last_snapshot != NONE) {
        const struct snapshot *last = &trace->snapshots.items[object->last_snapshot];
        struct piece before = trace->blobs.items[last->blob];
        if (last->call == snapshot.call) /* it was passed twice */
            return;
        if (before.size == pieces[1].size && !memcmp(before.bytes, pieces[1].bytes, before.size))
            snapshot.blob = last->blob;
    }
    if (snapshot.blob == trace->blobs.count)
        LIST_PUSH(&trace->arena, trace->blobs, pieces[1]);

    if (snapshot.shape.region[0])
        decode_piece(replay, &api_cl_image_format,
                     (struct piece){&snapshot.shape.format, sizeof snapshot.shape.format}, false);
    snapshot.format = decode_finish(replay);
    snapshot.use = object->use;
    snapshot.object = object;
    object->last_snapshot = (int)trace->snapshots.count;
    LIST_PUSH(&trace->arena, trace->snapshots, snapshot);
}

static bool add_fact(struct replay *replay, enum api_id function, const struct piece *pieces)
{
    struct fact fact;

    if (pieces[0].size != sizeof fact || api_functions[function].query_at < 0)
        return false;
    memcpy(&fact, pieces[0].bytes, sizeof fact);
    replay->sighting = SIGHTING_RETURNED;
    replay->first_seen = NULL;
    objects_add_fact(replay, function, fact, pieces[1]);
    return true;
}

/* Returns false for a record that makes no sense. */
static bool apply(struct replay *replay, const struct record *record, const struct piece *pieces)
{
    struct trace *trace = replay->trace;

    if (record->function >= API_COUNT)
        return false;
    if (record->type == RECORD_ENTER)
        return enter(replay, record, pieces);
    if (record->type == RECORD_FACT)
        return add_fact(replay, record->function, pieces);
    if (record->call >= trace->calls.count - replay->first_call)
        return false;

    replay->call = (int)(replay->first_call + record->call);
    struct traced_call *call = &trace->calls.items[replay->call];
    if (record->type == RECORD_LEAVE && pieces[0].size == sizeof(struct outcome))
        leave(replay, call, record, pieces);
    else if (record->type == RECORD_CONTENTS && pieces[0].size == sizeof(struct contents_shape))
        add_snapshot(replay, pieces);
    else if (record->type != RECORD_COMMAND || pieces[0].size != sizeof(struct command_times))
        return false;
    else if (call->command != NONE)
        end_command(replay, &trace->commands.items[call->command], pieces[0]);
    return true;
}

/* Moves the first `size` bytes of `rest` to `part`. */
static bool take(struct piece *rest, size_t size, struct piece *part)
{
    if (size > rest->size)
        return false;
    *part = (struct piece){rest->bytes, size};
    *rest = (struct piece){(const char *)rest->bytes + size, rest->size - size};
    return true;
}

static bool replay_record(struct replay *replay, struct piece *rest)
{
    struct piece part, pieces[MOST_PIECES];
    struct record record;

    if (!take(rest, sizeof record, &part))
        return false;
    memcpy(&record, part.bytes, sizeof record);
    for (unsigned i = 0; i < MOST_PIECES; i++) {
        pieces[i] = (struct piece){"", 0};
        if (i < record.piece_count && !(take(rest, sizeof(uint32_t), &part) &&
                                        take(rest, api_number(part.bytes, part.size), &pieces[i])))
            return false;
    }
    return apply(replay, &record, pieces);
}

/* After a crash these say where it was. Only the front of a queue can have been running. */
static void note_unfinished(struct replay *replay)
{
    struct trace *trace = replay->trace;

    for (unsigned i = replay->first_call; i < trace->calls.count; i++) {
        const struct traced_call *call = &trace->calls.items[i];
        struct command *command =
            call->command == NONE ? NULL : &trace->commands.items[call->command];

        if (call->duration == NONE)
            replay_problem(
                trace, PROBLEM_UNFINISHED, i,
                intern_format(trace, "%s did not return", api_functions[call->function].name));
        if (command && command->state == COMMAND_UNFINISHED &&
            ++command->queue->unfinished <= MOST_UNFINISHED_REPORTED)
            replay_problem(trace, PROBLEM_UNFINISHED, i,
                           intern_format(trace, "%s on %s was not seen to end", command->name->text,
                                         command->queue->label->text));
    }
}

bool replay_log(struct trace *trace, const struct log_header *header, struct piece records)
{
    struct replay replay = {.trace = trace,
                            .process = trace->processes.count,
                            .first_call = trace->calls.count,
                            .first_object = trace->objects.count,
                            .objects.arena = &trace->arena,
                            .threads.arena = &trace->arena};
    bool sound = true;

    LIST_PUSH(&trace->arena, trace->processes,
              (struct process){intern_format(trace, "%.*s", (int)sizeof header->name, header->name),
                               header->pid});
    while (sound && records.size)
        sound = replay_record(&replay, &records);

    bool is_whole = sound && !header->error;
    if (is_whole)
        note_unfinished(&replay);
    objects_finish(&replay, is_whole && header->exited);
    text_free(&replay.text);
    return sound;
}
