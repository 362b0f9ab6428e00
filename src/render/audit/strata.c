/* The table behind an impact ratio within strata. */
#include "render/audit/parts.h"

#include "base/words.h"

/* The lower of a group's impact ratios, raw and within strata; NaN without the second. */
static double lower_ratio(const Facet *facet, const Group *group, Decider decider) {
    bool of_model = decider == BY_MODEL;
    Value raw = eh_group_value(facet, group, of_model ? "predicted_impact_ratio" : "impact_ratio");
    Value within = eh_group_value(
        facet, group, of_model ? "predicted_stratified_impact_ratio" : "stratified_impact_ratio");
    return isnan(within.value) ? NAN : fmin(raw.value, within.value);
}

/* The group with the lowest such ratio, among the large ones if there are any; or NULL. */
static const Group *worst_off(const Audit *audit, const Facet *facet, Decider decider) {
    const Group *worst = NULL;
    double lowest = INFINITY;
    for (size_t g = 0; g < facet->group_count; g++) {
        const Group *group = &facet->groups[g];
        double ratio = lower_ratio(facet, group, decider);
        if (isnan(ratio) || !group->stratum_count)
            continue;

        int gain_in_size = worst ? eh_is_large(audit, group) - eh_is_large(audit, worst) : 1;
        if (gain_in_size > 0 || (!gain_in_size && ratio < lowest)) {
            worst = group;
            lowest = ratio;
        }
    }
    return worst;
}

static const char *say_stratum(Arena *arena, const Audit *audit, const Stratum *stratum) {
    Strings names = {0};
    for (size_t i = 0; i < audit->strata.count; i++)
        eh_strings_add(arena, &names, *stratum->names[i] ? stratum->names[i] : "(missing)");
    return eh_join(arena, names, ", ");
}

void eh_lay_out_strata(Page *page, const Audit *audit, const Facet *facet, Decider decider) {
    Arena *arena = page->arena;
    const Group *group = worst_off(audit, facet, decider);
    if (!group)
        return;

    const char *name = eh_group_name(arena, facet, group);
    const char *others =
        facet->reference ? eh_group_name(arena, facet, facet->reference) : "others";
    Grid grid = {.arena = arena};
    eh_grid_column(&grid, eh_join(arena, audit->strata, " × "), LEFT, false);
    eh_grid_column(&grid, name, RIGHT, false);
    eh_grid_column(&grid, "of rows", RIGHT, true);
    eh_grid_column(&grid, others, RIGHT, false);
    eh_grid_column(&grid, "of rows", RIGHT, true);

    double listed = 0;
    for (size_t i = 0; i < group->stratum_count; i++) {
        const Stratum *stratum = &group->strata[i];
        if (stratum->rows[decider] <= 0)
            continue;
        eh_grid_text(&grid, say_stratum(arena, audit, stratum));
        eh_grid_text(&grid, eh_say_percent(arena, stratum->rate[decider]));
        eh_grid_count(&grid, stratum->rows[decider]);
        eh_grid_text(&grid, eh_say_percent(arena, stratum->other_rate[decider]));
        eh_grid_count(&grid, stratum->other_rows[decider]);
        listed += stratum->rows[decider];
    }

    double lacking = decider == BY_MODEL ? group->lacking.prediction : group->lacking.label;
    eh_page_say(page, "The same rate for %s in %s:", name,
                listed < group->rows - lacking ? "the largest strata" : "each stratum");
    page->pen->grid(page, &grid);
}
