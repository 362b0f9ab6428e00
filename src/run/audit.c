/* From a dataset to a judged audit, of any number of models. */
#include "run/run.h"

#include "report/thresholds.h"
#include "rivals/rivals.h"
#include "study/rank.h"
#include "thresholds/thresholds.h"

/* The options of the layer that has none of several models. */
static const StudyOptions *without_models(Arena *arena, const StudyOptions *options) {
    StudyOptions *bare = EH_NEW(arena, StudyOptions, 1);
    *bare = *options;
    if (!options->label) {
        bare->positives = (Strings){0};
        bare->strata = (Strings){0};
    }
    return bare;
}

Tally *eh_new_tally(Arena *arena, const StudyOptions *options, Dataset *dataset) {
    options = eh_resolve_ranks(dataset, options);
    Models models = eh_models(arena, dataset, options);
    const Design **designs = EH_NEW(arena, const Design *, models.count + 1);
    if (models.count <= 1) {
        *designs =
            eh_design(arena, dataset, options, models.count ? *models.items : (Model){0}, NULL);
        return eh_tally_new(arena, designs, 1);
    }

    if (options->flip_test || options->clarify_flip_test)
        eh_fail(EH_ERROR_USAGE, "the flip test takes one model at a time; give one --prediction");
    designs[0] = eh_design(arena, dataset, without_models(arena, options), (Model){0}, NULL);
    for (size_t i = 0; i < models.count; i++)
        designs[i + 1] = eh_design(arena, dataset, options, models.items[i], i ? designs[1] : NULL);
    return eh_tally_new(arena, designs, models.count + 1);
}

/* The cuts of every score, in the order of the models. */
static const Thresholds *find_all_cuts(Arena *arena, const Assessment *const *all, size_t count,
                                       Policy policy) {
    const Thresholds *first = NULL;
    for (size_t i = count; i--;) {
        if (!eh_has_role(all[i]->cube->design, SCORE))
            continue;
        Thresholds *cuts = eh_find_cuts(arena, all[i], policy);
        cuts->next = first;
        first = cuts;
    }
    return first;
}

/* The first assessment has the labels alone, and takes the others in as its models. */
static void judge_rivals(Arena *arena, const Assessment *const *all, size_t count, Policy policy) {
    Part part = {.model_count = count - 1};
    for (size_t i = 1; i < count; i++)
        part.met_by_any |= all[i]->audit->has;

    for (size_t i = 1; i < count; i++)
        eh_judge(arena, all[i], policy, part);
    all[0]->audit->rivals = eh_rivals(arena, all + 1, count - 1);
    eh_judge(arena, all[0], policy, part);
}

/* The cubes to assess, each of which may have a thread. */
typedef struct Assessing {
    const Cube **cubes;
    const Assessment **results;
    Dataset *dataset;
    GivenOptions options;
} Assessing;

static void assess_cubes(void *context, Arena *scratch, size_t from, size_t to) {
    const Assessing *work = context;
    (void)scratch;
    for (size_t i = from; i < to; i++)
        work->results[i] =
            eh_assess(work->cubes[i]->arena, work->cubes[i], work->dataset, work->options);
}

Audited eh_conclude(Arena *arena, const Settings *settings, Dataset *dataset, const Tally *tally,
                    const Population *population, Policy policy) {
    size_t count = tally->layer_count;
    const Assessment **all = EH_NEW(arena, const Assessment *, count);
    const Cube **cubes = EH_NEW(arena, const Cube *, count);
    for (size_t i = 0; i < count; i++)
        cubes[i] = eh_cube(eh_arena(arena), &tally->layers[i], population, dataset->inputs[0].name);
    eh_parallel_for(
        settings->reading.machine, count, 1, assess_cubes,
        &(Assessing){
            .cubes = cubes, .results = all, .dataset = dataset, .options = settings->of_audit});

    if (count > 1)
        judge_rivals(arena, all, count, policy);
    else
        eh_judge(arena, all[0], policy, (Part){0});
    all[0]->audit->thresholds = find_all_cuts(arena, all, count, policy);
    for (size_t i = 0; i < count; i++)
        eh_free(all[i]->scratch);

    all[0]->audit->clarify = settings->clarify_request;
    return (Audited){.audit = all[0]->audit, .cube = all[0]->cube};
}

Audited eh_audit_dataset(Arena *arena, const Settings *settings, Dataset *dataset, Policy policy) {
    Tally *tally = eh_new_tally(arena, &settings->study, dataset);
    const Population *population = eh_read_population(arena, tally->layers->design);
    eh_tally_count(tally, dataset);
    return eh_conclude(arena, settings, dataset, tally, population, policy);
}
