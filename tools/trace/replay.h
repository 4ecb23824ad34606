/* Going through one process's log in order, to decode its calls and follow its objects. */
#ifndef IOC_TOOLS_TRACE_REPLAY_H
#define IOC_TOOLS_TRACE_REPLAY_H

#include "tools/trace/trace.h"

/* What it means for a handle to appear in the value that is being decoded. */
enum sighting {
    SIGHTING_USED,    /* the program passed it */
    SIGHTING_CREATED, /* the call made it */
    SIGHTING_RETURNED /* a query gave it */
};

struct replay {
    struct trace *trace;
    unsigned process, first_call, first_object;
    struct map objects; /* by address: the latest to have had it */
    struct map threads;
    /* Of the value that is being decoded: */
    struct text text;
    int call;
    enum sighting sighting;
    struct object *first_seen;
};

static inline const void *as_key(uint64_t number)
{
    return (const void *)(uintptr_t)number; /* NOLINT(performance-no-int-to-ptr) */
}

static inline uint64_t call_word(const struct traced_call *call, int at)
{
    return api_number(call->words + at * sizeof(uintptr_t), sizeof(uintptr_t));
}

/* replay.c. Returns false if the records are damaged; those before the damage are kept. */
bool replay_log(struct trace *trace, const struct log_header *header, struct piece records);
void replay_problem(struct trace *trace, enum problem_kind kind, unsigned call,
                    const struct string *message);

/* decode.c: each appends to the replay's text. */
void decode_put(struct replay *replay, const char *text);
void decode_number(struct replay *replay, const struct api_type *type, uint64_t number);
void decode_piece(struct replay *replay, const struct api_type *type, struct piece piece,
                  bool is_array);
void decode_answer(struct replay *replay, enum api_id function, uint64_t query, struct piece piece);
/* Returns the text so far, and empties it. */
const struct string *decode_finish(struct replay *replay);

/* objects.c */
/* Acts on a handle as the replay's `sighting` says. Returns NULL for an unknown one. */
struct object *objects_see(struct replay *replay, enum kind kind, uint64_t address);
void objects_check_use(struct replay *replay, const struct object *object);
/* Returns whether the count could change. */
bool objects_count(struct replay *replay, struct object *object, int change);
void objects_add_fact(struct replay *replay, enum api_id function, struct fact fact,
                      struct piece answer);
void objects_finish(struct replay *replay, bool exited);

/* kernels.c */
struct kernel_argument *kernels_argument(struct trace *trace, struct object *kernel,
                                         uint64_t index);
/* Decodes the value of clSetKernelArg. */
void kernels_decode_value(struct replay *replay, const struct traced_call *call,
                          struct piece value);
/* Follows a call that succeeded, if it sets or copies a kernel's arguments. */
void kernels_follow(struct replay *replay, const struct traced_call *call);
/* Checks and lists the arguments that a kernel is launched with. */
const struct string *kernels_launch(struct replay *replay, const struct object *kernel);

#endif
