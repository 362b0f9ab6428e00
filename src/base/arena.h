/* An arena owns memory and other resources, and releases them together, newest first. Allocation
 * never returns NULL: it fails through eh_fail. One thread at a time may use an arena. */
#pragma once

#include "base/fail.h"

#include <stddef.h>

typedef struct Arena Arena;

#define EH_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define EH_MIN(a, b) ((a) < (b) ? (a) : (b))
#define EH_MAX(a, b) ((a) > (b) ? (a) : (b))

/* An arena inside `parent`, or on its own if that is NULL. Release it with eh_free. */
Arena *eh_arena(Arena *parent);

/* Zeroed memory for `count` items, which the arena owns. With a NULL arena the caller owns it, and
 * must pass it to eh_free. */
void *eh_alloc(Arena *arena, size_t count, size_t size);
#define EH_NEW(arena, Type, count) ((Type *)eh_alloc(arena, count, sizeof(Type)))

/* Zeroed memory that is passed to `release` before it is freed. Acquire the resource after this
 * call, so that nothing can fail while it has no owner. */
void *eh_alloc_resource(Arena *arena, size_t size, void (*release)(void *));

/* Grows `memory`, which may be NULL, to hold at least `count` items, and returns where it now is.
 * New bytes are not zeroed. Memory stays with the arena that first allocated it. */
void *eh_reserve(Arena *arena, void *memory, size_t count, size_t size);
#define EH_RESERVE(arena, array, count) ((array) = eh_reserve(arena, array, count, sizeof *(array)))

/* Appends the last argument to a growing array, and adds 1 to `count`. */
#define EH_APPEND(arena, array, count, ...)                                                        \
    do {                                                                                           \
        EH_RESERVE(arena, array, (count) + 1);                                                     \
        (array)[count] = (__VA_ARGS__);                                                            \
        (count)++;                                                                                 \
    } while (0)

/* Releases one allocation or arena early. NULL is allowed. */
void eh_free(void *memory);

/* A NUL-terminated copy of the bytes, packed with others. It lasts as long as the arena, which must
 * not be NULL, and cannot be freed on its own. */
char *eh_copy_bytes(Arena *arena, const char *bytes, size_t size);

/* The same for a string. */
char *eh_copy(Arena *arena, const char *text);
