/* A group gets a size, which its classes share out: with T(g) the size of group g and p(y) the
 * wanted share of class y, their cell gets T(g) * p(y). A size is a sum of weights, which without
 * --weight is a number of rows.
 *
 * When reweighing to even outcomes, a row's weight comes to n(g) * n(y) / (n * n(g, y)), as in
 * Kamiran and Calders, "Data preprocessing techniques for classification without discrimination",
 * 2012. */
#include "rebalance/plan.h"

#include "base/words.h"
#include "report/audit.h"

static const double MOST_PLANNED_CELLS = 4e6;
static const double MOST_ADDED_ROWS = 4e9;
static const double ROUNDING_ERROR = 1e-12; /* relative */

typedef struct Planner {
    Arena *arena;
    Plan *plan;
    const RebalanceOptions *options;
    size_t group_count;
    Strings classes; /* without a label there is one, whose name is NULL */

    /* The sizes before rebalancing. */
    double *cell_sizes;
    double *class_sizes;
    double size;
} Planner;

static size_t cell_at(const Planner *planner, size_t group, size_t y) {
    return group * planner->classes.count + y;
}

static double cell_size(const Planner *planner, size_t group, size_t y) {
    return planner->cell_sizes[cell_at(planner, group, y)];
}

/* ---- Gathering the cube's cells into the plan's ---- */

/* Whether the audit uses the cell's rows, and they have a value for every facet and the label. */
static bool is_plannable(const Cube *cube, size_t cell) {
    for (size_t d = 0; d < cube->design->facet_count; d++)
        if (cube->cells.codes[d][cell] == cube->variables[d]->count)
            return false;

    const Variable *label = eh_variable_of(cube, LABEL);
    if (label && eh_category_of(cube, LABEL, cell) == label->count)
        return false;
    return cube->exclusions[cell] == USED;
}

static bool are_of_one_group(const Cube *cube, size_t a, size_t b) {
    for (size_t d = 0; d < cube->design->facet_count; d++)
        if (cube->cells.codes[d][a] != cube->cells.codes[d][b])
            return false;
    return true;
}

/* Lists the classes that some plannable row has. Returns the position among them of each of the
 * label's categories, or EH_NONE. */
static uint32_t *list_classes(Planner *planner) {
    Arena *arena = planner->arena;
    const Cube *cube = planner->plan->cube;
    const Variable *label = eh_variable_of(cube, LABEL);
    size_t categories = label ? label->count : 1;

    bool *is_present = EH_NEW(arena, bool, categories);
    for (size_t cell = 0; cell < cube->cells.count; cell++)
        if (is_plannable(cube, cell) && eh_cell_frequency(&cube->cells, cell).weight > 0)
            is_present[eh_category_of(cube, LABEL, cell)] = true;

    uint32_t *positions = EH_NEW(arena, uint32_t, categories);
    for (size_t k = 0; k < categories; k++) {
        positions[k] = EH_NONE;
        if (!is_present[k])
            continue;

        const char *name = label ? eh_copy(arena, label->categories[k].name) : NULL;
        positions[k] = (uint32_t)planner->classes.count;
        eh_strings_add(arena, &planner->classes, name);
    }
    eh_free(is_present);
    return positions;
}

/* Adds an empty cell for each class, in the group of this cell of the cube. */
static void add_group(Planner *planner, size_t cube_cell) {
    Arena *arena = planner->arena;
    Plan *plan = planner->plan;
    const Cube *cube = plan->cube;
    const char **names = EH_NEW(arena, const char *, plan->columns.count);
    for (size_t d = 0; d < plan->columns.count; d++) {
        uint32_t category = cube->cells.codes[d][cube_cell];
        names[d] = eh_copy(arena, cube->variables[d]->categories[category].name);
    }

    size_t group = planner->group_count++;
    plan->cell_count += planner->classes.count;
    if ((double)plan->cell_count > MOST_PLANNED_CELLS)
        eh_fail(EH_ERROR_USAGE,
                "the facets and label make over 4 million cells; rebalance by fewer facets");

    EH_RESERVE(arena, plan->cells, plan->cell_count);
    EH_RESERVE(arena, planner->cell_sizes, plan->cell_count);
    for (size_t y = 0; y < planner->classes.count; y++) {
        size_t at = cell_at(planner, group, y);
        plan->cells[at] =
            (PlannedCell){.names = names, .class_name = planner->classes.items[y], .factor = 1};
        planner->cell_sizes[at] = 0;
    }
}

/* Counts a cell of the cube into the latest group, under class y. */
static void add_to_group(Planner *planner, size_t cube_cell, size_t y) {
    Plan *plan = planner->plan;
    size_t at = cell_at(planner, planner->group_count - 1, y);
    plan->of_cube[cube_cell] = (uint32_t)at;

    Frequency frequency = eh_cell_frequency(&plan->cube->cells, cube_cell);
    plan->cells[at].rows += frequency.rows;
    plan->cells[at].target = plan->cells[at].rows;
    planner->cell_sizes[at] += frequency.weight;
    planner->class_sizes[y] += frequency.weight;
    planner->size += frequency.weight;
}

