#include "cube/census.h"

#include "base/words.h"

static bool is_missing(const Tally *tally, size_t d, uint32_t code) {
    return *eh_interned(&tally->spellings[d], code).data == EH_MISSING_KEY;
}

/* USED here only means that the row is not dropped before folding. */
static Fate early_fate(const Tally *tally, const uint32_t *spellings) {
    const Design *design = tally->design;
    uint32_t complete = design->at[COMPLETENESS], weight = design->at[WEIGHT];
    if (complete != EH_NONE && is_missing(tally, complete, spellings[complete]))
        return INCOMPLETE;
    return weight != EH_NONE && is_missing(tally, weight, spellings[weight]) ? NO_WEIGHT : USED;
}

/* Drops the cells of incomplete and weightless rows, and counts the rows of each spelling. */
static void sift_cells(Census *census, Tally *tally, double **rows, double **unweighted) {
    Cells *cells = &tally->cells;
    size_t kept = 0;
    for (size_t cell = 0; cell < cells->count; cell++) {
        uint32_t spellings[EH_MOST_DIMENSIONS];
        for (size_t d = 0; d < cells->width; d++)
            spellings[d] = cells->codes[d][kept] = cells->codes[d][cell];
        Mass mass = eh_cell_mass(cells, cell);
        eh_set_cell_mass(cells, kept, mass);
        if (cells->has_moments)
            cells->moments[kept] = cells->moments[cell];
        Fate fate = early_fate(tally, spellings);
        Role cause = fate == INCOMPLETE ? COMPLETENESS : WEIGHT;
        census->rows_read += mass.rows;
        if (fate != USED) {
            census->rows_by_fate[fate] += mass.rows;
            rows[tally->design->at[cause]][spellings[tally->design->at[cause]]] += mass.rows;
        }
        for (size_t d = 0; fate == USED && d < cells->width; d++)
            rows[d][spellings[d]] += mass.rows;
        for (size_t d = 0; fate == NO_WEIGHT && d < tally->design->facet_count; d++) {
            rows[d][spellings[d]] += mass.rows;
            unweighted[d][spellings[d]] += mass.rows;
        }
        kept += fate == USED && mass.rows > 0;
    }
    cells->count = kept;
}

static int order_missing(const void *left, const void *right) {
    const MissingSpelling *a = left, *b = right;
    int order = strcmp(a->column, b->column);
    return a->rows != b->rows ? EH_ORDER(b->rows, a->rows)
           : order            ? order
                              : strcmp(a->text, b->text);
}

static void list_missing(Census *census, double *const *rows) {
    const Design *design = census->design;
    for (size_t d = 0; d < design->count; d++) {
        const Interner *spellings = &census->tally->spellings[d];
        bool listed = false; /* a column may play two parts */
        for (size_t earlier = 0; earlier < d; earlier++)
            listed |= design->dimensions[earlier].column == design->dimensions[d].column;
        for (uint32_t code = 0; code < spellings->count && !listed; code++) {
            if (!is_missing(census->tally, d, code) || rows[d][code] <= 0)
                continue;
            const char *text = eh_interned(spellings, code).data + 1,
                       *column = design->dimensions[d].name;
            if (design->dimensions[d].role == COMPLETENESS) {
                column = eh_copy_bytes(census->arena, text, strcspn(text, "\n"));
                text += strlen(column) + 1;
            }
            EH_APPEND(census->arena, census->missing, census->missing_count,
                      (MissingSpelling){column, text, rows[d][code]});
        }
    }
    EH_SORT(census->missing, census->missing_count, order_missing);
}

/* Builds the variable for dimensions `first` to `last`. */
static void fold_spellings(Census *census, size_t first, size_t last, double *const *rows) {
    Occurrence *seen = NULL;
    size_t count = 0;
    for (size_t d = first; d <= last; d++) {
        const Interner *spellings = &census->tally->spellings[d];
        census->of_spelling[d] = EH_NEW(census->arena, uint32_t, spellings->count);
        for (uint32_t code = 0; code < spellings->count; code++) {
            census->of_spelling[d][code] = EH_NONE;
            if (rows[d][code] > 0 && !is_missing(census->tally, d, code))
                EH_APPEND(census->arena, seen, count,
                          (Occurrence){eh_interned(spellings, code).data + 1, rows[d][code],
                                       d > first, &census->of_spelling[d][code]});
        }
    }
    Variable *variable =
        eh_variable(census->arena, census->design, &census->design->dimensions[first], seen, count);
    for (size_t d = first; d <= last; d++) {
        census->variables[d] = variable;
        for (uint32_t code = 0; code < census->tally->spellings[d].count; code++)
            census->of_spelling[d][code] = EH_MIN(census->of_spelling[d][code], variable->count);
    }
    eh_free(seen);
}

static bool lacks(const Census *census, Role role, size_t cell) {
    const Variable *variable = eh_variable_of(census, role);
    return variable && eh_category_of(census, role, cell) == variable->count;
}

