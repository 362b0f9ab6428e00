/* An audit as JSON. docs/report.schema.json describes it. */
#include "render/audit/parts.h"

#include "base/unicode.h"
#include "render/remarks.h"

static void put_count(json_t *parent, const char *key, double count) {
    eh_json_put(parent, key, eh_json_count(count));
}

static json_t *put_object(json_t *parent, const char *key) {
    return eh_json_put(parent, key, json_object());
}

/* Schema 1 has a text for these options, which are lists only when they repeat. */
static bool is_written_as_list(const GivenOption *option) {
    bool may_be_text = eh_same(option->name, "prediction") ||
                       eh_same(option->name, "prediction-cut") || eh_same(option->name, "strata");
    return option->form == FORM_LIST && (option->values.count > 1 || !may_be_text);
}

/* In the form that --config reads. */
static void put_options(Arena *arena, json_t *root, const Audit *audit) {
    json_t *options = put_object(root, "options");
    for (size_t i = 0; i < audit->options.count; i++) {
        const GivenOption *option = &audit->options.items[i];
        if (is_written_as_list(option))
            eh_json_put_strings(options, option->name, option->values);
        else if (option->form == FORM_SWITCH)
            eh_json_put(options, option->name, json_true());
        else if (option->form == FORM_NUMBER)
            put_count(options, option->name,
                      eh_parse_number(eh_span(option->values.items[0]), EH_PLAIN_NUMBERS));
        else
            eh_json_put_text(options, option->name, eh_as_text(arena, option->values.items[0]));
    }
    put_count(options, "min-group", audit->min_group);
}

static void put_any(json_t *parent, const char *key, double count) {
    if (count > 0)
        put_count(parent, key, count);
}

static void put_causes(json_t *object, RowsWithout rows) {
    put_any(object, "weight", rows.weight);
    put_any(object, "label", rows.label);
    put_any(object, "prediction", rows.prediction);
    put_any(object, "score", rows.score);
}

static void put_rows_without(json_t *owner, const char *key, RowsWithout rows) {
    if (rows.label + rows.prediction + rows.weight + rows.score > 0)
        put_causes(put_object(owner, key), rows);
}

static void put_rows(json_t *root, const Audit *audit) {
    json_t *rows = put_object(root, "rows");
    put_count(rows, "read", audit->rows_read);
    put_count(rows, "used", audit->rows_used);

    json_t *dropped = put_object(rows, "dropped");
    put_any(dropped, "incomplete", audit->rows_incomplete);
    put_causes(dropped, audit->dropped);
    put_any(rows, "added", audit->rows_added);
}

static void put_spellings(json_t *root, const Audit *audit) {
    json_t *missing = eh_json_put(root, "missing", json_array());
    for (size_t i = 0; i < audit->missing_count; i++) {
        json_t *entry = put_object(missing, NULL);
        eh_json_put_text(entry, "column", audit->missing[i].column);
        eh_json_put_text(entry, "spelling", audit->missing[i].text);
        put_count(entry, "rows", audit->missing[i].rows);
    }

    json_t *merged = eh_json_put(root, "merged", json_array());
    for (size_t i = 0; i < audit->merge_count; i++) {
        json_t *entry = put_object(merged, NULL);
        eh_json_put_text(entry, "column", audit->merges[i].column);
        eh_json_put_text(entry, "value", audit->merges[i].value);
        eh_json_put_strings(entry, "spellings", audit->merges[i].spellings);
    }
}

static json_t *put_totals(json_t *owner, const Totals *totals, bool labelled, bool predicted) {
    json_t *object = put_object(owner, "counts");
    put_count(object, "total", totals->total);
    if (labelled) {
        put_count(object, "positive", totals->positive);
        put_count(object, "negative", totals->negative);
    }
    if (predicted) {
        put_count(object, "predicted_positive", totals->predicted_positive);
        put_count(object, "predicted_negative", totals->predicted_negative);
    }
    if (labelled && predicted) {
        put_count(object, "tp", totals->tp);
        put_count(object, "fp", totals->fp);
        put_count(object, "fn", totals->fn);
        put_count(object, "tn", totals->tn);
    }
    return object;
}

