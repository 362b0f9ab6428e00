/* One pass over a dataset. Threads claim pieces in order under a lock and read them in parallel.
 * When several pieces fail, the earliest one's error is the one reported. */
#include "input/source.h"

#include "base/words.h"

#include <pthread.h>
#include <sched.h>

enum {
    SOLO_PIECES = 2, /* small inputs finish before a thread could start */
    SPINS = 2000,    /* before sleeping: most waits are far shorter than a wake-up */
    SPINS_PER_YIELD = 16
};
static const uint64_t NO_FAILURE = UINT64_MAX;

typedef struct Pass {
    Dataset *dataset;
    const Consumer *consumer;
    Arena *arena;
    Worker *workers;

    pthread_mutex_t claims; /* guards the next four, and `arena` */
    Source *source;
    size_t next_input;
    uint64_t next_piece;
    bool exhausted;

    pthread_mutex_t waits; /* for sleeping at a gate; also guards the error */
    pthread_cond_t moved;
    atomic_size_t sleepers;
    atomic_uint_fast64_t failed_piece;
    eh_error error;

    /* For ordered consumers. */
    Gate numbered; /* the pieces that have added to `rows` */
    Gate consumed;
    uint64_t rows;
} Pass;

static void relax(int spin) {
    if (spin % SPINS_PER_YIELD == SPINS_PER_YIELD - 1)
        sched_yield();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static void wake_sleepers(Pass *pass) {
    if (!pass->sleepers)
        return;
    pthread_mutex_lock(&pass->waits);
    pthread_cond_broadcast(&pass->moved);
    pthread_mutex_unlock(&pass->waits);
}

void eh_gate_wait(const Worker *worker, Gate *gate, uint64_t turn) {
    Pass *pass = worker->pass;
    for (int spin = 0; spin < SPINS; spin++) {
        if (*gate >= turn)
            return;
        relax(spin);
    }

    pthread_mutex_lock(&pass->waits);
    pass->sleepers++;
    while (*gate < turn && pass->failed_piece > worker->piece)
        pthread_cond_wait(&pass->moved, &pass->waits);
    pass->sleepers--;
    pthread_mutex_unlock(&pass->waits);

    if (*gate < turn)
        eh_fail(EH_ERROR_CANCELLED, "an earlier piece failed");
}

void eh_gate_advance(const Worker *worker, Gate *gate) {
    ++*gate;
    wake_sleepers(worker->pass);
}

void eh_await_turn(const Batch *batch) {
    eh_gate_wait(batch->worker, &batch->worker->pass->consumed, batch->worker->piece);
}

void eh_lease_drop(Lease *lease) {
    if (lease && --lease->holders == 0)
        eh_free(lease->arena);
}

void eh_fail_at(const Batch *batch, size_t row, const Column *column, const char *format, ...) {
    Worker *worker = batch->worker;
    va_list arguments;
    va_start(arguments, format);
    const char *message = eh_format_list(worker->arena, format, arguments);
    va_end(arguments);

    eh_fail(EH_ERROR_INPUT, "%s, %s, column %s: %s", worker->source->name,
            worker->source->locate(worker->source, worker, row),
            eh_say_value(worker->arena, column->name), message);
}

static void open_next_source(Pass *pass) {
    Dataset *dataset = pass->dataset;
    Source *source = dataset->waiting;
    dataset->waiting = NULL;
    if (!source)
        source = eh_source_open(dataset, pass->next_input, pass->arena);

    for (size_t i = 0; i < pass->consumer->want_count; i++) {
        size_t column = pass->consumer->wants[i].column;
        if (column == EH_ANY_MISSING || source->positions[column] != EH_ABSENT)
            continue;
        const char *name = dataset->names.items[column];
        eh_fail(EH_ERROR_INPUT, "%s has no column %s, which %s has; %s", source->name,
                eh_say_value(pass->arena, name), dataset->inputs[0].name,
                eh_say_choices(pass->arena, name, source->names, "columns"));
    }

    pass->source = source;
    pass->next_input++;
}

/* Leaves the worker without a source if no piece is left. */
static void claim_piece(void *context) {
    Worker *worker = context;
    Pass *pass = worker->pass;
    eh_lease_drop(worker->lease);
    if (worker->source)
        eh_lease_drop(&worker->source->lease);
    worker->lease = NULL;
    worker->source = NULL;
    worker->piece = pass->next_piece;

    while (!pass->exhausted && pass->failed_piece == NO_FAILURE) {
        if (!pass->source)
            open_next_source(pass);
        if (pass->source->claim(pass->source, worker)) {
            worker->source = pass->source;
            worker->source->lease.holders++;
            pass->next_piece++;
            return;
        }

        eh_lease_drop(&pass->source->lease);
        pass->source = NULL;
        pass->exhausted = pass->next_input == pass->dataset->input_count;
    }
}

static void lock_claims(Pass *pass) {
    for (int spin = 0; spin < SPINS; spin++) {
        if (pthread_mutex_trylock(&pass->claims) == 0)
            return;
        relax(spin);
    }
    pthread_mutex_lock(&pass->claims);
}

/* False if no piece is left. Updates the share of the dataset that is claimed, if that is known. */
static bool take_piece(Worker *worker, double *progress) {
    Pass *pass = worker->pass;
    lock_claims(pass);

    eh_error error;
    bool succeeded = eh_try(claim_piece, worker, &error);
    if (!succeeded)
        pass->exhausted = true;
    if (worker->source && worker->source->progress >= 0) {
        double inputs_done = (double)pass->next_input - 1 + worker->source->progress;
        *progress = inputs_done / (double)pass->dataset->input_count;
    }
    pthread_mutex_unlock(&pass->claims);

    if (!succeeded)
        eh_rethrow(&error);
    return worker->source != NULL;
}

static void start_worker(Worker *worker) {
    const Consumer *consumer = worker->consumer;
    Column *columns = EH_NEW(worker->arena, Column, consumer->want_count);
    for (size_t i = 0; i < consumer->want_count; i++) {
        const Want *want = &consumer->wants[i];
        const char *name = "";
        if (want->column != EH_ANY_MISSING)
            name = worker->dataset->names.items[want->column];
        eh_column_start(&columns[i], worker->arena, want, name);
    }

    worker->batch = (Batch){.columns = columns, .worker = worker};
    worker->state = consumer->context;
    if (consumer->start)
        worker->state = consumer->start(consumer->context, worker->arena, columns);
}

static void read_piece(Worker *worker) {
    Pass *pass = worker->pass;
    const Consumer *consumer = worker->consumer;
    Batch *batch = &worker->batch;
    batch->is_first = worker->piece == 0;
    batch->rows = worker->source->count_rows(worker->source, worker);

    if (consumer->ordered) {
        eh_gate_wait(worker, &pass->numbered, worker->piece);
        batch->first_row = pass->rows;
        pass->rows += batch->rows;
        eh_gate_advance(worker, &pass->numbered);
    }

    for (size_t i = 0; i < consumer->want_count && batch->rows; i++) {
        Column *column = &batch->columns[i];
        EH_RESERVE(worker->arena, column->codes, batch->rows);
        if (column->numeric)
            EH_RESERVE(worker->arena, column->numbers, batch->rows);
        worker->source->fill(worker->source, worker, column);
    }
    if (batch->rows)
        consumer->consume(worker->state, batch);
    if (consumer->ordered) {
        eh_await_turn(batch);
        eh_gate_advance(worker, &pass->consumed);
    }
}

typedef struct Quota {
    Worker *worker;
    uint64_t most_pieces;
} Quota;

static void read_pieces(void *context) {
    const Quota *quota = context;
    Worker *worker = quota->worker;
    double progress = -1;
    for (uint64_t done = 0; done < quota->most_pieces && take_piece(worker, &progress); done++) {
        if (!worker->batch.columns)
            start_worker(worker);
        read_piece(worker);
        if (worker == &worker->pass->workers[0]) /* on the caller's thread */
            eh_report_progress(worker->dataset->options->machine, progress);
    }
}

/* Reads pieces, and records a failure in the pass unless an earlier piece has failed. */
static void try_pieces(Worker *worker, uint64_t most_pieces) {
    Pass *pass = worker->pass;
    eh_error error;
    if (eh_try(read_pieces, &(Quota){.worker = worker, .most_pieces = most_pieces}, &error))
        return;

    pthread_mutex_lock(&pass->waits);
    if (worker->piece < pass->failed_piece) {
        pass->failed_piece = worker->piece;
        pass->error = error;
    }
    pthread_cond_broadcast(&pass->moved);
    pthread_mutex_unlock(&pass->waits);
}

static void work_to_the_end(void *context, size_t thread) {
    Pass *pass = context;
    try_pieces(&pass->workers[thread], UINT64_MAX);
}

static void finish_pass(Pass *pass, size_t threads) {
    Dataset *dataset = pass->dataset;
    Skipped skipped = {0};
    for (Worker *worker = pass->workers; worker < pass->workers + threads; worker++) {
        if (worker->batch.columns && pass->consumer->finish)
            pass->consumer->finish(worker->state);
        skipped.headers += worker->skipped.headers;
        skipped.totals += worker->skipped.totals;
        eh_free(worker->arena);
    }

    dataset->passes++;
    if (dataset->passes > 1) /* the first made these notes */
        return;
    if (skipped.headers)
        EH_REMARK(dataset->arena, &dataset->notes, .kind = "repeated_headers",
                  .facts = {EH_NUMBER("lines", (double)skipped.headers)});
    if (skipped.totals)
        EH_REMARK(dataset->arena, &dataset->notes, .kind = "totals_rows",
                  .facts = {EH_NUMBER("rows", (double)skipped.totals)});
}

void eh_dataset_read(Dataset *dataset, const Consumer *consumer) {
    size_t threads = dataset->options->machine->threads - dataset->has_decoder;
    if (dataset->needs_calling_thread)
        threads = 1;

    Arena *arena = eh_arena(dataset->arena);
    Pass pass = {.dataset = dataset,
                 .consumer = consumer,
                 .arena = arena,
                 .workers = EH_NEW(arena, Worker, threads),
                 .claims = PTHREAD_MUTEX_INITIALIZER,
                 .waits = PTHREAD_MUTEX_INITIALIZER,
                 .moved = PTHREAD_COND_INITIALIZER,
                 .failed_piece = NO_FAILURE};
    for (size_t i = 0; i < threads; i++) {
        Arena *own = eh_arena(arena);
        pass.workers[i] = (Worker){.pass = &pass,
                                   .arena = own,
                                   .dataset = dataset,
                                   .consumer = consumer,
                                   .scratch = {.arena = own}};
    }

    if (!dataset->is_large)
        try_pieces(pass.workers, SOLO_PIECES);
    if (!pass.exhausted && pass.failed_piece == NO_FAILURE)
        eh_run_threads(threads, work_to_the_end, &pass);
    if (pass.failed_piece != NO_FAILURE)
        eh_rethrow(&pass.error);

    finish_pass(&pass, threads);
    eh_free(arena);
}
