/* The scores of a facet's groups, and of the rest that each is set against. */
#include "assess/analysis.h"

/* Ranking the rest of a group takes a step per bin. A facet past this many steps goes without. */
static const double MOST_STEPS = 2e8;

/* The groups of one facet are numbered as it lists them, and its ungrouped rows come last. */
typedef struct Scoring {
    const Analysis *analysis;
    const Cube *cube;
    FacetSums *facet;
    Arena *scratch;
    const uint32_t *group_of; /* per cell, or EH_NONE */
    uint8_t *truth_of;        /* per cell */
    size_t count;
    ScoreSums *sums; /* per group */
} Scoring;

static GroupSums *group_at(const Scoring *scoring, size_t g) {
    FacetSums *facet = scoring->facet;
    return g < facet->group_count ? &facet->groups[g] : &facet->ungrouped;
}

static Truth truth_of_cell(const Analysis *analysis, size_t cell) {
    Outcome label = eh_outcome_of(analysis, BY_LABEL, cell);
    if (label == UNRECORDED || !eh_audit_has(analysis->audit, NEEDS_CLASSES | NEEDS_POSITIVE))
        return UNLABELLED;
    return (label == FAVOURABLE) != analysis->audit->is_adverse ? NAMED : OTHER;
}

/* Sets each group's rows, and returns its exact sums. */
static Tenths *sum_cells(const Scoring *scoring) {
    const Cube *cube = scoring->cube;
    Tenths *tenths = EH_NEW(scoring->scratch, Tenths, scoring->count);
    for (size_t cell = 0; cell < cube->cells.count; cell++) {
        uint32_t g = scoring->group_of[cell];
        if (g == EH_NONE || cube->exclusions[cell] != USED || !eh_cell_has_score(cube, cell))
            continue;

        Truth truth = truth_of_cell(scoring->analysis, cell);
        scoring->truth_of[cell] = (uint8_t)truth;
        Frequency frequency = eh_cell_frequency(&cube->cells, cell);
        eh_frequency_add(&scoring->sums[g].rows[truth], &frequency);

        const TenthSums *exact = eh_cell_sums(&cube->cells, &EH_TENTH_SUMS, cell);
        for (int t = 0; t < EH_TENTHS; t++) {
            Tenth *tenth = &tenths[g].of[truth][t];
            tenth->weight += eh_sums_total(&exact->tenths[t], TENTH_WEIGHT);
            tenth->score += eh_sums_total(&exact->tenths[t], TENTH_SCORE);
            tenth->square += eh_sums_total(&exact->tenths[t], TENTH_SQUARE);
        }
    }
    return tenths;
}

/* Gives each group room for the bins in which it has rows. */
static void make_room(const Scoring *scoring, Arena *arena) {
    const Cube *cube = scoring->cube;
    size_t *sizes = EH_NEW(scoring->scratch, size_t, scoring->count);
    uint32_t *next_bin = EH_NEW(scoring->scratch, uint32_t, scoring->count);
    for (size_t i = 0; i < cube->scores.count; i++) {
        ScoreCount count = cube->scores.counts[i];
        uint32_t g = scoring->group_of[count.cell];
        if (g == EH_NONE)
            continue;
        sizes[g] += count.bin >= next_bin[g];
        next_bin[g] = count.bin + 1;
    }

    for (size_t g = 0; g < scoring->count; g++)
        group_at(scoring, g)->scores.entries = EH_NEW(arena, ScoreEntry, sizes[g]);
}

/* The cube's counts are in order of their bins, and so each histogram fills in order. */
static void fill_histograms(const Scoring *scoring) {
    const Cube *cube = scoring->cube;
    for (size_t i = 0; i < cube->scores.count; i++) {
        ScoreCount count = cube->scores.counts[i];
        uint32_t g = scoring->group_of[count.cell];
        if (g == EH_NONE)
            continue;

        Histogram *histogram = &group_at(scoring, g)->scores;
        if (!histogram->count || histogram->entries[histogram->count - 1].bin != count.bin)
            histogram->entries[histogram->count++].bin = count.bin;

        ScoreEntry *entry = &histogram->entries[histogram->count - 1];
        entry->weight[scoring->truth_of[count.cell]] += count.weight;
        entry->squares[scoring->truth_of[count.cell]] += count.squares;
    }
}

