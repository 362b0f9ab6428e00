/* A first look at a dataset: what its columns are, and which of them are sensitive. */
#include "scan/parts.h"

enum { MOST_SENSITIVE = 32, MOST_BALANCED_NUMBERS = 100 };

static const char *const BALANCE_MEASURES[EH_BALANCE_MEASURES] = {"gini", "simpson", "shannon",
                                                                  "imbalance_ratio"};

/* A sensitive column. The lower its rank, the sooner it is audited. */
typedef struct Candidate {
    size_t rank, position;
    bool is_named;
} Candidate;

typedef struct Screening {
    Arena *arena;
    Scan *scan;
    const Strips *strips;
    ColumnProfile *profiles; /* only outlines, if the cells are held */
    bool *is_facet;          /* per column of the dataset */
    bool in_census;
    Candidate *candidates;
    size_t candidate_count;
} Screening;

static void measure_balance(ScannedColumn *column, MeasureSet measures) {
    const ColumnProfile *profile = column->profile;
    bool has_few_numbers = eh_is_quantity(profile) && profile->distinct <= MOST_BALANCED_NUMBERS;
    if (profile->has_many || !(eh_is_nominal(profile) || has_few_numbers))
        return;

    FacetSummary summary = {
        .frequency = {.weight = profile->summary.texts + profile->summary.numbers},
        .possible = profile->distinct};
    for (size_t i = 0; i < profile->level_count; i++)
        eh_summary_add_share(&summary, profile->levels[i].weight);

    column->has_balance = true;
    for (size_t i = 0; i < measures.count; i++) {
        const Measure *measure = measures.items[i];
        Value value = measure->formula(measure, &(Subject){.facet = &summary}, EH_Z95);
        column->balance[i] = value.value;
        if (value.reason)
            column->why_undefined = value.reason;
    }
}

static void describe_column(Screening *screening, size_t position, const ColumnProfile *profile,
                            double weight) {
    Arena *arena = screening->arena;
    ScannedColumn *column = &screening->scan->columns[position];
    *column = (ScannedColumn){.profile = profile,
                              .missing_share = profile->summary.missing / weight,
                              .untested = eh_why_untestable(profile)};
    measure_balance(column, screening->scan->measures);

    size_t rank = eh_spot_attribute(arena, column, screening->in_census);
    bool is_named = screening->is_facet[profile->column];
    if (is_named) {
        column->attribute = column->attribute ? column->attribute : "a facet";
        column->reason = "named by --facet";
    }
    if (!column->attribute || column->untested != TESTED || profile->distinct < 2)
        return;

    /* Named columns come first, and age groups before age. */
    Candidate candidate = {.position = position, .is_named = is_named};
    if (!is_named)
        candidate.rank = 1 + 2 * rank + !eh_is_nominal(profile);
    EH_APPEND(arena, screening->candidates, screening->candidate_count, candidate);
}

static void describe_columns(Screening *screening) {
    Arena *arena = screening->arena;
    const Strips *strips = screening->strips;
    if (strips->held)
        screening->profiles = EH_NEW(arena, ColumnProfile, strips->count);

    for (size_t first = 0; first < strips->count; first += strips->width) {
        Arena *own = eh_arena(arena);
        size_t count = EH_MIN(strips->width, strips->count - first);
        Profile *part = eh_profile_part(own, strips, first, count);
        screening->scan->rows = (double)part->rows;
        for (size_t c = 0; c < count; c++)
            describe_column(screening, first + c, &part->columns[c], part->weight);
        if (!strips->held) {
            screening->profiles = part->columns;
            return;
        }

        for (size_t c = 0; c < count; c++) {
            screening->profiles[first + c] = eh_outline_column(arena, &part->columns[c]);
            screening->scan->columns[first + c].profile = &screening->profiles[first + c];
        }
        eh_free(own);
    }
}

/* A column's profile, with its levels. */
static const ColumnProfile *in_full(const Screening *screening, size_t position) {
    if (!screening->strips->held)
        return &screening->profiles[position];
    return eh_profile_part(screening->arena, screening->strips, position, 1)->columns;
}

static int order_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    if (a->rank != b->rank)
        return EH_ORDER(a->rank, b->rank);
    return EH_ORDER(a->position, b->position);
}

/* Fills `sensitive` with those whose proxies will be sought, and returns how many. */
static size_t choose_sensitive(Screening *screening, Sensitive sensitive[MOST_SENSITIVE]) {
    EH_SORT(screening->candidates, screening->candidate_count, order_candidates);
    for (size_t i = 0; i < screening->candidate_count; i++) {
        Candidate candidate = screening->candidates[i];
        ScannedColumn *column = &screening->scan->columns[candidate.position];
        if (i >= MOST_SENSITIVE) {
            column->untested = UNTESTED_SURPLUS;
            continue;
        }
        sensitive[i] = (Sensitive){.profile = in_full(screening, candidate.position),
                                   .attribute = column->attribute,
                                   .is_named = candidate.is_named};
    }
    return EH_MIN(screening->candidate_count, (size_t)MOST_SENSITIVE);
}

static void add_notes(const Screening *screening, const Dataset *dataset) {
    Arena *arena = screening->arena;
    Scan *scan = screening->scan;
    scan->notes = dataset->notes;
    eh_note_commas(arena, &(Profile){.columns = screening->profiles, .count = scan->column_count},
                   &scan->notes);
    if (dataset->headerless)
        eh_add_sentence(
            arena, &scan->notes,
            "The first row looks like data, so the columns are numbered. Name them with "
            "--columns.");
    if (scan->column_count < dataset->names.count)
        eh_add_sentence(arena, &scan->notes,
                        "This data was rebalanced. Its weights are applied, and the columns that "
                        "rebalancing added are left out.");
}

Scan *eh_screen(Arena *arena, Dataset *dataset, const StudyOptions *options) {
    Arena *scratch = eh_arena(arena);
    bool *is_facet = EH_NEW(scratch, bool, dataset->names.count);
    Strings facets = options->facets;
    for (size_t i = 0; i < facets.count; i++)
        is_facet[eh_dataset_column(dataset, "facet", facets.items[i])] = true;

    const Strips *strips = eh_strips(scratch, dataset);
    Scan *scan = EH_NEW(arena, Scan, 1);
    *scan = (Scan){.inputs = eh_dataset_inputs(arena, dataset),
                   .columns = EH_NEW(arena, ScannedColumn, strips->count),
                   .column_count = strips->count};
    for (size_t i = 0; i < EH_LENGTH(BALANCE_MEASURES); i++)
        EH_APPEND(arena, scan->measures.items, scan->measures.count,
                  eh_measure_named(BALANCE_MEASURES[i]));

    Screening screening = {.arena = arena,
                           .scan = scan,
                           .strips = strips,
                           .is_facet = is_facet,
                           .in_census = eh_is_census(dataset->names)};
    describe_columns(&screening);

    Sensitive sensitive[MOST_SENSITIVE];
    size_t count = choose_sensitive(&screening, sensitive);
    size_t label = eh_find_labels(arena, scan, dataset, options->label);
    eh_suggest_audit(arena, scan, dataset, options, sensitive, count,
                     label == SIZE_MAX ? NULL : in_full(&screening, label));
    if (count)
        eh_test_for_proxies(arena, scan, strips, sensitive, count);

    add_notes(&screening, dataset);
    eh_free(scratch);
    return scan;
}
