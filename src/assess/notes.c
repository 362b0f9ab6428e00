/* What a reader must know about the rows behind an audit. */
#include "assess/analysis.h"

enum { MOST_LISTED = 6, MOST_CROSS_COLUMNS = 3 };

typedef struct Notes {
    Arena *arena, *scratch;
    const Assessment *assessment;
    Audit *audit;
    const Cube *cube;
} Notes;

#define NOTE(notes, ...) EH_REMARK((notes)->arena, &(notes)->audit->notes, __VA_ARGS__)

static void note_missing(const Notes *notes) {
    const Audit *audit = notes->audit;
    Remarks parts = {0};
    for (size_t i = 0; i < EH_MIN(audit->missing_count, (size_t)MOST_LISTED); i++) {
        const MissingSpelling *missing = &audit->missing[i];
        EH_REMARK(notes->scratch, &parts,
                  .kind = *missing->text ? "missing_spelling" : "empty_cells",
                  .columns = eh_one(&missing->column),
                  .facts = {EH_TEXT("spelling", missing->text), EH_NUMBER("rows", missing->rows)});
    }
    if (parts.count)
        NOTE(notes, .kind = audit->rows_incomplete > 0 ? "first_missing" : "missing",
             .facts = {EH_NUMBER("count", (double)audit->missing_count)}, .parts = parts);

    for (size_t f = 0; f < notes->assessment->column_count; f++) {
        const Facet *facet = &notes->audit->facets[f];
        if (facet->missing > 0)
            NOTE(notes, .kind = "ungrouped", .columns = facet->columns,
                 .facts = {EH_NUMBER("rows", facet->missing)});
    }
}

/* Rates are of the rows that remain, so a group that lost more of them may only seem even. */
static void note_uneven_losses(const Notes *notes, const FacetSums *sums) {
    RowSet needed = ALL_ROWS;
    if (notes->audit->label)
        needed &= LABELLED_ROWS;
    if (eh_audit_has(notes->audit, NEEDS_PREDICTION))
        needed &= PREDICTED_ROWS;

    bool needs_score = notes->audit->score && !eh_audit_has(notes->audit, NEEDS_PREDICTION);
    const Loss *losses = eh_losses(notes->scratch, sums, needed, needs_score);
    const Loss *worst = NULL;
    for (size_t g = 0; losses && g < sums->group_count; g++)
        if (losses[g].is_uneven && (!worst || losses[g].own.rate > worst->own.rate))
            worst = &losses[g];
    if (!worst)
        return;

    const Group *group = &sums->facet->groups[worst - losses];
    NOTE(notes, .kind = "uneven_loss", .columns = sums->facet->columns,
         .values = eh_group_values(sums->facet, group),
         .facts = {
             EH_NUMBER("share", worst->own.rate), EH_NUMBER("rest_share", worst->rest.rate),
             EH_LIST("lacking", eh_lacking_roles(notes->scratch, group, needed, needs_score))});
}

static void note_merges(const Notes *notes) {
    const Design *design = notes->cube->design;
    for (size_t d = 0; d < design->axis_count; d++) {
        const Variable *variable = notes->cube->variables[d];
        if (variable->dimension != &design->dimensions[d] || !variable->merge_count)
            continue;

        Remarks parts = {0};
        for (size_t i = 0; i < EH_MIN(variable->merge_count, (size_t)MOST_LISTED); i++)
            EH_REMARK(notes->scratch, &parts, .kind = "merge",
                      .facts = {EH_LIST("spellings", variable->merges[i].spellings),
                                EH_TEXT("value", variable->merges[i].name)});
        NOTE(notes, .kind = "merged", .columns = eh_one(&variable->dimension->name),
             .facts = {EH_NUMBER("count", (double)variable->merge_count)}, .parts = parts);
    }
}

static void note_weights(const Notes *notes) {
    const Design *design = notes->cube->design;
    if (eh_has_role(design, PARENT) && notes->cube->rows_added > 0)
        NOTE(notes, .kind = "rows_added", .facts = {EH_NUMBER("rows", notes->cube->rows_added)});
    else if (eh_has_role(design, PARENT))
        NOTE(notes, .kind = "no_rows_added");

    if (eh_has_role(design, ADDED_WEIGHT))
        NOTE(notes, .kind = "reweighed");
    if (eh_has_role(design, ADDED_WEIGHT) || eh_has_role(design, WEIGHT))
        NOTE(notes, .kind = "weighted");
}

static void note_score(const Notes *notes) {
    const Audit *audit = notes->audit;
    double unscored = audit->whole.groups->lacking.score;
    if (unscored > 0)
        NOTE(notes, .kind = "unscored",
             .facts = {EH_TEXT("column", audit->score), EH_NUMBER("rows", unscored)});
    if (eh_has_one_score(notes->assessment))
        NOTE(notes, .kind = "one_score", .facts = {EH_TEXT("column", audit->score)});
}

