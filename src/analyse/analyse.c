#include "analyse/analyse.h"

enum { MOST_LISTED_COLUMNS = 3, PARALLEL_WORK = 4000 };

static unsigned needs_met(const Census *census) {
    const Settings *s = census->design->settings;
    const Variable *label = eh_variable_of(census, LABEL);
    bool has_classes = label && !s->regression, has_positive = s->positives.count || s->label_cut;
    bool many_classes =
        has_classes && census->design->shares_classes && (label->count > 2 || !has_positive);
    return (has_classes ? NEEDS_CLASSES : 0) | (has_positive ? NEEDS_POSITIVE : 0) |
           (s->prediction ? NEEDS_PREDICTION : 0) | (s->strata.count ? NEEDS_STRATA : 0) |
           (s->population ? NEEDS_POPULATION : 0) | (s->regression ? NEEDS_REGRESSION : 0) |
           (many_classes ? NEEDS_MANY_CLASSES : 0) | (s->flip_test ? NEEDS_FLIP_TEST : 0) |
           (s->clarify_flip_test ? NEEDS_CLARIFY_FLIP_TEST : 0);
}

static Audit *new_audit(Arena *arena, const Census *census, const Dataset *dataset) {
    const Design *design = census->design;
    Audit *audit = EH_NEW(arena, Audit, 1);
    *audit = (Audit){design->settings,
                     census,
                     .inputs = eh_dataset_inputs(arena, dataset),
                     .paths = dataset->paths,
                     .has = needs_met(census),
                     .rows_used = census->rows_by_fate[USED],
                     .notes = dataset->notes};
    audit->is_exact = !eh_has_role(design, WEIGHT) && !eh_has_role(design, ADDED_WEIGHT) &&
                      census->rows_added <= 0;

    const Variable *label = eh_variable_of(census, LABEL);
    audit->label = label ? label->dimension->name : NULL;
    for (uint32_t k = 0; label && eh_audit_has(audit, NEEDS_CLASSES) && k < label->count; k++) {
        eh_strings_add(arena, &audit->classes, label->categories[k].name);
        if (label->categories[k].is_positive)
            eh_strings_add(arena, &audit->positives, label->categories[k].name);
    }
    return audit;
}

/* An empty cell with no value in any dimension. */
static size_t add_empty_cell(Analysis *analysis, Cells *cells, double expected) {
    size_t cell = analysis->cell_count++;
    eh_cells_reserve(cells, analysis->cell_count);
    for (size_t d = 0; d < cells->width; d++)
        cells->codes[d][cell] = analysis->census->variables[d]->count;
    EH_RESERVE(analysis->arena, analysis->expected, cell - cells->count + 1)
    [cell - cells->count] = expected;
    return cell;
}

static void add_empty_cells(Analysis *analysis, Census *census) {
    const Population *population = analysis->population;
    size_t facet_count = census->design->facet_count;
    for (size_t d = 0; d < facet_count; d++)
        for (uint32_t id = 0; id < census->variables[d]->count; id++)
            if (census->variables[d]->categories[id].rows <= 0) {
                size_t cell = add_empty_cell(analysis, &census->cells, 0);
                census->cells.codes[d][cell] = id;
            }
    for (size_t row = 0; population && row < population->count; row++) {
        size_t cell = add_empty_cell(analysis, &census->cells, population->shares[row]);
        for (size_t d = 0; d < facet_count; d++) {
            if (!population->values[d].count)
                continue;
            const char *value = population->values[d].items[row];
            census->cells.codes[d][cell] = eh_variable_find(census->variables[d], value);
            if (census->cells.codes[d][cell] == EH_NONE)
                eh_variable_require(census->variables[d], "population", value);
        }
    }
}

static MeasureSet select_measures(Arena *arena, Scope scope, unsigned has) {
    MeasureSet set = {EH_NEW(arena, const Measure *, eh_measure_count()), 0};
    for (size_t i = 0; i < eh_measure_count(); i++)
        if (eh_measure(i)->scopes & scope && !(eh_measure(i)->needs & ~has))
            set.items[set.count++] = eh_measure(i);
    return set;
}

