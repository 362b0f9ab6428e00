#include "assess/analysis.h"

#include "cube/favourable.h"

enum { MOST_LISTED_COLUMNS = 3, PARALLEL_WORK = 4000 };

static unsigned needs_met(const Cube *cube) {
    const StudyOptions *options = cube->design->options;
    const Variable *label = eh_variable_of(cube, LABEL);
    bool has_model = eh_has_role(cube->design, PREDICTION);
    bool has_classes = label && !options->regression;
    bool has_positive = options->positives.count || options->label_cut || (has_model && !label);

    unsigned has = 0;
    if (has_classes)
        has |= NEEDS_CLASSES;
    if (has_positive)
        has |= NEEDS_POSITIVE;
    if (has_classes && cube->design->shares_classes && (label->count > 2 || !has_positive))
        has |= NEEDS_MANY_CLASSES;
    if (has_model)
        has |= NEEDS_PREDICTION;
    if (eh_has_role(cube->design, SCORE))
        has |= NEEDS_SCORE;
    if (options->strata.count)
        has |= NEEDS_STRATA;
    if (options->population)
        has |= NEEDS_POPULATION;
    if (options->regression)
        has |= NEEDS_REGRESSION;
    if (options->flip_test)
        has |= NEEDS_FLIP_TEST;
    if (options->clarify_flip_test)
        has |= NEEDS_CLARIFY_FLIP_TEST;
    return has;
}

static void account_for_rows(Arena *arena, Audit *audit, const Cube *cube) {
    const Design *design = cube->design;
    const double *rows = cube->rows_by_exclusion;
    audit->rows_read = cube->rows_read;
    audit->rows_used = rows[USED];
    audit->rows_added = cube->rows_added;
    audit->rows_incomplete = rows[INCOMPLETE];
    audit->dropped = (RowsWithout){
        .label = rows[NO_LABEL], .prediction = rows[NO_PREDICTION], .weight = rows[NO_WEIGHT]};
    audit->is_exact =
        !eh_has_role(design, WEIGHT) && !eh_has_role(design, ADDED_WEIGHT) && cube->rows_added <= 0;

    for (size_t i = 0; i < cube->missing_count; i++) {
        const MissingCells *cells = &cube->missing[i];
        EH_APPEND(
            arena, audit->missing, audit->missing_count,
            (MissingSpelling){.column = cells->column, .text = cells->text, .rows = cells->rows});
    }

    for (size_t d = 0; d < design->axis_count; d++) {
        const Variable *variable = cube->variables[d];
        bool is_own =
            variable->dimension == &design->dimensions[d] && design->dimensions[d].role != BASELINE;
        for (size_t i = 0; is_own && i < variable->merge_count; i++)
            EH_APPEND(arena, audit->merges, audit->merge_count,
                      (Merge){.column = variable->dimension->name,
                              .value = variable->merges[i].name,
                              .spellings = variable->merges[i].spellings});
    }
}

/* The threshold that turns the score into the prediction, or NaN. */
static double score_cut(const Design *design) {
    if (!eh_has_role(design, SCORE) || !eh_has_role(design, PREDICTION))
        return NAN;

    const Dimension *prediction = &design->dimensions[design->at[PREDICTION]];
    bool is_cut_score = prediction->column == design->dimensions[design->at[SCORE]].column &&
                        prediction->cut.edge_count == 1;
    return is_cut_score ? prediction->cut.edges[0] : NAN;
}

