/* A facet's first table in a topic: one measure drawn, and a few beside it. */
#include "render/audit/section.h"

#include "base/words.h"

typedef struct Leading {
    Section *section;
    const View *view;
    const Measure *plotted;
    bool is_share;       /* of the rows, which is drawn as a bar */
    bool has_population; /* whose share is then each group's mark */
    bool has_interval;
    Plot frame; /* the mark and the end of the axis */
} Leading;

static Value value_of(const Leading *table, const Group *group, const Measure *measure) {
    return *eh_value_in(table->view->facet->group_measures, group->values, measure);
}

/* The plotted rate at which an impact-ratio rule of this facet flags a group, or NaN. */
static double threshold(const Audit *audit, const Facet *facet, const Measure *plotted) {
    for (size_t i = 0; i < audit->policy.rule_count; i++) {
        const Rule *rule = &audit->policy.rules[i];
        if (rule->measure->yardstick != BEST_GROUP || rule->measure->rate.of != plotted->rate.of ||
            rule->class_name || isinf(rule->min) || !eh_rule_covers(audit, rule, facet))
            continue;

        double least_favourable = rule->min * facet->best_rate[eh_decider(plotted)];
        return audit->is_adverse ? 1 - least_favourable : least_favourable;
    }
    return NAN;
}

static Plot frame_of(const Leading *table) {
    const Facet *facet = table->view->facet;
    Plot frame = {.mark = 1 / facet->possible};
    if (!table->is_share)
        frame.mark = threshold(table->section->audit, facet, table->plotted);

    for (size_t g = 0; g < facet->group_count; g++) {
        if (!table->view->shown[g])
            continue;
        Value value = value_of(table, &facet->groups[g], table->plotted);
        frame.most = fmax(frame.most, value.value);
        if (table->is_share)
            frame.most = fmax(frame.most, facet->groups[g].expected_share);
        else if (eh_is_roomy(table->section->page))
            frame.most = fmax(frame.most, value.high);
    }
    return frame;
}

static const char *say_legend(const Leading *table) {
    if (table->is_share && table->has_population)
        return "The dashed line marks the share expected from the population.";
    if (table->is_share)
        return "The dashed line marks an equal share.";

    Arena *arena = table->section->arena;
    Text legend = {.arena = arena};
    eh_text_format(&legend,
                   "Dots are estimates and bands their 95%% intervals, on an axis from 0 to %s.",
                   eh_say_measured(arena, table->plotted, table->frame.most));
    if (!isnan(table->frame.mark))
        eh_text_format(&legend, " The dashed line, at %s, is the policy's threshold.",
                       eh_say_percent(arena, table->frame.mark));
    return legend.data;
}

/* In a terminal, where the section's heading says what the rate is of. */
static const char *short_title(const Leading *table) {
    if (table->is_share)
        return "share";
    if (table->plotted->rate.of == POSITIVES)
        return "rate";
    if (table->plotted->rate.of == PREDICTED_POSITIVES)
        return table->section->audit->is_adverse ? "flagged" : "favoured";
    return "accuracy";
}

/* Returns the measures of the columns, the plotted one first. */
static MeasureSet add_headings(const Leading *table, Grid *grid) {
    Section *section = table->section;
    MeasureSet set = {0};
    EH_APPEND(section->arena, set.items, set.count, table->plotted);

    eh_grid_column(grid, "rows", RIGHT, !table->is_share);
    eh_add_measure_column(section, grid, table->plotted, false);
    if (!eh_is_roomy(section->page) && table->plotted->form == SHARE)
        grid->headings[grid->width - 1].title = short_title(table);
    eh_grid_column(grid, "", PLOTTED, false);
    if (table->has_interval)
        eh_grid_column(grid, EH_INTERVAL_TITLE, RIGHT, true);

    for (size_t i = 0; i < EH_MOST_LEADING; i++) {
        const Measure *measure =
            eh_measure_in(table->view->facet->group_measures, section->layout->leading[i]);
        if (!measure || measure == table->plotted)
            continue;
        eh_add_measure_column(section, grid, measure, set.count > 1 || table->is_share);
        EH_APPEND(section->arena, set.items, set.count, measure);
    }
    eh_grid_column(grid, "", LEFT, false);
    return set;
}

static void add_row(const Leading *table, Grid *grid, MeasureSet set, size_t g) {
    const Facet *facet = table->view->facet;
    const Group *group = &facet->groups[g];
    Value value = value_of(table, group, table->plotted);

    Plot plot = table->frame;
    plot.value = value.value;
    plot.low = table->is_share ? NAN : value.low;
    plot.high = value.high;
    if (table->is_share && table->has_population)
        plot.mark = group->expected_share;

    eh_grid_group(grid, facet, group);
    eh_grid_count(grid, group->rows);
    eh_grid_value(grid, table->plotted, value);
    eh_grid_plot(grid, plot);
    if (table->has_interval)
        eh_grid_interval(grid, table->plotted, value);
    for (size_t i = 1; i < set.count; i++)
        eh_grid_value(grid, set.items[i], value_of(table, group, set.items[i]));
    eh_grid_status(grid, table->view->statuses[g]);
}

MeasureSet eh_lay_out_leading(Section *section, const View *view, const Measure *plotted) {
    const Facet *facet = view->facet;
    Leading table = {.section = section,
                     .view = view,
                     .plotted = plotted,
                     .is_share = section->topic == REPRESENTATION,
                     .has_population = eh_measure_in(facet->measures, "population_tvd")};
    bool always_has_interval = section->topic == OUTCOMES || section->topic == SCORES;
    table.has_interval = !table.is_share && (eh_is_roomy(section->page) || always_has_interval);
    table.frame = frame_of(&table);

    Grid grid = eh_group_grid(section, facet);
    grid.legend = say_legend(&table);
    MeasureSet set = add_headings(&table, &grid);
    for (size_t g = 0; g < facet->group_count; g++)
        if (view->shown[g])
            add_row(&table, &grid, set, g);
    section->page->pen->grid(section->page, &grid);
    return set;
}
