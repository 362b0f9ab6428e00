/* The plain tables of a topic. */
#include "render/audit/section.h"

#include "base/words.h"

enum { MOST_FACETS = 40, FEW_GAPS = 8, MANY_GAPS = 25, MOST_CLASSES = 12 };
/* In letters, so that a table of measures fits a terminal. */
enum { TITLE_ROOM = 78, LEAST_TITLE = 6, GUTTER = 2 };

const Measure *eh_measure_in(MeasureSet set, const char *id) {
    for (size_t i = 0; id && i < set.count; i++)
        if (eh_same(set.items[i]->id, id))
            return set.items[i];
    return NULL;
}

void eh_add_measure_column(Section *section, Grid *grid, const Measure *measure, bool is_minor) {
    eh_grid_column(grid, eh_is_roomy(section->page) ? measure->title : measure->id, RIGHT,
                   is_minor);
    if (!eh_set_has(section->explained, measure))
        EH_APPEND(section->arena, section->explained.items, section->explained.count, measure);
}

Grid eh_group_grid(const Section *section, const Facet *facet) {
    Grid grid = {.arena = section->arena};
    eh_grid_column(&grid, eh_facet_name(section->arena, facet), LEFT, false);
    return grid;
}

void eh_grid_group(Grid *grid, const Facet *facet, const Group *group) {
    const char *name = eh_join(grid->arena, eh_group_values(facet, group), ", ");
    if (group == facet->reference)
        name = eh_format(grid->arena, "%s (reference)", name);
    eh_grid_text(grid, name);
}

MeasureSet eh_others_of_topic(const Section *section, MeasureSet all, MeasureSet shown) {
    MeasureSet others = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i]->topic == section->topic && !eh_set_has(shown, all.items[i]) &&
            !eh_why_never_defined(section->audit, all.items[i]))
            EH_APPEND(section->arena, others.items, others.count, all.items[i]);
    return others;
}

/* Takes from the front of `all` as many measures as one table has room for, and adds their columns.
 */
static MeasureSet take_columns(Section *section, Grid *grid, MeasureSet *all) {
    MeasureSet taken = {.items = all->items};
    size_t used = 0;
    while (taken.count < all->count) {
        const Measure *measure = all->items[taken.count];
        used += EH_MAX(strlen(measure->id), (size_t)LEAST_TITLE) + GUTTER;
        if (used > TITLE_ROOM)
            break;
        eh_add_measure_column(section, grid, measure, false);
        taken.count++;
    }

    all->items += taken.count;
    all->count -= taken.count;
    return taken;
}

void eh_lay_out_others(Section *section, const View *view, MeasureSet others) {
    const Facet *facet = view->facet;
    eh_page_fold(section->page, "More measures");
    while (others.count) {
        Grid grid = eh_group_grid(section, facet);
        MeasureSet set = take_columns(section, &grid, &others);
        for (size_t g = 0; g < facet->group_count; g++) {
            const Group *group = &facet->groups[g];
            if (!view->shown[g])
                continue;
            eh_grid_group(&grid, facet, group);
            for (size_t i = 0; i < set.count; i++)
                eh_grid_value(&grid, set.items[i],
                              *eh_value_in(facet->group_measures, group->values, set.items[i]));
        }
        section->page->pen->grid(section->page, &grid);
    }
    eh_page_fold(section->page, NULL);
}

static void add_class_rows(Grid *grid, Strings classes, const Facet *facet, const Group *group,
                           MeasureSet set) {
    for (size_t k = 0; k < EH_MIN(classes.count, (size_t)MOST_CLASSES); k++) {
        if (k)
            eh_grid_text(grid, "");
        else
            eh_grid_group(grid, facet, group);
        eh_grid_text(grid, classes.items[k]);
        for (size_t i = 0; i < set.count; i++)
            eh_grid_value(grid, set.items[i], eh_class_value(facet, group, k, set.items[i]->id));
    }
}

