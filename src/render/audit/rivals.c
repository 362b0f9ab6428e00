/* Rival models on a page: one table, what it shows in words, and one chart. */
#include "render/audit/parts.h"

#include "base/words.h"
#include "report/rivals.h"

enum { MOST_NAMED = 8 };
static const double FALSE_ALARMS = 0.05;
static const double PERCENT = 100;

/* The measures of the whole dataset that get a column, if any model has them. */
static MeasureSet choose_overall(Arena *arena, const Rivals *rivals) {
    static const char *const IDS[] = {"accuracy", "multiclass_accuracy", "auc", "rmse", "mae"};
    MeasureSet set = {0};
    for (size_t m = 0; m < EH_LENGTH(IDS); m++) {
        bool is_present = false;
        for (size_t i = 0; i < rivals->count; i++)
            is_present |= eh_is_present(eh_overall(rivals->items[i].audit, IDS[m]));
        if (is_present)
            EH_APPEND(arena, set.items, set.count, eh_measure_named(IDS[m]));
    }
    return set;
}

static bool decides(const Rival *rival) {
    return eh_audit_has(rival->audit, NEEDS_POSITIVE | NEEDS_PREDICTION);
}

static void lay_out_table(Page *page, const Rivals *rivals) {
    Arena *arena = page->arena;
    MeasureSet overall = choose_overall(arena, rivals);
    const Measure *ratio = eh_measure_named("predicted_impact_ratio");
    bool has_ratios = false;
    for (size_t i = 0; i < rivals->count; i++)
        has_ratios |= decides(&rivals->items[i]);

    Grid grid = {.arena = arena};
    eh_grid_column(&grid, "model", LEFT, false);
    for (size_t m = 0; m < overall.count; m++)
        eh_grid_column(&grid, overall.items[m]->title, RIGHT, false);
    if (has_ratios) {
        eh_grid_column(&grid, "lowest impact ratio", RIGHT, false);
        eh_grid_column(&grid, "for", LEFT, true);
    }
    eh_grid_column(&grid, "verdict", LEFT, false);

    for (size_t i = 0; i < rivals->count; i++) {
        const Rival *rival = &rivals->items[i];
        eh_grid_text(&grid, rival->column);
        for (size_t m = 0; m < overall.count; m++)
            eh_grid_value(&grid, overall.items[m], eh_overall(rival->audit, overall.items[m]->id));
        if (has_ratios) {
            Lowest lowest = eh_lowest_of(rival->audit);
            eh_grid_value(&grid, ratio, decides(rival) ? lowest.ratio : eh_value(NAN));
            eh_grid_text(&grid,
                         lowest.group ? eh_group_name(arena, lowest.facet, lowest.group) : NULL);
        }
        eh_grid_text(&grid, eh_status_name(rival->audit->verdict));
    }
    page->pen->grid(page, &grid);
}

/* How many differences from the first model were tested. */
static double count_tests(const Rivals *rivals) {
    double tests = 0;
    for (size_t i = 0; i < rivals->count; i++) {
        const Rival *rival = &rivals->items[i];
        if (!rival->pairing)
            continue;
        tests += !isnan(rival->pairing->accuracy.p);
        for (size_t f = 0; f < eh_column_count(rival->audit); f++)
            tests += !isnan(rival->pairing->lowest_ratios[f].p);
    }
    return tests;
}

static const char *say_signed(Arena *arena, double number, bool in_points) {
    if (in_points)
        return eh_format(arena, "%+.1f", number * PERCENT);
    return eh_format(arena, "%+.3f", number);
}

static const char *say_reading(Value change, double tests, bool is_accuracy) {
    if (isnan(change.value))
        return change.reason;
    if (!(change.p * tests < FALSE_ALARMS))
        return "could be chance";
    if (is_accuracy)
        return change.value > 0 ? "more accurate" : "less accurate";
    return change.value > 0 ? "fairer" : "less fair";
}

/* `facet` is NULL for accuracy. */
static void add_change(Grid *grid, const Rival *rival, const Facet *facet, Value change,
                       double tests) {
    Arena *arena = grid->arena;
    eh_grid_text(grid, rival->column);
    eh_grid_text(grid, facet ? eh_format(arena, "lowest ratio by %s", eh_facet_name(arena, facet))
                             : "accuracy, in points");
    if (isnan(change.value)) {
        eh_grid_text(grid, NULL);
        eh_grid_text(grid, NULL);
    } else {
        eh_grid_text(grid, say_signed(arena, change.value, !facet));
        eh_grid_text(grid, eh_format(arena, "%s to %s", say_signed(arena, change.low, !facet),
                                     say_signed(arena, change.high, !facet)));
    }
    eh_grid_text(grid, say_reading(change, tests, !facet));
}

