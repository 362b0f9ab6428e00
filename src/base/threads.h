/* Running work on several threads, and letting its caller watch and cancel it. */
#pragma once

#include "base/arena.h"
#include "base/cpu.h"

#include <pthread.h>

enum { EH_MOST_THREADS = 256 };

/* How a job may use the machine. */
typedef struct Machine {
    size_t threads;
    Isa isa;
    eh_progress progress; /* or NULL */
    void *progress_context;
    pthread_t caller;   /* the only thread that calls it */
    double last_report; /* seconds, on the monotonic clock */
} Machine;

/* How many cores this process may run on, from 1 to EH_MOST_THREADS. */
size_t eh_usable_cores(void);

/* Reports the share that is done, if a report is due, and fails if the job is cancelled. On any
 * thread but the caller's it does nothing. */
void eh_report_progress(Machine *machine, double done);

typedef struct Thread {
    void (*work)(void *context, size_t number); /* must not fail */
    void *context;
    size_t number;
    pthread_t handle;
} Thread;

/* Starts a thread whose work, context and number are set, and returns whether it could. The caller
 * must join its handle, and keep the struct in place until then. */
bool eh_start_thread(Thread *thread);

/* Calls `work` for threads 0 (the caller's) to count - 1, and waits. A thread that cannot start is
 * left out, so they must share one queue of work. `work` must not fail. */
void eh_run_threads(size_t count, void (*work)(void *context, size_t thread), void *context);

/* Calls `work` on ranges of at most `step` that cover 0 to `count`, in parallel. The scratch arena
 * lasts for one call. If any call fails, so does this. */
typedef void RangeWork(void *context, Arena *scratch, size_t from, size_t to);
void eh_parallel_for(Machine *machine, size_t count, size_t step, RangeWork *work, void *context);
