/* How many added rows came out equal to a real row. */
#include "rebalance/synthesis.h"

enum { ROWS_AT_ONCE = 1024 };

static uint64_t salt_of(const Feature *feature) {
    return eh_scramble(feature->profile->column + 1);
}

/* A row's hash is the sum of its cells', so a changed cell is swapped without reading the rest. */
static inline uint64_t hash_cell(uint64_t salt, double value) {
    value += 0.0; /* -0 is 0 */
    return eh_scramble(salt ^ eh_load64(&value));
}

static inline double new_value(const Change *change, size_t added) {
    if (change->donors)
        return change->feature->values[change->donors[added]];
    return change->numbers[added];
}

/* Per added row: its hash less its parent's, which is 0 if it is a copy of the parent. */
static uint64_t *hash_changes(Arena *arena, const Additions *additions) {
    uint64_t *shifts = EH_NEW(arena, uint64_t, additions->count);
    for (size_t c = 0; c < additions->change_count; c++) {
        const Change *change = &additions->changes[c];
        uint64_t salt = salt_of(change->feature);
        for (size_t i = 0; i < additions->count; i++) {
            double value = new_value(change, i);
            if (!isnan(value))
                shifts[i] += hash_cell(salt, value) -
                             hash_cell(salt, change->feature->values[additions->parents[i]]);
        }
    }
    return shifts;
}

/* Per row of the table, but only set for these rows. */
static uint64_t *hash_rows(Arena *arena, const Table *table, Rows rows) {
    uint64_t *hashes = EH_NEW(arena, uint64_t, table->rows);
    for (size_t first = 0; first < rows.count; first += ROWS_AT_ONCE) {
        const uint32_t *block = rows.items + first;
        size_t count = EH_MIN(rows.count - first, (size_t)ROWS_AT_ONCE);
        for (size_t i = 0; i < count; i++)
            hashes[block[i]] = eh_scramble(table->cells[block[i]]);

        for (size_t f = 0; f < table->feature_count; f++) {
            const double *values = table->features[f].values;
            uint64_t salt = salt_of(&table->features[f]);
            for (size_t i = 0; i < count; i++)
                hashes[block[i]] += hash_cell(salt, values[block[i]]);
        }
    }
    return hashes;
}

/* A set of hashes, by open addressing. They are random already, and 0 marks a free slot. */
typedef struct Hashes {
    uint64_t *slots;
    size_t mask;
} Hashes;

/* The slot that holds the hash, or else the free one where it belongs. */
static inline uint64_t *slot_for(Hashes set, uint64_t hash) {
    size_t at = hash & set.mask;
    while (set.slots[at] && set.slots[at] != hash)
        at = (at + 1) & set.mask;
    return &set.slots[at];
}

/* Counts the changed rows that equal some other real row. An added row stays in its parent's cell,
 * so only the cells that grow are searched. */
static size_t count_matches(Arena *arena, const Synthesis *synthesis, const uint64_t *shifts) {
    const Table *table = synthesis->table;
    Rows rows = {.items = EH_NEW(arena, uint32_t, table->rows)};
    for (uint32_t row = 0; row < table->rows; row++) {
        uint32_t cell = eh_cell_of_row(synthesis, row);
        if (cell != EH_NONE && synthesis->members[cell].count)
            rows.items[rows.count++] = row;
    }
    const uint64_t *hashes = hash_rows(arena, table, rows);

    size_t size = 2;
    while (size < 2 * rows.count)
        size *= 2;
    Hashes real = {.slots = EH_NEW(arena, uint64_t, size), .mask = size - 1};
    for (size_t i = 0; i < rows.count; i++)
        *slot_for(real, hashes[rows.items[i]]) = hashes[rows.items[i]];

    const Additions *additions = synthesis->additions;
    size_t matches = 0;
    for (size_t i = 0; i < additions->count; i++) {
        uint64_t hash = hashes[additions->parents[i]] + shifts[i];
        if (shifts[i] && *slot_for(real, hash))
            matches++;
    }
    return matches;
}

Copies eh_count_copies(const Synthesis *synthesis) {
    const Additions *additions = synthesis->additions;
    Arena *scratch = eh_arena(synthesis->arena);
    const uint64_t *shifts = hash_changes(scratch, additions);
    size_t copies = 0;
    for (size_t i = 0; i < additions->count; i++)
        copies += !shifts[i];

    /* A changed row can be compared with other rows only if the table holds all that they say. */
    bool some_changed = copies < additions->count;
    bool can_compare = synthesis->table->is_whole;
    if (some_changed && can_compare)
        copies += count_matches(scratch, synthesis, shifts);

    eh_free(scratch);
    return (Copies){.were_counted = true,
                    .rows = (double)copies,
                    .is_lower_bound = some_changed && !can_compare};
}
