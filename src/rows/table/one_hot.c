#include "rows/table/one_hot.h"

enum { WORD_BITS = 64 };

/* Of the two levels, such as 0 and 1, no and yes, or False and True, the later means "has it". */
static const double IS_SET = 1;

/* A bit per row, or NULL if the feature cannot be in a set. */
static uint64_t *rows_that_have(Arena *arena, const Table *table, const Feature *feature) {
    if (!feature->is_category || feature->profile->kind != KIND_BINARY || feature->is_audited)
        return NULL;

    uint64_t *bits = EH_NEW(arena, uint64_t, table->rows / WORD_BITS + 1);
    for (size_t row = 0; row < table->rows; row++) {
        uint64_t has_it = feature->values[row] == IS_SET;
        bits[row / WORD_BITS] |= has_it << (row % WORD_BITS);
    }
    return bits;
}

static bool overlap(const Table *table, const uint64_t *a, const uint64_t *b) {
    for (size_t word = 0; word <= table->rows / WORD_BITS; word++)
        if (a[word] & b[word])
            return true;
    return false;
}

/* Numbers the combinations of the members' values, taking in one member at a time. */
static double *combine(Arena *arena, const Table *table, const size_t *members, size_t count) {
    double *joint = EH_NEW(arena, double, table->rows);
    size_t combinations = 1;
    for (size_t m = 0; m < count; m++) {
        const double *values = table->features[members[m]].values;
        /* Per combination so far: its number when this member is set too, or 0 until seen. */
        size_t *renamed = EH_NEW(arena, size_t, combinations);
        for (size_t row = 0; row < table->rows; row++) {
            if (isnan(values[row]))
                joint[row] = NAN;
            if (values[row] != IS_SET || isnan(joint[row]))
                continue;

            size_t *name = &renamed[(size_t)joint[row]];
            if (!*name)
                *name = combinations++;
            joint[row] = (double)*name;
        }
        eh_free(renamed);
    }
    return joint;
}

/* Lists the features that are linked to `first`, directly or not, by never sharing a row. */
static size_t gather_set(const Table *table, uint64_t *const *bits, OneHot *sets, size_t first,
                         size_t *members) {
    size_t count = 0;
    members[count++] = first;
    for (size_t m = 0; m < count; m++) {
        for (size_t f = first + 1; f < table->feature_count; f++) {
            if (!bits[f] || sets[f].first != f || overlap(table, bits[members[m]], bits[f]))
                continue;
            sets[f].first = first;
            members[count++] = f;
        }
    }
    return count;
}

static bool are_exclusive(const Table *table, uint64_t *const *bits, const size_t *members,
                          size_t count) {
    for (size_t word = 0; word <= table->rows / WORD_BITS; word++) {
        uint64_t taken = 0;
        for (size_t m = 0; m < count; m++) {
            if (taken & bits[members[m]][word])
                return false;
            taken |= bits[members[m]][word];
        }
    }
    return true;
}

OneHot *eh_find_one_hot(Arena *arena, const Table *table) {
    OneHot *sets = EH_NEW(arena, OneHot, table->feature_count);
    Arena *scratch = eh_arena(arena);
    uint64_t **bits = EH_NEW(scratch, uint64_t *, table->feature_count);
    for (size_t f = 0; f < table->feature_count; f++) {
        sets[f].first = f;
        bits[f] = rows_that_have(scratch, table, &table->features[f]);
    }

    size_t *members = EH_NEW(scratch, size_t, table->feature_count);
    for (size_t f = 0; f < table->feature_count; f++) {
        if (!bits[f] || sets[f].first != f)
            continue;
        size_t count = gather_set(table, bits, sets, f, members);
        if (count < 2)
            continue;

        OneHot set = {.first = f,
                      .joint = combine(arena, table, members, count),
                      .is_exclusive = are_exclusive(table, bits, members, count)};
        for (size_t m = 0; m < count; m++)
            sets[members[m]] = set;
    }

    eh_free(scratch);
    return sets;
}
