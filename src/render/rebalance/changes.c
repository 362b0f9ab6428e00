#include "render/rebalance/changes.h"

#include "base/words.h"
#include "cube/variable.h"

/* A group's commonest spelling, and so its name, may have changed. */
static bool is_same_group(Arena *arena, size_t columns, const Group *a, const Group *b) {
    for (size_t c = 0; c < columns; c++)
        if (!eh_same(eh_category_key(arena, a->names[c]), eh_category_key(arena, b->names[c])))
            return false;
    return true;
}

/* The facet's group that is `wanted`, or NULL. The search starts at its likeliest position. */
static const Group *find_group(Arena *arena, const Facet *facet, const Group *wanted,
                               size_t likeliest) {
    for (size_t i = 0; i < facet->group_count; i++) {
        const Group *group = &facet->groups[(likeliest + i) % facet->group_count];
        if (is_same_group(arena, facet->columns.count, group, wanted))
            return group;
    }
    return NULL;
}

static bool has_measure(const Facet *facet, const char *id) {
    for (size_t g = 0; g < facet->group_count; g++)
        if (eh_is_present(eh_group_value(facet, &facet->groups[g], id)))
            return true;
    return false;
}

/* The share, the rate, and the gap in the outcome: dpl if a value is favourable, else tvd. */
static MeasureSet choose_measures(Arena *arena, const Facet *facet) {
    const char *gap = has_measure(facet, "dpl") ? "dpl" : "tvd";
    const char *const ids[] = {"share", "positive_rate", gap};

    MeasureSet set = {0};
    for (size_t i = 0; i < EH_LENGTH(ids); i++)
        if (has_measure(facet, ids[i]))
            EH_APPEND(arena, set.items, set.count, eh_measure_named(ids[i]));
    return set;
}

static void add_change(Grid *grid, const char *before, const char *after) {
    eh_grid_text(grid, eh_format(grid->arena, "%s → %s", before, after));
}

static void add_group(Grid *grid, MeasureSet set, const Facet *before, const Facet *after,
                      size_t position) {
    Arena *arena = grid->arena;
    const Group *was = &before->groups[position];
    const Group *is = find_group(arena, after, was, position);
    eh_grid_text(grid, eh_join(arena, eh_group_values(before, was), ", "));
    add_change(grid, eh_say_count(arena, was->rows), eh_say_count(arena, is ? is->rows : 0));

    for (size_t i = 0; i < set.count; i++) {
        const Measure *measure = set.items[i];
        Value earlier = eh_group_value(before, was, measure->id);
        double later = is ? eh_group_value(after, is, measure->id).value : NAN;
        if (eh_is_present(earlier))
            add_change(grid, eh_say_measured(arena, measure, earlier.value),
                       eh_say_measured(arena, measure, later));
        else
            eh_grid_text(grid, "");
    }
}

static void lay_out_facet(Page *page, const Facet *before, const Facet *after) {
    Arena *arena = page->arena;
    MeasureSet set = choose_measures(arena, before);
    Grid grid = {.arena = arena};
    eh_grid_column(&grid, eh_facet_name(arena, before), LEFT, false);
    eh_grid_column(&grid, "rows", RIGHT, true);
    for (size_t i = 0; i < set.count; i++) {
        const Measure *measure = set.items[i];
        const char *title = measure->form == SHARE ? measure->title : measure->id;
        bool is_minor = eh_same(measure->id, "dpl"); /* the rates beside it show the same */
        eh_grid_column(&grid, title, RIGHT, is_minor);
    }

    size_t shown = EH_MIN(before->group_count, eh_most_rows(page));
    for (size_t g = 0; g < shown; g++)
        add_group(&grid, set, before, after, g);

    if (shown < before->group_count)
        eh_page_say(page, "The first %zu of %zu groups; the JSON report has them all.", shown,
                    before->group_count);
    page->pen->grid(page, &grid);
}

/* Under --adverse, the rate and the gap beside it are of opposite outcomes. */
static void explain_adverse_rate(Page *page, const Audit *audit) {
    if (!audit->is_adverse || !audit->label || !audit->positives.count)
        return;

    eh_page_say(page,
                "The positive rate is the share of rows that %s, which is unfavourable. A dpl "
                "above 0 still means that the group is worse off.",
                eh_say_outcome(page->arena, audit->label, audit->positives));
}

void eh_lay_out_before_and_after(Page *page, const Audit *before, const Audit *after) {
    if (!before->facet_count)
        return;

    page->pen->heading(page, 1, "Before → after");
    explain_adverse_rate(page, before);
    for (size_t f = 0; f < before->facet_count; f++)
        if (before->facets[f].group_count)
            lay_out_facet(page, &before->facets[f], &after->facets[f]);
}
