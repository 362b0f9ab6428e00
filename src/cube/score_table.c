#include "cube/score_table.h"

#include "base/interner.h"

/* A bin, by the key of its least score. */
typedef struct KeyedBin {
    uint64_t key;
    uint32_t bin;
} KeyedBin;

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

/* A radix sort by the bits from `shift` up. Returns whichever of the two arrays has the result. */
static KeyedBin *sort_keys(KeyedBin *keys, KeyedBin *spare, size_t count, unsigned shift) {
    for (; shift < EH_KEY_BITS; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(keys[i].key >> shift) % DIGITS + 1]++;
        for (size_t digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < count; i++)
            spare[starts[(keys[i].key >> shift) % DIGITS]++] = keys[i];

        KeyedBin *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}

/* The smallest shift, from `shift` up, that leaves few enough of these sorted keys distinct. */
static unsigned choose_shift(const KeyedBin *keys, size_t count, unsigned shift) {
    size_t steps[EH_KEY_BITS] = {0}; /* between neighbours, by the highest bit that differs */
    size_t distinct = 1;
    for (size_t i = 1; i < count; i++) {
        uint64_t differing = keys[i].key ^ keys[i - 1].key;
        if (differing >> shift) {
            steps[EH_KEY_BITS - 1 - __builtin_clzll(differing)]++;
            distinct++;
        }
    }

    while (distinct > EH_MOST_BINS)
        distinct -= steps[shift++];
    return shift;
}

uint32_t *eh_settle_bins(Arena *arena, ScoreTable *table) {
    size_t count = table->bin_count;
    KeyedBin *room = EH_NEW(arena, KeyedBin, 2 * count);
    ScoreBin *old = EH_NEW(arena, ScoreBin, count);
    for (uint32_t bin = 0; bin < count; bin++) {
        old[bin] = table->bins[bin];
        room[bin] = (KeyedBin){.key = eh_score_key(old[bin].least), .bin = bin};
    }
    const KeyedBin *keys = sort_keys(room, room + count, count, table->shift);
    table->shift = choose_shift(keys, count, table->shift);

    uint32_t *moved = EH_NEW(arena, uint32_t, count);
    table->bin_count = 0;
    for (size_t i = 0; i < count; i++) {
        ScoreBin bin = old[keys[i].bin];
        if (!i || (keys[i].key ^ keys[i - 1].key) >> table->shift)
            table->bins[table->bin_count++] = bin;

        ScoreBin *joined = &table->bins[table->bin_count - 1];
        joined->least = EH_MIN(joined->least, bin.least);
        joined->greatest = EH_MAX(joined->greatest, bin.greatest);
        moved[keys[i].bin] = (uint32_t)table->bin_count - 1;
    }

    for (size_t i = 0; i < table->count; i++)
        table->counts[i].bin = moved[table->counts[i].bin];
    eh_free(room);
    eh_free(old);
    return moved;
}

static void sort_counts(Arena *arena, ScoreTable *table) {
    bool is_sorted = true;
    for (size_t i = 1; i < table->count && is_sorted; i++)
        is_sorted = table->counts[i - 1].bin <= table->counts[i].bin;
    if (is_sorted)
        return;

    size_t *starts = EH_NEW(arena, size_t, table->bin_count + 1);
    for (size_t i = 0; i < table->count; i++)
        starts[table->counts[i].bin + 1]++;
    for (size_t bin = 0; bin < table->bin_count; bin++)
        starts[bin + 1] += starts[bin];

    ScoreCount *sorted = eh_reserve(arena, NULL, table->count, sizeof *sorted);
    for (size_t i = 0; i < table->count; i++)
        sorted[starts[table->counts[i].bin]++] = table->counts[i];
    eh_free(starts);
    eh_free(table->counts);
    table->counts = sorted;
}

void eh_settle_counts(Arena *arena, ScoreTable *table, size_t cell_count) {
    sort_counts(arena, table);

    ScoreCount **latest = EH_NEW(arena, ScoreCount *, cell_count);
    size_t kept = 0;
    for (size_t i = 0; i < table->count; i++) {
        ScoreCount count = table->counts[i];
        ScoreCount *same = latest[count.cell];
        if (same && same->bin == count.bin) {
            same->weight += count.weight;
            same->squares += count.squares;
        } else {
            table->counts[kept] = count;
            latest[count.cell] = &table->counts[kept++];
        }
    }
    table->count = kept;
    eh_free(latest);
}

void eh_scores_add(Arena *arena, ScoreTable *table, const ScoreTable *more, size_t first_cell,
                   size_t cell_count) {
    if (!more->count)
        return;

    EH_RESERVE(arena, table->counts, table->count + more->count);
    for (size_t i = 0; i < more->count; i++) {
        ScoreCount count = more->counts[i];
        count.cell += (uint32_t)first_cell;
        count.bin += (uint32_t)table->bin_count;
        table->counts[table->count++] = count;
    }

    EH_RESERVE(arena, table->bins, table->bin_count + more->bin_count);
    memcpy(table->bins + table->bin_count, more->bins, more->bin_count * sizeof *more->bins);
    table->bin_count += more->bin_count;
    table->shift = EH_MAX(table->shift, more->shift);

    eh_free(eh_settle_bins(arena, table));
    eh_settle_counts(arena, table, cell_count);
}

ScoreTable eh_scores_moved(Arena *arena, const ScoreTable *table, const uint32_t *cells,
                           size_t cell_count) {
    ScoreTable moved = {.shift = table->shift};
    if (!table->count)
        return moved;

    EH_RESERVE(arena, moved.bins, table->bin_count);
    EH_RESERVE(arena, moved.counts, table->count);
    uint32_t last_bin = EH_NONE;
    for (size_t i = 0; i < table->count; i++) {
        ScoreCount count = table->counts[i];
        count.cell = cells[count.cell];
        if (count.cell == EH_NONE)
            continue;

        if (count.bin != last_bin)
            moved.bins[moved.bin_count++] = table->bins[count.bin];
        last_bin = count.bin;
        count.bin = (uint32_t)moved.bin_count - 1;
        moved.counts[moved.count++] = count;
    }
    eh_settle_counts(arena, &moved, cell_count);
    return moved;
}
