/* The section on where to cut a score. */
#include "render/audit/cuts.h"

#include "base/words.h"

enum { FEW_POINTS = 10 };

static const char *title_of(Pick pick) {
    static const char *const TITLES[] = {[PICK_CURRENT] = "current",
                                         [PICK_MOST_ACCURATE] = "most accurate",
                                         [PICK_MEETS_POLICY] = "meets the policy",
                                         [PICK_FAIREST] = "fairest within 1 point"};
    return TITLES[pick];
}

static bool has_accuracy(const Thresholds *cuts) {
    return !isnan(cuts->baseline_accuracy);
}

static void add_point_columns(Grid *grid, const Thresholds *cuts) {
    eh_grid_column(grid, "cut", LEFT, false);
    eh_grid_column(grid, "selected", RIGHT, true);
    if (has_accuracy(cuts))
        eh_grid_column(grid, "accuracy", RIGHT, false);
    eh_grid_column(grid, "lowest ratio", RIGHT, false);
}

static void add_point(Grid *grid, const Thresholds *cuts, const CutPoint *point) {
    eh_grid_text(grid, point->rule);
    eh_grid_text(grid, eh_say_percent(grid->arena, point->selected));
    if (has_accuracy(cuts))
        eh_grid_text(grid, eh_say_percent(grid->arena, point->accuracy));
    eh_grid_text(grid, eh_say_number(grid->arena, point->impact_ratio));
}

static void lay_out_picks(Page *page, const Thresholds *cuts) {
    Arena *arena = page->arena;
    bool shows_breaks = cuts->rules.count;
    Grid grid = {.arena = arena};
    eh_grid_column(&grid, "choice", LEFT, false);
    add_point_columns(&grid, cuts);
    if (shows_breaks)
        eh_grid_column(&grid, "outside the limits", LEFT, true);

    for (Pick pick = 0; pick < PICKS; pick++) {
        const CutPoint *point = cuts->picks[pick];
        if (!point)
            continue;
        eh_grid_text(&grid, title_of(pick));
        add_point(&grid, cuts, point);
        if (shows_breaks)
            eh_grid_text(&grid, eh_say_measure_titles(arena, point->breaks,
                                                      eh_is_roomy(page) ? SIZE_MAX : 1));
    }
    if (grid.cell_count)
        page->pen->grid(page, &grid);
}

/* At most about `most` points, spread evenly. */
static void lay_out_curve(Page *page, const Thresholds *cuts, size_t most) {
    Grid grid = {.arena = page->arena};
    size_t stride = (cuts->point_count + most - 1) / most;
    add_point_columns(&grid, cuts);
    for (size_t i = stride / 2; i < cuts->point_count; i += stride)
        add_point(&grid, cuts, &cuts->curve[i]);
    page->pen->grid(page, &grid);
}

static void lay_out_groups(Page *page, const Thresholds *cuts) {
    Arena *arena = page->arena;
    Grid grid = {.arena = arena,
                 .legend = "The share of each group that is selected, and in brackets its impact "
                           "ratio, which compares favourable outcomes."};
    eh_grid_column(&grid, "group", LEFT, false);
    for (Pick pick = 0; pick < PICKS; pick++)
        if (cuts->picks[pick])
            eh_grid_column(&grid, title_of(pick), RIGHT, pick == PICK_MOST_ACCURATE);

    for (size_t g = 0; g < cuts->group_count && grid.width > 1; g++) {
        const CutGroup *group = &cuts->groups[g];
        const char *name = eh_say_cut_group(arena, group->column, group->value);
        eh_grid_text(&grid, group->is_small ? eh_format(arena, "%s (few rows)", name) : name);
        for (Pick pick = 0; pick < PICKS; pick++) {
            if (!cuts->picks[pick])
                continue;
            const double *rates = cuts->picks[pick]->rates[g];
            eh_grid_text(&grid,
                         eh_format(arena, "%s (%s)", eh_say_percent(arena, rates[CUT_SELECTION]),
                                   eh_say_number(arena, rates[CUT_IMPACT_RATIO])));
        }
    }
    if (grid.cell_count)
        page->pen->grid(page, &grid);
}

static void add_to_series(Arena *arena, Series *series, const Thresholds *cuts,
                          const CutPoint *point, const char *title) {
    Point drawn = {.x = point->impact_ratio,
                   .y = has_accuracy(cuts) ? point->accuracy : point->selected,
                   .label = title,
                   .is_marked = title};
    if (!isnan(drawn.x) && !isnan(drawn.y))
        EH_APPEND(arena, series->points, series->count, drawn);
}

/* The titles of the picks that have this one's rule, or NULL if an earlier pick has it. */
static const char *say_titles(Arena *arena, const Thresholds *cuts, Pick pick) {
    Strings titles = {0};
    for (Pick other = 0; other < PICKS; other++) {
        if (!cuts->picks[other] || !eh_same(cuts->picks[other]->rule, cuts->picks[pick]->rule))
            continue;
        if (other < pick)
            return NULL;
        eh_strings_add(arena, &titles, title_of(other));
    }
    return eh_say_list(arena, titles, titles.count);
}

