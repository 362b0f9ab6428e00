/* A row finds its bin by a guess, which is right if the score lies within that bin's range. The
 * first cells, which tend to be the large ones, each have a page with a count for every bin. The
 * others keep a list, so that many small groups take memory by their rows and not by the bins. */
#include "cube/score_counter.h"

enum {
    BLOCK = 512,
    CROWDED = EH_MOST_BINS + EH_MOST_BINS / 4, /* bins; the slack makes joining them rare */
    PAGE = CROWDED + BLOCK,
    NO_BIN = PAGE - 1, /* takes the rows that are not counted; no score lies in its range */
    GUESS_BITS = 16,
    FREE_PAGES = 32,
    ROWS_PER_PAGE = 16384, /* which pay for one more */
    FREE_REPEATS = 65536   /* in the list, before they are worth adding up */
};
static const uint64_t GOLDEN_RATIO = 0x9E3779B97F4A7C15; /* spreads a run of keys evenly */
static const ScoreBin EMPTY_BIN = {.least = INFINITY, .greatest = -INFINITY};

struct ScoreCounter {
    Arena *arena;
    ScoreTable table; /* its counts are the list */
    size_t settled;   /* how long the list was when it was last added up */

    /* A key's slot among the guesses has its bin, unless another key came first and displaced it.
     */
    uint64_t keys[PAGE]; /* per bin, shifted */
    uint16_t guesses[1 << GUESS_BITS];
    Interner displaced;
    uint16_t of_displaced[PAGE];

    /* A page has weights, and where rows are weighted their squares after those. */
    double **pages;
    size_t page_count;
    bool is_weighted;
    size_t rows_seen, cell_count;
};

static void forget_guesses(ScoreCounter *counter) {
    for (size_t i = 0; i < EH_LENGTH(counter->guesses); i++)
        counter->guesses[i] = NO_BIN;
}

ScoreCounter *eh_score_counter(Arena *parent, const Design *design) {
    Arena *arena = eh_arena(parent);
    ScoreCounter *counter = EH_NEW(arena, ScoreCounter, 1);
    counter->arena = arena;
    counter->displaced = eh_interner(arena);
    counter->is_weighted = EH_FREQUENCY.is_needed(design);
    counter->table.bins = EH_NEW(arena, ScoreBin, PAGE);
    counter->table.bins[NO_BIN] = EMPTY_BIN;
    forget_guesses(counter);
    return counter;
}

/* ---- Bins ---- */

static inline uint16_t guess_slot(uint64_t key) {
    return (uint16_t)(key * GOLDEN_RATIO >> (EH_KEY_BITS - GUESS_BITS));
}

static uint16_t add_bin(ScoreCounter *counter, uint64_t key) {
    size_t id = counter->table.bin_count++;
    counter->keys[id] = key;
    counter->table.bins[id] = EMPTY_BIN;
    return (uint16_t)id;
}

/* The bin with this key, which is added if there is none. */
static uint16_t look_up(ScoreCounter *counter, uint64_t key) {
    uint16_t *guess = &counter->guesses[guess_slot(key)];
    if (*guess == NO_BIN)
        *guess = add_bin(counter, key);
    if (counter->keys[*guess] == key)
        return *guess;

    uint32_t known = counter->displaced.count;
    uint32_t id =
        eh_intern(&counter->displaced, (Span){.data = (const char *)&key, .size = sizeof key});
    if (id == known)
        counter->of_displaced[id] = add_bin(counter, key);
    return counter->of_displaced[id];
}

/* The bin of a score, stretched to hold it; or NO_BIN for NaN. */
static uint16_t place(ScoreCounter *counter, double score) {
    if (isnan(score))
        return NO_BIN;

    score += 0.0; /* which turns -0 into 0 */
    uint16_t id = look_up(counter, eh_score_key(score) >> counter->table.shift);
    ScoreBin *bin = &counter->table.bins[id];
    bin->least = EH_MIN(bin->least, score);
    bin->greatest = EH_MAX(bin->greatest, score);
    return id;
}

/* Sets the bin of each score. Each step has a loop of its own, in which no load waits for another,
 * so their cache misses overlap. */
static void find_bins(ScoreCounter *counter, const double *scores, size_t count, uint16_t *ids) {
    unsigned shift = counter->table.shift;
    for (size_t i = 0; i < count; i++) {
        ids[i] = guess_slot(eh_score_key(scores[i]) >> shift);
        __builtin_prefetch(&counter->guesses[ids[i]]);
    }

    const ScoreBin *bins = counter->table.bins;
    for (size_t i = 0; i < count; i++) {
        ids[i] = counter->guesses[ids[i]];
        __builtin_prefetch(&bins[ids[i]]);
    }
    uint8_t bounds_met[BLOCK];
    for (size_t i = 0; i < count; i++)
        bounds_met[i] = (scores[i] >= bins[ids[i]].least) + (scores[i] <= bins[ids[i]].greatest);

    uint32_t missed[BLOCK];
    size_t missed_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        missed[missed_count] = i;
        missed_count += bounds_met[i] < 2;
    }
    for (size_t m = 0; m < missed_count; m++)
        ids[missed[m]] = place(counter, scores[missed[m]]);
}

static void move_counts(double *counts, const uint32_t *moved, size_t count, double *spare) {
    memcpy(spare, counts, count * sizeof *counts);
    memset(counts, 0, count * sizeof *counts);
    for (size_t bin = 0; bin < count; bin++)
        counts[moved[bin]] += spare[bin];
}

