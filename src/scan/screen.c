/* A first look at a dataset: what its columns are, and which of them are sensitive. */
#include "scan/parts.h"

enum { MOST_SENSITIVE = 32 };

/* A sensitive column that has groups to compare. */
typedef struct Candidate {
    size_t position; /* in the scan */
    bool is_named;   /* by --facet */
    size_t rank;     /* of its attribute */
    bool is_nominal;
} Candidate;

typedef struct Screening {
    Arena *arena;   /* the report's */
    Arena *scratch; /* owns everything else here */
    Scan *scan;
    const Strips *strips;
    ColumnProfile *profiles; /* only outlines, if the cells are held */
    bool *is_facet;          /* per column of the dataset */
    bool in_census;
    Candidate *candidates;
    size_t candidate_count;
} Screening;

static void screen_column(Screening *screening, size_t position, const ColumnProfile *profile,
                          double weight) {
    Arena *arena = screening->arena;
    ScannedColumn *column = &screening->scan->columns[position];
    *column = eh_describe_column(arena, profile, weight);

    Candidate candidate = {.position = position,
                           .is_named = screening->is_facet[profile->column],
                           .is_nominal = eh_is_nominal(profile)};
    Sensitivity *sensitivity =
        eh_spot_attribute(arena, profile, screening->in_census, &candidate.rank);
    if (candidate.is_named) {
        if (!sensitivity)
            sensitivity = EH_NEW(arena, Sensitivity, 1);
        sensitivity->clue = CLUE_GIVEN;
        sensitivity->values = (Strings){0};
    }
    column->sensitivity = sensitivity;

    if (sensitivity && column->untested == TESTED && profile->distinct >= 2)
        EH_APPEND(screening->scratch, screening->candidates, screening->candidate_count, candidate);
}

/* Returns the columns' profiles, which `arena` owns. */
static ColumnProfile *screen_strip(Screening *screening, Arena *arena, size_t first, size_t count) {
    Profile *part = eh_profile_part(arena, screening->strips, first, count);
    screening->scan->rows = (double)part->rows;
    for (size_t c = 0; c < count; c++)
        screen_column(screening, first + c, &part->columns[c], part->weight);
    return part->columns;
}

static void screen_columns(Screening *screening) {
    Arena *scratch = screening->scratch;
    const Strips *strips = screening->strips;
    if (!strips->held && strips->count) {
        screening->profiles = screen_strip(screening, scratch, 0, strips->count);
        return;
    }

    screening->profiles = EH_NEW(scratch, ColumnProfile, strips->count);
    for (size_t first = 0; first < strips->count; first += strips->width) {
        Arena *own = eh_arena(scratch);
        size_t count = EH_MIN(strips->width, strips->count - first);
        const ColumnProfile *profiles = screen_strip(screening, own, first, count);
        for (size_t c = 0; c < count; c++)
            screening->profiles[first + c] = eh_outline_column(scratch, &profiles[c]);
        eh_free(own);
    }
}

/* A column's profile, with its levels. */
static const ColumnProfile *in_full(const Screening *screening, size_t position) {
    if (!screening->strips->held)
        return &screening->profiles[position];
    return eh_profile_part(screening->scratch, screening->strips, position, 1)->columns;
}

/* Named columns come first. The rest go by attribute, with age groups before age. */
static int order_candidates(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    if (a->is_named != b->is_named)
        return a->is_named ? -1 : 1;
    if (!a->is_named && a->rank != b->rank)
        return EH_ORDER(a->rank, b->rank);
    if (!a->is_named && a->is_nominal != b->is_nominal)
        return a->is_nominal ? -1 : 1;
    return EH_ORDER(a->position, b->position);
}

/* The columns whose proxies will be sought. Any others are marked as untested. */
static Sensitives choose_sensitive(Screening *screening) {
    EH_SORT(screening->candidates, screening->candidate_count, order_candidates);

    Sensitives chosen = {0};
    for (size_t i = 0; i < screening->candidate_count; i++) {
        Candidate candidate = screening->candidates[i];
        ScannedColumn *column = &screening->scan->columns[candidate.position];
        if (chosen.count == MOST_SENSITIVE) {
            column->untested = UNTESTED_SURPLUS;
            continue;
        }

        Sensitive sensitive = {.profile = in_full(screening, candidate.position),
                               .attribute = column->sensitivity->attribute,
                               .is_named = candidate.is_named};
        EH_APPEND(screening->scratch, chosen.items, chosen.count, sensitive);
    }
    return chosen;
}

/* Lists the likely labels, and returns the likeliest with its levels, or NULL. */
static const ColumnProfile *choose_label(const Screening *screening, const char *given_name) {
    size_t given = EH_NO_COLUMN;
    if (given_name)
        given = eh_dataset_column(screening->strips->dataset, "label", given_name);

    size_t label = eh_find_labels(screening->arena, screening->scan, screening->profiles, given);
    return label == EH_NO_COLUMN ? NULL : in_full(screening, label);
}

static void add_notes(const Screening *screening, const Dataset *dataset) {
    Arena *arena = screening->arena;
    Scan *scan = screening->scan;
    Profile profile = {.columns = screening->profiles, .count = scan->column_count};
    eh_add_remarks(arena, &scan->notes, dataset->notes);
    eh_note_commas(arena, &profile, &scan->notes);

    if (dataset->headerless)
        EH_REMARK(arena, &scan->notes, .kind = "numbered_columns");
    if (scan->column_count < dataset->names.count)
        EH_REMARK(arena, &scan->notes, .kind = "scan_of_rebalanced");
}

Scan *eh_screen(Arena *arena, Dataset *dataset, const StudyOptions *options) {
    Arena *scratch = eh_arena(arena);
    bool *is_facet = EH_NEW(scratch, bool, dataset->names.count);
    for (size_t i = 0; i < options->facets.count; i++)
        is_facet[eh_dataset_column(dataset, "facet", options->facets.items[i])] = true;

    const Strips *strips = eh_strips(scratch, dataset);
    Scan *scan = EH_NEW(arena, Scan, 1);
    *scan = (Scan){.inputs = eh_dataset_inputs(arena, dataset),
                   .columns = EH_NEW(arena, ScannedColumn, strips->count),
                   .column_count = strips->count};
    Screening screening = {.arena = arena,
                           .scratch = scratch,
                           .scan = scan,
                           .strips = strips,
                           .is_facet = is_facet,
                           .in_census = eh_is_census(dataset->names)};
    screen_columns(&screening);

    Sensitives sensitive = choose_sensitive(&screening);
    const ColumnProfile *label = choose_label(&screening, options->label);
    eh_suggest_audit(arena, scan, dataset, options, sensitive, label);
    if (sensitive.count)
        eh_test_for_proxies(arena, scan, strips, screening.profiles, sensitive);

    add_notes(&screening, dataset);
    eh_free(scratch);
    return scan;
}