static void note_outcomes(const Notes *notes) {
    const Audit *audit = notes->audit;
    if (eh_audit_has(audit, NEEDS_CLASSES) && !eh_audit_has(audit, NEEDS_POSITIVE))
        NOTE(notes, .kind = "nothing_named", .facts = {EH_LIST("classes", audit->classes)});
    if (!eh_audit_has(audit, NEEDS_POSITIVE))
        return;

    Outcome unnamed = audit->is_adverse ? FAVOURABLE : UNFAVOURABLE;
    Strings others = eh_classes_of(notes->scratch, audit, unnamed);
    if (others.count > 1)
        NOTE(notes, .kind = audit->is_adverse ? "others_favourable" : "others_unfavourable",
             .facts = {EH_LIST("classes", others)});

    const Counts *all = eh_dataset_counts(notes->assessment);
    if (audit->label && eh_frequency_of(all, NEGATIVES).rows <= 0)
        NOTE(notes, .kind = "all_favourable");
    if (eh_audit_has(audit, NEEDS_PREDICTION) &&
        eh_frequency_of(all, PREDICTED_POSITIVES).rows <= 0)
        NOTE(notes, .kind = "never_favoured");
}

/* Names the groups that are expected but absent, or with `is_present` the reverse. */
static void note_against_population(const Notes *notes, const Facet *facet, bool is_present) {
    Remarks parts = {0};
    double count = 0;
    for (size_t g = 0; g < facet->group_count; g++) {
        const Group *group = &facet->groups[g];
        if ((group->rows > 0) != is_present || (group->expected_share > 0) == is_present)
            continue;
        if (++count <= MOST_LISTED)
            EH_REMARK(notes->scratch, &parts, .kind = "quoted_group", .columns = facet->columns,
                      .values = eh_group_values(facet, group));
    }
    if (parts.count)
        NOTE(notes, .kind = is_present ? "not_in_population" : "not_in_data",
             .columns = facet->columns, .facts = {EH_NUMBER("count", count)}, .parts = parts);
}

static void note_facet(const Notes *notes, const FacetSums *sums) {
    const Facet *facet = sums->facet;
    if (facet->dependent.count && facet->columns.count == 2) {
        const char *dependent = facet->dependent.items[0];
        const char *other =
            facet->columns.items[eh_same(dependent, facet->columns.items[0]) ? 1 : 0];
        NOTE(notes, .kind = "dependent_column", .columns = facet->columns,
             .facts = {EH_TEXT("column", other), EH_TEXT("dependent", dependent)});
    }
    if (!sums->lists_groups && facet->columns.count <= MOST_CROSS_COLUMNS)
        NOTE(notes, .kind = "too_many_groups", .columns = facet->columns);
    if (eh_is_present(eh_facet_value(facet, "population_tvd"))) {
        note_against_population(notes, facet, false);
        note_against_population(notes, facet, true);
    }
}

/* Says why Clarify's conditional disparity differs from ours, for the group where it does most. */
static void note_one_sided_strata(const Notes *notes, const Facet *facet, Decider decider) {
    static const double ROUNDING = 1e-12;
    const char *ours = decider == BY_MODEL ? "cddpl" : "cddl";
    const char *theirs = decider == BY_MODEL ? "cddpl_clarify" : "cddl_clarify";

    const Group *found = NULL;
    double widest = -1;
    for (size_t g = 0; g < facet->group_count; g++) {
        const Group *group = &facet->groups[g];
        if (group->one_sided[decider].strata <= 0)
            continue;
        double their_value = eh_group_value(facet, group, theirs).value;
        double gap = fmax(0, fabs(their_value - eh_group_value(facet, group, ours).value));
        if (!isnan(their_value) && gap > widest + ROUNDING) {
            found = group;
            widest = gap;
        }
    }
    if (!found)
        return;

    NOTE(notes, .kind = "one_sided_strata", .columns = facet->columns,
         .values = eh_group_values(facet, found),
         .facts = {EH_TEXT("measure", ours), EH_TEXT("clarify_measure", theirs),
                   EH_NUMBER("value", eh_group_value(facet, found, ours).value),
                   EH_NUMBER("clarify_value", eh_group_value(facet, found, theirs).value),
                   EH_NUMBER("count", found->one_sided[decider].strata),
                   EH_NUMBER("rows", found->one_sided[decider].rows),
                   EH_LIST("strata", notes->audit->strata)});
}

void eh_take_notes(Arena *arena, const Assessment *assessment) {
    Audit *audit = assessment->audit;
    Notes notes = {.arena = arena,
                   .scratch = eh_arena(arena),
                   .assessment = assessment,
                   .audit = audit,
                   .cube = assessment->cube};

    note_missing(&notes);
    for (size_t f = 0; f < assessment->column_count; f++)
        note_uneven_losses(&notes, &assessment->facets[f]);
    note_merges(&notes);
    note_weights(&notes);
    note_outcomes(&notes);
    note_score(&notes);
    for (size_t f = 0; f < audit->facet_count; f++)
        note_facet(&notes, &assessment->facets[f]);
    for (size_t f = 0; f < assessment->column_count; f++) {
        note_one_sided_strata(&notes, &audit->facets[f], BY_LABEL);
        note_one_sided_strata(&notes, &audit->facets[f], BY_MODEL);
    }
    eh_free(notes.scratch);
}
