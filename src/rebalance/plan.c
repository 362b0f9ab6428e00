/* How many rows each cell should have. With p the wanted shares of the classes, cell (g, y) gets
 * T(g) * p(y). Sizes are weights, which without --weight are rows. */
#include "rebalance/rebalance.h"

#include "base/choices.h"
#include "base/words.h"

static const double MOST_PLANNED_CELLS = 4e6, MOST_ADDED_ROWS = 4e9;

typedef struct Planner {
    Arena *arena;
    Plan *plan;
    const RebalanceOptions *options;
    PlannedCell *cells; /* per group, per class */
    size_t groups, classes;
    double *class_sizes, size;
} Planner;

static bool has_all_facets(const Cube *cube, size_t cell) {
    for (size_t d = 0; d < cube->design->facet_count; d++)
        if (cube->cells.codes[d][cell] == cube->variables[d]->count)
            return false;

    const Variable *label = eh_variable_of(cube, LABEL);
    if (label && eh_category_of(cube, LABEL, cell) == label->count)
        return false;
    return cube->exclusions[cell] == USED;
}

static void add_group(Planner *planner, size_t cell, Strings classes) {
    const Cube *cube = planner->plan->cube;
    const char **names = EH_NEW(planner->arena, const char *, cube->design->facet_count);
    for (size_t d = 0; d < cube->design->facet_count; d++)
        names[d] = cube->variables[d]->categories[cube->cells.codes[d][cell]].name;
    if ((double)(++planner->groups * planner->classes) > MOST_PLANNED_CELLS)
        eh_fail(EH_ERROR_USAGE,
                "the facets and label make over 4 million cells; rebalance by fewer facets");
    EH_RESERVE(planner->arena, planner->cells, planner->groups * planner->classes);
    for (size_t y = 0; y < planner->classes; y++)
        planner->cells[(planner->groups - 1) * planner->classes + y] =
            (PlannedCell){names, classes.items[y], .factor = 1};
}

/* The classes that some planned row has. Sets each category's place among them. */
static Strings list_classes(const Planner *planner, uint32_t **place) {
    const Cube *cube = planner->plan->cube;
    const Variable *label = eh_variable_of(cube, LABEL);
    size_t count = label ? label->count : 1;
    *place = EH_NEW(planner->arena, uint32_t, count);
    for (size_t cell = 0; cell < cube->cells.count; cell++)
        if (has_all_facets(cube, cell) && eh_cell_frequency(&cube->cells, cell).weight > 0)
            (*place)[eh_category_of(cube, LABEL, cell)] = true;
    Strings classes = {0};
    for (size_t k = 0; k < count; k++) {
        bool is_present = (*place)[k];
        (*place)[k] = is_present ? (uint32_t)classes.count : EH_NONE;
        if (is_present)
            eh_strings_add(planner->arena, &classes, label ? label->categories[k].name : NULL);
    }
    return classes;
}

/* The cube is in order of its facets, so each group's cells are together. */
static void gather_cells(Planner *planner) {
    const Cube *cube = planner->plan->cube;
    uint32_t *place;
    Strings classes = list_classes(planner, &place);
    if (!classes.count)
        eh_fail(EH_ERROR_INPUT, "no row has a value for every facet and a weight above 0, so there "
                                "is nothing to rebalance");
    planner->classes = classes.count;
    planner->class_sizes = EH_NEW(planner->arena, double, classes.count);
    for (size_t cell = 0, last = 0; cell < cube->cells.count; cell++) {
        planner->plan->of_cube[cell] = EH_NONE;
        uint32_t y =
            has_all_facets(cube, cell) ? place[eh_category_of(cube, LABEL, cell)] : EH_NONE;
        if (y == EH_NONE)
            continue;
        bool is_new = !planner->groups;
        for (size_t d = 0; d < cube->design->facet_count; d++)
            is_new |= cube->cells.codes[d][cell] != cube->cells.codes[d][last];
        if (is_new)
            add_group(planner, last = cell, classes);
        size_t at = (planner->groups - 1) * planner->classes + y;
        Frequency frequency = eh_cell_frequency(&cube->cells, cell);
        planner->plan->of_cube[cell] = (uint32_t)at;
        planner->cells[at].target = planner->cells[at].rows += frequency.rows;
        planner->cells[at].weight += frequency.weight;
        planner->class_sizes[y] += frequency.weight;
        planner->size += frequency.weight;
    }
}