static void put_classes(json_t *owner, const Audit *audit, const Facet *facet, const Group *group) {
    size_t count = audit->classes.count;
    double diagonal = 0;
    for (size_t k = 0; k < count; k++)
        diagonal += group->class_totals[k].tp;

    json_t *classes = eh_json_put(owner, "classes", json_array());
    for (size_t k = 0; k < count; k++) {
        json_t *class = put_object(classes, NULL);
        eh_json_put_text(class, "value", audit->classes.items[k]);
        json_t *listed = put_totals(class, &group->class_totals[k], true, group->confusion);
        if (group->confusion)
            put_count(listed, "tn_diagonal", diagonal - group->class_totals[k].tp);
        eh_json_put_measures(class, facet->class_measures,
                             group->class_values + k * facet->class_measures.count);
    }
    if (!group->confusion)
        return;

    json_t *matrix = eh_json_put(owner, "confusion", json_array());
    for (size_t label = 0; label < count; label++) {
        json_t *row = eh_json_put(matrix, NULL, json_array());
        for (size_t predicted = 0; predicted < count; predicted++)
            put_count(row, NULL, group->confusion[label * count + predicted]);
    }
}

static void put_strata(json_t *owner, const Audit *audit, const Group *group) {
    for (Decider decider = 0; decider < DECIDER_COUNT; decider++)
        if (group->one_sided[decider].strata > 0) {
            json_t *strata = put_object(owner, eh_one_sided_key(decider));
            put_count(strata, "strata", group->one_sided[decider].strata);
            put_count(strata, "rows", group->one_sided[decider].rows);
        }
    if (!group->stratum_count)
        return;

    json_t *strata = eh_json_put(owner, "strata", json_array());
    for (size_t i = 0; i < group->stratum_count; i++) {
        const Stratum *stratum = &group->strata[i];
        json_t *entry = put_object(strata, NULL);
        eh_json_put_strings(entry, "values",
                            (Strings){.items = stratum->names, .count = audit->strata.count});
        for (Decider decider = 0; decider < DECIDER_COUNT; decider++) {
            if (stratum->rows[decider] <= 0)
                continue;
            json_t *rates = put_object(entry, eh_decider_name(decider));
            put_count(rates, "n", stratum->rows[decider]);
            eh_json_put(rates, "rate", eh_json_real(stratum->rate[decider]));
            put_count(rates, "other_n", stratum->other_rows[decider]);
            eh_json_put(rates, "other_rate", eh_json_real(stratum->other_rate[decider]));
        }
    }
}

static void put_scores(json_t *owner, const Group *group) {
    json_t *distribution = NULL;
    if (group->distribution_count)
        distribution = eh_json_put(owner, "distribution", json_array());
    for (size_t i = 0; i < group->distribution_count; i++) {
        json_t *entry = put_object(distribution, NULL);
        eh_json_put(entry, "score", eh_json_real(group->distribution[i].score));
        eh_json_put(entry, "share", eh_json_real(group->distribution[i].share));
    }
    if (!group->calibration_count)
        return;

    json_t *calibration = eh_json_put(owner, "calibration", json_array());
    for (size_t i = 0; i < group->calibration_count; i++) {
        const CalibrationBin *bin = &group->calibration[i];
        json_t *entry = put_object(calibration, NULL);
        eh_json_put(entry, "from", eh_json_real(bin->least));
        eh_json_put(entry, "to", eh_json_real(bin->greatest));
        eh_json_put(entry, "score", eh_json_real(bin->score));
        eh_json_put(entry, "rate", eh_json_real(bin->rate));
        eh_json_put_known(entry, "low", bin->low);
        eh_json_put_known(entry, "high", bin->high);
        put_count(entry, "n", bin->rows);
    }
}

static void put_group(json_t *owner, const Audit *audit, const Facet *facet, const Group *group) {
    if (facet->columns.count) {
        eh_json_put_strings(owner, "values", eh_group_values(facet, group));
        put_count(owner, "n", group->rows);
        put_rows_without(owner, "dropped", group->dropped);
    }
    put_rows_without(owner, "lacking", group->lacking);
    eh_json_put_flag(owner, "reference", group == facet->reference);
    eh_json_put_flag(owner, "unknown", group->is_unknown);
    eh_json_put_flag(owner, "focus", group->is_focus);
    put_any(owner, "expected_share", group->expected_share);

    json_t *counts =
        put_totals(owner, &group->totals, eh_audit_has(audit, NEEDS_POSITIVE | NEEDS_CLASSES),
                   eh_audit_has(audit, NEEDS_POSITIVE | NEEDS_PREDICTION));
    if (!audit->is_exact) {
        put_count(counts, "original_rows", group->original_rows);
        put_count(counts, "effective_rows", group->effective_rows);
    }
    eh_json_put_measures(owner, facet->group_measures, group->values);
    if (facet->class_measures.count)
        put_classes(owner, audit, facet, group);
    put_strata(owner, audit, group);
    put_scores(owner, group);
}

