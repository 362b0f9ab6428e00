#include "base/threads.h"

#include <sched.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { STACK_SIZE = 2 << 20 };
static const double PROGRESS_INTERVAL = 0.05; /* seconds */

size_t eh_usable_cores(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)EH_MIN(CPU_COUNT(&allowed), EH_MOST_THREADS);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    if (online < 1)
        return 1;
    return (size_t)EH_MIN(online, EH_MOST_THREADS);
}

void eh_report_progress(Machine *machine, double done) {
    if (!machine->progress || !pthread_equal(machine->caller, pthread_self()))
        return;

    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + (double)clock.tv_nsec * 1e-9;
    if (now - machine->last_report < PROGRESS_INTERVAL)
        return;

    machine->last_report = now;
    if (!machine->progress(machine->progress_context, done))
        eh_fail(EH_ERROR_CANCELLED, "cancelled");
}

static void *thread_main(void *argument) {
    Thread *thread = argument;
    thread->work(thread->context, thread->number);
    return NULL;
}

/* Linux may queue a thread behind its parent, and take longer than a whole job to move it. */
static void avoid_this_core(pthread_attr_t *attributes) {
#if defined(__linux__) && defined(__GLIBC__)
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) < 2)
        return;
    CPU_CLR(sched_getcpu(), &cores);
    pthread_attr_setaffinity_np(attributes, sizeof cores, &cores);
#else
    (void)attributes;
#endif
}

bool eh_start_thread(Thread *thread) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;

    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    avoid_this_core(&attributes);
    bool started = pthread_create(&thread->handle, &attributes, thread_main, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void eh_run_threads(size_t count, void (*work)(void *, size_t), void *context) {
    Thread threads[EH_MOST_THREADS];
    size_t started = 1;
    for (; started < count; started++) {
        threads[started] = (Thread){.work = work, .context = context, .number = started};
        if (!eh_start_thread(&threads[started]))
            break;
    }

    work(context, 0);
    for (size_t i = 1; i < started; i++)
        pthread_join(threads[i].handle, NULL);
}

/* What the threads of one eh_parallel_for share. */
typedef struct Loop {
    Machine *machine;
    size_t count;
    size_t step;
    RangeWork *work;
    void *context;

    atomic_size_t next; /* where the first range that nobody has taken starts */
    atomic_bool failed;
    eh_error error; /* of the first thread to fail */
} Loop;

/* One thread's part in a loop. */
typedef struct Runner {
    Loop *loop;
    size_t thread;
    Arena *scratch; /* kept here so that it can be freed after a failure */
} Runner;

static void take_ranges(void *context) {
    Runner *runner = context;
    Loop *loop = runner->loop;
    while (!loop->failed) {
        size_t from = atomic_fetch_add(&loop->next, loop->step);
        if (from >= loop->count)
            return;

        runner->scratch = eh_arena(NULL);
        loop->work(loop->context, runner->scratch, from, EH_MIN(from + loop->step, loop->count));
        eh_free(runner->scratch);
        runner->scratch = NULL;

        if (runner->thread == 0)
            eh_report_progress(loop->machine, (double)from / (double)loop->count);
    }
}

static void run_loop(void *context, size_t thread) {
    Loop *loop = context;
    Runner runner = {.loop = loop, .thread = thread};
    eh_error error;
    if (!eh_try(take_ranges, &runner, &error)) {
        bool had_failed = atomic_exchange(&loop->failed, true);
        if (!had_failed)
            loop->error = error;
    }
    eh_free(runner.scratch);
}

void eh_parallel_for(Machine *machine, size_t count, size_t step, RangeWork *work, void *context) {
    Loop loop = {
        .machine = machine, .count = count, .step = step, .work = work, .context = context};
    size_t ranges = (count + step - 1) / step;
    eh_run_threads(EH_MIN(machine->threads, ranges), run_loop, &loop);
    if (loop.failed)
        eh_rethrow(&loop.error);
}
