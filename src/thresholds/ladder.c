#include "thresholds/ladder.h"

#include "base/decimal.h"

#include <float.h>
#include <stdio.h>

static const double ROUNDING_OF_ROWS = 1e-6;

static Frequency scaled(Frequency unit, double weight) {
    return (Frequency){.rows = unit.rows * weight,
                       .originals = unit.originals * weight,
                       .weight = weight,
                       .evidence = unit.evidence * weight,
                       .evidence_squares = unit.evidence_squares * weight};
}

static Outcome outcome_of(const Sweep *sweep, Truth truth) {
    if (truth == UNLABELLED)
        return UNRECORDED;
    return (truth == NAMED) != sweep->assessment->audit->is_adverse ? FAVOURABLE : UNFAVOURABLE;
}

static void add_rows(Frequency rows[TRUTHS], const GroupSums *group) {
    for (Truth truth = 0; group->own.scores && truth < TRUTHS; truth++)
        eh_frequency_add(&rows[truth], &group->own.scores->rows[truth]);
}

static void set_units(const Sweep *sweep, Ladder *ladder, const Frequency rows[TRUTHS]) {
    double originals = 0;
    for (Truth truth = 0; truth < TRUTHS; truth++) {
        Frequency all = rows[truth];
        originals += all.originals;
        if (all.weight > 0)
            ladder->unit[outcome_of(sweep, truth)] =
                (Frequency){.rows = all.rows / all.weight,
                            .originals = all.originals / all.weight,
                            .evidence = all.evidence / all.weight,
                            .evidence_squares = all.evidence_squares / all.weight};
    }
    ladder->is_large = ladder->top && originals > 0 && originals >= sweep->min_group;
}

/* A bin's place from the favourable end, or the bin at such a place. */
static size_t turned(const Sweep *sweep, size_t position) {
    return sweep->favours_high ? sweep->assessment->cube->bin_count - 1 - position : position;
}

static void add_entry(const Sweep *sweep, Rung *rung, const ScoreEntry *entry) {
    rung->weight[outcome_of(sweep, NAMED)] += entry->weight[NAMED];
    rung->weight[outcome_of(sweep, OTHER)] += entry->weight[OTHER];
    rung->weight[UNRECORDED] += entry->weight[UNLABELLED];
}

static Ladder ladder_of(const Sweep *sweep, const GroupSums *group) {
    Histogram scores = group->scores;
    Ladder ladder = {.rungs = EH_NEW(sweep->arena, Rung, scores.count + 1)};
    for (size_t i = 0; i < scores.count; i++) {
        const ScoreEntry *entry = &scores.entries[sweep->favours_high ? scores.count - 1 - i : i];
        if (eh_entry_weight(entry) <= 0)
            continue;

        Rung *rung = &ladder.rungs[++ladder.top];
        *rung = rung[-1];
        rung->cut = turned(sweep, entry->bin) + 1;
        add_entry(sweep, rung, entry);
    }

    Frequency rows[TRUTHS] = {0};
    add_rows(rows, group);
    set_units(sweep, &ladder, rows);
    return ladder;
}

/* The sum of a facet's groups, with a rung for every cut. */
static Ladder sum_of(const Sweep *sweep, const FacetSums *facet, bool only_known) {
    size_t bins = sweep->assessment->cube->bin_count;
    Ladder sum = {.rungs = EH_NEW(sweep->arena, Rung, bins + 1), .top = bins};
    Frequency rows[TRUTHS] = {0};
    for (size_t g = 0; g < facet->group_count; g++) {
        const GroupSums *group = &facet->groups[g];
        if (only_known && group->group->is_unknown)
            continue;
        add_rows(rows, group);
        for (size_t i = 0; i < group->scores.count; i++) {
            const ScoreEntry *entry = &group->scores.entries[i];
            add_entry(sweep, &sum.rungs[turned(sweep, entry->bin) + 1], entry);
        }
    }

    for (size_t cut = 1; cut <= bins; cut++) {
        sum.rungs[cut].cut = cut;
        for (Outcome label = 0; label < OUTCOME_COUNT; label++)
            sum.rungs[cut].weight[label] += sum.rungs[cut - 1].weight[label];
    }
    set_units(sweep, &sum, rows);
    return sum;
}

static FacetLadders ladders_of(const Sweep *sweep, const FacetSums *sums) {
    FacetLadders facet = {.sums = sums, .groups = EH_NEW(sweep->arena, Ladder, sums->group_count)};
    for (size_t g = 0; g < sums->group_count; g++)
        facet.groups[g] = ladder_of(sweep, &sums->groups[g]);
    return facet;
}

static FacetLadders ladders_of_column(const Sweep *sweep, const FacetSums *sums) {
    bool has_unknown = false;
    for (size_t g = 0; g < sums->group_count; g++)
        has_unknown |= sums->groups[g].group->is_unknown;

    FacetLadders facet = ladders_of(sweep, sums);
    facet.all = sums->facet->missing > 0 ? sum_of(sweep, sums, false) : *sweep->whole;
    facet.known = has_unknown ? sum_of(sweep, sums, true) : facet.all;
    return facet;
}

