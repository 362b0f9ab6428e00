#include "cube/building.h"

#include "base/words.h"

bool eh_spells_missing(const Layer *layer, size_t d, uint32_t code) {
    return *eh_interned(&layer->spellings[d], code).data == EH_MISSING_KEY;
}

static const char *text_of(const Layer *layer, size_t d, uint32_t code) {
    return eh_interned(&layer->spellings[d], code).data + 1;
}

Exclusion eh_early_exclusion(const Layer *layer, const uint32_t *codes) {
    uint32_t complete = layer->design->at[COMPLETENESS];
    uint32_t weight = layer->design->at[WEIGHT];
    if (complete != EH_NONE && eh_spells_missing(layer, complete, codes[complete]))
        return INCOMPLETE;
    if (weight != EH_NONE && eh_spells_missing(layer, weight, codes[weight]))
        return NO_WEIGHT;
    return USED;
}

uint32_t eh_last_code(const Layer *layer, const uint32_t *codes) {
    Exclusion early = eh_early_exclusion(layer, codes);
    uint32_t score = layer->design->at[SCORE];
    if (early == USED && score != EH_NONE && eh_spells_missing(layer, score, codes[score]))
        return EH_UNSCORED;
    return early;
}

static Exclusion exclusion_in(uint32_t last_code) {
    return last_code == EH_UNSCORED ? USED : (Exclusion)last_code;
}

/* ---- Spellings ---- */

/* What the layer's cells hold, before they are folded. */
typedef struct Survey {
    uint32_t *last_codes; /* per cell */
    double **rows;        /* per dimension, per spelling */
    double rows_read;
    bool has_incomplete, has_others, keeps_some_apart;
} Survey;

/* Whether a row that is left out early still shows its value in a dimension. One without a weight
 * does in the facets, so that a group's losses can be counted. */
static bool shows_value(Exclusion exclusion, Role role) {
    if (exclusion == INCOMPLETE)
        return role == COMPLETENESS || role == SEGMENT;
    if (exclusion == NO_WEIGHT)
        return role == WEIGHT || role == SEGMENT || role == FACET;
    return true;
}

static Survey survey_layer(Arena *arena, const Layer *layer) {
    const Cells *cells = &layer->cells;
    Survey survey = {.last_codes = EH_NEW(arena, uint32_t, cells->count),
                     .rows = EH_NEW(arena, double *, cells->width)};
    for (size_t d = 0; d < cells->width; d++)
        survey.rows[d] = EH_NEW(arena, double, layer->spellings[d].count);

    for (size_t cell = 0; cell < cells->count; cell++) {
        uint32_t codes[EH_MOST_DIMENSIONS];
        for (size_t d = 0; d < cells->width; d++)
            codes[d] = cells->codes[d][cell];

        /* A cell whose count is 0 is set aside like an incomplete one, and adds nothing there. */
        double rows = eh_cell_frequency(cells, cell).rows;
        survey.last_codes[cell] = rows > 0 ? eh_last_code(layer, codes) : INCOMPLETE;
        Exclusion exclusion = exclusion_in(survey.last_codes[cell]);
        survey.rows_read += rows;
        survey.has_incomplete |= exclusion == INCOMPLETE;
        survey.keeps_some_apart |= survey.last_codes[cell] != USED;
        survey.has_others |= exclusion == USED;

        for (size_t d = 0; d < cells->width; d++)
            if (shows_value(exclusion, layer->design->dimensions[d].role))
                survey.rows[d][codes[d]] += rows;
    }
    return survey;
}

static int order_missing(const void *left, const void *right) {
    const MissingCells *a = left;
    const MissingCells *b = right;
    if (a->rows != b->rows)
        return EH_ORDER(b->rows, a->rows);
    int by_column = strcmp(a->column, b->column);
    return by_column ? by_column : strcmp(a->text, b->text);
}

