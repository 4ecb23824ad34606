/* Memory that is freed all at once, and arrays that grow inside it.
 *
 * For the compiler alone: running out of memory ends the process with a message.
 */
#ifndef IOC_SUPPORT_ARENA_H
#define IOC_SUPPORT_ARENA_H

#include <stddef.h>

/* A zeroed arena is empty and ready for use. */
struct arena {
    struct arena_block *blocks;
};

/* Returns zeroed memory for `count` objects of `size` bytes, aligned for any type. */
void *arena_alloc(struct arena *arena, size_t count, size_t size);
/* Copies exactly `length` bytes, NULs among them, and adds a NUL. */
char *arena_strndup(struct arena *arena, const char *text, size_t length);
char *arena_strdup(struct arena *arena, const char *text);
char *arena_format(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void arena_free(struct arena *arena);

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))

/* A growable array. A zeroed one is empty. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        unsigned count, capacity;                                                                  \
    }

/* Appends to a LIST. `list` is evaluated more than once. */
#define LIST_PUSH(arena, list, ...)                                                                \
    do {                                                                                           \
        (list).items = (__typeof__((list).items))arena_grow(arena, (void *)(list).items,           \
                                                            (list).count, &(list).capacity,        \
                                                            sizeof(__typeof__(*(list).items)));    \
        (list).items[(list).count] = (__VA_ARGS__);                                                \
        (list).count++;                                                                            \
    } while (0)

/* Returns `items`, or a larger copy if it has no room for one more. */
void *arena_grow(struct arena *arena, void *items, unsigned count, unsigned *capacity, size_t size);

/* realloc that ends the process when memory runs out. */
void *checked_realloc(void *memory, size_t size);

/* Lets `handler` end the process instead. */
void arena_on_exhaustion(void (*handler)(void));

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