static void lay_out_changes(Page *page, const Rivals *rivals) {
    Grid grid = {.arena = page->arena};
    eh_grid_column(&grid, "model", LEFT, false);
    eh_grid_column(&grid, "measure", LEFT, false);
    eh_grid_column(&grid, "change", RIGHT, false);
    eh_grid_column(&grid, EH_INTERVAL_TITLE, RIGHT, true);
    eh_grid_column(&grid, "reading", LEFT, false);

    double tests = count_tests(rivals);
    for (size_t i = 0; i < rivals->count; i++) {
        const Rival *rival = &rivals->items[i];
        if (!rival->pairing)
            continue;
        if (eh_is_present(rival->pairing->accuracy))
            add_change(&grid, rival, NULL, rival->pairing->accuracy, tests);
        for (size_t f = 0; f < eh_column_count(rival->audit); f++)
            add_change(&grid, rival, &rival->audit->facets[f], rival->pairing->lowest_ratios[f],
                       tests);
    }
    if (!grid.cell_count)
        return;

    page->pen->heading(page, 2, eh_format(page->arena, "Against %s", rivals->items->column));
    page->pen->grid(page, &grid);
    if (tests > 1)
        eh_page_say(page,
                    "Each change is tested on the rows that both models predict. The reading "
                    "allows for making %s tests.",
                    eh_say_count(page->arena, tests));
}

static void say_standings(Page *page, const Rivals *rivals) {
    Arena *arena = page->arena;
    const Rival *first = rivals->items;
    Strings said = {0};
    Strings unpaired = {0};
    for (size_t i = 0; i < rivals->count; i++) {
        const Rival *rival = &rivals->items[i];
        const Pairing *pairing = rival->pairing;
        if (rival->beaten_by.count)
            eh_strings_format(arena, &said,
                              "On these rows, %s is beaten on both accuracy and fairness by %s.",
                              rival->column, eh_say_list(arena, rival->beaten_by, MOST_NAMED));
        if (pairing &&
            pairing->rows < fmax(eh_predicted_rows(first->audit), eh_predicted_rows(rival->audit)))
            eh_strings_format(arena, &said,
                              "%s predicts %s rows and %s predicts %s, of which they share %s, so "
                              "the table cannot rank the two.",
                              first->column, eh_say_count(arena, eh_predicted_rows(first->audit)),
                              rival->column, eh_say_count(arena, eh_predicted_rows(rival->audit)),
                              eh_say_count(arena, pairing->rows));
        if (i && !pairing)
            eh_strings_add(arena, &unpaired, rival->column);
    }

    if (said.count)
        page->pen->list(page, said);
    if (unpaired.count)
        eh_page_say(page,
                    "Not tested against %s: %s. A paired test needs a yes or no from both models; "
                    "a score gives one with --prediction-cut.",
                    first->column, eh_say_list(arena, unpaired, MOST_NAMED));
}

/* The policy's lower limit on the impact ratio of predictions, or NaN. */
static double least_ratio(const Policy *policy) {
    double least = NAN;
    for (size_t i = 0; i < policy->rule_count; i++)
        if (eh_same(policy->rules[i].measure->id, "predicted_impact_ratio") &&
            isfinite(policy->rules[i].min))
            least = fmax(least, policy->rules[i].min);
    return least;
}

static void lay_out_chart(Page *page, const Rivals *rivals, double limit) {
    Series series = {0};
    for (size_t i = 0; i < rivals->count; i++) {
        const Rival *rival = &rivals->items[i];
        Point point = {.x = eh_lowest_of(rival->audit).ratio.value,
                       .y = eh_overall(rival->audit, "accuracy").value,
                       .label = rival->column,
                       .is_marked = !rival->beaten_by.count};
        if (!isnan(point.x) && !isnan(point.y))
            EH_APPEND(page->arena, series.points, series.count, point);
    }
    if (series.count < 2)
        return;

    eh_page_chart(
        page, &(Chart){.title = "Accuracy against fairness",
                       .caption = "Higher and further right is better. The marked models are those "
                                  "not named as beaten, and any dashed line is the policy's limit.",
                       .x_title = "lowest impact ratio",
                       .y_title = "accuracy",
                       .series = &series,
                       .series_count = 1,
                       .x_line = limit,
                       .y_line = NAN,
                       .y_is_share = true});
}

void eh_lay_out_rivals(Page *page, const Audit *audit) {
    page->pen->heading(page, 1, "Models");
    lay_out_table(page, audit->rivals);
    say_standings(page, audit->rivals);
    lay_out_chart(page, audit->rivals, least_ratio(&audit->policy));
    lay_out_changes(page, audit->rivals);
}
