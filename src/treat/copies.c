/* How many added rows came out equal to a real row. */
#include "treat/synthesis.h"

/* A row's hash is the sum of its cells', so a changed cell is swapped without reading the rest. */
static inline uint64_t hash_cell(size_t column, double value) {
    value += 0.0; /* -0 is 0 */
    return eh_scramble(eh_scramble(column + 1) ^ eh_load64(&value));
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
        size_t column = change->feature->profile->column;
        for (size_t i = 0; i < additions->count; i++) {
            double value = new_value(change, i);
            if (!isnan(value))
                shifts[i] += hash_cell(column, value) -
                             hash_cell(column, change->feature->values[additions->parents[i]]);
        }
    }
    return shifts;
}

static uint64_t hash_row(const Table *table, uint32_t row) {
    uint64_t hash = eh_scramble(table->cells[row]);
    for (size_t f = 0; f < table->feature_count; f++)
        hash += hash_cell(table->features[f].profile->column, table->features[f].values[row]);
    return hash;
}

/* Counts the changed rows that equal some other real row. An added row stays in its parent's cell,
 * so only the cells that grow are searched. */
static size_t count_matches(Arena *arena, const Synthesis *synthesis, const uint64_t *shifts) {
    const Table *table = synthesis->table;
    const Additions *additions = synthesis->additions;
    uint64_t *hashes = EH_NEW(arena, uint64_t, table->rows);
    Span *keys = NULL;
    size_t count = 0;
    for (uint32_t row = 0; row < table->rows; row++) {
        uint32_t cell = eh_cell_of_row(synthesis, row);
        if (cell == EH_NONE || !synthesis->members[cell].count)
            continue;
        hashes[row] = hash_row(table, row);
        EH_APPEND(arena, keys, count, (Span){(const char *)&hashes[row], sizeof *hashes});
    }

    Interner real = eh_interner(arena);
    eh_intern_all(arena, &real, keys, count);
    size_t matches = 0;
    for (size_t i = 0; i < additions->count; i++) {
        uint64_t hash = hashes[additions->parents[i]] + shifts[i];
        matches += shifts[i] && eh_find_short(real.slots, eh_word_tag(hash)) != EH_NONE;
    }
    return matches;
}

void eh_count_copies(const Synthesis *synthesis) {
    const Additions *additions = synthesis->additions;
    Arena *scratch = eh_arena(synthesis->arena);
    const uint64_t *shifts = hash_changes(scratch, additions);
    size_t copies = 0;
    for (size_t i = 0; i < additions->count; i++)
        copies += !shifts[i];

    bool is_exact = copies == additions->count || synthesis->table->is_whole;
    if (copies < additions->count && synthesis->table->is_whole)
        copies += count_matches(scratch, synthesis, shifts);
    synthesis->plan->treatment->copies = (Copies){.rows = (double)copies, .is_least = !is_exact};
    eh_free(scratch);
}