void eh_lay_out_classes(Section *section, const View *view) {
    const Facet *facet = view->facet;
    Strings classes = section->audit->classes;
    MeasureSet set = eh_others_of_topic(section, facet->class_measures, (MeasureSet){0});
    if (!set.count || !classes.count)
        return;

    Grid grid = eh_group_grid(section, facet);
    eh_grid_column(&grid, section->audit->label, LEFT, false);
    for (size_t i = 0; i < set.count; i++) {
        eh_add_measure_column(section, &grid, set.items[i], false);
        if (eh_same(set.items[i]->id, "positive_rate"))
            grid.headings[grid.width - 1].title = "share of the group";
    }

    for (size_t g = 0; g < facet->group_count; g++)
        if (view->shown[g])
            add_class_rows(&grid, classes, facet, &facet->groups[g], set);
    section->page->pen->grid(section->page, &grid);
    if (classes.count > MOST_CLASSES)
        eh_page_say(section->page, "Showing the first %d of %zu classes.", MOST_CLASSES,
                    classes.count);
}

/* The first facets, and the last one, which crosses all columns. */
static bool is_listed(const Audit *audit, size_t f) {
    return f < MOST_FACETS || f + 1 == audit->facet_count;
}

static void lay_out_facet_measures(Section *section) {
    const Audit *audit = section->audit;
    MeasureSet all = {0};
    for (size_t f = 0; f < EH_MIN(audit->facet_count, (size_t)MOST_FACETS); f++) {
        MeasureSet more = eh_others_of_topic(section, audit->facets[f].measures, all);
        for (size_t i = 0; i < more.count; i++)
            EH_APPEND(section->arena, all.items, all.count, more.items[i]);
    }
    if (all.count && eh_is_roomy(section->page))
        section->page->pen->heading(section->page, 2, "Each facet as a whole");

    while (all.count) {
        Grid grid = {.arena = section->arena};
        eh_grid_column(&grid, "facet", LEFT, false);
        MeasureSet set = take_columns(section, &grid, &all);
        for (size_t f = 0; f < audit->facet_count; f++) {
            if (!is_listed(audit, f))
                continue;
            eh_grid_text(&grid, eh_facet_name(section->arena, &audit->facets[f]));
            for (size_t i = 0; i < set.count; i++)
                eh_grid_value(&grid, set.items[i],
                              eh_facet_value(&audit->facets[f], set.items[i]->id));
        }
        section->page->pen->grid(section->page, &grid);
    }
}

void eh_lay_out_totals(Section *section) {
    lay_out_facet_measures(section);

    Arena *arena = section->arena;
    const Facet *whole = &section->audit->whole;
    MeasureSet set = eh_others_of_topic(section, whole->group_measures, (MeasureSet){0});
    Strings overall = {0};
    for (size_t i = 0; i < set.count; i++) {
        double value = eh_group_value(whole, whole->groups, set.items[i]->id).value;
        eh_strings_format(arena, &overall, "%s %s", set.items[i]->title,
                          eh_say_measured(arena, set.items[i], value));
    }
    if (overall.count)
        eh_page_say(section->page, "Over all rows: %s.",
                    eh_say_list(arena, overall, overall.count));
}

void eh_lay_out_gaps(const Section *section) {
    Page *page = section->page;
    Arena *arena = section->arena;
    const Facet *widest = &section->audit->facets[section->audit->facet_count - 1];
    size_t shown = EH_MIN(widest->gap_count, (size_t)(eh_is_roomy(page) ? MANY_GAPS : FEW_GAPS));
    if (!shown)
        return;

    Text heading = {.arena = arena};
    eh_text_format(&heading, "Gaps: %s with fewer than %s",
                   eh_say_amount(arena, widest->all_gaps, "group"),
                   eh_say_amount(arena, section->audit->min_group, "row"));
    if ((double)shown < widest->all_gaps)
        eh_text_format(&heading, " (the worst %zu)", shown);
    page->pen->heading(page, 2, heading.data);

    Grid grid = {.arena = arena};
    eh_grid_column(&grid, "group", LEFT, false);
    eh_grid_column(&grid, "rows", RIGHT, false);
    eh_grid_column(&grid, "to collect", RIGHT, false);
    for (size_t i = 0; i < shown; i++) {
        const Gap *gap = &widest->gaps[i];
        eh_grid_text(&grid, eh_pattern_name(arena, gap->columns, gap->names, gap->width));
        eh_grid_count(&grid, gap->rows);
        eh_grid_count(&grid, gap->needed);
    }
    page->pen->grid(page, &grid);
}