static Audit *new_audit(Arena *arena, const Cube *cube, const Dataset *dataset) {
    const Design *design = cube->design;
    Audit *audit = EH_NEW(arena, Audit, 1);
    *audit = (Audit){.inputs = eh_dataset_inputs(arena, dataset),
                     .paths = dataset->paths,
                     .has = needs_met(cube),
                     .is_adverse = design->options->is_adverse,
                     .score = design->model.score,
                     .score_cut = score_cut(design),
                     .min_group = design->options->min_group};
    account_for_rows(arena, audit, cube);
    eh_add_remarks(arena, &audit->notes, dataset->notes);
    eh_add_remarks(arena, &audit->notes, cube->notes);

    for (size_t d = 0; d < design->count; d++)
        if (design->dimensions[d].role == STRATUM)
            eh_strings_add(arena, &audit->strata, design->dimensions[d].name);

    const Variable *label = eh_variable_of(cube, LABEL);
    audit->label = label ? label->dimension->name : NULL;
    for (uint32_t k = 0; label && eh_audit_has(audit, NEEDS_CLASSES) && k < label->count; k++) {
        eh_strings_add(arena, &audit->classes, label->categories[k].name);
        if (label->categories[k].is_positive)
            eh_strings_add(arena, &audit->positives, label->categories[k].name);
    }
    return audit;
}

static MeasureSet select_measures(Arena *arena, Scope scope, unsigned has) {
    MeasureSet set = {EH_NEW(arena, const Measure *, eh_measure_count()), 0};
    for (size_t i = 0; i < eh_measure_count(); i++)
        if (eh_measure(i)->scopes & scope && !(eh_measure(i)->needs & ~has))
            set.items[set.count++] = eh_measure(i);
    return set;
}

/* Classes get measures of their own unless a named one already tells two apart. */
static MeasureSet select_class_measures(const Analysis *analysis, unsigned has, bool is_whole) {
    size_t classes = analysis->audit->classes.count;
    if (!classes || (classes <= 2 && has & NEEDS_POSITIVE))
        return (MeasureSet){0};

    has |= NEEDS_POSITIVE;
    if (!(has & NEEDS_MANY_CLASSES))
        has &= ~(unsigned)NEEDS_PREDICTION;
    MeasureSet all = select_measures(analysis->arena, OF_CLASS, has);
    MeasureSet kept = {.items = all.items};
    for (size_t i = 0; i < all.count; i++)
        if (!is_whole || all.items[i]->scopes & OF_DATASET)
            kept.items[kept.count++] = all.items[i];
    return kept;
}

static void choose_measures(const Analysis *analysis, const FacetSums *sums) {
    Facet *facet = sums->facet;
    unsigned has = analysis->audit->has;
    for (size_t i = 0; i < facet->columns.count; i++)
        if (analysis->cube->population &&
            !analysis->cube->population->values[sums->dimensions[i]].count)
            has &= ~(unsigned)NEEDS_POPULATION;
    if (facet->columns.count > 1)
        has &= ~(unsigned)(NEEDS_FLIP_TEST | NEEDS_CLARIFY_FLIP_TEST);

    bool is_whole = !facet->columns.count;
    facet->measures = select_measures(analysis->arena, is_whole ? 0 : OF_FACET, has);
    facet->group_measures = select_measures(analysis->arena, is_whole ? OF_DATASET : OF_GROUP, has);
    facet->class_measures = select_class_measures(analysis, has, is_whole);
}

/* Sets up the next facet, which is the whole dataset after the last. `columns` has a bit for each
 * of the design's facets. */
static void add_facet(const Analysis *analysis, uint64_t columns) {
    Audit *audit = analysis->audit;
    FacetSums *sums = &analysis->assessment->facets[audit->facet_count];
    Facet *facet = columns ? &audit->facets[audit->facet_count++] : &audit->whole;
    *sums = (FacetSums){.facet = facet,
                        .results = eh_arena(analysis->arena),
                        .scratch = eh_arena(analysis->assessment->scratch)};

    for (size_t d = 0; d < EH_MOST_FACETS; d++)
        if (columns >> d & 1) {
            sums->dimensions[facet->columns.count] = d;
            eh_strings_add(analysis->arena, &facet->columns,
                           analysis->cube->design->dimensions[d].name);
        }
    sums->lists_groups = facet->columns.count <= MOST_LISTED_COLUMNS;
    choose_measures(analysis, sums);
}

