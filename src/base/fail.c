#include "base/fail.h"

#include "base/unicode.h"

#include <errno.h>
#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Where a failure lands, and where it leaves its error. */
typedef struct Guard {
    jmp_buf landing;
    eh_error *error;
} Guard;

static _Thread_local Guard *innermost; /* NULL between calls into the library */

static const eh_error OUT_OF_MEMORY = {.status = EH_ERROR_MEMORY, .message = "out of memory"};

/* Apart from eh_try, so that the jump cannot spoil that function's variables. */
static bool run_guarded(Guard *guard, void (*work)(void *), void *context) {
    if (setjmp(guard->landing))
        return false;
    work(context);
    return true;
}

bool eh_try(void (*work)(void *), void *context, eh_error *error) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        *error = OUT_OF_MEMORY;
        return false;
    }
    locale_t callers = uselocale(plain);

    Guard guard = {.error = error};
    Guard *outer = innermost;
    innermost = &guard;
    bool succeeded = run_guarded(&guard, work, context);
    innermost = outer;

    uselocale(callers);
    freelocale(plain);
    return succeeded;
}

void eh_rethrow(const eh_error *error) {
    *innermost->error = *error;
    longjmp(innermost->landing, 1);
}

void eh_fail(eh_status status, const char *format, ...) {
    eh_error error = {.status = status, .system_code = status == EH_ERROR_SYSTEM ? errno : 0};

    char raw[sizeof error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);

    eh_escape_controls(error.message, sizeof error.message, raw);
    eh_rethrow(&error);
}

void eh_fail_system(const char *action, const char *name) {
    eh_fail(EH_ERROR_SYSTEM, "cannot %s %s: %s", action, name, strerror(errno));
}

void eh_fail_memory(void) {
    eh_rethrow(&OUT_OF_MEMORY);
}
