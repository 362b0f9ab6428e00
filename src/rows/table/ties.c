/* A feature x determines y if rows that agree in x agree in y. With the rows in order of x, that
 * can be read off from each row and the one before it. */
#include "rows/table/ties.h"

enum {
    SAMPLE_ROWS = 1024, /* most pairs are ruled out on so many */
    LEAST_ROWS = 12,    /* of evidence for a tie */
    LEAST_REPEATING_ROWS = 4,
    MANY_VALUES = 100
};

enum { BYTE_BITS = 8, BYTE_VALUES = 256, DOUBLE_BITS = 64 };

typedef struct Ordered {
    double value;
    uint32_t row;
} Ordered;

/* Rows in ascending order of one feature. */
typedef struct Order {
    Ordered *items;
    size_t count;
} Order;

/* Bits that sort as the numbers do: a negative number's are all flipped, and another's sign. */
static inline uint64_t sortable_bits(double value) {
    const uint64_t sign = 1ULL << (DOUBLE_BITS - 1);
    uint64_t bits = eh_load64(&value);
    uint64_t all_if_negative = (uint64_t)((int64_t)bits >> (DOUBLE_BITS - 1));
    return bits ^ (all_if_negative | sign);
}

static inline size_t byte_at(uint64_t bits, int shift) {
    return bits >> shift & (BYTE_VALUES - 1);
}

/* A stable counting sort by one byte of the values. */
static void sort_by_byte(Order from, Ordered *to, int shift) {
    size_t next[BYTE_VALUES + 1] = {0};
    for (size_t i = 0; i < from.count; i++)
        next[byte_at(sortable_bits(from.items[i].value), shift) + 1]++;
    for (int byte = 0; byte < BYTE_VALUES; byte++)
        next[byte + 1] += next[byte];

    for (size_t i = 0; i < from.count; i++) {
        size_t byte = byte_at(sortable_bits(from.items[i].value), shift);
        to[next[byte]++] = from.items[i];
    }
}

/* Every `step`th row that has a value, in order of it: a radix sort that skips constant bytes. */
static Order order_rows(Arena *arena, const Table *table, const Feature *feature, size_t step) {
    size_t most = table->rows / step + 1;
    Order order = {.items = eh_reserve(arena, NULL, most, sizeof(Ordered))};
    uint64_t varying_bits = 0;
    for (size_t row = 0; row < table->rows; row += step) {
        double value = feature->values[row] + 0.0; /* -0 is 0 */
        if (isnan(value))
            continue;
        order.items[order.count++] = (Ordered){.value = value, .row = (uint32_t)row};
        varying_bits |= sortable_bits(value) ^ sortable_bits(order.items[0].value);
    }

    Ordered *spare = eh_reserve(arena, NULL, most, sizeof(Ordered));
    for (int shift = 0; shift < DOUBLE_BITS; shift += BYTE_BITS) {
        if (!byte_at(varying_bits, shift))
            continue;
        Ordered *sorted = spare;
        sort_by_byte(order, sorted, shift);
        spare = order.items;
        order.items = sorted;
    }
    eh_free(spare);
    return order;
}

/* Whether y has come back to a category that it had left, or has turned round if it is a number. */
static inline bool wanders(const Feature *y, size_t rises, size_t falls) {
    if (y->is_category)
        return (double)(rises + falls) >= y->profile->distinct;
    return rises && falls;
}

/* Whether `y` is a function of the ordered feature, x. Where nearly every x is distinct that is
 * trivially so, and only counts if y keeps to one direction or to one stretch per value. */
static bool determines(Order order, bool x_repeats, const Feature *y) {
    double last_x = NAN;
    double last_y = NAN;
    size_t rises = 0;
    size_t falls = 0;
    size_t seen = 0;
    for (size_t i = 0; i < order.count; i++) {
        double x = order.items[i].value;
        double value = y->values[order.items[i].row];
        if (isnan(value))
            continue;
        if (x == last_x && value != last_y)
            return false;

        rises += value > last_y;
        falls += value < last_y;
        if (!x_repeats && wanders(y, rises, falls))
            return false;

        last_x = x;
        last_y = value;
        seen++;
    }
    return seen >= (x_repeats ? LEAST_REPEATING_ROWS : LEAST_ROWS);
}