/* Adding rows aims at the largest of some sizes, removing at the smallest, reweighing at the mean.
 */
typedef struct Aim {
    double least, most, sum, count;
} Aim;

static void include(Aim *aim, double size) {
    *aim = (Aim){aim->count ? fmin(aim->least, size) : size, fmax(aim->most, size), aim->sum + size,
                 aim->count + 1};
}

static double choose(const Planner *planner, Aim aim) {
    int method = planner->options->method;
    return method == REWEIGH ? aim.sum / aim.count : method == UNDERSAMPLE ? aim.least : aim.most;
}

static double group_size(const Planner *planner, const PlannedCell *group) {
    double size = 0;
    for (size_t y = 0; y < planner->classes; y++)
        size += group[y].weight;
    return size;
}

static double wanted_share(const Planner *planner, const PlannedCell *group, double size,
                           size_t y) {
    return planner->options->target == TARGET_GROUPS ? group[y].weight / size
                                                     : planner->class_sizes[y] / planner->size;
}

static bool has_empty_cell(const Planner *planner, const PlannedCell *group) {
    for (size_t y = 0; y < planner->classes; y++)
        if (group[y].weight <= 0)
            return true;
    return false;
}

/* The sizes of the group at which each of its cells would stay as it is. */
static Aim natural_sizes(const Planner *planner, const PlannedCell *group) {
    Aim aim = {0};
    double size = group_size(planner, group);
    for (size_t y = 0; y < planner->classes; y++)
        if (group[y].weight > 0)
            include(&aim, group[y].weight / wanted_share(planner, group, size, y));
    return aim;
}

static double own_size(const Planner *planner, const PlannedCell *group) {
    return planner->options->method == REWEIGH ? group_size(planner, group)
                                               : choose(planner, natural_sizes(planner, group));
}

/* Scales a cell by `factor`, where `wanted` would have done without the cap. */
static void scale_cell(const Planner *planner, PlannedCell *cell, double factor, double wanted,
                       double rows) {
    int method = planner->options->method;
    if (method == REWEIGH)
        cell->factor = factor;
    else
        cell->target = method == UNDERSAMPLE ? fmin(cell->rows, rows) : fmax(cell->rows, rows);
    double reached = method == REWEIGH ? round(cell->rows * factor) : cell->target;
    if (wanted > factor * (1 + 1e-12) && round(cell->rows * wanted) > reached) {
        cell->to_collect = round(cell->rows * wanted) - reached;
        cell->shortfall = "capped";
    }
}

static void plan_group(const Planner *planner, PlannedCell *group, double common_size) {
    double size = group_size(planner, group),
           wanted = common_size > 0 ? common_size : own_size(planner, group);
    double allowed =
        fmin(wanted, planner->options->max_growth * natural_sizes(planner, group).least);
    bool is_left_alone = has_empty_cell(planner, group);
    for (size_t y = 0; y < planner->classes; y++) {
        PlannedCell *cell = &group[y];
        double share = wanted_share(planner, group, size, y);
        if (!is_left_alone)
            scale_cell(planner, cell, allowed * share / cell->weight, wanted * share / cell->weight,
                       round(allowed * share * (cell->rows / cell->weight)));
        else if (cell->weight <= 0) {
            cell->to_collect = fmax(1, round(wanted * share));
            cell->shortfall = "empty";
        }
    }
}

