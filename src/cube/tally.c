#include "cube/tally.h"

#include "base/words.h"
#include "cube/locator.h"

static const double LARGEST_QUANTITY = 1e50; /* so that no sum of fourth powers overflows */

Tally *eh_tally_new(Arena *arena, const Design *design) {
    Tally *tally = EH_NEW(arena, Tally, 1);
    tally->design = design;
    tally->cells = (Cells){.arena = arena,
                           .width = design->count,
                           .has_moments = design->options->regression,
                           .frequency_size = EH_PLAIN_FREQUENCY};
    for (Role role = COUNT; role <= PARENT; role++)
        if (eh_has_role(design, role))
            tally->cells.frequency_size = EH_FULL_FREQUENCY;
    for (size_t d = 0; d < design->count; d++)
        tally->spellings[d] = eh_interner(arena);
    return tally;
}

uint32_t *eh_tally_codes(Arena *arena, Tally *tally, size_t d, const Span *keys, size_t count) {
    uint32_t *codes = eh_intern_all(arena, &tally->spellings[d], keys, count);
    if (tally->spellings[d].count > tally->design->wants[d].most_values)
        eh_fail_too_many(tally->cells.arena, &tally->design->wants[d],
                         tally->design->dimensions[d].name);
    return codes;
}

void eh_tally_make_room(Tally *tally, size_t more) {
    if (tally->cells.count > 2 * (tally->compacted + more) + 4096) {
        size_t radixes[EH_MOST_DIMENSIONS];
        for (size_t d = 0; d < tally->design->count; d++)
            radixes[d] = tally->spellings[d].count;
        eh_cells_compact(&tally->cells, radixes);
        tally->compacted = tally->cells.count;
    }
    eh_cells_reserve(&tally->cells, tally->cells.count + more);
}

/* Four sums that keep what rounding drops (Knuth's TwoSum), so the order of rows hardly matters. */
enum { LANES = 4 };
typedef struct Sums {
    double high[LANES], low[LANES];
} Sums;

static inline void accumulate(Sums *sums, const double terms[LANES]) {
    for (int i = 0; i < LANES; i++) {
        double sum = sums->high[i] + terms[i], taken = sum - sums->high[i];
        sums->low[i] += (sums->high[i] - (sum - taken)) + (terms[i] - taken);
        sums->high[i] = sum;
    }
}

static double total(const Sums *sums, int lane) {
    return sums->high[lane] + sums->low[lane];
}

enum { ORIGINALS, WEIGHT_SUM, EVIDENCE, EVIDENCE_SQUARES };

/* Squares are taken around a cell's first value, which keeps them small. */
typedef struct QuantitySums {
    Sums values;
    double centre[QUANTITIES], squares[QUANTITIES];
    bool is_centred;
} QuantitySums;

/* One thread's counts, per cell of its locator. */
typedef struct Counter {
    Tally *tally;
    Arena *arena;
    Locator *locator;
    bool is_plain; /* every row is one original row of weight 1 */
    size_t cell_count;
    uint64_t *rows;
    Sums *weights;
    QuantitySums *quantities;
    double *row_weights;
    uint64_t counted;
} Counter;

static void *start_counter(void *context, Arena *arena, Column *columns) {
    Tally *tally = context;
    Counter *counter = EH_NEW(arena, Counter, 1);
    *counter = (Counter){tally, arena, eh_locator(arena, tally->design, columns),
                         .is_plain = tally->cells.frequency_size == EH_PLAIN_FREQUENCY};
    return counter;
}

static void *extend_zeroed(Arena *arena, void *array, size_t from, size_t to, size_t size) {
    array = eh_reserve(arena, array, to, size);
    memset((char *)array + from * size, 0, (to - from) * size);
    return array;
}

static void admit_new_cells(Counter *counter) {
    Arena *arena = counter->arena;
    size_t from = counter->cell_count, to = counter->locator->cell_count;
    counter->rows = extend_zeroed(arena, counter->rows, from, to, sizeof *counter->rows);
    if (!counter->is_plain)
        counter->weights = extend_zeroed(arena, counter->weights, from, to, sizeof(Sums));
    if (counter->tally->cells.has_moments)
        counter->quantities =
            extend_zeroed(arena, counter->quantities, from, to, sizeof(QuantitySums));
    counter->cell_count = to;
}

_Noreturn static void fail_number(const Batch *batch, size_t row, const Column *column, Role role) {
    char text[EH_NUMBER_SIZE];
    double number = column->numbers[row];
    if (isnan(number))
        eh_fail_at(batch, row, column, "the cell is missing; fill it in or remove the row");
    eh_fail_at(batch, row, column,
               "%s %s; correct the cell, or if it means no value, name it with --missing",
               eh_print_shortest(text, number),
               role >= COUNT && number < 0 ? "is negative"
               : fabs(number) > LARGEST_QUANTITY
                   ? "is beyond the limit of 1e50"
                   : "is not a whole number of rows; for weights use --weight");
}

/* The checked numbers of the column with this role, or NULL if there is none. */
static const double *numbers_of(const Counter *counter, const Batch *batch, Role role) {
    const Design *design = counter->tally->design;
    if (!eh_has_role(design, role))
        return NULL;
    const Column *column = &batch->columns[design->at[role]];
    const double *numbers = column->numbers;
    double least = role >= COUNT ? 0 : -LARGEST_QUANTITY;
    bool may_be_missing = role < COUNT || role == WEIGHT;
    for (size_t row = 0; row < batch->rows; row++) {
        double x = numbers[row];
        bool valid = x >= least && x <= LARGEST_QUANTITY && (role != COUNT || x == floor(x));
        if (__builtin_expect(!valid, 0) && !(may_be_missing && isnan(x)))
            fail_number(batch, row, column, role);
    }
    return numbers;
}

