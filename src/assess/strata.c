/* Comparisons within strata. A group is set against a base: its whole facet, or the reference
 * group. Only the strata where the group has rows are visited. */
#include "assess/analysis.h"

enum { MOST_LISTED_STRATA = 20 };

struct Strata {
    const uint32_t *of_cell; /* a missing value makes a stratum too */
    size_t count;
    size_t listed_count;
    uint32_t listed[MOST_LISTED_STRATA]; /* the largest, in order */
    const char **names[MOST_LISTED_STRATA];
};

/* The rows of one stratum, by one decider's outcome. */
typedef struct Split {
    Frequency of[UNRECORDED];
} Split;

struct Stratifier {
    const Analysis *analysis;
    const FacetSums *facet;
    bool has_reference;
    /* Per decider, per stratum; NULL for a decider that the audit lacks. */
    Split *base[DECIDER_COUNT], *own[DECIDER_COUNT];
    Split *known[DECIDER_COUNT];           /* the base without groups such as Unknown */
    StratifiedSums of_none[DECIDER_COUNT]; /* for a group without rows */
    bool *is_visited;
    uint32_t *visited;
};

static int order_ids(const void *a, const void *b) {
    return EH_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Keeps the strata with the most rows, and of equal ones the first. */
static void choose_listed(Strata *strata, const double *rows) {
    for (uint32_t id = 0; id < strata->count; id++) {
        size_t at = strata->listed_count;
        while (at && rows[strata->listed[at - 1]] < rows[id])
            at--;
        if (at == MOST_LISTED_STRATA || rows[id] <= 0)
            continue;

        if (strata->listed_count < MOST_LISTED_STRATA)
            strata->listed_count++;
        memmove(&strata->listed[at + 1], &strata->listed[at],
                (strata->listed_count - 1 - at) * sizeof *strata->listed);
        strata->listed[at] = id;
    }
    EH_SORT(strata->listed, strata->listed_count, order_ids);
}

static const char **names_of(const Analysis *analysis, size_t cell) {
    const Cube *cube = analysis->cube;
    size_t width = analysis->audit->strata.count;
    const char **names = EH_NEW(analysis->arena, const char *, width);
    for (size_t i = 0; i < width; i++) {
        size_t d = cube->design->facet_count + i;
        const Variable *variable = cube->variables[d];
        uint32_t category = cube->cells.codes[d][cell];
        names[i] = category < variable->count ? variable->categories[category].name : "";
    }
    return names;
}

Strata *eh_strata(const Analysis *analysis, Arena *arena) {
    const Cube *cube = analysis->cube;
    size_t first = cube->design->facet_count;
    Ranking ranking = {.ids = cube->cells.codes[first],
                       .cell_count = cube->cells.count,
                       .id_count = cube->variables[first]->count + 1U};
    for (size_t d = first + 1; d < first + analysis->audit->strata.count; d++)
        ranking = eh_refine(arena, ranking, cube->cells.codes[d], cube->variables[d]->count + 1U);

    double *rows = EH_NEW(arena, double, ranking.id_count);
    uint32_t *examples = EH_NEW(arena, uint32_t, ranking.id_count);
    for (uint32_t cell = 0; cell < cube->cells.count; cell++) {
        if (eh_cell_is_used(analysis, cell))
            rows[ranking.ids[cell]] += eh_cell_frequency(&cube->cells, cell).rows;
        examples[ranking.ids[cell]] = cell;
    }

    Strata *strata = EH_NEW(arena, Strata, 1);
    *strata = (Strata){.of_cell = ranking.ids, .count = ranking.id_count};
    choose_listed(strata, rows);
    for (size_t i = 0; i < strata->listed_count; i++)
        strata->names[i] = names_of(analysis, examples[strata->listed[i]]);
    return strata;
}

static void add_cell(const Analysis *analysis, Split *const splits[DECIDER_COUNT], size_t cell) {
    Frequency frequency = eh_cell_frequency(&analysis->cube->cells, cell);
    uint32_t stratum = analysis->strata->of_cell[cell];
    for (Decider decider = 0; decider < DECIDER_COUNT; decider++) {
        Outcome outcome = splits[decider] ? eh_outcome_of(analysis, decider, cell) : UNRECORDED;
        if (outcome != UNRECORDED)
            eh_frequency_add(&splits[decider][stratum].of[outcome], &frequency);
    }
}

static Frequency both_outcomes(const Split *split) {
    Frequency frequency = split->of[UNFAVOURABLE];
    eh_frequency_add(&frequency, &split->of[FAVOURABLE]);
    return frequency;
}

static bool is_two_sided(const Split *split) {
    return split->of[UNFAVOURABLE].weight > 0 && split->of[FAVOURABLE].weight > 0;
}

/* Adds a stratum's size to the sums of its kind, or with a sign of -1 takes it away. */
static void add_size(StratifiedSums *sums, const Split *split, double sign) {
    Frequency frequency = both_outcomes(split);
    if (is_two_sided(split)) {
        sums->weight += sign * frequency.weight;
        sums->two_sided_strata += sign;
    } else if (frequency.rows > 0) {
        sums->one_sided_weight += sign * frequency.weight;
        sums->one_sided_strata += sign;
        sums->one_sided_rows += sign * frequency.rows;
    }
}

static bool has_unknown_values(const Analysis *analysis, const FacetSums *facet) {
    for (size_t i = 0; i < facet->facet->columns.count; i++) {
        size_t d = facet->dimensions[i];
        for (uint32_t category = 0; category < analysis->cube->variables[d]->count; category++)
            if (analysis->is_unknown[d][category])
                return true;
    }
    return false;
}

static void sum_base(Stratifier *stratifier, bool separates_known) {
    const Analysis *analysis = stratifier->analysis;
    const FacetSums *facet = stratifier->facet;
    for (size_t cell = 0; cell < analysis->cube->cells.count; cell++) {
        if (!eh_cell_is_used(analysis, cell) ||
            !eh_cell_has_values(analysis, facet->dimensions, facet->facet->columns.count, cell) ||
            (stratifier->has_reference && !eh_cell_is_reference(analysis, facet, cell)))
            continue;
        add_cell(analysis, stratifier->base, cell);
        if (separates_known && !eh_cell_is_unknown(analysis, facet, cell))
            add_cell(analysis, stratifier->known, cell);
    }

    for (Decider decider = 0; decider < DECIDER_COUNT; decider++)
        for (size_t id = 0; stratifier->base[decider] && id < analysis->strata->count; id++)
            add_size(&stratifier->of_none[decider], &stratifier->base[decider][id], 1);
}

Stratifier *eh_stratifier(const Analysis *analysis, Arena *arena, const FacetSums *facet) {
    size_t count = analysis->strata->count;
    Stratifier *stratifier = EH_NEW(arena, Stratifier, 1);
    *stratifier = (Stratifier){.analysis = analysis,
                               .facet = facet,
                               .has_reference = true,
                               .is_visited = EH_NEW(arena, bool, count),
                               .visited = EH_NEW(arena, uint32_t, count)};
    for (size_t i = 0; i < facet->facet->columns.count; i++)
        if (analysis->cube->variables[facet->dimensions[i]]->reference == EH_NONE)
            stratifier->has_reference = false;

    bool separates_known = !stratifier->has_reference && has_unknown_values(analysis, facet);
    for (Decider decider = 0; decider < DECIDER_COUNT; decider++) {
        if (!eh_audit_has(analysis->audit, decider == BY_MODEL ? NEEDS_PREDICTION : NEEDS_CLASSES))
            continue;
        stratifier->base[decider] = EH_NEW(arena, Split, count);
        stratifier->own[decider] = EH_NEW(arena, Split, count);
        stratifier->known[decider] =
            separates_known ? EH_NEW(arena, Split, count) : stratifier->base[decider];
    }
    sum_base(stratifier, separates_known);
    return stratifier;
}

static double share_of(const Split *own, const Split *all, Outcome outcome) {
    return all->of[outcome].weight > 0 ? own->of[outcome].weight / all->of[outcome].weight : 0;
}

/* With a reference, the stratum consists of its rows and the group's. */
static void add_disparity(const Stratifier *stratifier, StratifiedSums *sums, const Split *own,
                          Split all) {
    if (stratifier->has_reference) {
        add_size(sums, &all, -1);
        eh_frequency_add(&all.of[UNFAVOURABLE], &own->of[UNFAVOURABLE]);
        eh_frequency_add(&all.of[FAVOURABLE], &own->of[FAVOURABLE]);
        add_size(sums, &all, 1);
    }

    double disparity = share_of(own, &all, UNFAVOURABLE) - share_of(own, &all, FAVOURABLE);
    if (is_two_sided(&all))
        sums->disparity += both_outcomes(&all).weight * disparity;
    else
        sums->one_sided_disparity += both_outcomes(&all).weight * disparity;
}

static Proportion favourable_share(const Split *side, const Split *other) {
    Split pool = *side;
    eh_frequency_add(&pool.of[FAVOURABLE], &other->of[FAVOURABLE]);
    eh_frequency_add(&pool.of[UNFAVOURABLE], &other->of[UNFAVOURABLE]);
    return eh_cautious_proportion_of(side->of[FAVOURABLE], side->of[UNFAVOURABLE],
                                     pool.of[FAVOURABLE], pool.of[UNFAVOURABLE]);
}

static void add_ratio(StratifiedSums *sums, const Split *own, const Split *other) {
    Frequency own_frequency = both_outcomes(own);
    Frequency other_frequency = both_outcomes(other);
    if (own_frequency.evidence <= 0 || other_frequency.evidence <= 0)
        return;

    double weight = own_frequency.weight * other_frequency.weight /
                    (own_frequency.weight + other_frequency.weight);
    eh_mantel_haenszel_add(&sums->ratio, favourable_share(own, other), favourable_share(other, own),
                           weight);
    sums->shared_rows += own_frequency.originals;
    sums->shared_other_rows += other_frequency.originals;
}

/* The rows of a stratum that the group's rate is set against. */
static Split others_in(const Stratifier *stratifier, const Group *group, Decider decider,
                       uint32_t stratum) {
    Split other = stratifier->known[decider][stratum];
    if (stratifier->has_reference || group->is_unknown)
        return other;

    const Split *own = &stratifier->own[decider][stratum];
    other.of[UNFAVOURABLE] = eh_frequency_without(other.of[UNFAVOURABLE], own->of[UNFAVOURABLE]);
    other.of[FAVOURABLE] = eh_frequency_without(other.of[FAVOURABLE], own->of[FAVOURABLE]);
    return other;
}

static void list_strata(const Stratifier *stratifier, Group *group) {
    const Strata *strata = stratifier->analysis->strata;
    Outcome named = stratifier->analysis->audit->is_adverse ? UNFAVOURABLE : FAVOURABLE;
    for (size_t i = 0; i < strata->listed_count; i++) {
        uint32_t id = strata->listed[i];
        if (!stratifier->is_visited[id])
            continue;

        Stratum stratum = {.names = strata->names[i], .rate = {NAN, NAN}, .other_rate = {NAN, NAN}};
        for (Decider decider = 0; decider < DECIDER_COUNT; decider++) {
            if (!stratifier->own[decider])
                continue;
            const Split *own = &stratifier->own[decider][id];
            Split other = others_in(stratifier, group, decider, id);
            stratum.rows[decider] = both_outcomes(own).rows;
            stratum.rate[decider] = own->of[named].weight / both_outcomes(own).weight;
            stratum.other_rows[decider] = both_outcomes(&other).rows;
            stratum.other_rate[decider] = other.of[named].weight / both_outcomes(&other).weight;
        }
        EH_APPEND(stratifier->facet->results, group->strata, group->stratum_count, stratum);
    }
}

void eh_stratify(Stratifier *stratifier, GroupSums *sums, const uint32_t *cells, size_t count) {
    const Analysis *analysis = stratifier->analysis;
    if (sums == stratifier->facet->reference)
        return;

    size_t visited = 0;
    for (size_t i = 0; i < count; i++) {
        if (!eh_cell_is_used(analysis, cells[i]))
            continue;
        uint32_t stratum = analysis->strata->of_cell[cells[i]];
        if (!stratifier->is_visited[stratum])
            stratifier->visited[visited++] = stratum;
        stratifier->is_visited[stratum] = true;
        add_cell(analysis, stratifier->own, cells[i]);
    }
    if (stratifier->facet->facet->columns.count == 1)
        list_strata(stratifier, sums->group);

    memcpy(sums->strata, stratifier->of_none, sizeof sums->strata);
    for (size_t i = 0; i < visited; i++) {
        uint32_t stratum = stratifier->visited[i];
        stratifier->is_visited[stratum] = false;
        for (Decider decider = 0; decider < DECIDER_COUNT; decider++) {
            if (!stratifier->own[decider])
                continue;
            Split *own = &stratifier->own[decider][stratum];
            Split other = others_in(stratifier, sums->group, decider, stratum);
            add_disparity(stratifier, &sums->strata[decider], own,
                          stratifier->base[decider][stratum]);
            add_ratio(&sums->strata[decider], own, &other);
            *own = (Split){0};
        }
    }
}
