/* The tally after its last merge, by categories, with every row accounted for. */
#pragma once

#include "cube/locator.h"
#include "cube/tally.h"
#include "cube/variable.h"

/* Why a row is left out. The first cause that fits is the one counted. */
typedef enum Exclusion {
    USED,
    INCOMPLETE,
    NO_WEIGHT,
    NO_LABEL,
    NO_PREDICTION,
    EXCLUSION_COUNT
} Exclusion;

typedef struct MissingCells {
    const char *column, *text;
    double rows;
} MissingCells;

typedef struct Cube {
    Arena *arena;
    const Design *design;
    const Tally *tally;
    /* Per categorical dimension. A prediction that is read like the label shares its variable. */
    Variable *variables[EH_MOST_DIMENSIONS];
    uint32_t *of_spelling[EH_MOST_DIMENSIONS];
    /* In order of their categories. Those without a label or prediction are still here. */
    Cells cells;
    uint8_t *exclusions;                /* per cell */
    double *unweighted[EH_MOST_FACETS]; /* per facet column, per category: rows without a weight */

    double rows_read, rows_by_exclusion[EXCLUSION_COUNT], rows_added;
    MissingCells *missing;
    size_t missing_count;
    Remarks notes;
} Cube;

/* Uses up the tally's cells. `name` is what errors call the data. */
Cube *eh_cube(Arena *arena, Tally *tally, const char *name);

static inline const Variable *eh_variable_of(const Cube *cube, Role role) {
    return eh_has_role(cube->design, role) ? cube->variables[cube->design->at[role]] : NULL;
}

/* A cell's category in the dimension with this role, or 0 if there is none. */
static inline uint32_t eh_category_of(const Cube *cube, Role role, size_t cell) {
    return eh_has_role(cube->design, role) ? cube->cells.codes[cube->design->at[role]][cell] : 0;
}

static inline bool eh_is_positive(const Cube *cube, Role role, size_t cell) {
    const Variable *variable = eh_variable_of(cube, role);
    return variable && variable->categories[eh_category_of(cube, role, cell)].is_positive;
}

/* Marks the named classes, and refuses or remarks on categories that suggest a mistake. */
void eh_cube_review(Cube *cube);

/* On a later pass, finds each row's cell of the cube. One per thread. */
typedef struct Sorter {
    const Cube *cube;
    Locator *locator;
    uint32_t *of_local;
    size_t known;
    Text scratch;
} Sorter;

Sorter eh_sorter(Arena *arena, const Cube *cube, const Column *columns);
/* Per row: its cell, or EH_NONE if the audit does not use the row. Valid until the next call. */
uint32_t *eh_sort_rows(Sorter *sorter, size_t rows);
_Noreturn void eh_fail_changed(void);
