/* What a rebalancing did. */
#include "render/forms.h"

#include "base/words.h"
#include "input/dataset.h"

static void lay_out_plan(Page *page, const Treatment *treatment) {
    Arena *arena = page->arena;
    Grid grid = {arena};
    Strings shortfalls = {0};
    eh_grid_column(&grid, "cell", LEFT, false);
    eh_grid_column(&grid, "rows", RIGHT, false);
    eh_grid_column(&grid, treatment->reweighs ? "weight" : "afterwards", RIGHT, false);
    eh_grid_column(&grid, "", PLOTTED, true);
    size_t shown = EH_MIN(treatment->cell_count, eh_most_rows(page)), short_cells = 0;
    double most = 0;
    for (size_t i = 0; i < shown; i++)
        most = fmax(most, fmax(treatment->cells[i].rows,
                               treatment->cells[i].target * treatment->cells[i].factor));
    for (const PlannedCell *cell = treatment->cells;
         cell < treatment->cells + treatment->cell_count; cell++) {
        if (cell->shortfall && short_cells++ < eh_most_rows(page))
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
    for (size_t g = 0; g < EH_MIN(before->group_count, eh_most_rows(page)); g++) {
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
    if (before->group_count > eh_most_rows(page))
        eh_page_say(page, "The first %zu of %zu groups; --format json has them all.",
                    eh_most_rows(page), before->group_count);
    page->pen->grid(page, &grid);
}

static void lay_out_effect(Page *page, const eh_report *report) {
    Arena *arena = page->arena;
    const Audit *before = report->before->audit, *after = report->after->audit;
    const Treatment *treatment = report->treatment;
    page->pen->verdict(page, after->verdict,
                       eh_format(arena, "After rebalancing: %s The verdict before was %s.",
                                 eh_say_verdict(page->voice, after),
                                 eh_status_name(before->verdict)));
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
    GivenOptions given = report->before->audit->options;
    if (treatment->reweighs) {
        eh_page_say(page,
                    "Give the column " EH_WEIGHT_COLUMN " to the model as its sample weight%s. It "
                    "must not be a feature, because it gives away the %s.",
                    eh_given(given, "weight") || eh_given(given, "count")
                        ? ", times the rows' own weight or count"
                        : "",
                    eh_same(treatment->target, "groups") ? "group" : "label");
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
                !treatment->marks_parents ? ""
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
    eh_page_notes(page, report->treatment->notes);
}