/* A row counts if any measure can use it. Clarify uses only those that have both outcomes. */
static Fate fate_of(const Census *census, size_t cell) {
    const Design *design = census->design;
    bool has_label = eh_has_role(design, LABEL) && !lacks(census, LABEL, cell);
    bool has_prediction = eh_has_role(design, PREDICTION) && !lacks(census, PREDICTION, cell);
    bool prediction_suffices = !design->options->needs_both && !design->options->regression;
    bool label_suffices = !design->options->needs_both;

    if (lacks(census, LABEL, cell) && !(has_prediction && prediction_suffices))
        return NO_LABEL;
    if (lacks(census, PREDICTION, cell) && !(has_label && label_suffices))
        return NO_PREDICTION;
    return USED;
}

/* Takes the rows without a weight from each facet's spellings to its categories. */
static void fold_unweighted(Census *census, double *const *unweighted) {
    for (size_t d = 0; d < census->design->facet_count; d++) {
        census->unweighted[d] = EH_NEW(census->arena, double, census->variables[d]->count + 1U);
        for (uint32_t code = 0; code < census->tally->spellings[d].count; code++)
            census->unweighted[d][census->of_spelling[d][code]] += unweighted[d][code];
    }
}

static void fold_cells(Census *census, Tally *tally) {
    Cells *cells = &census->cells;
    *cells = tally->cells;
    tally->cells.count = 0;
    cells->width = census->design->categorical_count;
    size_t radixes[EH_MOST_DIMENSIONS];
    for (size_t d = 0; d < cells->width; d++) {
        assert(census->variables[d]);
        radixes[d] = (size_t)census->variables[d]->count + 1;
        for (size_t cell = 0; cell < cells->count; cell++)
            cells->codes[d][cell] = census->of_spelling[d][cells->codes[d][cell]];
    }
    eh_cells_compact(cells, radixes);
    census->fates = EH_NEW(census->arena, uint8_t, cells->count);
    for (size_t cell = 0; cell < cells->count; cell++) {
        Fate fate = fate_of(census, cell);
        census->fates[cell] = (uint8_t)fate;
        Mass mass = eh_cell_mass(cells, cell);
        census->rows_by_fate[fate] += mass.rows;
        census->rows_added += mass.rows - mass.originals;
    }
}

_Noreturn static void fail_no_rows(const Census *census, const char *name) {
    if (census->rows_read <= 0 || !census->missing_count)
        eh_fail(EH_ERROR_INPUT, "%s has no rows%s", name,
                eh_has_role(census->design, COUNT) ? " with a count above 0" : ", only a header");
    const MissingSpelling *worst = census->missing;
    eh_fail(EH_ERROR_INPUT, "%s has no row that can be used: column %s is missing (%s) in %s; %s",
            name, eh_say_value(census->arena, worst->column),
            eh_say_value(census->arena, worst->text),
            eh_say_amount(census->arena, worst->rows, "row"),
            census->rows_by_fate[INCOMPLETE] > 0 ? "leave out --drop-incomplete, or see --missing"
                                                 : "check the column, or see --missing");
}

Census *eh_census(Arena *arena, Tally *tally, const char *name) {
    const Design *design = tally->design;
    Census *census = EH_NEW(arena, Census, 1);
    *census = (Census){.arena = arena, .design = design, .tally = tally};
    double **rows = EH_NEW(arena, double *, design->count);
    double **unweighted = EH_NEW(arena, double *, design->count);
    for (size_t d = 0; d < design->count; d++) {
        rows[d] = EH_NEW(arena, double, tally->spellings[d].count);
        unweighted[d] = EH_NEW(arena, double, tally->spellings[d].count);
    }
    sift_cells(census, tally, rows, unweighted);
    list_missing(census, rows);
    if (!tally->cells.count)
        fail_no_rows(census, name);
    for (size_t d = 0, last; d < design->categorical_count; d = last + 1) {
        last = d + (design->dimensions[d].role == LABEL && design->shares_classes);
        fold_spellings(census, d, last, rows);
    }
    fold_cells(census, tally);
    fold_unweighted(census, unweighted);
    if (census->rows_by_fate[USED] <= 0)
        fail_no_rows(census, name);
    eh_census_review(census);
    return census;
}

void eh_fail_changed(void) {
    eh_fail(EH_ERROR_INPUT,
            "the data changed while it was being read; try again once it is complete");
}

Sorter eh_sorter(Arena *arena, const Census *census, const Column *columns) {
    return (Sorter){census, eh_locator(arena, census->design, columns),
                    .scratch = {.arena = arena}};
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
    const Census *census = sorter->census;
    size_t width = census->design->count;
    uint32_t codes[EH_MOST_DIMENSIONS] = {0};
    for (size_t d = 0; d < width; d++) {
        Span key = eh_spelling_key(
            sorter->locator, d, sorter->locator->cell_codes[local * width + d], &sorter->scratch);
        if ((codes[d] = eh_interner_find(&census->tally->spellings[d], key)) == EH_NONE)
            eh_fail_changed();
    }
    if (early_fate(census->tally, codes) != USED)
        return EH_NONE;
    for (size_t d = 0; d < census->cells.width; d++)
        codes[d] = census->of_spelling[d][codes[d]];
    uint32_t cell = find_cell(&census->cells, codes);
    return cell != EH_NONE && census->fates[cell] == USED ? cell : EH_NONE;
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
