/* Calls that must not nest. An application's callback may do what causes the next callback, a
 * million times over. Such a call waits until the running one returns, and so the stack stays flat,
 * and all have been made when the outermost returns. */
#ifndef IOC_RUNTIME_CORE_IN_TURN_H
#define IOC_RUNTIME_CORE_IN_TURN_H

/* Calls of different kinds, or on different threads, do not wait for each other. */
enum turn_kind {
    TURN_DESTRUCTOR,
    TURN_BUILD,
    TURN_KIND_COUNT
};

struct turn {
    struct turn *next;
    void (*run)(void *data);
    void *data;
};

/* `turn` is room for the call while it waits. `run` may free it. */
void call_in_turn(enum turn_kind kind, struct turn *turn, void (*run)(void *data), void *data);

#endif