/* A column may play two parts. */
static bool repeats_column(const Design *design, size_t d) {
    for (size_t earlier = 0; earlier < d; earlier++)
        if (design->dimensions[earlier].column == design->dimensions[d].column &&
            design->dimensions[earlier].role != BASELINE)
            return true;
    return false;
}

static void list_missing(Cube *cube, const Survey *survey) {
    const Design *design = cube->design;
    for (size_t d = 0; d < design->count; d++) {
        if (design->dimensions[d].role == BASELINE || repeats_column(design, d))
            continue;

        for (uint32_t code = 0; code < cube->layer->spellings[d].count; code++) {
            if (!eh_spells_missing(cube->layer, d, code) || survey->rows[d][code] <= 0)
                continue;
            MissingCells cells = {.column = design->dimensions[d].name,
                                  .text = text_of(cube->layer, d, code),
                                  .rows = survey->rows[d][code]};
            if (design->dimensions[d].role == COMPLETENESS) { /* which spells "COLUMN\nCELL" */
                cells.column = eh_copy_bytes(cube->arena, cells.text, strcspn(cells.text, "\n"));
                cells.text += strlen(cells.column) + 1;
            }
            EH_APPEND(cube->arena, cube->missing, cube->missing_count, cells);
        }
    }
    EH_SORT(cube->missing, cube->missing_count, order_missing);
}

/* Builds the one variable of the axes `first` to `last`. */
static void fold_spellings(Cube *cube, const Survey *survey, size_t first, size_t last) {
    const Layer *layer = cube->layer;
    Occurrence *seen = NULL;
    size_t count = 0;
    for (size_t d = first; d <= last; d++) {
        cube->of_spelling[d] = EH_NEW(cube->arena, uint32_t, layer->spellings[d].count);
        for (uint32_t code = 0; code < layer->spellings[d].count; code++) {
            cube->of_spelling[d][code] = EH_NONE;
            if (survey->rows[d][code] > 0 && !eh_spells_missing(layer, d, code))
                EH_APPEND(cube->arena, seen, count,
                          (Occurrence){.text = text_of(layer, d, code),
                                       .rows = survey->rows[d][code],
                                       .is_prediction = d > first,
                                       .category = &cube->of_spelling[d][code]});
        }
    }

    Strings expected = {0};
    if (cube->population && first < cube->design->facet_count)
        expected = cube->population->values[first];
    Variable *variable = eh_variable(cube->arena, cube->design, first, seen, count, expected);
    eh_free(seen);

    for (size_t d = first; d <= last; d++) {
        cube->variables[d] = variable;
        for (uint32_t code = 0; code < layer->spellings[d].count; code++)
            cube->of_spelling[d][code] = EH_MIN(cube->of_spelling[d][code], variable->count);
    }
}

/* ---- Cells ---- */

/* Sets `moved` to the cell that each of the layer's became. */
static Cells fold_cells(const Cube *cube, Arena *scratch, const Survey *survey, uint32_t **moved) {
    const Cells *raw = &cube->layer->cells;
    size_t axes = cube->design->axis_count;
    Cells folded = *raw; /* a view with the same sums, and other codes */
    folded.width = axes + 1;

    size_t radixes[EH_MOST_DIMENSIONS + 1];
    for (size_t d = 0; d < axes; d++) {
        Role role = cube->design->dimensions[d].role;
        uint32_t missing = cube->variables[d]->count;
        radixes[d] = (size_t)missing + 1;
        folded.codes[d] = eh_reserve(scratch, NULL, raw->count, sizeof(uint32_t));
        for (size_t cell = 0; cell < raw->count; cell++) {
            bool is_shown = shows_value(exclusion_in(survey->last_codes[cell]), role);
            folded.codes[d][cell] = is_shown ? cube->of_spelling[d][raw->codes[d][cell]] : missing;
        }
    }

    folded.codes[axes] = survey->last_codes;
    radixes[axes] = survey->keeps_some_apart ? EH_UNSCORED + 1 : 1;
    return eh_cells_compacted(cube->arena, &folded, radixes, moved);
}

