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

/* In the form that --config reads. */
static void put_options(Arena *arena, json_t *root, const Audit *audit) {
    json_t *options = put_object(root, "options");
    for (size_t i = 0; i < audit->options.count; i++) {
        const GivenOption *option = &audit->options.items[i];
        if (option->form == FORM_LIST)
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

static void put_rows_without(json_t *owner, const char *key, RowsWithout rows) {
    if (rows.label + rows.prediction + rows.weight <= 0)
        return;

    json_t *object = put_object(owner, key);
    if (rows.label > 0)
        put_count(object, "label", rows.label);
    if (rows.prediction > 0)
        put_count(object, "prediction", rows.prediction);
    if (rows.weight > 0)
        put_count(object, "weight", rows.weight);
}

static void put_rows(json_t *root, const Cube *cube) {
    static const char *const CAUSES[] = {"", "incomplete", "weight", "label", "prediction"};
    json_t *rows = put_object(root, "rows");
    put_count(rows, "read", cube->rows_read);
    put_count(rows, "used", cube->rows_by_exclusion[USED]);
    json_t *dropped = put_object(rows, "dropped");
    for (int exclusion = INCOMPLETE; exclusion < EXCLUSION_COUNT; exclusion++)
        if (cube->rows_by_exclusion[exclusion] > 0)
            put_count(dropped, CAUSES[exclusion], cube->rows_by_exclusion[exclusion]);
    if (cube->rows_added > 0)
        put_count(rows, "added", cube->rows_added);
}

static void put_spellings(json_t *root, const Cube *cube) {
    json_t *missing = eh_json_put(root, "missing", json_array()),
           *merged = eh_json_put(root, "merged", json_array());
    for (size_t i = 0; i < cube->missing_count; i++) {
        json_t *entry = put_object(missing, NULL);
        eh_json_put_text(entry, "column", cube->missing[i].column);
        eh_json_put_text(entry, "spelling", cube->missing[i].text);
        put_count(entry, "rows", cube->missing[i].rows);
    }
    for (size_t d = 0; d < cube->design->categorical_count; d++) {
        const Variable *variable = cube->variables[d];
        for (size_t i = 0;
             variable->dimension == &cube->design->dimensions[d] && i < variable->merge_count;
             i++) {
            json_t *entry = put_object(merged, NULL);
            eh_json_put_text(entry, "column", variable->dimension->name);
            eh_json_put_text(entry, "value", variable->merges[i].name);
            eh_json_put_strings(entry, "spellings", variable->merges[i].spellings);
        }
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
    static const char *const ONE_SIDED_KEYS[] = {"one_outcome_strata", "one_prediction_strata"};
    static const char *const DECIDER_KEYS[] = {"label", "prediction"};
    for (Decider decider = 0; decider < DECIDER_COUNT; decider++)
        if (group->one_sided[decider].strata > 0) {
            json_t *strata = put_object(owner, ONE_SIDED_KEYS[decider]);
            put_count(strata, "strata", group->one_sided[decider].strata);
            put_count(strata, "rows", group->one_sided[decider].rows);
        }
    if (!group->stratum_count)
        return;

    json_t *strata = eh_json_put(owner, "strata", json_array());
    for (size_t i = 0; i < group->stratum_count; i++) {
        const Stratum *stratum = &group->strata[i];
        json_t *entry = put_object(strata, NULL);
        eh_json_put_strings(entry, "values", (Strings){stratum->names, audit->strata.count});
        for (Decider decider = 0; decider < DECIDER_COUNT; decider++) {
            if (stratum->rows[decider] <= 0)
                continue;
            json_t *rates = put_object(entry, DECIDER_KEYS[decider]);
            put_count(rates, "n", stratum->rows[decider]);
            eh_json_put(rates, "rate", eh_json_real(stratum->rate[decider]));
            put_count(rates, "other_n", stratum->other_rows[decider]);
            eh_json_put(rates, "other_rate", eh_json_real(stratum->other_rate[decider]));
        }
    }
}

static void put_group(json_t *owner, const Audit *audit, const Facet *facet, const Group *group) {
    if (facet->columns.count) {
        eh_json_put_strings(owner, "values", eh_group_values(facet, group));
        put_count(owner, "n", group->rows);
        put_rows_without(owner, "dropped", group->dropped);
    }
    put_rows_without(owner, "lacking", group->lacking);
    if (group == facet->reference)
        eh_json_put(owner, "reference", json_true());
    if (group->is_unknown)
        eh_json_put(owner, "unknown", json_true());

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
    put_count(piece, "groups_possible", facet->summary.possible);
    put_count(piece, "groups_present", facet->summary.present);
    if (facet->dependent.count)
        eh_json_put_strings(piece, "dependent", facet->dependent);
    put_count(piece, "gaps_unlisted", facet->all_gaps - (double)facet->gap_count);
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

static void put_rule(json_t *owner, const Rule *rule) {
    eh_json_put_text(owner, "measure", rule->measure->id);
    if (isfinite(rule->min))
        put_count(owner, "min", rule->min);
    if (isfinite(rule->max))
        put_count(owner, "max", rule->max);
    eh_json_put_text(owner, "class", rule->class_name);
    eh_json_put_text(owner, "why", rule->why);
    eh_json_put_text(owner, "action", rule->action);
    eh_json_put_text(owner, "owner", rule->owner);
}

/* In the form that --policy reads. */
static void put_policy(json_t *root, const Policy *policy) {
    json_t *object = put_object(root, "policy"), *context = put_object(object, "context");
    for (size_t i = 0; i < policy->context_keys.count; i++)
        eh_json_put_text(context, policy->context_keys.items[i], policy->context_values.items[i]);
    json_t *rules = eh_json_put(object, "rules", json_array());
    for (const Rule *rule = policy->rules; rule < policy->rules + policy->rule_count; rule++) {
        json_t *entry = put_object(rules, NULL);
        put_rule(entry, rule);
        eh_json_put_text(entry, "severity", rule->only_warns ? "warn" : "fail");
        if (rule->facets.count)
            eh_json_put_strings(entry, "facets", rule->facets);
        if (rule->on_single_columns)
            eh_json_put(entry, "crosses", json_false());
        if (rule->is_strict)
            eh_json_put(entry, "strict", json_true());
    }
    eh_json_put_text(object, "inconclusive",
                     policy->inconclusive == INCONCLUSIVE ? NULL
                                                          : eh_status_name(policy->inconclusive));
}

static void put_finding(const JsonWriter *writer, json_t *owner, const Audit *audit,
                        const Finding *finding) {
    size_t width = finding->facet->columns.count;
    Voice voice = eh_json_voice(writer);
    Sentence sentence = eh_word_finding(voice, audit, finding);
    eh_json_put_text(owner, "status", eh_status_name(finding->status));
    eh_json_put_text(owner, "kind",
                     finding->doubt ? finding->doubt->kind : eh_finding_kind_name(finding->kind));
    put_rule(owner, finding->rule);
    eh_json_put_strings(owner, "columns", finding->facet->columns);
    eh_json_put_strings(owner, "values",
                        finding->group ? (Strings){finding->group->names, width} : (Strings){0});
    if (finding->judged.against)
        eh_json_put_strings(owner, "against", (Strings){finding->judged.against->names, width});
    eh_json_put_estimate(owner, finding->judged.value);

    const char *ending = ".";
    if (finding->command)
        ending = eh_format(voice.arena, ": %s", eh_say_command(voice, finding->command, false));
    eh_json_put_text(
        owner, "message",
        eh_format(voice.arena, "%s; %s%s", sentence.statement, sentence.next_step, ending));
    eh_json_put_command(writer, owner, finding->command);
    json_t *folded = finding->folded_count ? eh_json_put(owner, "folded", json_array()) : NULL;
    for (size_t i = 0; i < finding->folded_count; i++)
        put_finding(writer, put_object(folded, NULL), audit, &finding->folded[i]);
}

static void write_judgement(JsonWriter *writer, const Audit *audit) {
    json_t *piece = eh_json_piece(writer);
    eh_json_put_strings(piece, "summary", eh_say_remarks(eh_json_voice(writer), audit->summary));
    eh_json_put_notes(writer, piece, audit->notes);
    put_policy(piece, &audit->policy);
    eh_json_write_members(writer);
    eh_json_open(writer, "findings", "[");
    for (size_t i = 0; i < audit->finding_count; i++) {
        piece = eh_json_piece(writer);
        put_finding(writer, piece, audit, &audit->findings[i]);
        eh_json_write_item(writer);
    }
    eh_json_close(writer, "]");
    piece = eh_json_piece(writer);
    put_count(piece, "warnings", (double)audit->status_counts[WARN]);
    eh_json_put_strings(piece, "caveats", eh_say_remarks(eh_json_voice(writer), audit->caveats));
    eh_json_put_text(piece, "verdict", eh_status_name(audit->verdict));
    eh_json_write_members(writer);
}

void eh_json_write_audit(JsonWriter *writer, const eh_report *report) {
    const Audit *audit = report->audit;
    json_t *piece = eh_json_start_report(writer);
    eh_json_put_strings(piece, "inputs", audit->inputs);
    put_options(writer->piece_arena, piece, audit);
    put_rows(piece, audit->cube);
    put_spellings(piece, audit->cube);
    if (audit->label) {
        json_t *label = put_object(piece, "label");
        eh_json_put_text(label, "column", audit->label);
        eh_json_put_strings(label, "classes", audit->classes);
        eh_json_put_strings(label, "positive", audit->positives);
        if (audit->is_adverse)
            eh_json_put(label, "adverse", json_true());
    }
    put_group(piece, audit, &audit->whole, audit->whole.groups);
    eh_json_write_members(writer);
    eh_json_open(writer, "facets", "[");
    for (size_t f = 0; f < audit->facet_count; f++)
        write_facet(writer, audit, &audit->facets[f]);
    eh_json_close(writer, "]");
    write_judgement(writer, audit);
}

void eh_json_write_inner(JsonWriter *writer, const char *key, const eh_report *audit) {
    eh_json_open(writer, key, "{");
    eh_json_write_audit(writer, audit);
    eh_json_close(writer, "}");
}