static void lay_out_chart(Page *page, const Thresholds *cuts) {
    Arena *arena = page->arena;
    Series series[] = {{.name = "cuts", .is_joined = true}, {.name = "choices"}};
    for (size_t i = 0; i < cuts->point_count; i++)
        add_to_series(arena, &series[0], cuts, &cuts->curve[i], NULL);
    for (Pick pick = 0; pick < PICKS; pick++) {
        const char *titles = cuts->picks[pick] ? say_titles(arena, cuts, pick) : NULL;
        if (titles)
            add_to_series(arena, &series[1], cuts, cuts->picks[pick], titles);
    }
    if (series[0].count < 2)
        return;

    const char *caption = "The curve follows the cut through the range of the score. Further right "
                          "is fairer.";
    if (!isnan(cuts->ratio_limit))
        caption =
            eh_format(arena, "%s The upright line is the policy's limit on the ratio.", caption);

    Chart chart = {.title = has_accuracy(cuts) ? "Accuracy against fairness"
                                               : "The share selected against fairness",
                   .caption = caption,
                   .x_title = "lowest impact ratio",
                   .y_title = has_accuracy(cuts) ? "accuracy" : "selected",
                   .series = series,
                   .series_count = series[1].count ? 2 : 1,
                   .x_line = cuts->ratio_limit,
                   .y_line = NAN,
                   .y_is_share = true};
    eh_page_chart(page, &chart);
}

static void lay_out_group_cuts(Page *page, const Thresholds *cuts, const GroupCuts *found) {
    Arena *arena = page->arena;
    const Measure *selection = eh_measure_named("selection_rate");
    page->pen->heading(page, 2, eh_format(arena, "One cut for each group of %s", found->column));

    Grid grid = {.arena = arena};
    eh_grid_column(&grid, found->column, LEFT, false);
    eh_grid_column(&grid, "cut", LEFT, false);
    eh_grid_column(&grid, "selected", RIGHT, false);
    eh_grid_column(&grid, EH_INTERVAL_TITLE, RIGHT, true);
    eh_grid_column(&grid, "accuracy", RIGHT, true);
    eh_grid_column(&grid, "impact ratio", RIGHT, false);
    size_t shown = EH_MIN(found->group_count, eh_most_rows(page));
    for (size_t g = 0; g < shown; g++) {
        const OwnCut *own = &found->groups[g];
        eh_grid_text(&grid, own->value);
        eh_grid_text(&grid, own->rule);
        eh_grid_value(&grid, selection, own->selected);
        eh_grid_interval(&grid, selection, own->selected);
        eh_grid_text(&grid, eh_say_percent(arena, own->accuracy));
        eh_grid_text(&grid, eh_say_number(arena, own->impact_ratio));
    }

    if (shown)
        page->pen->grid(page, &grid);
    if (shown < found->group_count)
        eh_page_say(page, "The JSON report has the cuts of %s.",
                    eh_say_amount(arena, (double)(found->group_count - shown), "more group"));
    page->pen->paragraph(page, eh_join(arena, eh_say_group_cuts(page->voice, cuts, found), " "));
}

static void lay_out_score(Page *page, const Audit *audit, const Thresholds *cuts) {
    page->pen->heading(page, 1, eh_format(page->arena, "Where to cut %s", cuts->column));
    eh_page_explain(page, "A cut turns a score into a decision. Moving it changes both how often "
                          "the decision is right and how evenly it favours the groups. The lowest "
                          "impact ratio is the favourable rate of the worst-off group over that of "
                          "the group it is compared with, so 1 is even.");
    Strings said = eh_say_cuts(page->voice, audit, cuts);
    for (size_t i = 0; i < said.count; i++)
        page->pen->paragraph(page, said.items[i]);
    lay_out_picks(page, cuts);

    if (eh_is_roomy(page)) {
        lay_out_chart(page, cuts);
        lay_out_groups(page, cuts);
    }
    if (cuts->point_count && eh_is_roomy(page)) {
        eh_page_fold(page, "The curve");
        lay_out_curve(page, cuts, cuts->point_count);
        eh_page_fold(page, NULL);
    } else if (cuts->point_count && !cuts->picks[PICK_FAIREST]) {
        lay_out_curve(page, cuts, FEW_POINTS);
    }

    const char *search = eh_say_search(page->voice, audit, cuts);
    if (search)
        page->pen->paragraph(page, search);
    for (size_t f = 0; f < cuts->group_cuts_count; f++)
        lay_out_group_cuts(page, cuts, &cuts->group_cuts[f]);
}

void eh_lay_out_thresholds(Page *page, const Audit *audit) {
    for (const Thresholds *cuts = audit->thresholds; cuts; cuts = cuts->next)
        lay_out_score(page, audit, cuts);
}
