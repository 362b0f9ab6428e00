#include "rows/table/ties.h"

enum { SAMPLE = 1024, LEAST_ROWS = 12, MANY_VALUES = 100 };

typedef struct Ordered {
    double value;
    uint32_t row;
} Ordered;

typedef struct Order {
    Ordered *items;
    size_t count;
} Order;

static inline uint64_t sortable_bits(double value) {
    uint64_t bits = eh_load64(&value);
    return bits ^ ((uint64_t)((int64_t)bits >> 63) | 1ULL << 63);
}

/* Every `step`th row that has a value, in order of it: a radix sort that skips constant bytes. */
static Order order_rows(Arena *arena, const Table *table, const Feature *feature, size_t step) {
    Ordered *items = eh_reserve(arena, NULL, table->rows / step + 1, sizeof *items);
    Ordered *spare = eh_reserve(arena, NULL, table->rows / step + 1, sizeof *items);
    size_t count = 0;
    uint64_t varying = 0;
    for (size_t row = 0; row < table->rows; row += step)
        if (!isnan(feature->values[row])) {
            items[count++] = (Ordered){feature->values[row] + 0.0, (uint32_t)row};
            varying |= sortable_bits(items[count - 1].value) ^ sortable_bits(items->value);
        }
    for (int shift = 0; shift < 64; shift += 8) {
        if (!(varying >> shift & 255))
            continue;
        size_t next[257] = {0};
        for (size_t i = 0; i < count; i++)
            next[(sortable_bits(items[i].value) >> shift & 255) + 1]++;
        for (int byte = 0; byte < 256; byte++)
            next[byte + 1] += next[byte];
        for (size_t i = 0; i < count; i++)
            spare[next[sortable_bits(items[i].value) >> shift & 255]++] = items[i];
        Ordered *sorted = spare;
        spare = items;
        items = sorted;
    }
    eh_free(spare);
    return (Order){items, count};
}

/* Whether `y` is a function of the ordered feature. Where nearly every x is distinct that is
 * trivially so, and only counts if y keeps to one direction or to one stretch per value. */
static bool determines(Order order, bool x_repeats, const Feature *y) {
    double last_x = NAN, last_y = NAN;
    size_t rises = 0, falls = 0, seen = 0;
    for (size_t i = 0; i < order.count; i++) {
        double x = order.items[i].value, value = y->values[order.items[i].row];
        if (isnan(value))
            continue;
        if (x == last_x && value != last_y)
            return false;
        rises += value > last_y;
        falls += value < last_y;
        if (!x_repeats &&
            (y->is_category ? (double)(rises + falls) >= y->profile->distinct : rises && falls))
            return false;
        last_x = x, last_y = value, seen++;
    }
    return seen >= LEAST_ROWS || (x_repeats && seen >= 4);
}

/* Marks the positions in the order at which y takes another value. */
static void mark_changes(Order order, const Feature *y, bool *changes) {
    double last = NAN;
    size_t last_at = 0;
    for (size_t i = 0; i < order.count; i++) {
        double value = y->values[order.items[i].row];
        if (isnan(value))
            continue;
        if (value != last && !isnan(last))
            memset(changes + last_at + 1, true, i - last_at);
        last = value, last_at = i;
    }
}

static void list_stretches(Arena *arena, Tie *tie, Order order, const bool *changes) {
    for (size_t i = 0; i < order.count; i++) {
        double value = order.items[i].value;
        if (!i || (changes[i] && value != order.items[i - 1].value))
            EH_APPEND(arena, tie->stretches, tie->stretch_count, (Stretch){value, value});
        tie->stretches[tie->stretch_count - 1].most = value;
    }
}

/* Whether its values recur in rows that differ. The finest measurement in a table recurs only where
 * whole rows do, and then determines everything by accident. */
static bool has_repeats(const Table *table, const Feature *feature) {
    const ColumnProfile *column = feature->profile;
    double finest = 0;
    for (size_t f = 0; f < table->feature_count; f++)
        finest = fmax(finest, table->features[f].profile->distinct);
    bool is_measurement =
        !feature->is_category && (column->kind == KIND_DECIMAL || column->distinct > MANY_VALUES);
    return 2 * column->distinct <= (is_measurement ? finest : (double)table->rows);
}

static void find_dependants(Arena *arena, const Table *table, size_t f, Tie *ties) {
    const Feature *x = &table->features[f];
    bool repeats = has_repeats(table, x);
    if (x->is_category && !repeats)
        return;
    Arena *scratch = eh_arena(arena);
    Order sample = order_rows(scratch, table, x, table->rows / SAMPLE + 1), all = {0};
    bool *changes = NULL;
    for (size_t other = 0; other < table->feature_count; other++) {
        const Feature *y = &table->features[other];
        if (other == f || !determines(sample, repeats, y))
            continue;
        all = all.items ? all : order_rows(scratch, table, x, 1);
        if (!determines(all, repeats, y))
            continue;
        ties[f].is_tied = ties[other].is_tied = ties[other].is_determined = true;
        changes = changes ? changes : EH_NEW(scratch, bool, all.count);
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
    if (!tie->stretch_count)
        return (Stretch){feature->profile->codes.least, feature->profile->codes.most};
    size_t low = 0;
    for (size_t high = tie->stretch_count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (tie->stretches[middle].most < value)
            low = middle + 1;
        else
            high = middle;
    }
    return tie->stretches[low];
}
