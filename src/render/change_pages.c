/* Two audits side by side: a comparison, or before and after rebalancing. */
#include "render/page.h"

#include "base/words.h"

enum { FEW_ROWS = 24, MANY_ROWS = 100 };

static size_t most_rows(const Page *page) {
    return eh_is_roomy(page) ? MANY_ROWS : FEW_ROWS;
}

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
        if (!belongs || count++ >= most_rows(page))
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
    if (count > most_rows(page))
        eh_page_say(page, "The first %zu of %s; --format json or csv has them all.",
                    most_rows(page), eh_say_count(arena, (double)count));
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
    eh_page_section(page, "Notes", comparison->notes);
}

static void lay_out_plan(Page *page, const Treatment *treatment) {
    Arena *arena = page->arena;
    Grid grid = {arena};
    Strings shortfalls = {0};
    eh_grid_column(&grid, "cell", LEFT, false);
    eh_grid_column(&grid, "rows", RIGHT, false);
    eh_grid_column(&grid, treatment->reweighs ? "weight" : "afterwards", RIGHT, false);
    eh_grid_column(&grid, "", PLOTTED, true);
    size_t shown = EH_MIN(treatment->cell_count, most_rows(page)), short_cells = 0;
    double most = 0;
    for (size_t i = 0; i < shown; i++)
        most = fmax(most, fmax(treatment->cells[i].rows,
                               treatment->cells[i].target * treatment->cells[i].factor));
    for (const PlannedCell *cell = treatment->cells;
         cell < treatment->cells + treatment->cell_count; cell++) {
        if (cell->shortfall && short_cells++ < most_rows(page))
            eh_strings_format(
                arena, &shortfalls, "%s: collect %s. %s", eh_cell_name(arena, treatment, cell),
                eh_say_amount(arena, cell->to_collect, "row"),
                cell->weight > 0 ? eh_format(arena, "It has %s, and --max-growth caps it.",
                                             eh_say_count(arena, cell->rows))
                                 : "It has none, so its group is left as it is.");
        if (cell >= treatment->cells + shown)
            continue;
        eh_grid_text(&grid, eh_cell_name(arena, treatment, cell));
        eh_grid_count(&grid, cell->rows);
        eh_grid_text(&grid, treatment->reweighs ? eh_say_number(arena, cell->factor)
                                                : eh_say_count(arena, cell->target));
        eh_grid_plot(&grid, (Plot){cell->target * cell->factor, NAN, NAN, cell->rows, most});
    }
    grid.legend = "Bars are sizes afterwards, and dashed lines the sizes before.";
    page->pen->heading(page, 1, "Plan");
    if (shown < treatment->cell_count)
        eh_page_say(page, "The first %zu of %zu cells; --format json has them all.", shown,
                    treatment->cell_count);
    page->pen->grid(page, &grid);
    if (short_cells > shortfalls.count)
        eh_strings_format(arena, &shortfalls, "--format json lists %zu more.",
                          short_cells - shortfalls.count);
    eh_page_section(page, "Rows to collect", shortfalls);
}

/* Its commonest spelling, and so its name, may have changed. */
static const Group *same_group(Arena *arena, const Facet *facet, size_t hint, const Group *wanted) {
    for (size_t i = 0; i < facet->group_count; i++) {
        const Group *group = &facet->groups[(hint + i) % facet->group_count];
        size_t c = 0;
        while (c < facet->columns.count && eh_same(eh_category_key(arena, group->names[c]),
                                                   eh_category_key(arena, wanted->names[c])))
            c++;
        if (c == facet->columns.count)
            return group;
    }
    return NULL;
}