/* Rows that rebalancing added carry weight, but must not narrow an interval. */
static void discount_added_rows(Histogram histogram, const ScoreSums *sums) {
    for (Truth truth = 0; truth < TRUTHS; truth++) {
        Frequency rows = sums->rows[truth];
        if (rows.originals == rows.rows || rows.evidence <= 0)
            continue;

        double growth = rows.weight / rows.evidence;
        for (size_t i = 0; i < histogram.count; i++)
            histogram.entries[i].squares[truth] *= growth * growth;
    }
}

/* ---- The rest ---- */

/* Adds a histogram to one that has an entry for every bin, or with a `sign` of -1 takes it away. */
static void add_to_pool(Histogram pool, Histogram part, double sign) {
    for (size_t i = 0; i < part.count; i++) {
        const ScoreEntry *from = &part.entries[i];
        ScoreEntry *to = &pool.entries[from->bin];
        for (Truth truth = 0; truth < UNLABELLED; truth++) {
            to->weight[truth] = EH_MAX(0, to->weight[truth] + sign * from->weight[truth]);
            to->squares[truth] = EH_MAX(0, to->squares[truth] + sign * from->squares[truth]);
        }
    }
}

static bool is_pooled(const Scoring *scoring, size_t g) {
    return g < scoring->facet->group_count && !group_at(scoring, g)->group->is_unknown;
}

/* Gives each group's known rest its rows and its AUC. */
static void rank_the_rest(const Scoring *scoring) {
    size_t bin_count = scoring->cube->bin_count;
    Histogram pool = {.entries = EH_NEW(scoring->scratch, ScoreEntry, bin_count),
                      .count = bin_count};
    ScoreSums all = {.is_unranked = (double)scoring->count * (double)bin_count > MOST_STEPS};
    for (size_t g = 0; g < scoring->count; g++) {
        if (!is_pooled(scoring, g))
            continue;
        add_to_pool(pool, group_at(scoring, g)->scores, 1);
        for (Truth truth = 0; truth < TRUTHS; truth++)
            eh_frequency_add(&all.rows[truth], &scoring->sums[g].rows[truth]);
    }
    all.auc = eh_auc_of(pool);

    ScoreSums *rests = EH_NEW(scoring->facet->scratch, ScoreSums, scoring->count);
    for (size_t g = 0; g < scoring->count; g++) {
        GroupSums *group = group_at(scoring, g);
        rests[g] = all;
        /* Without a reference, each rest belongs to the facet and to no other group. */
        ((Counts *)group->known_rest)->scores = &rests[g];
        if (!is_pooled(scoring, g))
            continue;

        for (Truth truth = 0; truth < TRUTHS; truth++)
            rests[g].rows[truth] =
                eh_frequency_without(all.rows[truth], scoring->sums[g].rows[truth]);
        if (all.is_unranked || !group->scores.count)
            continue;

        add_to_pool(pool, group->scores, -1);
        rests[g].auc = eh_auc_of(pool);
        add_to_pool(pool, group->scores, 1);
    }
}

void eh_score_groups(const Analysis *analysis, FacetSums *facet, const uint32_t *group_of) {
    const Cube *cube = analysis->cube;
    size_t width = facet->facet->columns.count;
    Arena *scratch = eh_arena(facet->scratch);
    Scoring scoring = {.analysis = analysis,
                       .cube = cube,
                       .facet = facet,
                       .scratch = scratch,
                       .group_of = group_of,
                       .truth_of = EH_NEW(scratch, uint8_t, cube->cells.count),
                       .count = facet->group_count + 1,
                       .sums = EH_NEW(facet->scratch, ScoreSums, facet->group_count + 1)};
    const Tenths *tenths = sum_cells(&scoring);
    make_room(&scoring, width > 1 ? scratch : facet->scratch);
    fill_histograms(&scoring);

    for (size_t g = 0; g < scoring.count; g++) {
        GroupSums *group = group_at(&scoring, g);
        ScoreSums *sums = &scoring.sums[g];
        sums->is_probability = eh_is_probability(cube);
        discount_added_rows(group->scores, sums);
        eh_sum_up_scores(sums, group->scores, cube->bins, &tenths[g]);
        group->own.scores = sums;
    }
    if (width && !facet->reference && eh_audit_has(analysis->audit, NEEDS_CLASSES | NEEDS_POSITIVE))
        rank_the_rest(&scoring);

    for (size_t g = 0; width > 1 && g < scoring.count; g++)
        group_at(&scoring, g)->scores = (Histogram){0};
    eh_free(scratch);
}
