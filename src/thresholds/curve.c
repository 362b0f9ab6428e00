#include "thresholds/curve.h"

enum { CURVE_STEPS = 50, LARGEST_GROUPS = 30 };

static const double EFFORT_OF_A_LOOK = 0.005; /* where judging a group is 1 */

/* The group with the most extreme favourable rate so far. */
typedef struct Extreme {
    size_t group;
    double rate;
} Extreme;

/* A column's favourable rates under a choice. */
typedef struct Extremes {
    Extreme worst, best; /* of the large groups; the best is a known one */
    Extreme reference;
    double best_of_any_size;
    size_t large_groups;
} Extremes;

static Extremes extremes_of(const FacetLadders *facet, Choice choice) {
    const Extreme none = {.group = EH_NO_GROUP, .rate = NAN};
    Extremes found = {.worst = none, .best = none, .reference = none, .best_of_any_size = NAN};
    for (size_t g = 0; g < facet->sums->group_count; g++) {
        const GroupSums *sums = &facet->sums->groups[g];
        Extreme own = {.group = g, .rate = eh_chosen_rate(facet, g, choice)};
        if (sums == facet->sums->reference)
            found.reference = own;
        if (!sums->group->is_unknown)
            found.best_of_any_size = fmax(found.best_of_any_size, own.rate);
        if (!facet->groups[g].is_large)
            continue;

        found.large_groups++;
        if (!(own.rate > found.worst.rate))
            found.worst = own;
        if (!sums->group->is_unknown && !(own.rate <= found.best.rate))
            found.best = own;
    }
    return found;
}

static void keep_lower(Disparity *lowest, const FacetLadders *facet, Extreme own, Extreme other) {
    double ratio = own.rate / other.rate;
    if (!isnan(ratio) && !(ratio >= lowest->ratio))
        *lowest =
            (Disparity){.ratio = ratio, .facet = facet, .worst = own.group, .against = other.group};
}

Disparity eh_disparity(Sweep *sweep, Choice choice) {
    Disparity lowest = {.ratio = NAN};
    for (size_t f = 0; f < sweep->column_count; f++) {
        const FacetLadders *facet = &sweep->facets[f];
        Extremes found = extremes_of(facet, choice);
        sweep->effort += EFFORT_OF_A_LOOK * (double)facet->sums->group_count;
        if (found.large_groups < 2)
            continue;

        if (found.reference.group == EH_NO_GROUP) {
            keep_lower(&lowest, facet, found.worst, found.best);
        } else if (facet->groups[found.reference.group].is_large) {
            keep_lower(&lowest, facet, found.worst, found.reference);
            keep_lower(&lowest, facet, found.reference, found.best);
        }
    }
    return lowest;
}

bool eh_has_pair(Sweep *sweep) {
    Choice favours_all = {.cut = sweep->assessment->cube->bin_count};
    return eh_disparity(sweep, favours_all).facet;
}

bool eh_share_counts(const Sweep *sweep, const Thresholds *cuts, double favoured) {
    static const double TOLERANCE = 1e-12;
    double selected = eh_in_named_terms(sweep, favoured);
    return selected >= cuts->least_selected - TOLERANCE &&
           selected <= cuts->most_selected + TOLERANCE;
}

/* ---- The groups to list ---- */

typedef struct Tracer {
    Arena *arena;
    Sweep *sweep;
    Thresholds *cuts;
    size_t **positions; /* per column, per group: its place in the list, or EH_NO_GROUP */
    Rate rates[CUT_IMPACT_RATIO];
} Tracer;

typedef struct Sized {
    size_t group;
    double weight;
} Sized;

static int order_by_size(const void *left, const void *right) {
    const Sized *a = left;
    const Sized *b = right;
    if (a->weight != b->weight)
        return EH_ORDER(b->weight, a->weight);
    return EH_ORDER(a->group, b->group);
}

static bool *mark_largest(Arena *arena, const FacetLadders *facet) {
    size_t count = facet->sums->group_count;
    Sized *sizes = EH_NEW(arena, Sized, count);
    for (size_t g = 0; g < count; g++)
        sizes[g] = (Sized){.group = g, .weight = eh_ladder_weight(&facet->groups[g])};
    EH_SORT(sizes, count, order_by_size);

    bool *is_listed = EH_NEW(arena, bool, count);
    for (size_t i = 0; i < count && i < LARGEST_GROUPS; i++)
        is_listed[sizes[i].group] = sizes[i].weight > 0;
    return is_listed;
}

/* Returns each group's place in the list. */
static size_t *list_groups(const Tracer *tracer, const FacetLadders *facet,
                           const Disparity disparities[PICKS]) {
    Thresholds *cuts = tracer->cuts;
    bool *is_listed = mark_largest(tracer->sweep->arena, facet);
    for (Pick pick = 0; pick < PICKS; pick++)
        if (disparities[pick].facet == facet)
            is_listed[disparities[pick].worst] = is_listed[disparities[pick].against] = true;

    size_t *positions = EH_NEW(tracer->sweep->arena, size_t, facet->sums->group_count);
    for (size_t g = 0; g < facet->sums->group_count; g++) {
        const Group *group = facet->sums->groups[g].group;
        positions[g] = is_listed[g] ? cuts->group_count : EH_NO_GROUP;
        if (is_listed[g])
            EH_APPEND(tracer->arena, cuts->groups, cuts->group_count,
                      (CutGroup){.column = facet->sums->facet->columns.items[0],
                                 .value = group->names[0],
                                 .total = eh_ladder_weight(&facet->groups[g]),
                                 .is_small = !facet->groups[g].is_large,
                                 .is_unknown = group->is_unknown});
    }
    return positions;
}