static void join_bins(ScoreCounter *counter) {
    size_t count = counter->table.bin_count;
    uint32_t *moved = eh_settle_bins(counter->arena, &counter->table);
    double *spare = EH_NEW(counter->arena, double, count);
    for (size_t cell = 0; cell < counter->page_count; cell++) {
        move_counts(counter->pages[cell], moved, count, spare);
        if (counter->is_weighted)
            move_counts(counter->pages[cell] + PAGE, moved, count, spare);
    }
    eh_free(spare);
    eh_free(moved);
}

/* Finds the bins again after they have moved. */
static void index_bins(ScoreCounter *counter) {
    ScoreTable *table = &counter->table;
    eh_interner_clear(&counter->displaced);
    forget_guesses(counter);

    size_t count = table->bin_count;
    table->bin_count = 0;
    for (size_t id = 0; id < count; id++) {
        ScoreBin bin = table->bins[id];
        table->bins[look_up(counter, eh_score_key(bin.least) >> table->shift)] = bin;
    }
}

/* ---- Counts ---- */

static void add_pages(ScoreCounter *counter) {
    size_t affordable = FREE_PAGES + counter->rows_seen / ROWS_PER_PAGE;
    size_t size = counter->is_weighted ? 2 * PAGE : PAGE;
    while (counter->page_count < EH_MIN(counter->cell_count, affordable))
        EH_APPEND(counter->arena, counter->pages, counter->page_count,
                  EH_NEW(counter->arena, double, size));
}

/* The list must have room. */
static inline void list_count(ScoreTable *table, ScoreCount count) {
    if (count.bin != NO_BIN)
        table->counts[table->count++] = count;
}

static void count_plain(ScoreCounter *counter, const RowBatch *rows, size_t from, size_t count) {
    uint16_t ids[BLOCK];
    find_bins(counter, rows->scores + from, count, ids);

    const uint32_t *cells = rows->cells + from;
    double *const *pages = counter->pages;
    size_t page_count = counter->page_count;
    for (size_t i = 0; i < count; i++)
        if (cells[i] < page_count)
            __builtin_prefetch(&pages[cells[i]][ids[i]]);

    for (size_t i = 0; i < count; i++) {
        if (cells[i] < page_count)
            pages[cells[i]][ids[i]]++;
        else
            list_count(&counter->table,
                       (ScoreCount){.cell = cells[i], .bin = ids[i], .weight = 1, .squares = 1});
    }
}

static void count_weighted(ScoreCounter *counter, const RowBatch *rows, size_t from, size_t count) {
    ScoreCount counts[BLOCK];
    double scores[BLOCK] = {0};
    for (size_t i = 0; i < count; i++) {
        size_t row = from + i;
        double each = eh_weight_of_each(rows, row);
        double weight = eh_count_of_row(rows, row) * each;
        bool is_original = !rows->parents || rows->parents[row] == 0;
        counts[i] = (ScoreCount){
            .cell = rows->cells[row], .weight = weight, .squares = is_original ? weight * each : 0};
        scores[i] = weight > 0 ? rows->scores[row] : NAN;
    }

    uint16_t ids[BLOCK];
    find_bins(counter, scores, count, ids);
    for (size_t i = 0; i < count; i++) {
        counts[i].bin = ids[i];
        if (counts[i].cell < counter->page_count) {
            double *page = counter->pages[counts[i].cell];
            page[ids[i]] += counts[i].weight;
            page[PAGE + ids[i]] += counts[i].squares;
        } else {
            list_count(&counter->table, counts[i]);
        }
    }
}

void eh_count_scores(ScoreCounter *counter, const RowBatch *rows, size_t cell_count) {
    ScoreTable *table = &counter->table;
    counter->rows_seen += rows->batch->rows;
    counter->cell_count = cell_count;
    add_pages(counter);

    for (size_t from = 0; from < rows->batch->rows; from += BLOCK) {
        size_t count = EH_MIN((size_t)BLOCK, rows->batch->rows - from);
        EH_RESERVE(counter->arena, table->counts, table->count + count);
        if (counter->is_weighted)
            count_weighted(counter, rows, from, count);
        else
            count_plain(counter, rows, from, count);

        if (table->bin_count >= CROWDED) {
            join_bins(counter);
            index_bins(counter);
        }
    }

    if (table->count > 2 * counter->settled + FREE_REPEATS) {
        eh_settle_counts(counter->arena, table, cell_count);
        counter->settled = table->count;
    }
}

static void list_pages(ScoreCounter *counter) {
    ScoreTable *table = &counter->table;
    size_t to_squares = counter->is_weighted ? PAGE : 0;
    size_t filled = 0;
    for (size_t cell = 0; cell < counter->page_count; cell++)
        for (size_t bin = 0; bin < table->bin_count; bin++)
            filled += counter->pages[cell][bin] > 0;
    EH_RESERVE(counter->arena, table->counts, table->count + filled + 1);

    for (uint32_t bin = 0; bin < table->bin_count; bin++) {
        for (uint32_t cell = 0; cell < counter->page_count; cell++) {
            const double *weight = &counter->pages[cell][bin];
            table->counts[table->count] = (ScoreCount){
                .cell = cell, .bin = bin, .weight = *weight, .squares = weight[to_squares]};
            table->count += *weight > 0;
        }
    }
}

void eh_finish_scores(ScoreCounter *counter, Arena *arena, ScoreTable *table, size_t first_cell) {
    join_bins(counter);
    list_pages(counter);
    for (size_t cell = 0; cell < counter->page_count; cell++)
        eh_free(counter->pages[cell]);

    eh_scores_add(arena, table, &counter->table, first_cell, first_cell + counter->cell_count);
    eh_free(counter->arena);
}
