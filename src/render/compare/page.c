/* A comparison as a page. */
#include "render/forms.h"

#include "base/words.h"

enum { MOST_LONE_GROUPS = 8 };

/* Whether a difference belongs in one of the page's tables. */
typedef bool Belongs(const Difference *difference);

static const char *say_place(Arena *arena, const Difference *difference) {
    Strings columns = difference->columns;
    const char *place;
    if (difference->values.count)
        place = eh_pattern_name(arena, columns.items, difference->values.items, columns.count);
    else
        place = eh_facet_name(arena, &(Facet){.columns = columns});

    if (!difference->class_name)
        return place;
    return eh_format(arena, "%s / %s", place, difference->class_name);
}

static bool is_beyond_chance(const Difference *difference) {
    return difference->status == CHANGE_BEYOND_CHANCE;
}

/* Of what did not change beyond chance, a few plain measures of single columns stand for all. */
static bool is_other_leading(const Difference *difference) {
    static const char *const LEADING[] = {
        "share",      "positive_rate", "impact_ratio", "selection_rate",  "fnr", "fpr", "auc",
        "mean_label", "mae",           "simpson",      "min_completeness"};
    ChangeStatus status = difference->status;
    bool is_other = status == CHANGE_WITHIN_CHANCE || status == CHANGE_UNTESTED;
    if (!is_other || difference->columns.count > 1)
        return false;

    for (size_t i = 0; i < EH_LENGTH(LEADING); i++)
        if (eh_same(difference->measure->id, LEADING[i]))
            return true;
    return false;
}

static void add_row(Grid *grid, const Difference *difference) {
    const Measure *measure = difference->measure;
    eh_grid_text(grid, say_place(grid->arena, difference));
    eh_grid_text(grid, measure->id);
    eh_grid_value(grid, measure, difference->before);
    eh_grid_value(grid, measure, difference->after);
    eh_grid_value(grid, measure, difference->change);

    if (difference->status == CHANGE_UNTESTED)
        eh_grid_text(grid, "no test");
    else
        eh_grid_interval(grid, measure, difference->change);
}

static void lay_out_table(Page *page, const Comparison *comparison, Belongs *belongs,
                          const char *heading) {
    Grid grid = {.arena = page->arena};
    eh_grid_column(&grid, "of", LEFT, false);
    eh_grid_column(&grid, "measure", LEFT, false);
    eh_grid_column(&grid, "before", RIGHT, false);
    eh_grid_column(&grid, "after", RIGHT, false);
    eh_grid_column(&grid, "change", RIGHT, true);
    eh_grid_column(&grid, "plausible change", RIGHT, true);

    size_t most = eh_most_rows(page);
    size_t count = 0;
    for (size_t i = 0; i < comparison->count; i++) {
        if (!belongs(&comparison->differences[i]))
            continue;
        if (count < most)
            add_row(&grid, &comparison->differences[i]);
        count++;
    }
    if (!count)
        return;

    page->pen->heading(page, 1, heading);
    if (count > most)
        eh_page_say(page, "The first %zu of %s; the JSON and CSV reports have them all.", most,
                    eh_say_count(page->arena, (double)count));
    page->pen->grid(page, &grid);
}

static void lay_out_summary(Page *page, const Comparison *comparison) {
    Arena *arena = page->arena;
    double counts[CHANGE_STATUSES] = {0};
    Strings removed = {0};
    Strings added = {0};
    for (size_t i = 0; i < comparison->count; i++) {
        const Difference *difference = &comparison->differences[i];
        counts[difference->status]++;
        if (difference->status == GROUP_REMOVED)
            eh_strings_add(arena, &removed, say_place(arena, difference));
        if (difference->status == GROUP_ADDED)
            eh_strings_add(arena, &added, say_place(arena, difference));
    }

    double changed = counts[CHANGE_BEYOND_CHANCE];
    double tested = changed + counts[CHANGE_WITHIN_CHANCE];
    Strings summary = {0};
    eh_strings_format(arena, &summary,
                      "%s of the %s that can be tested changed by more than chance explains, "
                      "taking the two as independent samples.",
                      changed > 0 ? eh_say_count(arena, changed) : "None",
                      eh_say_amount(arena, tested, "measure"));

    if (removed.count)
        eh_strings_format(arena, &summary, "Groups that are gone: %s.",
                          eh_say_values(arena, removed, MOST_LONE_GROUPS));
    if (added.count)
        eh_strings_format(arena, &summary, "Groups that are new: %s.",
                          eh_say_values(arena, added, MOST_LONE_GROUPS));
    eh_page_section(page, "In short", summary);
}

static const char *say_side(Arena *arena, const ComparedAudit *side) {
    return eh_format(arena, "%s (%s, verdict: %s)", eh_say_inputs(arena, side->inputs),
                     eh_say_amount(arena, side->rows_used, "row"), eh_status_name(side->verdict));
}

void eh_lay_out_comparison(Page *page, const eh_report *report) {
    Arena *arena = page->arena;
    const Comparison *comparison = report->comparison;
    page->pen->title(page, "Comparison of two audits",
                     eh_format(arena, "Before: %s. After: %s.",
                               say_side(arena, &comparison->before),
                               say_side(arena, &comparison->after)));

    lay_out_summary(page, comparison);
    lay_out_table(page, comparison, is_beyond_chance, "Changed by more than chance");
    lay_out_table(page, comparison, is_other_leading, "Other leading measures");
    eh_page_notes(page, comparison->notes);
}
