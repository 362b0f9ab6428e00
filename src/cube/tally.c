#include "cube/tally.h"

#include "cube/locator.h"
#include "cube/score_counter.h"

enum { FREE_REPEATS = 4096 };                 /* of cells, before they are worth adding up */
static const uint64_t MOST_ROWS = 1ULL << 53; /* up to which a double counts exactly */

Tally *eh_tally_new(Arena *arena, const Design *const *designs, size_t count) {
    Tally *tally = EH_NEW(arena, Tally, 1);
    *tally = (Tally){.arena = arena, .layers = EH_NEW(arena, Layer, count), .layer_count = count};
    for (size_t i = 0; i < count; i++) {
        Layer *layer = &tally->layers[i];
        layer->design = designs[i];
        layer->arena = eh_arena(arena);
        layer->cells = eh_cells(layer->arena, designs[i], designs[i]->count);
        for (size_t d = 0; d < designs[i]->count; d++)
            layer->spellings[d] = eh_interner(layer->arena);
    }
    return tally;
}

uint32_t *eh_layer_codes(Arena *arena, Layer *layer, size_t d, const Span *keys, size_t count) {
    const Design *design = layer->design;
    uint32_t *codes = eh_intern_all(arena, &layer->spellings[d], keys, count);
    if (layer->spellings[d].count > design->wants[d].most_values)
        eh_fail_too_many(arena, &design->wants[d], design->dimensions[d].name);
    return codes;
}

void eh_layer_make_room(Layer *layer, size_t more) {
    if (layer->cells.count > 2 * (layer->compacted + more) + FREE_REPEATS) {
        size_t radixes[EH_MOST_DIMENSIONS];
        for (size_t d = 0; d < layer->design->count; d++)
            radixes[d] = layer->spellings[d].count;

        uint32_t *moved;
        Cells compacted = eh_cells_compacted(layer->arena, &layer->cells, radixes, &moved);
        for (size_t i = 0; i < layer->scores.count; i++)
            layer->scores.counts[i].cell = moved[layer->scores.counts[i].cell];
        eh_settle_counts(layer->arena, &layer->scores, compacted.count);
        eh_free(moved);

        eh_free(layer->cells.arena);
        layer->cells = compacted;
        layer->compacted = compacted.count;
    }
    eh_cells_reserve(&layer->cells, layer->cells.count + more);
}

/* ---- One thread's counting ---- */

/* The columns that the layers want between them. */
typedef struct Reading {
    Tally *tally;
    Want *wants;
    size_t want_count;
    size_t (*want_of)[EH_MOST_DIMENSIONS]; /* per layer, per dimension */
} Reading;

/* One thread's sums for one layer, per cell of its locator. */
typedef struct LayerCounter {
    Layer *layer;
    Locator *locator;
    size_t cell_count;
    char *running[EH_MOST_ACCUMULATORS];
    ScoreCounter *scores; /* or NULL */
    uint64_t counted;     /* the sum of --count */
} LayerCounter;

typedef struct Counter {
    Tally *tally;
    Arena *arena;
    LayerCounter *layers;
} Counter;

static void *start_counter(void *context, Arena *arena, Column *columns) {
    const Reading *reading = context;
    Tally *tally = reading->tally;
    Counter *counter = EH_NEW(arena, Counter, 1);
    *counter = (Counter){
        .tally = tally, .arena = arena, .layers = EH_NEW(arena, LayerCounter, tally->layer_count)};
    for (size_t i = 0; i < tally->layer_count; i++) {
        Layer *layer = &tally->layers[i];
        counter->layers[i] = (LayerCounter){
            .layer = layer,
            .locator = eh_locator(arena, layer->design, columns, reading->want_of[i])};
        if (eh_has_role(layer->design, SCORE))
            counter->layers[i].scores = eh_score_counter(eh_arena(arena), layer->design);
    }
    return counter;
}

static void admit_new_cells(Arena *arena, LayerCounter *counter) {
    const Cells *cells = &counter->layer->cells;
    size_t from = counter->cell_count;
    size_t to = counter->locator->cell_count;
    for (size_t a = 0; a < cells->accumulator_count; a++) {
        size_t size = cells->accumulators[a]->running_size;
        counter->running[a] = eh_reserve(arena, counter->running[a], to, size);
        memset(counter->running[a] + from * size, 0, (to - from) * size);
    }
    counter->cell_count = to;
}

static void check_total_count(LayerCounter *counter, const RowBatch *rows) {
    for (size_t row = 0; row < rows->batch->rows; row++) {
        if (rows->counts[row] > (double)(MOST_ROWS - counter->counted))
            eh_fail(EH_ERROR_INPUT,
                    "--count adds up to more than 9e15 rows; for weights use --weight");
        counter->counted += (uint64_t)(int64_t)rows->counts[row];
    }
}

