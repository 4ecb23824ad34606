/* The library that the system's ICD loader puts between a program and its drivers, when
 * OPENCL_LAYERS names it. It copies each call into a log and leaves the decoding to the command.
 *
 * It lives in other people's programs: it prints nothing, never ends the process, and when memory
 * or disk runs out it records less. */
#ifndef IOC_TOOLS_TRACE_LAYER_LAYER_H
#define IOC_TOOLS_TRACE_LAYER_LAYER_H

#include "tools/trace/record.h"

/* For locks that a driver's threads take too. They are held so briefly that sleeping at once would
 * cost more than the whole call. */
#define BRIEF_LOCK PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP

struct call {
    enum api_id id;
    const struct api_function *function;
    uint64_t number, started;
    const uintptr_t *given;              /* the program's arguments */
    uintptr_t args[API_MOST_PARAMETERS]; /* the driver's: with outputs that we need added */
    uintptr_t result;
    cl_int status;
};

static inline void *as_pointer(uintptr_t word)
{
    return (void *)word; /* NOLINT(performance-no-int-to-ptr): arguments travel as words */
}

/* api_entries.c, which is generated */
extern const cl_icd_dispatch layer_entries;
extern uintptr_t (*const layer_forwarders[API_COUNT])(const uintptr_t *args);

/* layer.c */
extern cl_icd_dispatch driver; /* calls through this are not recorded */
uintptr_t layer_call(enum api_id id, const uintptr_t *args);
/* Passes the call to the driver, and sets its result and status. */
void layer_forward(struct call *call);

/* log.c */
bool log_start(const char *folder);
/* Returns the call's number, which for RECORD_ENTER is new. */
uint64_t log_write(struct record record, const struct piece *pieces, unsigned count);
void log_note_contents_cut(void);
void log_after_fork(void);

/* capture.c */
void capture_inputs(struct call *call);
void capture_outputs(const struct call *call, uint64_t time);
/* What a successful call wrote through its parameter `at`. */
struct piece capture_output(const struct call *call, int at);

/* readable.c: how many of the first `size` bytes can be read, and the same up to a NUL. */
size_t readable_size(const void *start, size_t size);
size_t readable_string(const char *start, size_t most);

/* table.c: a map from handles to blocks from malloc, which it owns. Callers lock it. */
struct table {
    void *root;
};
void *table_get(const struct table *table, const void *handle);
/* Frees what the handle had before; NULL removes it. */
void table_put(struct table *table, const void *handle, void *block);

/* facts.c: records the properties of the objects that a call returned. */
void facts_record(const struct call *call);
void facts_after_fork(void);

/* profiling.c: each stands in for layer_forward. */
void profiling_create_queue(struct call *call);
void profiling_create_queue_with_properties(struct call *call);
void profiling_set_queue_property(struct call *call);
void profiling_get_queue_info(struct call *call);
void profiling_get_times(struct call *call);
void profiling_after_fork(void);

/* commands.c */
struct snapshot;
/* Takes over a reference to `event`. When that ends, records the command's times, or the snapshot
 * that it was reading if there is one. */
void commands_watch(uint64_t call, cl_event event, struct snapshot *snapshot);
/* Records commands that have ended but whose callbacks have not come yet. */
void commands_collect(void);
/* Stands in for layer_forward. */
void commands_get_event_info(struct call *call);
void commands_after_fork(void);

/* bindings.c: follows memory objects and kernel arguments, for contents.c. */
void bindings_follow(const struct call *call);
/* Retains and returns the memory object that is a kernel's argument, if it is one. */
cl_mem bindings_retain_argument(cl_kernel kernel, cl_uint index);
void bindings_after_fork(void);

/* contents.c */
void contents_start(void);
/* Called after each call that succeeded; `event` is its command's, or NULL. */
void contents_follow(const struct call *call, cl_event event);
/* Stands in for layer_forward. */
void contents_set_callback(struct call *call);
/* Records the snapshot if it was `filled`, and frees it. */
void contents_finish(struct snapshot *snapshot, uint64_t call, bool filled);

#endif
