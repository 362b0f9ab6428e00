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
    eh_progress progress;
    void *progress_context;
    double last_report; /* seconds, on the monotonic clock */
} Machine;

size_t eh_usable_cores(void);

/* Reports progress if that is due, and fails if the job is cancelled. Only for thread 0. */
void eh_report_progress(Machine *machine, double done);

typedef struct Thread {
    void (*work)(void *context, size_t number); /* must not fail */
    void *context;
    size_t number;
    pthread_t handle;
} Thread;

/* Give the first three fields, and keep it in place until pthread_join. False if it cannot start.
 */
bool eh_start_thread(Thread *thread);

/* Calls `work` for threads 0 (the caller's) to count - 1, and waits. A thread that cannot start is
 * left out, so they must share one queue of work. `work` must not fail. */
void eh_run_threads(size_t count, void (*work)(void *context, size_t thread), void *context);

/* Calls `work` on ranges of at most `step` that cover 0 to `count`, in parallel. The scratch arena
 * lasts for one call. If any call fails, so does this. */
typedef void RangeWork(void *context, Arena *scratch, size_t from, size_t to);
void eh_parallel_for(Machine *machine, size_t count, size_t step, RangeWork *work, void *context);
