/* The search for the cuts to suggest. */
#include "thresholds/thresholds.h"

#include "thresholds/curve.h"
#include "thresholds/gate.h"
#include "thresholds/group_cuts.h"

static const double ONE_POINT = 0.01;
static const double LEAST_SIDE = 0.05; /* of the rows, on each side of a cut that counts */
static const double TOLERANCE = 1e-12;
static const double MOST_EFFORT = 3e5; /* a second or two */

/* A rung of the whole dataset's ladder. Rung 0 never counts, and so stands for none. */
typedef struct Candidate {
    size_t rung;
    double merit;
    double ratio; /* 0 where only merit matters */
} Candidate;

typedef struct Search {
    Sweep *sweep;
    Gate *gate;
    Thresholds *cuts;
    double current_share; /* that is favoured */
    size_t first, last;   /* the rungs that count */
    Candidate best, meeting, fairest;
    Disparity latest;
} Search;

static double favoured_share(const Ladder *ladder, size_t rung) {
    return eh_favoured(ladder, rung) / eh_ladder_weight(ladder);
}

static Candidate candidate_at(const Search *search, size_t rung) {
    const Ladder *whole = search->sweep->whole;
    double merit = search->cuts->keeps_share
                       ? -fabs(favoured_share(whole, rung) - search->current_share)
                       : eh_correct(whole, rung) / eh_labelled_weight(whole);
    return (Candidate){.rung = rung, .merit = merit};
}

/* Of cuts that are otherwise equal, the one that favours more people is better. */
static bool is_better(Candidate a, Candidate b) {
    if (!b.rung)
        return true;
    if (fabs(a.ratio - b.ratio) > TOLERANCE)
        return a.ratio > b.ratio;
    if (fabs(a.merit - b.merit) > TOLERANCE)
        return a.merit > b.merit;
    return a.rung > b.rung;
}

static void try_for_fairest(Search *search, Candidate candidate, Choice choice) {
    double standard = search->cuts->keeps_share ? 0 : search->best.merit;
    if (candidate.rung != search->best.rung && candidate.merit < standard - ONE_POINT - TOLERANCE)
        return;

    /* The lowest ratio is at most that of the pair which was the lowest last time. */
    Disparity pair = search->latest;
    if (pair.facet) {
        candidate.ratio = eh_chosen_rate(pair.facet, pair.worst, choice) /
                          eh_chosen_rate(pair.facet, pair.against, choice);
        if (!isnan(candidate.ratio) && !is_better(candidate, search->fairest))
            return;
    }

    search->latest = eh_disparity(search->sweep, choice);
    candidate.ratio = search->latest.ratio;
    if (search->latest.facet && is_better(candidate, search->fairest))
        search->fairest = candidate;
}

static void try_rung(Search *search, size_t rung) {
    Candidate candidate = candidate_at(search, rung);
    Choice choice = {.cut = search->sweep->whole->rungs[rung].cut};
    try_for_fairest(search, candidate, choice);
    if (search->cuts->rules.count && is_better(candidate, search->meeting) &&
        eh_meets_policy(search->gate, choice.cut))
        search->meeting = candidate;
    search->cuts->cuts_searched++;
}

/* It starts at the best cut and goes from coarse steps to fine ones. So few cuts beat the best so
 * far and need judging in full, and a search that runs out of effort has covered the range. */
static void try_every_rung(Search *search) {
    for (size_t rung = search->first; rung <= search->last; rung++)
        if (is_better(candidate_at(search, rung), search->best))
            search->best = candidate_at(search, rung);
    try_rung(search, search->best.rung);

    size_t stride = 1;
    while (2 * stride <= search->last)
        stride *= 2;
    for (; stride && search->sweep->effort < MOST_EFFORT; stride /= 2)
        for (size_t rung = stride; rung <= search->last; rung += 2 * stride)
            if (rung >= search->first && rung != search->best.rung &&
                search->sweep->effort < MOST_EFFORT)
                try_rung(search, rung);
}

/* Each side of a cut needs 5% of the rows, or half the share of its outcome if that is rare. */
static double least_side(const Ladder *whole, Outcome outcome) {
    double share = whole->rungs[whole->top].weight[outcome] / eh_labelled_weight(whole);
    return share > 0 ? fmin(LEAST_SIDE, share / 2) : LEAST_SIDE;
}

static void find_range(Search *search) {
    const Sweep *sweep = search->sweep;
    const Ladder *whole = sweep->whole;
    Thresholds *cuts = search->cuts;
    double least = eh_in_named_terms(sweep, least_side(whole, FAVOURABLE));
    double most = eh_in_named_terms(sweep, 1 - least_side(whole, UNFAVOURABLE));
    cuts->least_selected = fmin(least, most);
    cuts->most_selected = fmax(least, most);

    for (size_t rung = 1; rung < whole->top; rung++)
        if (eh_share_counts(sweep, cuts, favoured_share(whole, rung))) {
            search->first = search->first ? search->first : rung;
            search->last = rung;
            cuts->cuts++;
        }
}