Sweep eh_sweep(Arena *arena, const Assessment *assessment, bool names_above) {
    const Audit *audit = assessment->audit;
    size_t columns = assessment->column_count;
    Sweep sweep = {.arena = arena,
                   .assessment = assessment,
                   .facets = EH_NEW(arena, FacetLadders, columns + 1),
                   .column_count = columns,
                   .names_above = names_above,
                   .favours_high = names_above != audit->is_adverse,
                   .min_group = audit->min_group - ROUNDING_OF_ROWS};

    sweep.facets[columns] = ladders_of(&sweep, &assessment->facets[audit->facet_count]);
    sweep.whole = sweep.facets[columns].groups;
    for (size_t f = 0; f < columns; f++)
        sweep.facets[f] = ladders_of_column(&sweep, &assessment->facets[f]);
    return sweep;
}

size_t eh_rung_at(const Ladder *ladder, size_t cut) {
    /* Each rung takes at least one cut, and in a large group few take more. */
    size_t last = ladder->rungs[ladder->top].cut;
    size_t skipped = last - ladder->top;
    size_t high = EH_MIN(cut, ladder->top);
    size_t low = cut > skipped ? EH_MIN(cut - skipped, high) : 0;
    while (low < high) {
        size_t middle = high - (high - low) / 2;
        if (ladder->rungs[middle].cut <= cut)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

Counts eh_rung_counts(const Ladder *ladder, size_t rung) {
    Counts counts = {0};
    for (Outcome label = 0; label < OUTCOME_COUNT; label++) {
        double favoured = ladder->rungs[rung].weight[label];
        double refused = ladder->rungs[ladder->top].weight[label] - favoured;
        counts.entries[EH_ENTRY(label, FAVOURABLE)] = scaled(ladder->unit[label], favoured);
        counts.entries[EH_ENTRY(label, UNFAVOURABLE)] = scaled(ladder->unit[label], refused);
    }
    return counts;
}

static size_t chosen_rung(const FacetLadders *facet, size_t group, Choice choice) {
    if (facet == choice.facet)
        return choice.rungs[group];
    return eh_rung_at(&facet->groups[group], choice.cut);
}

Counts eh_chosen_counts(const FacetLadders *facet, size_t group, Choice choice) {
    if (!choice.is_current)
        return eh_rung_counts(&facet->groups[group], chosen_rung(facet, group, choice));

    Counts counts = {0};
    eh_counts_add(&counts, &facet->sums->groups[group].own, 0);
    return counts;
}

double eh_chosen_rate(const FacetLadders *facet, size_t group, Choice choice) {
    if (choice.is_current)
        return eh_rate_value(&facet->sums->groups[group].own, eh_favourable_rate(BY_MODEL));

    const Ladder *ladder = &facet->groups[group];
    return eh_favoured(ladder, chosen_rung(facet, group, choice)) / eh_ladder_weight(ladder);
}

static double rounded(double number, int digits) {
    char text[EH_NUMBER_SIZE];
    (void)snprintf(text, sizeof text, "%.*g", digits, number);
    return eh_parse_number(eh_span(text), EH_PLAIN_NUMBERS);
}

/* A number of the fewest digits that is above `low` and at most `high`. */
static double shortest_between(double low, double high) {
    if (low < 0 && high >= 0)
        return 0;

    for (int digits = 1; digits < DBL_DECIMAL_DIG; digits++) {
        const double guesses[] = {rounded(high, digits), rounded(low / 2 + high / 2, digits)};
        for (size_t i = 0; i < EH_LENGTH(guesses); i++)
            if (guesses[i] > low && guesses[i] <= high)
                return guesses[i];
    }
    return high;
}

/* The bin that a rung adds, or NULL beyond the ladder's ends. */
static const ScoreBin *bin_of(const Sweep *sweep, const Ladder *ladder, size_t rung) {
    if (!rung || rung > ladder->top)
        return NULL;
    return &sweep->assessment->cube->bins[turned(sweep, ladder->rungs[rung].cut - 1)];
}

const char *eh_rung_rule(Arena *arena, const Sweep *sweep, const Ladder *ladder, size_t rung) {
    const ScoreBin *above = bin_of(sweep, ladder, sweep->favours_high ? rung : rung + 1);
    const ScoreBin *below = bin_of(sweep, ladder, sweep->favours_high ? rung + 1 : rung);
    assert(above || below);

    double low = below ? below->greatest : above->least - fmax(fabs(above->least), 1);
    double high = above ? above->least : low + fmax(fabs(low), 1);
    double number = shortest_between(low, high);

    char text[EH_NUMBER_SIZE];
    return eh_format(arena, "%s%s", sweep->names_above ? ">=" : "<",
                     eh_print_shortest(text, number));
}
