/* How many rows each cell should have, or how much each of its rows should weigh. */
#pragma once

#include "cube/cube.h"
#include "rebalance/options.h"
#include "report/treatment.h"
#include "study/options.h"

typedef struct Plan {
    const Cube *cube;
    const StudyOptions *study;
    const RebalanceOptions *options;

    Strings columns;    /* of the facets */
    PlannedCell *cells; /* per group, per class */
    size_t cell_count;
    uint32_t *of_cube; /* per cell of the cube: its planned cell, or EH_NONE */
    double added;      /* rows */
    double removed;    /* rows */
} Plan;

/* The plan for the rows that the cube counted. The arena owns it, with its columns and cells and
 * their names; it borrows the arguments. Fails if there is nothing to rebalance, if the result
 * would be vast, or if a group would be cut to fewer than --min-group rows. */
const Plan *eh_plan(Arena *arena, const Cube *cube, const StudyOptions *study,
                    const RebalanceOptions *options);

/* The planned cell of a row, from its cell of the cube. Either is EH_NONE for a row that only
 * passes through. */
static inline uint32_t eh_planned(const Plan *plan, uint32_t cube_cell) {
    return cube_cell == EH_NONE ? EH_NONE : plan->of_cube[cube_cell];
}

/* The weight that reweighing gives a row of this planned cell, which may be EH_NONE. */
static inline double eh_row_weight(const Plan *plan, uint32_t cell) {
    return cell == EH_NONE ? 1 : plan->cells[cell].factor;
}