/* ---- Points ---- */

/* The favourable rate that impact ratios divide by, as in the audit's tables. */
static double yardstick_rate(const FacetLadders *facet, Choice choice) {
    Extremes found = extremes_of(facet, choice);
    if (found.reference.group != EH_NO_GROUP)
        return found.reference.rate;
    if (facet->sums->facet->present < 2)
        return NAN;
    return found.best.group == EH_NO_GROUP ? found.best_of_any_size : found.best.rate;
}

static void take_rates(const Tracer *tracer, size_t column, Choice choice, CutPoint *point) {
    const FacetLadders *facet = &tracer->sweep->facets[column];
    double yardstick = yardstick_rate(facet, choice);
    for (size_t g = 0; g < facet->sums->group_count; g++) {
        size_t position = tracer->positions[column][g];
        if (position == EH_NO_GROUP)
            continue;

        Counts counts = eh_chosen_counts(facet, g, choice);
        for (CutRate rate = 0; rate < CUT_IMPACT_RATIO; rate++)
            point->rates[position][rate] = eh_rate_value(&counts, tracer->rates[rate]);
        point->rates[position][CUT_IMPACT_RATIO] = eh_chosen_rate(facet, g, choice) / yardstick;
    }
}

static CutPoint point_at(const Tracer *tracer, Choice choice, const char *rule) {
    Sweep *sweep = tracer->sweep;
    Counts whole = eh_chosen_counts(&sweep->facets[sweep->column_count], 0, choice);
    CutPoint point = {.rule = rule,
                      .selected = eh_rate_value(&whole, tracer->rates[CUT_SELECTION]),
                      .accuracy = eh_rate_value(&whole, eh_measure_named("accuracy")->rate),
                      .impact_ratio = eh_disparity(sweep, choice).ratio,
                      .worst = EH_NO_GROUP,
                      .against = EH_NO_GROUP};

    point.rates = eh_alloc(tracer->arena, tracer->cuts->group_count, sizeof *point.rates);
    for (size_t f = 0; f < sweep->column_count; f++)
        take_rates(tracer, f, choice, &point);
    return point;
}

static bool is_picked(const Picked picked[PICKS], size_t cut) {
    for (Pick pick = 0; pick < PICKS; pick++)
        if (picked[pick].rule && !picked[pick].choice.is_current && picked[pick].choice.cut == cut)
            return true;
    return false;
}

/* Every cut of a score with few values. Otherwise the picks, and the first cut in each equal step
 * of the share that is favoured. */
static void add_points(const Tracer *tracer, const Picked picked[PICKS]) {
    const Ladder *whole = tracer->sweep->whole;
    Thresholds *cuts = tracer->cuts;
    double step_weight = eh_ladder_weight(whole) / CURVE_STEPS;
    for (size_t i = 1; i < whole->top; i++) {
        size_t rung = tracer->sweep->assessment->audit->is_adverse ? whole->top - i : i;
        Choice choice = {.cut = whole->rungs[rung].cut};
        bool starts_step = (int)(eh_favoured(whole, rung) / step_weight) >
                           (int)(eh_favoured(whole, rung - 1) / step_weight);
        if (whole->top > (size_t)2 * CURVE_STEPS && !starts_step && !is_picked(picked, choice.cut))
            continue;

        const char *rule = eh_rung_rule(tracer->arena, tracer->sweep, whole, rung);
        EH_APPEND(tracer->arena, cuts->curve, cuts->point_count, point_at(tracer, choice, rule));
    }
}

void eh_trace_curve(Arena *arena, Sweep *sweep, const Picked picked[PICKS], Thresholds *cuts) {
    Tracer tracer = {.arena = arena,
                     .sweep = sweep,
                     .cuts = cuts,
                     .positions = EH_NEW(sweep->arena, size_t *, sweep->column_count)};
    for (CutRate rate = 0; rate < CUT_IMPACT_RATIO; rate++)
        tracer.rates[rate] = eh_measure_rate(eh_measure_named(eh_cut_rate_name(rate)),
                                             sweep->assessment->audit->is_adverse);

    Disparity disparities[PICKS] = {0};
    for (Pick pick = 0; pick < PICKS; pick++)
        if (picked[pick].rule)
            disparities[pick] = eh_disparity(sweep, picked[pick].choice);
    for (size_t f = 0; f < sweep->column_count; f++)
        tracer.positions[f] = list_groups(&tracer, &sweep->facets[f], disparities);
    add_points(&tracer, picked);

    for (Pick pick = 0; pick < PICKS; pick++) {
        if (!picked[pick].rule)
            continue;
        CutPoint *point = EH_NEW(arena, CutPoint, 1);
        *point = point_at(&tracer, picked[pick].choice, picked[pick].rule);
        point->breaks = picked[pick].breaks;
        cuts->picks[pick] = point;

        Disparity disparity = disparities[pick];
        if (disparity.facet) {
            const size_t *positions = tracer.positions[disparity.facet - sweep->facets];
            point->worst = positions[disparity.worst];
            point->against = positions[disparity.against];
        }
    }
}