static void plan_groups(const Planner *planner) {
    Aim aim = {0};
    PlannedCell *end = planner->cells + planner->groups * planner->classes;
    for (const PlannedCell *group = planner->cells; group < end; group += planner->classes)
        if (planner->options->target != TARGET_OUTCOMES && !has_empty_cell(planner, group))
            include(&aim, own_size(planner, group));
    for (PlannedCell *group = planner->cells; group < end; group += planner->classes)
        plan_group(planner, group, aim.count ? choose(planner, aim) : 0);
}

/* Each class is scaled alike in every group. Rounding the running total keeps its sum exact. */
static void plan_labels(const Planner *planner) {
    Aim aim = {0};
    for (size_t y = 0; y < planner->classes; y++)
        include(&aim, planner->class_sizes[y]);
    double wanted = choose(planner, aim),
           allowed = fmin(wanted, planner->options->max_growth * aim.least);
    for (size_t y = 0; y < planner->classes; y++) {
        double factor = allowed / planner->class_sizes[y], rows = 0;
        for (size_t g = 0; g < planner->groups; g++) {
            PlannedCell *cell = &planner->cells[g * planner->classes + y];
            scale_cell(planner, cell, factor, wanted / planner->class_sizes[y],
                       round((rows + cell->rows) * factor) - round(rows * factor));
            rows += cell->rows;
        }
    }
}

static void refuse_tiny_groups(const Planner *planner, Strings columns) {
    for (size_t g = 0; g < planner->groups; g++) {
        const PlannedCell *group = &planner->cells[g * planner->classes];
        double rows = 0, target = 0;
        for (size_t y = 0; y < planner->classes; y++)
            rows += group[y].rows, target += group[y].target;
        if (target < rows && target < planner->plan->cube->design->options->min_group)
            eh_fail(EH_ERROR_USAGE,
                    "undersampling would leave %s with %s of %s, under --min-group %.0f; add rows "
                    "or reweigh instead, pool small groups, or lower --min-group",
                    eh_say_value(planner->arena, eh_pattern_name(planner->arena, columns.items,
                                                                 group->names, columns.count)),
                    eh_say_count(planner->arena, target),
                    eh_say_amount(planner->arena, rows, "row"),
                    planner->plan->cube->design->options->min_group);
    }
}

Plan *eh_plan(Arena *arena, const Cube *cube, const RebalanceOptions *options) {
    Plan *plan = EH_NEW(arena, Plan, 1);
    Treatment *treatment = EH_NEW(arena, Treatment, 1);
    *plan = (Plan){cube, options, treatment, EH_NEW(arena, uint32_t, cube->cells.count)};
    Planner planner = {arena, plan, options};
    gather_cells(&planner);
    (options->target == TARGET_LABELS ? plan_labels : plan_groups)(&planner);
    *treatment = (Treatment){eh_choice_name(arena, EH_METHOD_NAMES, options->method),
                             eh_choice_name(arena, EH_TARGET_NAMES, options->target),
                             .reweighs = options->method == REWEIGH,
                             .seed = options->seed,
                             .marks_parents = !options->no_provenance,
                             .cells = planner.cells,
                             .cell_count = planner.groups * planner.classes};
    for (size_t d = 0; d < cube->design->facet_count; d++)
        eh_strings_add(arena, &treatment->columns, cube->design->dimensions[d].name);
    for (const PlannedCell *cell = treatment->cells;
         cell < treatment->cells + treatment->cell_count; cell++)
        *(cell->target > cell->rows ? &treatment->added : &treatment->removed) +=
            fabs(cell->target - cell->rows);
    refuse_tiny_groups(&planner, treatment->columns);
    eh_add_sentence(arena, &treatment->notes,
                    "Balanced data does not guarantee a fair model: train one, and audit its "
                    "predictions on held-out rows.");
    eh_add_sentence(
        arena, &treatment->notes,
        "Rebalance only a training split. Test data must stay as it is, and copies of a "
        "row must not fall on both sides of a split.");
    if (treatment->added > MOST_ADDED_ROWS)
        eh_fail(EH_ERROR_USAGE,
                "this would add over 4 billion rows; lower --max-growth, or use --method reweigh");
    return plan;
}
