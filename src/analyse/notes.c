/* What a reader must know about the rows behind an audit. */
#include "analyse/analyse.h"

#include "base/words.h"

enum { MOST_LISTED = 6 };
static const double SURPRISING = 0.01; /* a p-value */

static void note_missing(Arena *arena, Audit *audit) {
    const Census *census = audit->census;
    Strings parts = {0};
    for (const MissingSpelling *m = census->missing;
         m && m < census->missing + census->missing_count; m++)
        eh_strings_format(arena, &parts, "%s in %s (%s)",
                          *m->text ? eh_say_value(arena, m->text) : "empty cells", m->column,
                          eh_say_amount(arena, m->rows, "row"));
    if (parts.count)
        eh_strings_format(
            arena, &audit->notes, "Taken as missing%s: %s.",
            census->rows_by_fate[INCOMPLETE] > 0 ? ", counting each row's first missing cell" : "",
            eh_say_list(arena, parts, MOST_LISTED));
    for (size_t f = 0; f < census->design->facet_count; f++) {
        const Facet *facet = &audit->facets[f];
        if (facet->missing > 0)
            eh_strings_format(arena, &audit->notes,
                              "Left out of %s and its crosses, for want of a value: %s.",
                              facet->columns.items[0], eh_say_amount(arena, facet->missing, "row"));
    }
}

static double left_out(const Group *group) {
    return group->no_label + group->no_prediction;
}

/* Rates are of the rows that remain, so a group that lost more of them may only seem even. */
static void note_uneven_losses(Arena *arena, Audit *audit, const Facet *facet) {
    const Group *end = facet->groups + facet->group_count, *worst = NULL;
    double lost = 0, kept = 0, least_p = SURPRISING / (double)facet->group_count;
    for (const Group *group = facet->groups; group < end; group++)
        lost += left_out(group), kept += group->rows;
    for (const Group *group = facet->groups; group < end; group++) {
        if (left_out(group) * kept <= lost * group->rows)
            continue;
        double p =
            eh_fisher(left_out(group), group->rows, lost - left_out(group), kept - group->rows);
        if (p < least_p)
            worst = group, least_p = p;
    }
    if (!worst)
        return;
    double own = left_out(worst) + worst->rows;
    eh_strings_format(arena, &audit->notes,
                      "%s of %s rows were left out for want of a %s, against %s of the rest. Those "
                      "that remain may not be typical of the group.",
                      eh_say_percent(arena, left_out(worst) / own),
                      eh_group_name(arena, facet, worst),
                      worst->no_label && worst->no_prediction ? "label or prediction"
                      : worst->no_label                       ? "label"
                                                              : "prediction",
                      eh_say_percent(arena, (lost - left_out(worst)) / (lost + kept - own)));
}

static void note_merges(Arena *arena, Audit *audit) {
    const Census *census = audit->census;
    for (size_t d = 0; d < census->design->categorical_count; d++) {
        const Variable *variable = census->variables[d];
        Strings parts = {0};
        for (size_t i = 0;
             variable->dimension == &census->design->dimensions[d] && i < variable->merge_count;
             i++)
            eh_strings_add(arena, &parts,
                           i >= MOST_LISTED
                               ? ""
                               : eh_format(arena, "%s (as %s)",
                                           eh_say_values(arena, variable->merges[i].spellings, 4),
                                           eh_say_value(arena, variable->merges[i].name)));
        if (parts.count)
            eh_strings_format(arena, &audit->notes,
                              "Merged spellings in %s: %s. Use --exact-values to keep them apart.",
                              variable->dimension->name, eh_say_list(arena, parts, MOST_LISTED));
    }
}

static void note_weights(Arena *arena, Audit *audit) {
    const Design *design = audit->census->design;
    if (eh_has_role(design, PARENT) && audit->census->rows_added > 0)
        eh_strings_format(arena, &audit->notes,
                          "This data was rebalanced: %s were added. They change the estimates, "
                          "but intervals, gaps and --min-group count only original rows.",
                          eh_say_amount(arena, audit->census->rows_added, "row"));
    else if (eh_has_role(design, PARENT))
        eh_strings_add(arena, &audit->notes, "This data was rebalanced, with no row added.");
    if (eh_has_role(design, ADDED_WEIGHT))
        eh_strings_add(arena, &audit->notes,
                       "This data was rebalanced: its " EH_WEIGHT_COLUMN
                       " column is applied as a weight.");
    if (eh_has_role(design, ADDED_WEIGHT) || eh_has_role(design, WEIGHT))
        eh_strings_add(arena, &audit->notes,
                       "Estimates are weighted. Intervals use effective sample sizes, and there "
                       "are no p-values.");
}