/* Marks the positions in the order at which y takes another value. Where it is missing just before
 * such a change, it may have changed at any of those rows, so all of them are marked. */
static void mark_changes(Order order, const Feature *y, bool *changes) {
    double last = NAN;
    size_t last_at = 0;
    for (size_t i = 0; i < order.count; i++) {
        double value = y->values[order.items[i].row];
        if (isnan(value))
            continue;

        if (value != last && !isnan(last))
            memset(changes + last_at + 1, true, i - last_at);
        last = value;
        last_at = i;
    }
}

static void list_stretches(Arena *arena, Tie *tie, Order order, const bool *changes) {
    for (size_t i = 0; i < order.count; i++) {
        double value = order.items[i].value;
        bool starts_stretch = i == 0 || (changes[i] && value != order.items[i - 1].value);
        if (starts_stretch)
            EH_APPEND(arena, tie->stretches, tie->stretch_count, (Stretch){.least = value});
        tie->stretches[tie->stretch_count - 1].most = value;
    }
}

/* Whether its values recur in rows that differ. The finest measurement in a table recurs only where
 * whole rows do, and then determines everything by accident. */
static bool has_repeats(const Table *table, const Feature *feature) {
    const ColumnProfile *column = feature->profile;
    bool is_measurement =
        !feature->is_category && (column->kind == KIND_DECIMAL || column->distinct > MANY_VALUES);
    if (!is_measurement)
        return 2 * column->distinct <= (double)table->rows;

    double finest = 0;
    for (size_t f = 0; f < table->feature_count; f++)
        finest = fmax(finest, table->features[f].profile->distinct);
    return 2 * column->distinct <= finest;
}

/* Ties feature f to each one that it determines. */
static void find_dependants(Arena *arena, const Table *table, size_t f, Tie *ties) {
    const Feature *x = &table->features[f];
    bool repeats = has_repeats(table, x);
    if (x->is_category && !repeats)
        return;

    Arena *scratch = eh_arena(arena);
    Order sample = order_rows(scratch, table, x, table->rows / SAMPLE_ROWS + 1);
    Order all = {0};      /* sorted only if some feature passes on the sample */
    bool *changes = NULL; /* per position in it: whether any dependant changes there */
    for (size_t other = 0; other < table->feature_count; other++) {
        const Feature *y = &table->features[other];
        if (other == f || !determines(sample, repeats, y))
            continue;
        if (!all.items)
            all = order_rows(scratch, table, x, 1);
        if (!determines(all, repeats, y))
            continue;

        ties[f].is_tied = true;
        ties[other].is_tied = true;
        ties[other].is_determined = true;
        if (!changes)
            changes = EH_NEW(scratch, bool, all.count);
        mark_changes(all, y, changes);
    }

    if (changes && !x->is_category)
        list_stretches(arena, &ties[f], all, changes);
    eh_free(scratch);
}

Tie *eh_find_ties(Arena *arena, const Table *table) {
    Tie *ties = EH_NEW(arena, Tie, table->feature_count);
    for (size_t f = 0; f < table->feature_count; f++)
        find_dependants(arena, table, f, ties);
    return ties;
}

Stretch eh_leeway(const Feature *feature, const Tie *tie, double value) {
    const Codes *codes = &feature->profile->codes;
    if (!tie->stretch_count)
        return (Stretch){.least = codes->least, .most = codes->most};

    size_t low = 0;
    size_t high = tie->stretch_count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (tie->stretches[middle].most < value)
            low = middle + 1;
        else
            high = middle;
    }
    return tie->stretches[low];
}
