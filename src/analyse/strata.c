/* Conditional demographic disparity. A group is set against a base: its whole facet, or the
 * reference group, to which it is then added. Only the strata where it has rows are visited. */
#include "analyse/analyse.h"

typedef struct Outcomes {
    double weight[2][2]; /* of labels, then of predictions: negative, positive */
    double rows;
} Outcomes;

struct Strata {
    const Analysis *analysis;
    bool has_reference;
    int kinds;
    Outcomes *base, *own; /* per stratum */
    uint32_t *visited;
    Conditional of_none[2]; /* for a group without rows */
};

static void add_outcome(const Census *census, Outcomes *outcomes, size_t cell) {
    Mass mass = eh_cell_mass(&census->cells, cell);
    outcomes->weight[0][eh_is_positive(census, LABEL, cell)] += mass.weight;
    outcomes->weight[1][eh_is_positive(census, PREDICTION, cell)] += mass.weight;
    outcomes->rows += mass.rows;
}

/* Adds a stratum's size to the sums of its kind, or with a sign of -1 takes it away. */
static void add_stratum(Conditional *to, const double both[2], double rows, double sign) {
    if (both[0] > 0 && both[1] > 0) {
        to->weight += sign * (both[0] + both[1]);
        to->two_sided_strata += sign;
    } else if (rows > 0) {
        to->one_sided_weight += sign * (both[0] + both[1]);
        to->one_sided_strata += sign;
        to->one_sided_rows += sign * rows;
    }
}

static bool is_in_base(const Analysis *analysis, const Facet *facet, bool has_reference,
                       size_t cell) {
    const Census *census = analysis->census;
    for (size_t i = 0; has_reference && i < facet->columns.count; i++)
        if (census->cells.codes[facet->dimensions[i]][cell] !=
            census->variables[facet->dimensions[i]]->reference)
            return false;
    return eh_cell_is_used(analysis, cell) &&
           eh_cell_has_values(analysis, facet->dimensions, facet->columns.count, cell);
}

Strata *eh_strata(const Analysis *analysis, Arena *arena, const Facet *facet) {
    const Census *census = analysis->census;
    size_t count = eh_variable_of(census, STRATUM)->count + 1U; /* a missing stratum is one too */
    Strata *strata = EH_NEW(arena, Strata, 1);
    *strata = (Strata){analysis,
                       true,
                       1 + eh_has_role(census->design, PREDICTION),
                       EH_NEW(arena, Outcomes, count),
                       EH_NEW(arena, Outcomes, count),
                       EH_NEW(arena, uint32_t, count)};
    for (size_t i = 0; i < facet->columns.count; i++)
        strata->has_reference &= census->variables[facet->dimensions[i]]->reference != EH_NONE;
    for (size_t cell = 0; cell < census->cells.count; cell++)
        if (is_in_base(analysis, facet, strata->has_reference, cell))
            add_outcome(census, &strata->base[eh_category_of(census, STRATUM, cell)], cell);
    for (const Outcomes *base = strata->base; base < strata->base + count; base++)
        for (int kind = 0; kind < strata->kinds; kind++)
            add_stratum(&strata->of_none[kind], base->weight[kind], base->rows, 1);
    return strata;
}

static void visit(const Strata *strata, const Outcomes *own, const Outcomes *base, int kind,
                  Conditional *to) {
    double both[2] = {base->weight[kind][0], base->weight[kind][1]}, shares[2];
    if (strata->has_reference) {
        add_stratum(to, both, base->rows, -1);
        both[0] += own->weight[kind][0];
        both[1] += own->weight[kind][1];
        add_stratum(to, both, base->rows + own->rows, 1);
    }
    for (int positive = 0; positive < 2; positive++)
        shares[positive] = both[positive] > 0 ? own->weight[kind][positive] / both[positive] : 0;
    *(both[0] > 0 && both[1] > 0 ? &to->sum : &to->one_sided_sum) +=
        (both[0] + both[1]) * (shares[0] - shares[1]);
    if (both[0] + both[1] > 0)
        to->excess += both[0] * both[1] / (both[0] + both[1]) * (shares[1] - shares[0]);
}

void eh_strata_condition(Strata *strata, const uint32_t *cells, size_t count,
                         Conditional conditional[2]) {
    const Census *census = strata->analysis->census;
    size_t visited = 0;
    for (size_t i = 0; i < count; i++) {
        if (!eh_cell_is_used(strata->analysis, cells[i]))
            continue;
        uint32_t stratum = eh_category_of(census, STRATUM, cells[i]);
        if (strata->own[stratum].rows <= 0)
            strata->visited[visited++] = stratum;
        add_outcome(census, &strata->own[stratum], cells[i]);
    }
    memcpy(conditional, strata->of_none, sizeof strata->of_none);
    for (const uint32_t *stratum = strata->visited; stratum < strata->visited + visited;
         stratum++) {
        for (int kind = 0; kind < strata->kinds; kind++)
            visit(strata, &strata->own[*stratum], &strata->base[*stratum], kind,
                  &conditional[kind]);
        strata->own[*stratum] = (Outcomes){0};
    }
}