static void count_in_layer(Arena *arena, LayerCounter *counter, const Batch *batch) {
    eh_locate(counter->locator, batch->rows);
    admit_new_cells(arena, counter);

    RowBatch rows = {.design = counter->layer->design,
                     .batch = batch,
                     .columns = counter->locator->columns,
                     .cells = counter->locator->ids};
    rows.counts = eh_checked_numbers(&rows, COUNT);
    rows.weights = eh_checked_numbers(&rows, WEIGHT);
    rows.added_weights = eh_checked_numbers(&rows, ADDED_WEIGHT);
    rows.parents = eh_checked_numbers(&rows, PARENT);
    rows.scores = eh_checked_numbers(&rows, SCORE);
    if (rows.counts)
        check_total_count(counter, &rows);

    const Cells *cells = &counter->layer->cells;
    for (size_t a = 0; a < cells->accumulator_count; a++)
        cells->accumulators[a]->add(counter->running[a], &rows);
    if (counter->scores)
        eh_count_scores(counter->scores, &rows, counter->cell_count);
}

static void count_batch(void *state, Batch *batch) {
    Counter *counter = state;
    for (size_t i = 0; i < counter->tally->layer_count; i++)
        count_in_layer(counter->arena, &counter->layers[i], batch);
}

/* The layer's code for each of the thread's codes in one dimension. */
static const uint32_t *merge_spellings(Arena *arena, const LayerCounter *counter, size_t d) {
    size_t count = eh_code_count(counter->locator, d);
    Span *keys = EH_NEW(arena, Span, count);
    Text scratch = {.arena = arena};
    for (uint32_t code = 0; code < count; code++) {
        Span key = eh_spelling_key(counter->locator, d, code, &scratch);
        keys[code] = (Span){.data = eh_copy_bytes(arena, key.data, key.size), .size = key.size};
    }
    return eh_layer_codes(arena, counter->layer, d, keys, count);
}

static void merge_layer(Arena *arena, const LayerCounter *counter) {
    Cells *cells = &counter->layer->cells;
    eh_layer_make_room(counter->layer, counter->cell_count);

    for (size_t d = 0; d < cells->width; d++) {
        const uint32_t *merged = merge_spellings(arena, counter, d);
        for (size_t cell = 0; cell < counter->cell_count; cell++)
            cells->codes[d][cells->count + cell] =
                merged[counter->locator->cell_codes[cell * cells->width + d]];
    }

    for (size_t a = 0; a < cells->accumulator_count; a++) {
        const Accumulator *accumulator = cells->accumulators[a];
        for (size_t cell = 0; cell < counter->cell_count; cell++)
            accumulator->finish(eh_sums_at(cells, a, cells->count + cell),
                                counter->running[a] + cell * accumulator->running_size);
    }
    if (counter->scores)
        eh_finish_scores(counter->scores, counter->layer->arena, &counter->layer->scores,
                         cells->count);
    cells->count += counter->cell_count;
}

static void merge_layers(void *context, Arena *scratch, size_t from, size_t to) {
    const Counter *counter = context;
    for (size_t i = from; i < to; i++)
        merge_layer(scratch, &counter->layers[i]);
}

static void merge_counter(void *state) {
    const Tally *tally = ((Counter *)state)->tally;
    eh_parallel_for(tally->layers->design->reading->machine, tally->layer_count, 1, merge_layers,
                    state);
}

/* The position of an equal want, which is added if there is none. */
static size_t share_want(Arena *arena, Reading *reading, Want want) {
    for (size_t i = 0; i < reading->want_count; i++) {
        Want other = reading->wants[i];
        if (other.column == want.column && other.numeric == want.numeric &&
            other.most_values == want.most_values)
            return i;
    }
    EH_APPEND(arena, reading->wants, reading->want_count, want);
    return reading->want_count - 1;
}

void eh_tally_count(Tally *tally, Dataset *dataset) {
    Reading reading = {.tally = tally};
    reading.want_of = eh_alloc(tally->arena, tally->layer_count, sizeof *reading.want_of);
    for (size_t i = 0; i < tally->layer_count; i++) {
        const Design *design = tally->layers[i].design;
        for (size_t d = 0; d < design->count; d++)
            reading.want_of[i][d] = share_want(tally->arena, &reading, design->wants[d]);
    }

    eh_dataset_read(dataset, &(Consumer){.wants = reading.wants,
                                         .want_count = reading.want_count,
                                         .context = &reading,
                                         .start = start_counter,
                                         .consume = count_batch,
                                         .finish = merge_counter});
}