static bool lacks(const Cube *cube, Role role, size_t cell) {
    const Variable *variable = eh_variable_of(cube, role);
    return variable && eh_category_of(cube, role, cell) == variable->count;
}

/* A row counts if any measure can use it. Clarify uses only those that have both outcomes. */
static Exclusion exclusion_of(const Cube *cube, size_t cell) {
    const Design *design = cube->design;
    Exclusion early = exclusion_in(cube->cells.codes[design->axis_count][cell]);
    if (early != USED)
        return early;

    bool has_label = eh_has_role(design, LABEL) && !lacks(cube, LABEL, cell);
    bool has_prediction = eh_has_role(design, PREDICTION) && !lacks(cube, PREDICTION, cell);
    bool label_suffices = !design->options->needs_both;
    bool prediction_suffices = label_suffices && !design->options->regression;
    if (eh_cell_has_score(cube, cell) && prediction_suffices)
        return USED;
    if (lacks(cube, LABEL, cell) && !(has_prediction && prediction_suffices))
        return NO_LABEL;
    if (lacks(cube, PREDICTION, cell) && !(has_label && label_suffices))
        return NO_PREDICTION;
    return USED;
}

static void account_for_rows(Cube *cube) {
    cube->exclusions = EH_NEW(cube->arena, uint8_t, cube->cells.count);
    for (size_t cell = 0; cell < cube->cells.count; cell++) {
        Exclusion exclusion = exclusion_of(cube, cell);
        Frequency frequency = eh_cell_frequency(&cube->cells, cell);
        cube->exclusions[cell] = (uint8_t)exclusion;
        cube->rows_read += frequency.rows;
        cube->rows_by_exclusion[exclusion] += frequency.rows;
        if (exclusion != INCOMPLETE && exclusion != NO_WEIGHT)
            cube->rows_added += frequency.rows - frequency.originals;
    }
}

/* Takes the scores of `count` cells, each of which became `moved[cell]` here, or else EH_NONE. */
static void take_scores(Cube *cube, const ScoreTable *scores, uint32_t *moved, size_t count) {
    for (size_t cell = 0; cell < count; cell++)
        if (moved[cell] != EH_NONE && cube->exclusions[moved[cell]] != USED)
            moved[cell] = EH_NONE;

    cube->scores = eh_scores_moved(cube->arena, scores, moved, cube->cells.count);
    cube->bins = cube->scores.bins;
    cube->bin_count = cube->scores.bin_count;
}

static void require_scores(const Cube *cube) {
    const Design *design = cube->design;
    if (eh_has_role(design, SCORE) && !cube->bin_count)
        eh_fail(EH_ERROR_INPUT,
                "column %s has no score in any row that counts; check the column, or see --missing",
                eh_say_value(cube->arena, design->dimensions[design->at[SCORE]].name));
}

/* Adds a cell without rows or values, and returns its position among all cells. */
static size_t add_empty_cell(Cube *cube, double expected_share) {
    size_t cell = cube->cells.count + cube->empty_count;
    eh_cells_reserve(&cube->cells, cell + 1);
    for (size_t d = 0; d < cube->design->axis_count; d++)
        cube->cells.codes[d][cell] = cube->variables[d]->count;
    EH_APPEND(cube->arena, cube->expected_shares, cube->empty_count, expected_share);
    return cell;
}

/* Every category of a facet then has a cell, and so is a group. */
static void add_absent_categories(Cube *cube, size_t d) {
    uint32_t count = cube->variables[d]->count;
    bool *is_present = EH_NEW(cube->arena, bool, count + 1U);
    for (size_t cell = 0; cell < cube->cells.count; cell++)
        is_present[cube->cells.codes[d][cell]] = true;

    for (uint32_t id = 0; id < count; id++) {
        if (is_present[id])
            continue;
        size_t cell = add_empty_cell(cube, 0);
        cube->cells.codes[d][cell] = id;
    }
    eh_free(is_present);
}