static void count_weighted(Counter *counter, const Batch *batch) {
    const double *counts = numbers_of(counter, batch, COUNT),
                 *given = numbers_of(counter, batch, WEIGHT);
    const double *added = numbers_of(counter, batch, ADDED_WEIGHT);
    const double *parents = numbers_of(counter, batch, PARENT);
    double *row_weights = EH_RESERVE(counter->arena, counter->row_weights, batch->rows);
    const uint32_t *ids = counter->locator->ids;
    for (size_t row = 0; row < batch->rows; row++) {
        double count = counts ? counts[row] : 1, original = !parents || parents[row] == 0;
        double each = (given ? given[row] : 1) * (added ? added[row] : 1), weight = count * each;
        if (counts && (count > 0x1p53 || (counter->counted += (uint64_t)count) > 1ULL << 53))
            eh_fail(EH_ERROR_INPUT,
                    "--count adds up to more than 9e15 rows; for weights use --weight");
        counter->rows[ids[row]] += (uint64_t)(int64_t)count;
        accumulate(
            &counter->weights[ids[row]],
            (double[]){count * original, weight, weight * original, weight * each * original});
        row_weights[row] = weight;
    }
}

static void sum_quantities(Counter *counter, const Batch *batch) {
    const double *labels = numbers_of(counter, batch, LABEL);
    const double *predictions = numbers_of(counter, batch, PREDICTION);
    const uint32_t *ids = counter->locator->ids;
    for (size_t row = 0; labels && row < batch->rows; row++) {
        QuantitySums *sums = &counter->quantities[ids[row]];
        double weight = counter->is_plain ? 1 : counter->row_weights[row];
        double error = predictions ? predictions[row] - labels[row] : 0;
        double x[QUANTITIES] = {labels[row], error, fabs(error), error * error,
                                predictions ? predictions[row] : 0};
        double terms[QUANTITIES];
        if (__builtin_expect(!sums->is_centred, 0)) {
            memcpy(sums->centre, x, sizeof x);
            sums->is_centred = weight > 0;
        }
        for (int q = 0; q < QUANTITIES; q++) {
            terms[q] = weight * x[q];
            sums->squares[q] += weight * (x[q] - sums->centre[q]) * (x[q] - sums->centre[q]);
        }
        accumulate(&sums->values, terms);
    }
}

static void count_batch(void *state, Batch *batch) {
    Counter *counter = state;
    eh_locate(counter->locator, batch->rows);
    admit_new_cells(counter);
    const uint32_t *ids = counter->locator->ids;
    uint64_t *rows = counter->rows;
    if (counter->is_plain)
        for (size_t row = 0, count = batch->rows; row < count; row++)
            rows[ids[row]]++;
    else
        count_weighted(counter, batch);
    if (counter->quantities)
        sum_quantities(counter, batch);
}

static Frequency frequency_of(const Counter *counter, size_t cell) {
    double rows = (double)counter->rows[cell];
    if (counter->is_plain)
        return (Frequency){rows, rows, rows, rows, rows};
    const Sums *sums = &counter->weights[cell];
    return (Frequency){rows, total(sums, ORIGINALS), total(sums, WEIGHT_SUM), total(sums, EVIDENCE),
                       total(sums, EVIDENCE_SQUARES)};
}

static Moments moments_of(const QuantitySums *sums, double weight) {
    Moments moments = {.weight = weight};
    for (int q = 0; q < QUANTITIES && weight > 0; q++) {
        /* The prediction has no lane of its own, as it is the label plus the error. */
        moments.mean[q] = q == OF_PREDICTION ? moments.mean[OF_LABEL] + moments.mean[OF_ERROR]
                                             : total(&sums->values, q) / weight;
        double offset = moments.mean[q] - sums->centre[q];
        moments.scatter[q] = fmax(0, sums->squares[q] - weight * offset * offset);
    }
    return moments;
}

static void merge_counter(void *state) {
    Counter *counter = state;
    Tally *tally = counter->tally;
    Cells *cells = &tally->cells;
    const Locator *locator = counter->locator;
    Text scratch = {.arena = counter->arena};
    eh_tally_make_room(tally, counter->cell_count);
    for (size_t d = 0; d < cells->width; d++) {
        size_t count = eh_code_count(locator, d);
        Span *keys = EH_NEW(counter->arena, Span, count);
        for (uint32_t code = 0; code < count; code++) {
            Span key = eh_spelling_key(locator, d, code, &scratch);
            keys[code] = (Span){eh_copy_bytes(counter->arena, key.data, key.size), key.size};
        }
        const uint32_t *merged = eh_tally_codes(counter->arena, tally, d, keys, count);
        for (size_t cell = 0; cell < counter->cell_count; cell++)
            cells->codes[d][cells->count + cell] =
                merged[locator->cell_codes[cell * cells->width + d]];
    }
    for (size_t cell = 0; cell < counter->cell_count; cell++, cells->count++) {
        Frequency frequency = frequency_of(counter, cell);
        eh_set_cell_frequency(cells, cells->count, frequency);
        if (cells->has_moments)
            cells->moments[cells->count] = moments_of(&counter->quantities[cell], frequency.weight);
    }
}

void eh_tally_count(Tally *tally, Dataset *dataset) {
    eh_dataset_read(dataset, &(Consumer){.wants = tally->design->wants,
                                         .want_count = tally->design->count,
                                         .context = tally,
                                         .start = start_counter,
                                         .consume = count_batch,
                                         .finish = merge_counter});
}
