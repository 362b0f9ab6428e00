#include "scan/crossing.h"

#include "cube/cube.h"
#include "study/cut.h"

enum {
    FEW_NUMBERS = 20,        /* so few have a bin each */
    MANY_NUMBERS = 1000,     /* more are parsed, and not looked up by their spelling */
    MOST_SPELLINGS = 1 << 16 /* that a thread remembers, over all columns */
};

typedef struct RankedLevel {
    double weight;
    uint32_t level;
} RankedLevel;

static int order_by_weight(const void *left, const void *right) {
    const RankedLevel *a = left;
    const RankedLevel *b = right;
    if (a->weight != b->weight)
        return EH_ORDER(b->weight, a->weight);
    return EH_ORDER(a->level, b->level);
}

bool eh_has_bins(const ColumnProfile *column) {
    return eh_is_ordered(column) || (eh_is_nominal(column) && !column->has_many);
}

/* The commonest levels get a bin each, and the rest share the last. */
static void bin_levels(Arena *arena, Binning *binning, size_t most) {
    const ColumnProfile *column = binning->profile;
    RankedLevel *ranked = EH_NEW(arena, RankedLevel, column->level_count);
    for (uint32_t level = 0; level < column->level_count; level++)
        ranked[level] = (RankedLevel){.weight = column->levels[level].weight, .level = level};
    EH_SORT(ranked, column->level_count, order_by_weight);

    binning->count = (uint32_t)EH_MIN(column->level_count, most);
    binning->of_level = EH_NEW(arena, uint32_t, column->level_count);
    for (uint32_t rank = 0; rank < column->level_count; rank++)
        binning->of_level[ranked[rank].level] = EH_MIN(rank, binning->count - 1);
}

void eh_add_binning(Arena *arena, Binnings *binnings, const ColumnProfile *column, size_t most) {
    Binning binning = {.profile = column, .count = 1, .offset = binnings->bins};
    if (eh_is_ordered(column) && (column->distinct > FEW_NUMBERS || column->has_many)) {
        binning.has_edges = true;
        binning.edge_count = eh_quantile_edges(arena, column, EH_NUMBER_BINS, binning.edges);
        binning.count = (uint32_t)binning.edge_count + 2; /* the bands, and the odd cells */
    } else if (eh_has_bins(column)) {
        bin_levels(arena, &binning, most);
    }

    binnings->bins += binning.count + 1;
    EH_APPEND(arena, binnings->items, binnings->count, binning);
}

/* The wants are the columns, the sensitive ones, and then any that rebalancing added. */
typedef struct Counting {
    Crossing *crossing;
    size_t weight_at, parent_at; /* SIZE_MAX if absent */
} Counting;

/* One thread's counts. */
typedef struct Counter {
    const Counting *counting;
    Arena *arena;
    double *counts, *squares;
    uint32_t **of_code; /* per want, the bin of each spelling */
    size_t *known;      /* per want, how many spellings have one */
    uint32_t *bins;     /* per row of the batch, in one column */
    uint32_t *groups;   /* per row of the batch, per sensitive column */
} Counter;

static void *start(void *context, Arena *arena, Column *columns) {
    (void)columns;
    const Counting *counting = context;
    const Crossing *crossing = counting->crossing;
    size_t wants = crossing->columns.count + crossing->sensitive.count;
    size_t groups = crossing->sensitive.bins;

    Counter *counter = EH_NEW(arena, Counter, 1);
    *counter = (Counter){.counting = counting,
                         .arena = arena,
                         .counts = EH_NEW(arena, double, groups * crossing->columns.bins),
                         .squares = EH_NEW(arena, double, groups),
                         .of_code = EH_NEW(arena, uint32_t *, wants),
                         .known = EH_NEW(arena, size_t, wants)};
    return counter;
}

static inline uint32_t bin_of_number(const Binning *binning, double number) {
    if (eh_is_code(&binning->profile->codes, number))
        return binning->count - 1;
    return eh_side_of(binning->edges, binning->edge_count, number);
}

static uint32_t bin_of_spelling(const Binning *binning, Spelling spelling) {
    if (spelling.missing)
        return binning->count;
    if (binning->has_edges && !isnan(spelling.number))
        return bin_of_number(binning, spelling.number);
    if (!binning->of_level)
        return binning->count - 1;

    uint32_t level = eh_level_of(binning->profile, spelling);
    if (level == EH_NONE)
        eh_fail_changed();
    return binning->of_level[level];
}