static void choose_measures(const Analysis *analysis, Facet *facet) {
    const Audit *audit = analysis->audit;
    unsigned has = audit->has;
    for (size_t i = 0; i < facet->columns.count; i++)
        if (analysis->population && !analysis->population->values[facet->dimensions[i]].count)
            has &= ~(unsigned)NEEDS_POPULATION;
    if (facet->columns.count > 1)
        has &= ~(unsigned)(NEEDS_FLIP_TEST | NEEDS_CLARIFY_FLIP_TEST);
    bool is_whole = !facet->columns.count;
    facet->measures = select_measures(analysis->arena, is_whole ? 0 : OF_FACET, has);
    facet->group_measures = select_measures(analysis->arena, is_whole ? OF_DATASET : OF_GROUP, has);
    if (audit->classes.count <= 2 && (has & NEEDS_POSITIVE || !audit->classes.count))
        return;
    has = (has | NEEDS_POSITIVE) & ~(unsigned)(has & NEEDS_MANY_CLASSES ? 0 : NEEDS_PREDICTION);
    MeasureSet all = select_measures(analysis->arena, OF_CLASS, has);
    facet->class_measures.items = all.items;
    for (size_t i = 0; i < all.count; i++)
        if (!is_whole || all.items[i]->scopes & OF_DATASET)
            all.items[facet->class_measures.count++] = all.items[i];
}

/* `columns` has a bit for each of the design's facets. */
static Facet new_facet(const Analysis *analysis, uint64_t columns) {
    Facet facet = {.dimensions = EH_NEW(analysis->arena, size_t, EH_MOST_FACETS)};
    for (size_t d = 0; d < EH_MOST_FACETS; d++)
        if (columns >> d & 1) {
            facet.dimensions[facet.columns.count] = d;
            eh_strings_add(analysis->arena, &facet.columns,
                           analysis->census->design->dimensions[d].name);
        }
    facet.lists_groups = facet.columns.count <= MOST_LISTED_COLUMNS;
    choose_measures(analysis, &facet);
    return facet;
}

static void list_facets(const Analysis *analysis) {
    Audit *audit = analysis->audit;
    size_t count = analysis->census->design->facet_count;
    audit->whole = new_facet(analysis, 0);
    for (size_t a = 0; a < count; a++)
        EH_APPEND(analysis->arena, audit->facets, audit->facet_count,
                  new_facet(analysis, 1ULL << a));
    for (size_t a = 0; a < count; a++)
        for (size_t b = a + 1; b < count; b++)
            EH_APPEND(analysis->arena, audit->facets, audit->facet_count,
                      new_facet(analysis, 1ULL << a | 1ULL << b));
    if (count > 2)
        EH_APPEND(analysis->arena, audit->facets, audit->facet_count,
                  new_facet(analysis, (1ULL << count) - 1));
}

typedef struct FacetWork {
    const Analysis *analysis;
    Arena **arenas; /* one per facet, as each may be on its own thread */
    void (*step)(const Analysis *, Arena *, Facet *);
} FacetWork;

static void work_on_facets(void *context, Arena *scratch, size_t from, size_t to) {
    const FacetWork *work = context;
    Audit *audit = work->analysis->audit;
    (void)scratch;
    for (size_t f = from; f < to; f++)
        work->step(work->analysis, work->arenas[f],
                   f < audit->facet_count ? &audit->facets[f] : &audit->whole);
}

static void for_each_facet(const Analysis *analysis,
                           void (*step)(const Analysis *, Arena *, Facet *)) {
    size_t count = analysis->audit->facet_count + 1;
    FacetWork work = {analysis, EH_NEW(analysis->arena, Arena *, count), step};
    for (size_t f = 0; f < count; f++)
        work.arenas[f] = eh_arena(analysis->arena);
    eh_parallel_for(analysis->audit->settings->machine, count,
                    count * analysis->cell_count < PARALLEL_WORK ? count : 1, work_on_facets,
                    &work);
}

Audit *eh_analyse(Arena *arena, Census *census, const Population *population, Dataset *dataset) {
    Audit *audit = new_audit(arena, census, dataset);
    Analysis analysis = {arena, audit, census, population, .cell_count = census->cells.count};
    add_empty_cells(&analysis, census);
    Arena *scratch = eh_arena(arena);
    Ranking all_alike = eh_ranking(scratch, analysis.cell_count);
    for (size_t d = 0; d < census->design->facet_count; d++)
        analysis.by_column[d] =
            eh_refine(scratch, all_alike, census->cells.codes[d], census->variables[d]->count + 1U);
    const Coverage *coverage = eh_coverage(&analysis, scratch);
    list_facets(&analysis);
    for (size_t f = 0; f < audit->facet_count; f++)
        eh_list_gaps(coverage, arena, &audit->facets[f]);
    for_each_facet(&analysis, eh_count_facet);
    eh_free(scratch);
    if (audit->has & (NEEDS_FLIP_TEST | NEEDS_CLARIFY_FLIP_TEST))
        eh_run_flip_test(&analysis, dataset);
    for_each_facet(&analysis, eh_measure_facet);
    eh_write_notes(arena, audit);
    eh_write_summary(arena, audit);
    return audit;
}
