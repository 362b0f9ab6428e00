/* One layer of a finished tally, by categories, with every row accounted for. It never changes. */
#pragma once

#include "cube/locator.h"
#include "cube/tally.h"
#include "cube/variable.h"
#include "measure/histogram.h"
#include "study/population.h"

/* Why no measure uses a row. The first cause that fits is the one counted. */
typedef enum Exclusion {
    USED,
    INCOMPLETE,
    NO_WEIGHT,
    NO_LABEL,
    NO_PREDICTION,
    EXCLUSION_COUNT
} Exclusion;

/* The last code of a cell whose rows would be USED so far, but have no score. */
enum { EH_UNSCORED = EXCLUSION_COUNT };

/* The cells of a column that have one spelling of missing. */
typedef struct MissingCells {
    const char *column, *text;
    double rows;
} MissingCells;

typedef struct Cube {
    Arena *arena;
    const Design *design;
    const Layer *layer;
    const Population *population; /* or NULL */

    /* Per axis. A prediction that is read like the label shares its variable. */
    Variable *variables[EH_MOST_DIMENSIONS];
    uint32_t *of_spelling[EH_MOST_DIMENSIONS]; /* per code of the layer: its category */

    /* In order of their categories. After the axes comes one more code, which keeps apart the rows
     * that are INCOMPLETE, have NO_WEIGHT or are EH_UNSCORED. */
    Cells cells;
    uint8_t *exclusions; /* per cell */
    /* The codes go on past `cells.count`, for groups that are declared or expected but may have no
     * rows. Each of those empty cells has an expected share. */
    size_t empty_count;
    double *expected_shares;

    const ScoreBin *bins; /* of the score, if there is one */
    size_t bin_count;
    ScoreTable scores; /* of the cells that are USED; those are its bins */

    double rows_read, rows_by_exclusion[EXCLUSION_COUNT], rows_added;
    MissingCells *missing; /* commonest first */
    size_t missing_count;
    Remarks notes;
} Cube;

/* Folds the layer's spellings into categories. Fails if no row can be used, or if the categories
 * show a mistake in the options. `name` is what errors call the data. The arena owns the result,
 * which borrows the layer and the population. */
const Cube *eh_cube(Arena *arena, const Layer *layer, const Population *population,
                    const char *name);

/* The part of the cube in which one axis has this category, such as one segment. It borrows the
 * cube's variables, and has no notes or list of missing cells of its own. */
const Cube *eh_slice(Arena *arena, const Cube *cube, size_t axis, uint32_t category);

/* The variable of the last axis with this role, or NULL if there is none. */
static inline const Variable *eh_variable_of(const Cube *cube, Role role) {
    return eh_has_role(cube->design, role) ? cube->variables[cube->design->at[role]] : NULL;
}

/* A cell's category on that axis, or 0 if there is none. */
static inline uint32_t eh_category_of(const Cube *cube, Role role, size_t cell) {
    return eh_has_role(cube->design, role) ? cube->cells.codes[cube->design->at[role]][cell] : 0;
}

/* Whether the rows of a cell have a score. */
static inline bool eh_cell_has_score(const Cube *cube, size_t cell) {
    return eh_has_role(cube->design, SCORE) &&
           cube->cells.codes[cube->design->axis_count][cell] == USED;
}

/* Whether there are scores, and all lie from 0 to 1. */
static inline bool eh_is_probability(const Cube *cube) {
    return cube->bin_count && cube->bins->least >= 0 &&
           cube->bins[cube->bin_count - 1].greatest <= 1;
}

/* On a later pass, finds each row's cell of the cube. Each thread needs its own. */
typedef struct Sorter {
    const Cube *cube;
    Locator *locator;
    uint32_t *of_local; /* per cell of the locator */
    size_t known;
    Text scratch;
} Sorter;

/* A sorter for a consumer whose first columns are the design's wants. */
Sorter eh_sorter(Arena *arena, const Cube *cube, const Column *columns);

/* Per row: its cell, or EH_NONE if the audit does not use the row. Valid until the next call. */
uint32_t *eh_sort_rows(Sorter *sorter, size_t rows);

/* Fails because a later pass met rows that the first did not. */
_Noreturn void eh_fail_changed(void);