static void add_expected_group(Cube *cube, size_t row) {
    const Population *population = cube->population;
    size_t cell = add_empty_cell(cube, population->shares[row]);
    for (size_t d = 0; d < cube->design->facet_count; d++) {
        if (!population->values[d].count)
            continue;
        const char *value = population->values[d].items[row];
        uint32_t id = eh_variable_find(cube->variables[d], value);
        if (id == EH_NONE)
            id = eh_variable_require(cube->variables[d], "population", value);
        cube->cells.codes[d][cell] = id;
    }
}

static void add_empty_cells(Cube *cube) {
    for (size_t d = 0; d < cube->design->facet_count; d++)
        add_absent_categories(cube, d);
    for (size_t row = 0; cube->population && row < cube->population->count; row++)
        add_expected_group(cube, row);
}

_Noreturn static void fail_no_rows(const Cube *cube, const Survey *survey, const char *name) {
    if (survey->rows_read <= 0 || !cube->missing_count)
        eh_fail(EH_ERROR_INPUT, "%s has no rows%s", name,
                eh_has_role(cube->design, COUNT) ? " with a count above 0" : ", only a header");

    const MissingCells *worst = cube->missing;
    const char *advice = "check the column, or see --missing";
    if (survey->has_incomplete && cube->design->options->drop_incomplete)
        advice = "leave out --drop-incomplete, or see --missing";
    eh_fail(EH_ERROR_INPUT, "%s has no row that can be used: column %s is missing (%s) in %s; %s",
            name, eh_say_value(cube->arena, worst->column), eh_say_value(cube->arena, worst->text),
            eh_say_amount(cube->arena, worst->rows, "row"), advice);
}

const Cube *eh_cube(Arena *arena, const Layer *layer, const Population *population,
                    const char *name) {
    const Design *design = layer->design;
    Cube *cube = EH_NEW(arena, Cube, 1);
    *cube = (Cube){.arena = arena, .design = design, .layer = layer, .population = population};

    Arena *scratch = eh_arena(arena);
    Survey survey = survey_layer(scratch, layer);
    list_missing(cube, &survey);
    if (!survey.has_others)
        fail_no_rows(cube, &survey, name);

    for (size_t d = 0; d < design->axis_count; d++) {
        size_t first = d;
        if (design->dimensions[d].role == LABEL && design->shares_classes)
            d++; /* the prediction comes next */
        fold_spellings(cube, &survey, first, d);
    }

    uint32_t *moved;
    cube->cells = fold_cells(cube, scratch, &survey, &moved);
    account_for_rows(cube);
    if (cube->rows_by_exclusion[USED] <= 0)
        fail_no_rows(cube, &survey, name);
    take_scores(cube, &layer->scores, moved, layer->cells.count);
    require_scores(cube);
    eh_free(moved);
    eh_free(scratch);

    eh_cube_review(cube);
    add_empty_cells(cube);
    return cube;
}

const Cube *eh_slice(Arena *arena, const Cube *cube, size_t axis, uint32_t category) {
    Cube *slice = EH_NEW(arena, Cube, 1);
    *slice = (Cube){.arena = arena,
                    .design = cube->design,
                    .layer = cube->layer,
                    .population = cube->population,
                    .cells = eh_cells_like(arena, &cube->cells)};
    for (size_t d = 0; d < EH_MOST_DIMENSIONS; d++) {
        slice->variables[d] = cube->variables[d];
        slice->of_spelling[d] = cube->of_spelling[d];
    }

    uint32_t *moved = EH_NEW(arena, uint32_t, cube->cells.count);
    for (size_t cell = 0; cell < cube->cells.count; cell++) {
        bool is_inside = cube->cells.codes[axis][cell] == category;
        moved[cell] = is_inside ? (uint32_t)slice->cells.count : EH_NONE;
        if (is_inside)
            eh_cells_append(&slice->cells, &cube->cells, cell);
    }
    account_for_rows(slice);
    take_scores(slice, &cube->scores, moved, cube->cells.count);
    eh_free(moved);

    add_empty_cells(slice);
    return slice;
}
