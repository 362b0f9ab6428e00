/* Reading a saved audit's policy, findings and verdict. */
#include "report/loader.h"

#include "base/interner.h"

/* Finds facets and groups by name. */
typedef struct Places {
    const Loader *loader;
    const Audit *audit;
    Text key;
    Interner keys;
    const void **found; /* per key: a facet, or a group */
} Places;

/* The lengths keep a facet's key apart from a group's, whatever the names hold. */
static Span key_of(Places *places, Strings columns, Strings values) {
    places->key.size = 0;
    eh_text_format(&places->key, "%zu %zu", columns.count, values.count);
    for (size_t i = 0; i < columns.count; i++)
        eh_text_bytes(&places->key, columns.items[i], strlen(columns.items[i]) + 1);
    for (size_t i = 0; i < values.count; i++)
        eh_text_bytes(&places->key, values.items[i], strlen(values.items[i]) + 1);
    return (Span){.data = places->key.data, .size = places->key.size};
}

static void add_place(Places *places, Strings columns, Strings values, const void *place) {
    uint32_t id = eh_intern(&places->keys, key_of(places, columns, values));
    EH_RESERVE(places->key.arena, places->found, places->keys.count);
    places->found[id] = place;
}

static Places index_places(const Loader *loader, Arena *scratch, const Audit *audit) {
    Places places = {
        .loader = loader, .audit = audit, .key = {.arena = scratch}, .keys = eh_interner(scratch)};
    add_place(&places, (Strings){0}, (Strings){0}, &audit->whole);
    for (size_t f = 0; f < audit->facet_count; f++) {
        const Facet *facet = &audit->facets[f];
        uint32_t known = places.keys.count;
        add_place(&places, facet->columns, (Strings){0}, facet);
        eh_load_require(loader, places.keys.count > known, "columns");
        for (size_t g = 0; g < facet->group_count; g++)
            add_place(&places, facet->columns, eh_group_values(facet, &facet->groups[g]),
                      &facet->groups[g]);
    }
    return places;
}

static const void *find_place(Places *places, Strings columns, Strings values, const char *key) {
    uint32_t id = eh_interner_find(&places->keys, key_of(places, columns, values));
    eh_load_require(places->loader, id != EH_NONE, key);
    return places->found[id];
}

/* The facet's group whose values the key holds, or NULL if it holds none. */
static const Group *load_group(Places *places, const Facet *facet, const json_t *saved,
                               const char *key) {
    Strings values = eh_load_strings(places->loader, saved, key);
    return values.count ? find_place(places, facet->columns, values, key) : NULL;
}

static Contrast load_contrast(Places *places, const Facet *facet, const json_t *saved) {
    const Loader *loader = places->loader;
    return (Contrast){.against = load_group(places, facet, saved, "against"),
                      .leaves_unknown_out = json_is_true(json_object_get(saved, "against_known")),
                      .value = eh_load_value(loader, saved),
                      .rate = eh_load_number(loader, saved, "rate"),
                      .other_rate = eh_load_number(loader, saved, "other_rate")};
}

static FindingKind load_kind(const Loader *loader, const json_t *saved) {
    if (json_object_get(saved, "doubt"))
        return DOUBT;

    const char *name = eh_load_name(loader, saved, "kind");
    FindingKind kind = BEYOND_CHANCE;
    while (kind < FINDING_KINDS && !eh_same(name, eh_finding_kind_name(kind)))
        kind++;
    eh_load_require(loader, kind < FINDING_KINDS && kind != WITHIN_LIMITS, "kind");
    return kind;
}

static void load_evidence(Places *places, Finding *finding, const json_t *saved) {
    const Loader *loader = places->loader;
    const Policy *policy = &places->audit->policy;
    double rule = eh_load_count(loader, saved, "rule");
    eh_load_require(loader, rule < (double)policy->rule_count, "rule");
    finding->rule = &policy->rules[(size_t)rule];
    finding->kind = load_kind(loader, saved);
    finding->is_favoured = json_is_true(json_object_get(saved, "favoured"));

    if (json_object_get(saved, "within_strata")) {
        bool is_whole = json_is_true(json_object_get(saved, "explained"));
        finding->explained = is_whole ? EXPLAINED : PARTLY_EXPLAINED;
    }
    if (finding->kind == DOUBT) {
        Remark *doubt = EH_NEW(loader->arena, Remark, 1);
        *doubt = eh_load_remark(loader, json_object_get(saved, "doubt"));
        finding->doubt = doubt;
    }
}

/* ---- Findings of the first release, which stored words in place of a rule and a kind ---- */

static bool are_same_text(const char *a, const char *b) {
    return a && b ? eh_same(a, b) : a == b;
}