/* The cube is in order of its facets, so each group's cells are together. */
static void gather_cells(Planner *planner) {
    Plan *plan = planner->plan;
    const Cube *cube = plan->cube;
    uint32_t *class_of = list_classes(planner);
    if (!planner->classes.count)
        eh_fail(EH_ERROR_INPUT, "no row has a value for every facet and a weight above 0, so there "
                                "is nothing to rebalance");

    planner->class_sizes = EH_NEW(planner->arena, double, planner->classes.count);
    plan->of_cube = EH_NEW(planner->arena, uint32_t, cube->cells.count);
    size_t first_of_group = 0;
    for (size_t cell = 0; cell < cube->cells.count; cell++) {
        plan->of_cube[cell] = EH_NONE;
        if (!is_plannable(cube, cell))
            continue;
        uint32_t y = class_of[eh_category_of(cube, LABEL, cell)];
        if (y == EH_NONE)
            continue;

        if (!planner->group_count || !are_of_one_group(cube, cell, first_of_group)) {
            first_of_group = cell;
            add_group(planner, cell);
        }
        add_to_group(planner, cell, y);
    }
    eh_free(class_of);
}

/* ---- Choosing their sizes ---- */

/* A summary of some sizes that are to become one. */
typedef struct Sizes {
    double count;
    double sum;
    double least;
    double most;
} Sizes;

static void include(Sizes *sizes, double size) {
    sizes->least = sizes->count > 0 ? fmin(sizes->least, size) : size;
    sizes->most = fmax(sizes->most, size);
    sizes->sum += size;
    sizes->count++;
}

/* Reweighing aims at the mean, removing rows at the smallest, and adding rows at the largest. */
static double aim_at(const Planner *planner, Sizes sizes) {
    if (planner->options->method == REWEIGH)
        return sizes.sum / sizes.count;
    if (planner->options->method == UNDERSAMPLE)
        return sizes.least;
    return sizes.most;
}

static double group_size(const Planner *planner, size_t group) {
    double size = 0;
    for (size_t y = 0; y < planner->classes.count; y++)
        size += cell_size(planner, group, y);
    return size;
}

static bool has_empty_cell(const Planner *planner, size_t group) {
    for (size_t y = 0; y < planner->classes.count; y++)
        if (cell_size(planner, group, y) <= 0)
            return true;
    return false;
}

/* p(y), for a group of this size: the class's share of the group, or of the whole dataset. */
static double wanted_share(const Planner *planner, size_t group, double size, size_t y) {
    if (planner->options->target == TARGET_GROUPS)
        return cell_size(planner, group, y) / size;
    return planner->class_sizes[y] / planner->size;
}

/* For each of the group's cells, the size of the group at which that cell would stay as it is. */
static Sizes natural_sizes(const Planner *planner, size_t group) {
    Sizes sizes = {0};
    double size = group_size(planner, group);
    for (size_t y = 0; y < planner->classes.count; y++)
        if (cell_size(planner, group, y) > 0)
            include(&sizes, cell_size(planner, group, y) / wanted_share(planner, group, size, y));
    return sizes;
}

/* T(g), if the group need not match the others in size. */
static double own_size(const Planner *planner, size_t group) {
    if (planner->options->method == REWEIGH)
        return group_size(planner, group);
    return aim_at(planner, natural_sizes(planner, group));
}

/* How a cell is to change. */
typedef struct Scaling {
    double factor;
    double uncapped; /* the factor, had there been no --max-growth */
    double rows;     /* afterwards, unless it is reweighed */
} Scaling;

static void scale_cell(const Planner *planner, PlannedCell *cell, Scaling scaling) {
    double reached;
    if (planner->options->method == REWEIGH) {
        cell->factor = scaling.factor;
        reached = round(cell->rows * scaling.factor);
    } else if (planner->options->method == UNDERSAMPLE) {
        cell->target = fmin(cell->rows, scaling.rows);
        reached = cell->target;
    } else {
        cell->target = fmax(cell->rows, scaling.rows);
        reached = cell->target;
    }

    bool is_capped = scaling.uncapped > scaling.factor * (1 + ROUNDING_ERROR);
    double wanted = round(cell->rows * scaling.uncapped);
    if (is_capped && wanted > reached) {
        cell->to_collect = wanted - reached;
        cell->shortfall = SHORTFALL_CAPPED;
    }
}

/* Leaves the group as it is, and says how many rows its empty cells would need. */
static void plan_to_collect(const Planner *planner, size_t group, double wanted_size) {
    double size = group_size(planner, group);
    for (size_t y = 0; y < planner->classes.count; y++) {
        if (cell_size(planner, group, y) > 0)
            continue;

        PlannedCell *cell = &planner->plan->cells[cell_at(planner, group, y)];
        cell->to_collect = fmax(1, round(wanted_size * wanted_share(planner, group, size, y)));
        cell->shortfall = SHORTFALL_EMPTY;
    }
}

