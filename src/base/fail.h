/* Failure unwinds to the nearest eh_try on the same thread. Every resource belongs to an arena,
 * so the code in between has nothing to clean up. */
#pragma once

#include "evenhand.h"

#include <assert.h>

/* Has the compiler check the format in argument `at` against the arguments from `first` on. */
#define EH_PRINTF(at, first) __attribute__((format(printf, at, first)))

/* Runs `work` in the C locale. Returns false, with `error` filled, if it failed. */
bool eh_try(void (*work)(void *), void *context, eh_error *error);

/* Fails with this message, cut to fit and with control characters escaped. Like the functions
 * below, it may be called only under an eh_try. EH_ERROR_SYSTEM also records errno. */
EH_PRINTF(2, 3) _Noreturn void eh_fail(eh_status status, const char *format, ...);

/* Fails with "cannot ACTION NAME" and the reason in errno. */
_Noreturn void eh_fail_system(const char *action, const char *name);

/* Fails with "out of memory", and allocates nothing. */
_Noreturn void eh_fail_memory(void);

/* Fails with an error that an eh_try caught earlier, on this thread or another. */
_Noreturn void eh_rethrow(const eh_error *error);