static const Rule *find_rule(const Loader *loader, const Policy *policy, const json_t *saved) {
    const Measure *measure = eh_load_measure(loader, saved, "measure");
    double min = fmax(eh_load_number(loader, saved, "min"), -INFINITY);
    double max = fmin(eh_load_number(loader, saved, "max"), INFINITY);
    for (size_t i = 0; i < policy->rule_count; i++) {
        const Rule *rule = &policy->rules[i];
        if (rule->measure == measure && rule->min == min && rule->max == max &&
            are_same_text(rule->class_name, eh_load_text(loader, saved, "class")) &&
            are_same_text(rule->why, eh_load_text(loader, saved, "why")) &&
            are_same_text(rule->action, eh_load_text(loader, saved, "action")) &&
            are_same_text(rule->owner, eh_load_text(loader, saved, "owner")))
            return rule;
    }
    eh_load_require(loader, false, "findings");
    return NULL;
}

static FindingKind kind_in_words(const char *statement) {
    static const struct {
        const char *words;
        FindingKind kind;
    } SIGNS[] = {{"could judge nothing in", NOTHING_JUDGED},
                 {"but rests on", TOO_FEW_ROWS},
                 {"no other group is large", NO_PEER},
                 {"was not judged", UNDEFINED},
                 {"more than chance explains", BEYOND_CHANCE},
                 {"the gap is real", REAL_GAP},
                 {"could be chance", MAYBE_CHANCE}};
    for (size_t i = 0; i < EH_LENGTH(SIGNS); i++)
        if (strstr(statement, SIGNS[i].words))
            return SIGNS[i].kind;
    return BY_VALUE;
}

/* Its message is "STATEMENT; NEXT STEP." or "STATEMENT; NEXT STEP: COMMAND". */
static void migrate_finding(const Loader *loader, const Policy *policy, Finding *finding,
                            const json_t *saved) {
    const char *message = eh_load_name(loader, saved, "message");
    const char *command = eh_load_text(loader, saved, "command");
    size_t ending = command ? strlen(": ") + strlen(command) : strlen(".");
    eh_load_require(loader, strlen(message) > ending, "message");

    char *words = eh_copy_bytes(loader->arena, message, strlen(message) - ending);
    char *divide = strrchr(words, ';');
    eh_load_require(loader, divide && divide[1] == ' ', "message");
    *divide = '\0';
    finding->stored_statement = words;
    finding->stored_next_step = divide + strlen("; ");
    finding->kind = kind_in_words(words);
    finding->rule = find_rule(loader, policy, saved);
}

/* ---- Any release ---- */

static Finding *load_findings(Places *places, const json_t *list);

static Finding load_finding(Places *places, const json_t *saved) {
    const Loader *loader = places->loader;
    const Facet *facet =
        find_place(places, eh_load_strings(loader, saved, "columns"), (Strings){0}, "columns");
    const json_t *folded = eh_load_array(loader, saved, "folded");
    Finding finding = {.status = eh_load_status(loader, saved, "status"),
                       .facet = facet,
                       .group = load_group(places, facet, saved, "values"),
                       .judged = load_contrast(places, facet, saved),
                       .tabled = load_contrast(places, facet, json_object_get(saved, "tabled")),
                       .rows = eh_load_number(loader, saved, "n"),
                       .within_strata =
                           eh_load_value(loader, json_object_get(saved, "within_strata")),
                       .command = eh_load_command(loader, saved),
                       .folded = load_findings(places, folded),
                       .folded_count = json_array_size(folded)};
    if (json_object_get(saved, "rule"))
        load_evidence(places, &finding, saved);
    else
        migrate_finding(loader, &places->audit->policy, &finding, saved);

    /* The whole dataset is a group without values. */
    if (!facet->columns.count && finding.kind != DOUBT && finding.kind != NOTHING_JUDGED)
        finding.group = facet->groups;
    return finding;
}

static Finding *load_findings(Places *places, const json_t *list) {
    if (!json_array_size(list))
        return NULL;

    Finding *findings = EH_NEW(places->loader->arena, Finding, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++)
        findings[i] = load_finding(places, json_array_get(list, i));
    return findings;
}

static Policy load_policy(const Loader *loader, const Audit *audit, const json_t *root) {
    json_t *saved = json_object_get(root, "policy");
    eh_load_require(loader, json_is_object(saved), "policy");
    Policy policy = eh_policy_from_json(
        loader->arena, saved, eh_format(loader->arena, "the policy in %s", loader->name), true);
    policy.is_default = !eh_given(audit->options, "policy");

    for (size_t i = 0; i < policy.rule_count; i++) {
        bool needs_label =
            policy.rules[i].class_name || policy.rules[i].measure->needs & NEEDS_CLASSES;
        eh_load_require(loader, audit->label || !needs_label, "label");
    }
    return policy;
}

void eh_load_judgement(const Loader *loader, Audit *audit, const json_t *root) {
    audit->policy = load_policy(loader, audit, root);
    audit->verdict = eh_load_status(loader, root, "verdict");
    eh_load_require(loader, audit->verdict != WARN, "verdict");
    audit->checks_passed = eh_load_number(loader, root, "checks_passed");
    audit->caveats = eh_load_remarks(loader, root, "caveats", "caveat_remarks");

    const json_t *findings = eh_load_array(loader, root, "findings");
    if (!json_array_size(findings))
        return;
    Arena *scratch = eh_arena(loader->arena);
    Places places = index_places(loader, scratch, audit);
    audit->findings = load_findings(&places, findings);
    audit->finding_count = json_array_size(findings);
    eh_free(scratch);
}
