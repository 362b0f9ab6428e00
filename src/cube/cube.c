#include "cube/cube.h"

#include "base/words.h"

static bool is_missing(const Tally *tally, size_t d, uint32_t code) {
    return *eh_interned(&tally->spellings[d], code).data == EH_MISSING_KEY;
}

/* USED here only means that the row is not dropped before folding. */
static Exclusion early_exclusion(const Tally *tally, const uint32_t *spellings) {
    const Design *design = tally->design;
    uint32_t complete = design->at[COMPLETENESS], weight = design->at[WEIGHT];
    if (complete != EH_NONE && is_missing(tally, complete, spellings[complete]))
        return INCOMPLETE;
    return weight != EH_NONE && is_missing(tally, weight, spellings[weight]) ? NO_WEIGHT : USED;
}

/* Drops the cells of incomplete and weightless rows, and counts the rows of each spelling. */
static void sift_cells(Cube *cube, Tally *tally, double **rows, double **unweighted) {
    Cells *cells = &tally->cells;
    size_t kept = 0;
    for (size_t cell = 0; cell < cells->count; cell++) {
        uint32_t spellings[EH_MOST_DIMENSIONS];
        for (size_t d = 0; d < cells->width; d++)
            spellings[d] = cells->codes[d][kept] = cells->codes[d][cell];
        Frequency frequency = eh_cell_frequency(cells, cell);
        eh_set_cell_frequency(cells, kept, frequency);
        if (cells->has_moments)
            cells->moments[kept] = cells->moments[cell];
        Exclusion exclusion = early_exclusion(tally, spellings);
        Role cause = exclusion == INCOMPLETE ? COMPLETENESS : WEIGHT;
        cube->rows_read += frequency.rows;
        if (exclusion != USED) {
            cube->rows_by_exclusion[exclusion] += frequency.rows;
            rows[tally->design->at[cause]][spellings[tally->design->at[cause]]] += frequency.rows;
        }
        for (size_t d = 0; exclusion == USED && d < cells->width; d++)
            rows[d][spellings[d]] += frequency.rows;
        for (size_t d = 0; exclusion == NO_WEIGHT && d < tally->design->facet_count; d++) {
            rows[d][spellings[d]] += frequency.rows;
            unweighted[d][spellings[d]] += frequency.rows;
        }
        kept += exclusion == USED && frequency.rows > 0;
    }
    cells->count = kept;
}

static int order_missing(const void *left, const void *right) {
    const MissingCells *a = left, *b = right;
    int order = strcmp(a->column, b->column);
    return a->rows != b->rows ? EH_ORDER(b->rows, a->rows)
           : order            ? order
                              : strcmp(a->text, b->text);
}

static void list_missing(Cube *cube, double *const *rows) {
    const Design *design = cube->design;
    for (size_t d = 0; d < design->count; d++) {
        const Interner *spellings = &cube->tally->spellings[d];
        bool listed = false; /* a column may play two parts */
        for (size_t earlier = 0; earlier < d; earlier++)
            listed |= design->dimensions[earlier].column == design->dimensions[d].column;
        for (uint32_t code = 0; code < spellings->count && !listed; code++) {
            if (!is_missing(cube->tally, d, code) || rows[d][code] <= 0)
                continue;
            const char *text = eh_interned(spellings, code).data + 1,
                       *column = design->dimensions[d].name;
            if (design->dimensions[d].role == COMPLETENESS) {
                column = eh_copy_bytes(cube->arena, text, strcspn(text, "\n"));
                text += strlen(column) + 1;
            }
            EH_APPEND(cube->arena, cube->missing, cube->missing_count,
                      (MissingCells){column, text, rows[d][code]});
        }
    }
    EH_SORT(cube->missing, cube->missing_count, order_missing);
}

