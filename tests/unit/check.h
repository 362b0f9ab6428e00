/* cmocka, and running a test that may fail inside the library. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"

typedef struct Guarded {
    void (*body)(Arena *);
    Arena *arena;
} Guarded;

static inline void enter_guarded(void *context) {
    Guarded *guarded = context;
    guarded->arena = eh_arena(NULL);
    guarded->body(guarded->arena);
}

/* Runs the body with an arena of its own, and turns a failure into a failed test. */
static inline void run_guarded(void (*body)(Arena *)) {
    Guarded guarded = {.body = body};
    eh_error error;
    bool succeeded = eh_try(enter_guarded, &guarded, &error);
    eh_free(guarded.arena);
    if (!succeeded)
        fail_msg("%s", error.message);
}

/* Defines a test whose body has an `arena`. */
#define TEST(name)                                                                                 \
    static void name##_body(Arena *arena);                                                         \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        run_guarded(name##_body);                                                                  \
    }                                                                                              \
    static void name##_body(__attribute__((unused)) Arena *arena)

#define assert_near(actual, expected, tolerance)                                                   \
    assert_true(fabs((actual) - (expected)) <= (tolerance))