static void write_gaps(JsonWriter *writer, const Facet *facet) {
    eh_json_open(writer, "gaps", "[");
    for (size_t i = 0; i < facet->gap_count; i++) {
        const Gap *gap = &facet->gaps[i];
        json_t *piece = eh_json_piece(writer), *pattern = put_object(piece, "pattern");
        for (size_t c = 0; c < gap->width; c++)
            eh_json_put_text(pattern, gap->columns[c], gap->names[c]);
        put_count(piece, "n", gap->rows);
        put_count(piece, "needed", gap->needed);
        eh_json_write_item(writer);
    }
    eh_json_close(writer, "]");
}

static void write_facet(JsonWriter *writer, const Audit *audit, const Facet *facet) {
    eh_json_open(writer, NULL, "{");
    json_t *piece = eh_json_piece(writer);
    eh_json_put_strings(piece, "columns", facet->columns);
    put_count(piece, "missing", facet->missing);
    put_count(piece, "groups_possible", facet->possible);
    put_count(piece, "groups_present", facet->present);
    if (facet->dependent.count)
        eh_json_put_strings(piece, "dependent", facet->dependent);
    put_count(piece, "gaps_unlisted", facet->all_gaps - (double)facet->gap_count);
    if (!isnan(facet->best_rate[BY_LABEL]) || !isnan(facet->best_rate[BY_MODEL])) {
        json_t *rates = put_object(piece, "best_rate");
        for (Decider decider = 0; decider < DECIDER_COUNT; decider++)
            eh_json_put_known(rates, eh_decider_name(decider), facet->best_rate[decider]);
    }
    eh_json_put_measures(piece, facet->measures, facet->values);
    eh_json_write_members(writer);
    eh_json_open(writer, "groups", "[");
    for (size_t g = 0; g < facet->group_count; g++) {
        put_group(eh_json_piece(writer), audit, facet, &facet->groups[g]);
        eh_json_write_item(writer);
    }
    eh_json_close(writer, "]");
    write_gaps(writer, facet);
    eh_json_close(writer, "}");
}

static void put_label(json_t *root, const Audit *audit) {
    json_t *label = put_object(root, "label");
    eh_json_put_text(label, "column", audit->label);
    eh_json_put_strings(label, "classes", audit->classes);
    eh_json_put_strings(label, "positive", audit->positives);
    eh_json_put_flag(label, "adverse", audit->is_adverse);
}

static void put_score(json_t *root, const Audit *audit) {
    json_t *score = put_object(root, "scored_by");
    eh_json_put_text(score, "column", audit->score);
    eh_json_put_known(score, "cut", audit->score_cut);
}

static void put_clarify(json_t *root, const ClarifyRequest *request) {
    json_t *clarify = put_object(root, "clarify");
    for (ClarifyPart part = 0; part < CLARIFY_PARTS; part++)
        if (request->wants[part])
            eh_json_put_strings(clarify, eh_clarify_key(part), request->methods[part]);
    eh_json_put_text(clarify, "label_rule", request->label_rule);
    eh_json_put_strings(clarify, "facet_rules", request->facet_rules);
}

void eh_json_write_audit(JsonWriter *writer, const eh_report *report) {
    const Audit *audit = report->audit;
    json_t *piece = eh_json_start_report(writer);
    eh_json_put_flag(piece, "findings_only", writer->findings_only);
    eh_json_put_strings(piece, "inputs", audit->inputs);
    put_options(writer->piece_arena, piece, audit);
    if (audit->clarify)
        put_clarify(piece, audit->clarify);
    put_rows(piece, audit);
    put_spellings(piece, audit);
    if (audit->label)
        put_label(piece, audit);
    if (audit->score)
        put_score(piece, audit);
    if (audit->strata.count)
        eh_json_put_strings(piece, "stratified_by", audit->strata);
    put_group(piece, audit, &audit->whole, audit->whole.groups);
    eh_json_write_members(writer);

    eh_json_open(writer, "facets", "[");
    for (size_t f = 0; f < audit->facet_count; f++)
        write_facet(writer, audit, &audit->facets[f]);
    eh_json_close(writer, "]");

    piece = eh_json_piece(writer);
    eh_json_put_remarks(writer, piece, "summary", "summary_remarks", audit->summary);
    eh_json_put_notes(writer, piece, audit->notes);
    eh_json_write_members(writer);
    if (audit->thresholds)
        eh_json_write_thresholds(writer, audit);
    if (audit->rivals)
        eh_json_write_rivals(writer, audit);
    eh_json_write_judgement(writer, audit);
}

void eh_json_write_inner(JsonWriter *writer, const char *key, const eh_report *audit) {
    eh_json_open(writer, key, "{");
    eh_json_write_audit(writer, audit);
    eh_json_close(writer, "}");
}