/* Builds the variable for dimensions `first` to `last`. */
static void fold_spellings(Cube *cube, size_t first, size_t last, double *const *rows) {
    Occurrence *seen = NULL;
    size_t count = 0;
    for (size_t d = first; d <= last; d++) {
        const Interner *spellings = &cube->tally->spellings[d];
        cube->of_spelling[d] = EH_NEW(cube->arena, uint32_t, spellings->count);
        for (uint32_t code = 0; code < spellings->count; code++) {
            cube->of_spelling[d][code] = EH_NONE;
            if (rows[d][code] > 0 && !is_missing(cube->tally, d, code))
                EH_APPEND(cube->arena, seen, count,
                          (Occurrence){eh_interned(spellings, code).data + 1, rows[d][code],
                                       d > first, &cube->of_spelling[d][code]});
        }
    }
    Variable *variable =
        eh_variable(cube->arena, cube->design, &cube->design->dimensions[first], seen, count);
    for (size_t d = first; d <= last; d++) {
        cube->variables[d] = variable;
        for (uint32_t code = 0; code < cube->tally->spellings[d].count; code++)
            cube->of_spelling[d][code] = EH_MIN(cube->of_spelling[d][code], variable->count);
    }
    eh_free(seen);
}

static bool lacks(const Cube *cube, Role role, size_t cell) {
    const Variable *variable = eh_variable_of(cube, role);
    return variable && eh_category_of(cube, role, cell) == variable->count;
}

/* A row counts if any measure can use it. Clarify uses only those that have both outcomes. */
static Exclusion exclusion_of(const Cube *cube, size_t cell) {
    const Design *design = cube->design;
    bool has_label = eh_has_role(design, LABEL) && !lacks(cube, LABEL, cell);
    bool has_prediction = eh_has_role(design, PREDICTION) && !lacks(cube, PREDICTION, cell);
    bool prediction_suffices = !design->options->needs_both && !design->options->regression;
    bool label_suffices = !design->options->needs_both;

    if (lacks(cube, LABEL, cell) && !(has_prediction && prediction_suffices))
        return NO_LABEL;
    if (lacks(cube, PREDICTION, cell) && !(has_label && label_suffices))
        return NO_PREDICTION;
    return USED;
}

/* Takes the rows without a weight from each facet's spellings to its categories. */
static void fold_unweighted(Cube *cube, double *const *unweighted) {
    for (size_t d = 0; d < cube->design->facet_count; d++) {
        cube->unweighted[d] = EH_NEW(cube->arena, double, cube->variables[d]->count + 1U);
        for (uint32_t code = 0; code < cube->tally->spellings[d].count; code++)
            cube->unweighted[d][cube->of_spelling[d][code]] += unweighted[d][code];
    }
}

static void fold_cells(Cube *cube, Tally *tally) {
    Cells *cells = &cube->cells;
    *cells = tally->cells;
    tally->cells.count = 0;
    cells->width = cube->design->categorical_count;
    size_t radixes[EH_MOST_DIMENSIONS];
    for (size_t d = 0; d < cells->width; d++) {
        assert(cube->variables[d]);
        radixes[d] = (size_t)cube->variables[d]->count + 1;
        for (size_t cell = 0; cell < cells->count; cell++)
            cells->codes[d][cell] = cube->of_spelling[d][cells->codes[d][cell]];
    }
    eh_cells_compact(cells, radixes);
    cube->exclusions = EH_NEW(cube->arena, uint8_t, cells->count);
    for (size_t cell = 0; cell < cells->count; cell++) {
        Exclusion exclusion = exclusion_of(cube, cell);
        cube->exclusions[cell] = (uint8_t)exclusion;
        Frequency frequency = eh_cell_frequency(cells, cell);
        cube->rows_by_exclusion[exclusion] += frequency.rows;
        cube->rows_added += frequency.rows - frequency.originals;
    }
}

