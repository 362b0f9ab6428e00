/* What changed between two audits. */
#include "render/forms.h"

#include "base/words.h"

static const char *place_of(Arena *arena, const Difference *d) {
    const char *who = d->group && d->facet->columns.count ? eh_group_name(arena, d->facet, d->group)
                                                          : eh_facet_name(arena, d->facet);
    return d->class_name ? eh_format(arena, "%s / %s", who, d->class_name) : who;
}

/* A few plain measures stand for the others, unless those changed beyond chance. */
static bool is_leading(const Difference *d) {
    static const char *const LEADING[] = {
        "share", "positive_rate", "impact_ratio", "selection_rate", "fnr",
        "fpr",   "mean_label",    "mae",          "simpson",        "min_completeness"};
    for (size_t i = 0; i < EH_LENGTH(LEADING); i++)
        if (eh_same(d->measure->id, LEADING[i]))
            return d->facet->columns.count <= 1;
    return false;
}

static void lay_out_differences(Page *page, const Comparison *comparison, bool beyond_noise,
                                const char *heading) {
    Arena *arena = page->arena;
    Grid grid = {arena};
    eh_grid_column(&grid, "of", LEFT, false);
    eh_grid_column(&grid, "measure", LEFT, false);
    eh_grid_column(&grid, "before", RIGHT, false);
    eh_grid_column(&grid, "after", RIGHT, false);
    eh_grid_column(&grid, "change", RIGHT, true);
    eh_grid_column(&grid, "plausible change", RIGHT, true);
    size_t count = 0;
    for (const Difference *d = comparison->differences;
         d && d < comparison->differences + comparison->count; d++) {
        bool belongs = beyond_noise
                           ? d->shift == BEYOND_NOISE
                           : (d->shift == WITHIN_NOISE || d->shift == UNTESTED) && is_leading(d);
        if (!belongs || count++ >= eh_most_rows(page))
            continue;
        eh_grid_text(&grid, place_of(arena, d));
        eh_grid_text(&grid, d->measure->id);
        eh_grid_value(&grid, d->measure, d->before);
        eh_grid_value(&grid, d->measure, d->after);
        eh_grid_value(&grid, d->measure, d->change);
        if (d->shift == UNTESTED)
            eh_grid_text(&grid, "no test");
        else
            eh_grid_interval(&grid, d->measure, d->change);
    }
    if (!count)
        return;
    page->pen->heading(page, 1, heading);
    if (count > eh_most_rows(page))
        eh_page_say(page, "The first %zu of %s; --format json or csv has them all.",
                    eh_most_rows(page), eh_say_count(arena, (double)count));
    page->pen->grid(page, &grid);
}

static const char *say_side(Arena *arena, const Audit *audit) {
    return eh_format(arena, "%s (%s, verdict: %s)", eh_say_inputs(arena, audit->inputs),
                     eh_say_amount(arena, audit->rows_used, "row"), eh_status_name(audit->verdict));
}

void eh_lay_out_comparison(Page *page, const eh_report *report) {
    Arena *arena = page->arena;
    const Comparison *comparison = report->comparison;
    page->pen->title(page, "Comparison of two audits",
                     eh_format(arena, "Before: %s. After: %s.",
                               say_side(arena, report->before->audit),
                               say_side(arena, report->after->audit)));
    size_t counts[ONLY_AFTER + 1] = {0};
    Strings lone[2] = {0}, summary = {0};
    for (const Difference *d = comparison->differences;
         d && d < comparison->differences + comparison->count; d++) {
        counts[d->shift]++;
        if (d->shift >= ONLY_BEFORE)
            eh_strings_add(arena, &lone[d->shift == ONLY_AFTER], place_of(arena, d));
    }
    eh_strings_format(
        arena, &summary,
        "%s of the %s that can be tested changed by more than chance explains, taking the two as "
        "independent samples.",
        counts[BEYOND_NOISE] ? eh_say_count(arena, (double)counts[BEYOND_NOISE]) : "None",
        eh_say_amount(arena, (double)(counts[BEYOND_NOISE] + counts[WITHIN_NOISE]), "measure"));
    for (int after = 0; after < 2; after++)
        if (lone[after].count)
            eh_strings_format(arena, &summary, "Groups that %s: %s.",
                              after ? "are new" : "are gone", eh_say_values(arena, lone[after], 8));
    eh_page_section(page, "In short", summary);
    lay_out_differences(page, comparison, true, "Changed by more than chance");
    lay_out_differences(page, comparison, false, "Other leading measures");
    eh_page_notes(page, comparison->notes);
}