/* Writes each row's bin, plus the offset, at every `stride`th place. */
static void bin_rows(Counter *counter, const Batch *batch, size_t want, const Binning *binning,
                     uint32_t *out, size_t stride) {
    Column *column = &batch->columns[want];
    uint32_t offset = (uint32_t)binning->offset;
    uint32_t *of_code = EH_RESERVE(counter->arena, counter->of_code[want], column->spelling_count);
    for (size_t code = counter->known[want]; code < column->spelling_count; code++)
        of_code[code] = offset + bin_of_spelling(binning, column->spellings[code]);
    counter->known[want] = column->spelling_count;

    for (size_t row = 0; row < batch->rows; row++)
        out[row * stride] = of_code[column->codes[row]];

    /* Code 0 marks a cell that was parsed as a number. */
    if (column->numeric && binning->has_edges)
        for (size_t row = 0; row < batch->rows; row++)
            if (column->codes[row] == 0)
                out[row * stride] = offset + bin_of_number(binning, column->numbers[row]);

    size_t most_spellings = MOST_SPELLINGS / counter->counting->crossing->columns.count;
    if (binning->profile->has_many && column->spelling_count > most_spellings) {
        eh_column_reset(column, column->numeric);
        counter->known[want] = 0;
    }
}

/* The rows that were added for one parent follow each other. The kth of them takes the square of
 * that row's count from k² to (k + 1)². */
static void add_squares(Counter *counter, const Batch *batch, const double *weights) {
    const Counting *counting = counter->counting;
    size_t width = counting->crossing->sensitive.count;
    const double *parents = NULL;
    if (counting->parent_at != SIZE_MAX)
        parents = batch->columns[counting->parent_at].numbers;

    double copy = 0;
    for (size_t row = 0; row < batch->rows; row++) {
        bool was_added = parents && parents[row] > 0;
        if (!was_added)
            copy = 0;
        else if (row && parents[row] == parents[row - 1])
            copy++;
        else
            copy = 1;

        double weight = weights ? weights[row] : 1;
        for (size_t s = 0; s < width; s++)
            counter->squares[counter->groups[row * width + s]] += weight * weight * (2 * copy + 1);
    }
}

static void consume(void *state, Batch *batch) {
    Counter *counter = state;
    const Counting *counting = counter->counting;
    const Crossing *crossing = counting->crossing;
    size_t width = crossing->sensitive.count;
    size_t all_groups = crossing->sensitive.bins;
    const double *weights = NULL;
    if (counting->weight_at != SIZE_MAX)
        weights = batch->columns[counting->weight_at].numbers;

    uint32_t *groups = EH_RESERVE(counter->arena, counter->groups, batch->rows * width);
    for (size_t s = 0; s < width; s++)
        bin_rows(counter, batch, crossing->columns.count + s, &crossing->sensitive.items[s],
                 groups + s, width);
    if (crossing->squares)
        add_squares(counter, batch, weights);

    uint32_t *bins = EH_RESERVE(counter->arena, counter->bins, batch->rows);
    for (size_t c = 0; c < crossing->columns.count; c++) {
        bin_rows(counter, batch, c, &crossing->columns.items[c], bins, 1);
        for (size_t row = 0; row < batch->rows; row++) {
            double *counts = counter->counts + bins[row] * all_groups;
            double weight = weights ? weights[row] : 1;
            for (size_t s = 0; s < width; s++)
                counts[groups[row * width + s]] += weight;
        }
    }
}

static void finish(void *state) {
    const Counter *counter = state;
    Crossing *crossing = counter->counting->crossing;
    for (size_t i = 0; i < crossing->columns.bins * crossing->sensitive.bins; i++)
        crossing->counts[i] += counter->counts[i];
    for (size_t i = 0; crossing->squares && i < crossing->sensitive.bins; i++)
        crossing->squares[i] += counter->squares[i];
}

static Want want_of(const Binning *binning) {
    const ColumnProfile *column = binning->profile;
    bool has_many = column->has_many || column->distinct > MANY_NUMBERS;
    bool has_numbers = binning->has_edges || eh_is_all_numbers(column);
    return (Want){.column = column->column,
                  .numeric = has_numbers && has_many && !binning->of_level,
                  .lenient = true};
}

void eh_count_crossing(Arena *arena, Crossing *crossing, const Strips *strips) {
    Want *wants = NULL;
    size_t count = 0;
    for (size_t c = 0; c < crossing->columns.count; c++)
        EH_APPEND(arena, wants, count, want_of(&crossing->columns.items[c]));
    for (size_t s = 0; s < crossing->sensitive.count; s++)
        EH_APPEND(arena, wants, count, want_of(&crossing->sensitive.items[s]));

    Counting counting = {.crossing = crossing, .weight_at = SIZE_MAX, .parent_at = SIZE_MAX};
    if (strips->weight.column != EH_NONE) {
        counting.weight_at = count;
        EH_APPEND(arena, wants, count, strips->weight);
    }
    if (strips->parent.column != EH_NONE) {
        counting.parent_at = count;
        EH_APPEND(arena, wants, count, strips->parent);
    }

    size_t groups = crossing->sensitive.bins;
    crossing->counts = EH_NEW(arena, double, groups * crossing->columns.bins);
    if (counting.weight_at != SIZE_MAX || counting.parent_at != SIZE_MAX)
        crossing->squares = EH_NEW(arena, double, groups);
    eh_strips_read(strips, &(Consumer){.wants = wants,
                                       .want_count = count,
                                       .context = &counting,
                                       .start = start,
                                       .consume = consume,
                                       .finish = finish});
}
