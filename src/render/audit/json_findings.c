/* An audit's policy, findings and verdict as JSON. */
#include "render/audit/parts.h"

static void put_rule(json_t *owner, const Rule *rule) {
    eh_json_put_text(owner, "measure", rule->measure->id);
    if (isfinite(rule->min))
        eh_json_put(owner, "min", eh_json_count(rule->min));
    if (isfinite(rule->max))
        eh_json_put(owner, "max", eh_json_count(rule->max));
    eh_json_put_text(owner, "class", rule->class_name);
    eh_json_put_text(owner, "why", rule->why);
    eh_json_put_text(owner, "action", rule->action);
    eh_json_put_text(owner, "owner", rule->owner);
}

/* In the form that --policy reads. */
static void put_policy(json_t *root, const Policy *policy) {
    json_t *object = eh_json_put(root, "policy", json_object());
    json_t *context = eh_json_put(object, "context", json_object());
    for (size_t i = 0; i < policy->context_keys.count; i++)
        eh_json_put_text(context, policy->context_keys.items[i], policy->context_values.items[i]);

    json_t *rules = eh_json_put(object, "rules", json_array());
    for (size_t i = 0; i < policy->rule_count; i++) {
        const Rule *rule = &policy->rules[i];
        json_t *entry = eh_json_put(rules, NULL, json_object());
        put_rule(entry, rule);
        eh_json_put_text(entry, "severity", rule->only_warns ? "warn" : "fail");
        if (rule->facets.count)
            eh_json_put_strings(entry, "facets", rule->facets);
        if (rule->on_single_columns)
            eh_json_put(entry, "crosses", json_false());
        eh_json_put_flag(entry, "strict", rule->is_strict);
    }

    if (policy->inconclusive != INCONCLUSIVE)
        eh_json_put_text(object, "inconclusive", eh_status_name(policy->inconclusive));
}

static void put_contrast(json_t *owner, const Facet *facet, const Contrast *contrast) {
    if (contrast->against)
        eh_json_put_strings(owner, "against", eh_group_values(facet, contrast->against));
    eh_json_put_flag(owner, "against_known", contrast->leaves_unknown_out);
    eh_json_put_estimate(owner, contrast->value);
    eh_json_put_known(owner, "rate", contrast->rate);
    eh_json_put_known(owner, "other_rate", contrast->other_rate);
}

/* All that the message is made from, beyond the rule and the contrast. */
static void put_evidence(json_t *owner, const Audit *audit, const Finding *finding) {
    eh_json_put(owner, "rule", json_integer(finding->rule - audit->policy.rules));
    eh_json_put_known(owner, "n", finding->rows);
    eh_json_put_flag(owner, "favoured", finding->is_favoured);
    if (!isnan(finding->tabled.value.value))
        put_contrast(eh_json_put(owner, "tabled", json_object()), finding->facet, &finding->tabled);
    if (finding->explained) {
        eh_json_put_value(owner, "within_strata", finding->within_strata);
        eh_json_put_flag(owner, "explained", finding->explained == EXPLAINED);
    }
    if (finding->doubt)
        eh_json_put_remark(owner, "doubt", finding->doubt);
}

static const char *say_message(Voice voice, const Audit *audit, const Finding *finding) {
    Sentence sentence = eh_word_finding(voice, audit, finding);
    if (!finding->command)
        return eh_format(voice.arena, "%s; %s.", sentence.statement, sentence.next_step);
    return eh_format(voice.arena, "%s; %s: %s", sentence.statement, sentence.next_step,
                     eh_say_command(voice, finding->command, false));
}

static void put_finding(const JsonWriter *writer, json_t *owner, const Audit *audit,
                        const Finding *finding) {
    eh_json_put_text(owner, "status", eh_status_name(finding->status));
    eh_json_put_text(owner, "kind",
                     finding->doubt ? finding->doubt->kind : eh_finding_kind_name(finding->kind));
    put_rule(owner, finding->rule);
    eh_json_put_strings(owner, "columns", finding->facet->columns);
    eh_json_put_strings(owner, "values", eh_group_values(finding->facet, finding->group));
    put_contrast(owner, finding->facet, &finding->judged);
    if (!finding->stored_statement)
        put_evidence(owner, audit, finding);
    eh_json_put_text(owner, "message", say_message(eh_json_voice(writer), audit, finding));
    eh_json_put_command(writer, owner, finding->command);
    if (!finding->folded_count)
        return;

    json_t *folded = eh_json_put(owner, "folded", json_array());
    for (size_t i = 0; i < finding->folded_count; i++)
        put_finding(writer, eh_json_put(folded, NULL, json_object()), audit, &finding->folded[i]);
}

void eh_json_write_judgement(JsonWriter *writer, const Audit *audit) {
    put_policy(eh_json_piece(writer), &audit->policy);
    eh_json_write_members(writer);

    eh_json_open(writer, "findings", "[");
    for (size_t i = 0; i < audit->finding_count; i++) {
        json_t *piece = eh_json_piece(writer);
        put_finding(writer, piece, audit, &audit->findings[i]);
        eh_json_write_item(writer);
    }
    eh_json_close(writer, "]");

    json_t *piece = eh_json_piece(writer);
    eh_json_put(piece, "warnings", eh_json_count((double)eh_count_findings(audit, WARN)));
    eh_json_put_known(piece, "checks_passed", audit->checks_passed);
    eh_json_put_remarks(writer, piece, "caveats", "caveat_remarks", audit->caveats);
    eh_json_put_text(piece, "verdict", eh_status_name(audit->verdict));
    eh_json_write_members(writer);
}
