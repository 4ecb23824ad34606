#include "runtime-loader/core/in_turn.h"

#include <stdbool.h>
#include <stddef.h>

static _Thread_local struct line {
    struct turn *first, *last;
    bool is_running;
} lines[TURN_KIND_COUNT];

void call_in_turn(enum turn_kind kind, struct turn *turn, void (*run)(void *data), void *data)
{
    struct line *line = &lines[kind];
    *turn = (struct turn){NULL, run, data};
    *(line->first ? &line->last->next : &line->first) = turn;
    line->last = turn;
    if (line->is_running)
        return;

    line->is_running = true;
    while (line->first) {
        struct turn next = *line->first;
        line->first = next.next;
        next.run(next.data);
    }
    line->is_running = false;
}