/* Each column, each pair, all together, and none. */
static void list_facets(const Analysis *analysis) {
    size_t count = analysis->cube->design->facet_count;
    size_t most = count * (count + 1) / 2 + 1;
    analysis->audit->facets = EH_NEW(analysis->arena, Facet, most);
    analysis->assessment->facets = EH_NEW(analysis->assessment->scratch, FacetSums, most + 1);

    for (size_t a = 0; a < count; a++)
        add_facet(analysis, 1ULL << a);
    for (size_t a = 0; a < count; a++)
        for (size_t b = a + 1; b < count; b++)
            add_facet(analysis, 1ULL << a | 1ULL << b);
    if (count > 2)
        add_facet(analysis, (1ULL << count) - 1);
    add_facet(analysis, 0);
}

typedef struct FacetWork {
    const Analysis *analysis;
    void (*step)(const Analysis *, FacetSums *);
} FacetWork;

static void work_on_facets(void *context, Arena *scratch, size_t from, size_t to) {
    const FacetWork *work = context;
    (void)scratch;
    for (size_t f = from; f < to; f++)
        work->step(work->analysis, &work->analysis->assessment->facets[f]);
}

static void for_each_facet(const Analysis *analysis, void (*step)(const Analysis *, FacetSums *)) {
    size_t count = analysis->audit->facet_count + 1;
    size_t per_task = count * analysis->cell_count < PARALLEL_WORK ? count : 1;
    eh_parallel_for(analysis->cube->design->reading->machine, count, per_task, work_on_facets,
                    &(FacetWork){.analysis = analysis, .step = step});
}

static void index_columns(Analysis *analysis, Arena *scratch) {
    const Cube *cube = analysis->cube;
    Ranking all_alike = eh_ranking(scratch, analysis->cell_count);
    for (size_t d = 0; d < cube->design->facet_count; d++) {
        const Variable *variable = cube->variables[d];
        analysis->by_column[d] =
            eh_refine(scratch, all_alike, cube->cells.codes[d], variable->count + 1U);
        analysis->is_unknown[d] = EH_NEW(scratch, bool, variable->count);
        for (uint32_t id = 0; id < variable->count; id++)
            analysis->is_unknown[d][id] =
                id != variable->reference && eh_sounds_unknown(variable->categories[id].name);
    }
}

Assessment *eh_assess(Arena *arena, const Cube *cube, Dataset *dataset, GivenOptions options) {
    Audit *audit = new_audit(arena, cube, dataset);
    audit->options = options;
    Assessment *assessment = EH_NEW(arena, Assessment, 1);
    *assessment = (Assessment){.scratch = eh_arena(arena),
                               .audit = audit,
                               .cube = cube,
                               .is_rebalanced = eh_has_role(cube->design, ADDED_WEIGHT) ||
                                                eh_has_role(cube->design, PARENT),
                               .column_count = cube->design->facet_count};
    Analysis analysis = {.arena = arena,
                         .audit = audit,
                         .assessment = assessment,
                         .cube = cube,
                         .cell_count = cube->cells.count + cube->empty_count};

    Arena *scratch = eh_arena(arena);
    index_columns(&analysis, scratch);
    if (audit->strata.count)
        analysis.strata = eh_strata(&analysis, scratch);
    const Coverage *coverage = eh_coverage(&analysis, scratch);
    list_facets(&analysis);
    for (size_t f = 0; f < audit->facet_count; f++)
        eh_list_gaps(coverage, arena, &assessment->facets[f]);
    for_each_facet(&analysis, eh_count_facet);
    eh_free(scratch);

    if (audit->has & (NEEDS_FLIP_TEST | NEEDS_CLARIFY_FLIP_TEST))
        eh_run_flip_test(&analysis, dataset);
    for_each_facet(&analysis, eh_measure_facet);
    if (audit->score)
        eh_describe_scores(&analysis);
    eh_take_notes(arena, assessment);
    eh_summarise(arena, assessment);
    return assessment;
}