static void note_outcomes(Arena *arena, Audit *audit) {
    const Counts *all = &audit->whole.groups->own;
    if (eh_audit_has(audit, NEEDS_CLASSES) && !eh_audit_has(audit, NEEDS_POSITIVE))
        eh_strings_format(arena, &audit->notes,
                          "No favourable outcome was named, so outcomes are compared class by "
                          "class. Name it with --positive; the classes are %s.",
                          eh_say_values(arena, audit->classes, MOST_LISTED));
    Strings others = {0};
    for (size_t k = 0; audit->positives.count && k < audit->classes.count; k++)
        if (!eh_variable_of(audit->census, LABEL)->categories[k].is_positive)
            eh_strings_add(arena, &others, audit->classes.items[k]);
    if (others.count > 1)
        eh_strings_format(
            arena, &audit->notes,
            "Counted as unfavourable: %s. Repeat --positive for any that is favourable.",
            eh_say_values(arena, others, MOST_LISTED));
    if (eh_audit_has(audit, NEEDS_POSITIVE) && eh_mass_of(all, NEGATIVES).rows <= 0)
        eh_strings_add(arena, &audit->notes,
                       "Every row has the favourable label; check --positive or --label-cut.");
    if (eh_audit_has(audit, NEEDS_POSITIVE | NEEDS_PREDICTION) &&
        eh_mass_of(all, PREDICTED_POSITIVES).rows <= 0)
        eh_strings_add(arena, &audit->notes,
                       "The model never predicts the favourable outcome. If that is a surprise, "
                       "check --prediction-positive or --prediction-cut.");
}

static void note_facet(Arena *arena, Audit *audit, const Facet *facet) {
    const char *name = eh_facet_name(arena, facet);
    if (facet->dependent.count && facet->columns.count == 2)
        eh_strings_format(
            arena, &audit->notes, "%s determines %s, so crosses with both are measured without %s.",
            facet->columns.items[facet->dependent.items[0] == facet->columns.items[0]],
            facet->dependent.items[0], facet->dependent.items[0]);
    if (!facet->lists_groups && facet->columns.count <= 3)
        eh_strings_format(arena, &audit->notes,
                          "%s has too many groups to list or judge one by one.", name);
    Strings absent = {0}, unexpected = {0};
    bool has_population = eh_is_present(eh_facet_value(facet, "population_tvd"));
    for (const Group *group = facet->groups;
         has_population && group < facet->groups + facet->group_count; group++)
        if ((group->rows > 0) != (group->expected_share > 0))
            eh_strings_add(arena, group->rows > 0 ? &unexpected : &absent,
                           eh_group_name(arena, facet, group));
    if (absent.count)
        eh_strings_format(arena, &audit->notes,
                          "In the population but absent from the data, by %s: %s.", name,
                          eh_say_values(arena, absent, MOST_LISTED));
    if (unexpected.count)
        eh_strings_format(arena, &audit->notes, "In the data but not in the population, by %s: %s.",
                          name, eh_say_values(arena, unexpected, MOST_LISTED));
}

static void note_one_sided_strata(Arena *arena, Audit *audit, const Facet *facet, int kind) {
    const char *id = kind ? "cddpl" : "cddl", *as_clarify = kind ? "cddpl_clarify" : "cddl_clarify";
    const Group *group = NULL; /* the one where they differ most */
    double widest = -1;
    for (size_t g = 0; g < facet->group_count; g++) {
        const Group *other = &facet->groups[g];
        double theirs = eh_group_value(facet, other, as_clarify).value;
        double gap = fmax(0, fabs(theirs - eh_group_value(facet, other, id).value));
        if (other->strata[kind].one_sided_strata > 0 && !isnan(theirs) && gap > widest + 1e-12)
            group = other, widest = gap;
    }
    if (!group)
        return;
    const Conditional *strata = &group->strata[kind];
    eh_strings_format(
        arena, &audit->notes,
        "By %s, %s differs from %s (%s against %s for %s) because it counts %s of %s with one "
        "outcome only (%s).",
        facet->columns.items[0], as_clarify, id,
        eh_say_number(arena, eh_group_value(facet, group, as_clarify).value),
        eh_say_number(arena, eh_group_value(facet, group, id).value),
        eh_group_name(arena, facet, group), eh_say_amount(arena, strata->one_sided_strata, "value"),
        eh_variable_of(audit->census, STRATUM)->dimension->name,
        eh_say_amount(arena, strata->one_sided_rows, "row"));
}

void eh_write_notes(Arena *arena, Audit *audit) {
    Strings earlier = audit->notes, remarks = audit->census->notes;
    audit->notes = (Strings){0};
    for (size_t i = 0; i < earlier.count + remarks.count; i++)
        eh_strings_add(arena, &audit->notes,
                       i < earlier.count ? earlier.items[i] : remarks.items[i - earlier.count]);
    note_missing(arena, audit);
    for (size_t f = 0; f < audit->census->design->facet_count; f++)
        note_uneven_losses(arena, audit, &audit->facets[f]);
    note_merges(arena, audit);
    note_weights(arena, audit);
    note_outcomes(arena, audit);
    for (size_t f = 0; f < audit->facet_count; f++)
        note_facet(arena, audit, &audit->facets[f]);
    for (size_t f = 0; f < audit->census->design->facet_count; f++)
        for (int kind = 0; kind < 2; kind++)
            note_one_sided_strata(arena, audit, &audit->facets[f], kind);
}