/* --max-growth lowers the size of the whole group, so that its classes keep their wanted shares. */
static void scale_group(const Planner *planner, size_t group, double wanted_size) {
    double size = group_size(planner, group);
    double cap = planner->options->max_growth * natural_sizes(planner, group).least;
    double allowed_size = fmin(wanted_size, cap);

    for (size_t y = 0; y < planner->classes.count; y++) {
        PlannedCell *cell = &planner->plan->cells[cell_at(planner, group, y)];
        double share = wanted_share(planner, group, size, y);
        double before = cell_size(planner, group, y);
        double rows_per_weight = cell->rows / before;
        scale_cell(planner, cell,
                   (Scaling){.factor = allowed_size * share / before,
                             .uncapped = wanted_size * share / before,
                             .rows = round(allowed_size * share * rows_per_weight)});
    }
}

/* The size that every group should have, or 0 if each has its own. */
static double common_size(const Planner *planner) {
    if (planner->options->target == TARGET_OUTCOMES)
        return 0;

    Sizes sizes = {0};
    for (size_t group = 0; group < planner->group_count; group++)
        if (!has_empty_cell(planner, group))
            include(&sizes, own_size(planner, group));
    return sizes.count > 0 ? aim_at(planner, sizes) : 0;
}

static void plan_groups(const Planner *planner) {
    double common = common_size(planner);
    for (size_t group = 0; group < planner->group_count; group++) {
        double wanted_size = common > 0 ? common : own_size(planner, group);
        if (has_empty_cell(planner, group))
            plan_to_collect(planner, group, wanted_size);
        else
            scale_group(planner, group, wanted_size);
    }
}

/* Scales the class alike in every group. Rounding the running total keeps its sum exact. */
static void scale_class(const Planner *planner, size_t y, double factor, double uncapped) {
    double rows_so_far = 0;
    for (size_t group = 0; group < planner->group_count; group++) {
        PlannedCell *cell = &planner->plan->cells[cell_at(planner, group, y)];
        double rows = round((rows_so_far + cell->rows) * factor) - round(rows_so_far * factor);
        scale_cell(planner, cell, (Scaling){.factor = factor, .uncapped = uncapped, .rows = rows});
        rows_so_far += cell->rows;
    }
}

static void plan_labels(const Planner *planner) {
    Sizes sizes = {0};
    for (size_t y = 0; y < planner->classes.count; y++)
        include(&sizes, planner->class_sizes[y]);

    double wanted_size = aim_at(planner, sizes);
    double allowed_size = fmin(wanted_size, planner->options->max_growth * sizes.least);
    for (size_t y = 0; y < planner->classes.count; y++) {
        double before = planner->class_sizes[y];
        scale_class(planner, y, allowed_size / before, wanted_size / before);
    }
}

/* ---- The whole plan ---- */

static void refuse_tiny_group(const Planner *planner, size_t group) {
    Arena *arena = planner->arena;
    const Plan *plan = planner->plan;
    const PlannedCell *cells = &plan->cells[cell_at(planner, group, 0)];
    double rows = 0;
    double target = 0;
    for (size_t y = 0; y < planner->classes.count; y++) {
        rows += cells[y].rows;
        target += cells[y].target;
    }

    bool becomes_tiny = target < rows && target < plan->study->min_group;
    if (!becomes_tiny)
        return;

    const char *name =
        eh_pattern_name(arena, plan->columns.items, cells->names, plan->columns.count);
    eh_fail(EH_ERROR_USAGE,
            "undersampling would leave %s with %s of %s, under --min-group %.0f; add rows "
            "or reweigh instead, pool small groups, or lower --min-group",
            eh_say_value(arena, name), eh_say_count(arena, target),
            eh_say_amount(arena, rows, "row"), plan->study->min_group);
}

static void total_changes(Plan *plan) {
    for (size_t i = 0; i < plan->cell_count; i++) {
        const PlannedCell *cell = &plan->cells[i];
        if (cell->target > cell->rows)
            plan->added += cell->target - cell->rows;
        else
            plan->removed += cell->rows - cell->target;
    }
}

const Plan *eh_plan(Arena *arena, const Cube *cube, const StudyOptions *study,
                    const RebalanceOptions *options) {
    Plan *plan = EH_NEW(arena, Plan, 1);
    *plan = (Plan){.cube = cube, .study = study, .options = options};
    for (size_t d = 0; d < cube->design->facet_count; d++)
        eh_strings_add(arena, &plan->columns, eh_copy(arena, cube->design->dimensions[d].name));

    Planner planner = {.arena = arena, .plan = plan, .options = options};
    gather_cells(&planner);
    if (options->target == TARGET_LABELS)
        plan_labels(&planner);
    else
        plan_groups(&planner);
    total_changes(plan);
    eh_free(planner.cell_sizes);
    eh_free(planner.class_sizes);

    for (size_t group = 0; group < planner.group_count; group++)
        refuse_tiny_group(&planner, group);
    if (plan->added > MOST_ADDED_ROWS)
        eh_fail(EH_ERROR_USAGE,
                "this would add over 4 billion rows; lower --max-growth, or use --method reweigh");
    return plan;
}
