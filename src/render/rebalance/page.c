/* A rebalancing as a page: what was done, what came of it, and the plan. */
#include "render/forms.h"

#include "base/words.h"
#include "input/dataset.h"
#include "render/rebalance/changes.h"
#include "render/remarks.h"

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

static void caution_about_weights(Page *page, const Treatment *treatment, GivenOptions given) {
    bool has_own_weights = eh_given(given, "weight") || eh_given(given, "count");
    const char *times = has_own_weights ? ", times the rows' own weight or count" : "";
    const char *given_away = eh_same(treatment->target, "groups") ? "group" : "label";
    eh_page_say(page,
                "Give the column " EH_WEIGHT_COLUMN " to the model as its sample weight%s. It "
                "must not be a feature, because it gives away the %s.",
                times, given_away);
}

static void caution_about_added_rows(Page *page, const Treatment *treatment) {
    Arena *arena = page->arena;
    Copies copies = treatment->copies;
    Text text = {.arena = arena};
    eh_text_add(&text, "The output is not anonymous: it holds every real row");
    if (copies.were_counted)
        eh_text_format(&text, ", and %s%s of the added rows (%s) equal a real row",
                       copies.is_lower_bound ? "at least " : "",
                       eh_say_percent(arena, copies.rows / treatment->added),
                       eh_say_count(arena, copies.rows));
    eh_text_add(&text, ".");

    if (treatment->parent_column)
        eh_text_format(&text, " The column %s marks the added rows, and must not be a feature.",
                       treatment->parent_column);
    page->pen->paragraph(page, text.data);
}

/* What must be known before the result is used or handed on. */
static void lay_out_cautions(Page *page, const eh_report *report) {
    const Treatment *treatment = report->treatment;
    if (treatment->reweighs)
        caution_about_weights(page, treatment, report->before->audit->options);
    else if (treatment->added > 0)
        caution_about_added_rows(page, treatment);
}

static void lay_out_drifts(Page *page, Drifts drifts) {
    Strings moved = {0};
    for (size_t i = 0; i < drifts.count; i++) {
        const Drift *drift = &drifts.items[i];
        eh_strings_format(page->arena, &moved, "%s: %s.", drift->column,
                          eh_say_remark(page->voice, &drift->what));
    }

    if (!moved.count)
        eh_strings_add(page->arena, &moved, "None moved notably.");
    eh_page_section(page, "Other columns that moved", moved);
}

static void lay_out_effect(Page *page, const eh_report *report) {
    const Audit *before = report->before->audit;
    const Audit *after = report->after->audit;
    page->pen->verdict(page, after->verdict,
                       eh_format(page->arena, "After rebalancing: %s The verdict before was %s.",
                                 eh_say_verdict(page->voice, after),
                                 eh_status_name(before->verdict)));
    eh_lay_out_before_and_after(page, before, after);
    lay_out_drifts(page, report->treatment->drifts);
}

/* In rows, each of which counts as much as its new weight. */
static double size_afterwards(const PlannedCell *cell) {
    return cell->target * cell->factor;
}

static void lay_out_plan(Page *page, const Treatment *treatment) {
    Arena *arena = page->arena;
    size_t shown = EH_MIN(treatment->cell_count, eh_most_rows(page));
    double largest = 0;
    for (size_t i = 0; i < shown; i++) {
        const PlannedCell *cell = &treatment->cells[i];
        largest = fmax(largest, fmax(cell->rows, size_afterwards(cell)));
    }

    Grid grid = {.arena = arena,
                 .legend = "Bars are sizes afterwards, and dashed lines the sizes before."};
    eh_grid_column(&grid, "cell", LEFT, false);
    eh_grid_column(&grid, "rows", RIGHT, false);
    eh_grid_column(&grid, treatment->reweighs ? "weight" : "afterwards", RIGHT, false);
    eh_grid_column(&grid, "", PLOTTED, true);
    for (size_t i = 0; i < shown; i++) {
        const PlannedCell *cell = &treatment->cells[i];
        eh_grid_text(&grid, eh_cell_name(arena, treatment->columns, cell));
        eh_grid_count(&grid, cell->rows);
        if (treatment->reweighs)
            eh_grid_text(&grid, eh_say_number(arena, cell->factor));
        else
            eh_grid_count(&grid, cell->target);
        eh_grid_plot(&grid, (Plot){.value = size_afterwards(cell),
                                   .low = NAN,
                                   .high = NAN,
                                   .mark = cell->rows,
                                   .most = largest});
    }

    page->pen->heading(page, 1, "Plan");
    if (shown < treatment->cell_count)
        eh_page_say(page, "The first %zu of %zu cells; the JSON report has them all.", shown,
                    treatment->cell_count);
    page->pen->grid(page, &grid);
}

static const char *say_why_short(Voice voice, const PlannedCell *cell) {
    if (cell->shortfall == SHORTFALL_EMPTY)
        return "It has none, so its group is left as it is.";
    return eh_format(voice.arena, "It has %s, and %s caps it.",
                     eh_say_count(voice.arena, cell->rows), eh_spell(voice, "--max-growth"));
}

static void lay_out_shortfalls(Page *page, const Treatment *treatment) {
    Arena *arena = page->arena;
    Strings listed = {0};
    size_t unlisted = 0;
    for (size_t i = 0; i < treatment->cell_count; i++) {
        const PlannedCell *cell = &treatment->cells[i];
        if (cell->shortfall == SHORTFALL_NONE)
            continue;

        if (listed.count < eh_most_rows(page))
            eh_strings_format(
                arena, &listed, "%s: collect %s. %s", eh_cell_name(arena, treatment->columns, cell),
                eh_say_amount(arena, cell->to_collect, "row"), say_why_short(page->voice, cell));
        else
            unlisted++;
    }

    if (unlisted)
        eh_strings_format(arena, &listed, "The JSON report lists %zu more.", unlisted);
    eh_page_section(page, "Rows to collect", listed);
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
    lay_out_shortfalls(page, report->treatment);
    eh_page_notes(page, report->treatment->notes);
}