/* Why accuracy cannot choose among cuts, or CUT_FOUND if it can. */
static CutStatus check_labels(const Ladder *whole) {
    const double *weight = whole->rungs[whole->top].weight;
    if (eh_labelled_weight(whole) <= 0)
        return CUT_NO_LABEL;
    return weight[FAVOURABLE] > 0 && weight[UNFAVOURABLE] > 0 ? CUT_FOUND : CUT_ONE_CLASS;
}

static CutStatus run_search(Search *search, bool has_current) {
    Sweep *sweep = search->sweep;
    if (sweep->whole->top < 2)
        return sweep->whole->top ? CUT_ONE_VALUE : CUT_NO_SCORES;
    if (!search->first)
        return CUT_ONLY_EXTREMES;
    if (!eh_has_pair(sweep))
        return CUT_NO_PAIR;

    CutStatus labels = check_labels(sweep->whole);
    if (labels != CUT_FOUND && !has_current)
        return labels;
    search->cuts->keeps_share = labels != CUT_FOUND;

    try_every_rung(search);
    if (!search->cuts->rules.count)
        return CUT_NO_RULES;
    return search->meeting.rung ? CUT_FOUND : CUT_NONE_MEETS;
}

static Picked pick_of(Arena *arena, const Search *search, Candidate candidate) {
    if (!candidate.rung)
        return (Picked){0};

    const Ladder *whole = search->sweep->whole;
    Choice choice = {.cut = whole->rungs[candidate.rung].cut};
    return (Picked){.choice = choice,
                    .rule = eh_rung_rule(arena, search->sweep, whole, candidate.rung),
                    .breaks = eh_breaks(arena, search->gate, choice)};
}

static void add_group_cuts(Arena *arena, const Search *search) {
    const Sweep *sweep = search->sweep;
    Thresholds *cuts = search->cuts;
    CutStatus status = search->best.rung ? check_labels(sweep->whole) : cuts->status;
    cuts->group_cuts = EH_NEW(arena, GroupCuts, sweep->column_count);
    cuts->group_cuts_count = sweep->column_count;

    for (size_t f = 0; f < sweep->column_count; f++) {
        const FacetLadders *facet = &sweep->facets[f];
        cuts->group_cuts[f] =
            (GroupCuts){.column = facet->sums->facet->columns.items[0], .status = status};
        if (status == CUT_FOUND)
            eh_fit_group_cuts(arena,
                              (Fitting){.sweep = sweep,
                                        .gate = search->gate,
                                        .cuts = cuts,
                                        .facet = facet,
                                        .shared_cut = sweep->whole->rungs[search->best.rung].cut},
                              &cuts->group_cuts[f]);
    }
}

/* The cut that turns the score into the audit's prediction, or NULL. */
static const Cut *current_cut(const Design *design) {
    if (!eh_has_role(design, PREDICTION))
        return NULL;
    const Dimension *prediction = &design->dimensions[design->at[PREDICTION]];
    bool is_the_score = prediction->column == design->dimensions[design->at[SCORE]].column;
    return is_the_score && prediction->cut.edge_count == 1 ? &prediction->cut : NULL;
}

Thresholds *eh_find_cuts(Arena *arena, const Assessment *assessment, Policy policy) {
    const Design *design = assessment->cube->design;
    const Cut *current = current_cut(design);
    Sweep sweep = eh_sweep(eh_arena(arena), assessment, !current || current->named_side == 1);
    const Ladder *whole = sweep.whole;

    Thresholds *cuts = EH_NEW(arena, Thresholds, 1);
    cuts->column = design->dimensions[design->at[SCORE]].name;
    cuts->baseline_accuracy =
        fmax(eh_correct(whole, 0), eh_correct(whole, whole->top)) / eh_labelled_weight(whole);
    Search search = {.sweep = &sweep,
                     .gate = eh_gate(arena, &sweep, policy, &cuts->rules, &cuts->other_rules),
                     .cuts = cuts};
    cuts->ratio_limit = eh_ratio_limit(search.gate);

    Picked picked[PICKS] = {0};
    if (current) {
        Choice choice = {.is_current = true};
        search.current_share = eh_chosen_rate(&sweep.facets[sweep.column_count], 0, choice);
        picked[PICK_CURRENT] =
            (Picked){.choice = choice,
                     .rule = eh_copy(arena, current->sides.items[current->named_side]),
                     .breaks = eh_breaks(arena, search.gate, choice)};
    }

    find_range(&search);
    cuts->status = run_search(&search, current);
    if (!cuts->keeps_share)
        picked[PICK_MOST_ACCURATE] = pick_of(arena, &search, search.best);
    picked[PICK_MEETS_POLICY] = pick_of(arena, &search, search.meeting);
    picked[PICK_FAIREST] = pick_of(arena, &search, search.fairest);
    eh_trace_curve(arena, &sweep, picked, cuts);

    if (design->options->group_cuts)
        add_group_cuts(arena, &search);
    eh_free(sweep.arena);
    return cuts;
}
