/* Puts commands on the host's clock, and into lanes.
 *
 * A device's clock has its own zero and may drift, and few drivers can read both clocks at once.
 * But a command is queued during the call that enqueues it. So each queue has an offset, which
 * moves only as far as it must to keep that true. Durations are never changed. */
#include "tools/trace/trace.h"

#include <stdlib.h>

struct timeline {
    uint64_t offset;
    int64_t device_end; /* of the command before */
    LIST(unsigned) lanes;
};

static int64_t shifted(int64_t time, uint64_t offset)
{
    return (int64_t)((uint64_t)time + offset);
}

static void move_to_host(struct timeline *timeline, struct command *command,
                         const struct traced_call *call)
{
    int64_t *at = command->at;

    /* Some drivers leave out moments of a command that did no work. */
    for (int i = ENDED; i > QUEUED; i--)
        if (at[i - 1] == 0 || at[i - 1] > at[i])
            at[i - 1] = at[i];

    int64_t queued = shifted(at[QUEUED], timeline->offset);
    int64_t lateness = queued - (call->start + call->duration);
    if (queued < call->start || (lateness > 0 && !timeline->device_end)) {
        timeline->offset += (uint64_t)call->start - (uint64_t)queued;
    } else if (lateness > 0) {
        /* Moving back must not make commands overlap that did not. */
        int64_t gap = at[STARTED] - timeline->device_end;
        timeline->offset -= gap >= 0 && gap < lateness ? gap : lateness;
    }
    timeline->device_end = at[ENDED];
    for (int i = 0; i < MOMENT_COUNT; i++)
        at[i] = shifted(at[i], timeline->offset);
}

static const struct string *lane_name(struct trace *trace, const struct object *queue)
{
    const struct object *device =
        queue->created == NONE ? NULL : trace->calls.items[queue->created].second;
    if (!device || !device->name)
        return queue->label;
    return intern_format(trace, "%s on %s", queue->label->text, device->name->text);
}

static unsigned find_lane(struct trace *trace, const struct command *command)
{
    struct timeline *timeline = command->queue->timeline;

    for (unsigned i = 0; i < timeline->lanes.count; i++) {
        unsigned lane = timeline->lanes.items[i];
        if (command->state != COMMAND_TIMED ||
            trace->lanes.items[lane].busy_until <= command->at[STARTED])
            return lane;
    }
    LIST_PUSH(&trace->arena, timeline->lanes, trace->lanes.count);
    LIST_PUSH(&trace->arena, trace->lanes,
              (struct lane){command->queue, lane_name(trace, command->queue), 0});
    return trace->lanes.count - 1;
}

static int by_start(const void *a, const void *b)
{
    const struct command *left = *(struct command *const *)a, *right = *(struct command *const *)b;
    int moment = left->at[STARTED] == right->at[STARTED] ? ENDED : STARTED;
    return (left->at[moment] > right->at[moment]) - (left->at[moment] < right->at[moment]);
}

void timeline_arrange(struct trace *trace)
{
    struct command **order = ARENA_NEW(&trace->arena, struct command *, trace->commands.count);
    unsigned count = 0;

    for (unsigned i = 0; i < trace->commands.count; i++) {
        struct command *command = &trace->commands.items[i];
        const struct traced_call *call = &trace->calls.items[command->call];
        struct object *queue = command->queue;

        if (command->state == COMMAND_REFUSED)
            continue;
        if (!queue->timeline) {
            queue->timeline = ARENA_NEW(&trace->arena, struct timeline, 1);
            queue->timeline->offset = -trace->origin; /* right if the clock is the host's */
        }
        if (command->state == COMMAND_TIMED)
            move_to_host(queue->timeline, command, call);
        else
            for (int moment = 0; moment < MOMENT_COUNT; moment++)
                command->at[moment] = call->start;
        order[count++] = command;
    }

    qsort((void *)order, count, sizeof *order, by_start);
    for (unsigned i = 0; i < count; i++) {
        order[i]->lane = find_lane(trace, order[i]);
        if (order[i]->state == COMMAND_TIMED)
            trace->lanes.items[order[i]->lane].busy_until = order[i]->at[ENDED];
    }
}