_Noreturn static void fail_no_rows(const Cube *cube, const char *name) {
    if (cube->rows_read <= 0 || !cube->missing_count)
        eh_fail(EH_ERROR_INPUT, "%s has no rows%s", name,
                eh_has_role(cube->design, COUNT) ? " with a count above 0" : ", only a header");
    const MissingCells *worst = cube->missing;
    eh_fail(EH_ERROR_INPUT, "%s has no row that can be used: column %s is missing (%s) in %s; %s",
            name, eh_say_value(cube->arena, worst->column), eh_say_value(cube->arena, worst->text),
            eh_say_amount(cube->arena, worst->rows, "row"),
            cube->rows_by_exclusion[INCOMPLETE] > 0
                ? "leave out --drop-incomplete, or see --missing"
                : "check the column, or see --missing");
}

Cube *eh_cube(Arena *arena, Tally *tally, const char *name) {
    const Design *design = tally->design;
    Cube *cube = EH_NEW(arena, Cube, 1);
    *cube = (Cube){.arena = arena, .design = design, .tally = tally};
    double **rows = EH_NEW(arena, double *, design->count);
    double **unweighted = EH_NEW(arena, double *, design->count);
    for (size_t d = 0; d < design->count; d++) {
        rows[d] = EH_NEW(arena, double, tally->spellings[d].count);
        unweighted[d] = EH_NEW(arena, double, tally->spellings[d].count);
    }
    sift_cells(cube, tally, rows, unweighted);
    list_missing(cube, rows);
    if (!tally->cells.count)
        fail_no_rows(cube, name);
    for (size_t d = 0, last; d < design->categorical_count; d = last + 1) {
        last = d + (design->dimensions[d].role == LABEL && design->shares_classes);
        fold_spellings(cube, d, last, rows);
    }
    fold_cells(cube, tally);
    fold_unweighted(cube, unweighted);
    if (cube->rows_by_exclusion[USED] <= 0)
        fail_no_rows(cube, name);
    eh_cube_review(cube);
    return cube;
}

void eh_fail_changed(void) {
    eh_fail(EH_ERROR_INPUT,
            "the data changed while it was being read; try again once it is complete");
}

Sorter eh_sorter(Arena *arena, const Cube *cube, const Column *columns) {
    return (Sorter){cube, eh_locator(arena, cube->design, columns), .scratch = {.arena = arena}};
}

static uint32_t find_cell(const Cells *cells, const uint32_t *categories) {
    for (size_t low = 0, high = cells->count; low < high;) {
        size_t middle = (low + high) / 2, d = 0;
        while (d < cells->width && cells->codes[d][middle] == categories[d])
            d++;
        if (d == cells->width)
            return (uint32_t)middle;
        if (cells->codes[d][middle] < categories[d])
            low = middle + 1;
        else
            high = middle;
    }
    return EH_NONE;
}

static uint32_t classify(Sorter *sorter, size_t local) {
    const Cube *cube = sorter->cube;
    size_t width = cube->design->count;
    uint32_t codes[EH_MOST_DIMENSIONS] = {0};
    for (size_t d = 0; d < width; d++) {
        Span key = eh_spelling_key(
            sorter->locator, d, sorter->locator->cell_codes[local * width + d], &sorter->scratch);
        if ((codes[d] = eh_interner_find(&cube->tally->spellings[d], key)) == EH_NONE)
            eh_fail_changed();
    }
    if (early_exclusion(cube->tally, codes) != USED)
        return EH_NONE;
    for (size_t d = 0; d < cube->cells.width; d++)
        codes[d] = cube->of_spelling[d][codes[d]];
    uint32_t cell = find_cell(&cube->cells, codes);
    return cell != EH_NONE && cube->exclusions[cell] == USED ? cell : EH_NONE;
}

uint32_t *eh_sort_rows(Sorter *sorter, size_t rows) {
    Locator *locator = sorter->locator;
    eh_locate(locator, rows);
    EH_RESERVE(locator->arena, sorter->of_local, locator->cell_count);
    for (; sorter->known < locator->cell_count; sorter->known++)
        sorter->of_local[sorter->known] = classify(sorter, sorter->known);
    for (size_t row = 0; row < rows; row++)
        locator->ids[row] = sorter->of_local[locator->ids[row]];
    return locator->ids;
}