static void lay_out_facet_change(Page *page, const Facet *before, const Facet *after) {
    static const char *const IDS[] = {"share", "positive_rate", "dpl", "tvd"};
    Arena *arena = page->arena;
    bool has_positive =
        eh_value_in(before->group_measures, before->groups->values, eh_measure_named("dpl"));
    Grid grid = {arena};
    MeasureSet set = {0};
    eh_grid_column(&grid, eh_facet_name(arena, before), LEFT, false);
    eh_grid_column(&grid, "rows", RIGHT, true);
    for (size_t i = 0; i < EH_LENGTH(IDS) - has_positive; i++) {
        const Measure *measure = eh_measure_named(IDS[i]);
        if (eh_value_in(before->group_measures, before->groups->values, measure)) {
            EH_APPEND(arena, set.items, set.count, measure);
            eh_grid_column(&grid, measure->form == SHARE ? measure->title : measure->id, RIGHT,
                           i == 2);
        }
    }
    for (size_t g = 0; g < EH_MIN(before->group_count, most_rows(page)); g++) {
        const Group *was = &before->groups[g], *is = same_group(arena, after, g, was);
        eh_grid_text(&grid, eh_join(arena, (Strings){was->names, before->columns.count}, ", "));
        eh_grid_text(&grid, eh_format(arena, "%s → %s", eh_say_count(arena, was->rows),
                                      eh_say_count(arena, is ? is->rows : 0)));
        for (size_t i = 0; i < set.count; i++) {
            Value earlier = eh_group_value(before, was, set.items[i]->id);
            eh_grid_text(
                &grid,
                !eh_is_present(earlier)
                    ? ""
                    : eh_format(arena, "%s → %s",
                                eh_say_measured(arena, set.items[i], earlier.value),
                                eh_say_measured(
                                    arena, set.items[i],
                                    is ? eh_group_value(after, is, set.items[i]->id).value : NAN)));
        }
    }
    if (before->group_count > most_rows(page))
        eh_page_say(page, "The first %zu of %zu groups; --format json has them all.",
                    most_rows(page), before->group_count);
    page->pen->grid(page, &grid);
}

static void lay_out_effect(Page *page, const eh_report *report) {
    Arena *arena = page->arena;
    const Audit *before = report->before->audit, *after = report->after->audit;
    const Treatment *treatment = report->treatment;
    page->pen->verdict(page, after->verdict,
                       eh_format(arena, "After rebalancing: %s The verdict before was %s.",
                                 eh_say_verdict(arena, after), eh_status_name(before->verdict)));
    if (before->facet_count)
        page->pen->heading(page, 1, "Before → after");
    for (size_t f = 0; f < before->facet_count; f++)
        if (before->facets[f].group_count)
            lay_out_facet_change(page, &before->facets[f], &after->facets[f]);
    Strings moved = {0};
    for (size_t i = 0; i < treatment->drift_count; i++)
        eh_strings_format(arena, &moved, "%s: %s.", treatment->drifts[i].column,
                          treatment->drifts[i].description);
    if (!moved.count)
        eh_strings_add(arena, &moved, "None moved notably.");
    eh_page_section(page, "Other columns that moved", moved);
}

static const char *say_what_was_done(Arena *arena, const eh_report *report) {
    const Treatment *treatment = report->treatment;
    Text text = {.arena = arena};
    eh_text_format(&text, "Method %s, target %s: ", treatment->method, treatment->target);
    if (treatment->reweighs)
        eh_text_add(&text, "a weight for each row.");
    else if (treatment->removed > 0)
        eh_text_format(&text, "%s removed.", eh_say_amount(arena, treatment->removed, "row"));
    else
        eh_text_format(&text, "%s added.", eh_say_amount(arena, treatment->added, "row"));

    if (!report->after)
        eh_text_add(&text, " This is only the plan; nothing was written.");
    else if (treatment->output)
        eh_text_format(&text, " Written to %s.", treatment->output);
    return text.data;
}

/* What must be known before the result is used or handed on. */
static void lay_out_cautions(Page *page, const eh_report *report) {
    const Treatment *treatment = report->treatment;
    const Settings *settings = report->before->audit->settings;
    if (treatment->reweighs) {
        eh_page_say(page,
                    "Give the column " EH_WEIGHT_COLUMN " to the model as its sample weight%s. It "
                    "must not be a feature, because it gives away the %s.",
                    settings->weight || settings->count ? ", times the rows' own weight or count"
                                                        : "",
                    settings->target == TARGET_GROUPS ? "group" : "label");
        return;
    }
    if (treatment->added <= 0)
        return;

    Copies copies = treatment->copies;
    eh_page_say(page,
                "The output is not anonymous: it holds every real row, and %s%s of the added rows "
                "(%s) equal a real row.%s",
                copies.is_least ? "at least " : "",
                eh_say_percent(page->arena, copies.rows / treatment->added),
                eh_say_count(page->arena, copies.rows),
                settings->no_provenance ? ""
                                        : " The column " EH_PARENT_COLUMN
                                          " marks the added rows, and must not be a feature.");
}

void eh_lay_out_treatment(Page *page, const eh_report *report) {
    Arena *arena = page->arena;
    const char *inputs = eh_say_inputs(arena, report->before->audit->inputs);
    page->pen->title(page, eh_format(arena, "Rebalancing %s", inputs),
                     say_what_was_done(arena, report));
    if (report->after) {
        lay_out_cautions(page, report);
        lay_out_effect(page, report);
    }

    lay_out_plan(page, report->treatment);
    eh_page_section(page, "Notes", report->treatment->notes);
}
