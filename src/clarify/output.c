/* SageMaker Clarify's analysis.json. The names and descriptions are the ones that it prints,
 * misspelling included, because programs match on them. */
#include "clarify/output.h"

#include "render/json_writer.h"

enum { MOST_RATES = 4 };

typedef struct Metric {
    ClarifyPart part;
    const char *name, *description;
    const char *measure; /* or else these shares of the rows: */
    Rate rates[MOST_RATES];
} Metric;

#define QUARTER_SHARES                                                                             \
    {                                                                                              \
        {IN_TP, ALL_ROWS}, {IN_FP, ALL_ROWS}, {IN_FN, ALL_ROWS}, {                                 \
            IN_TN, ALL_ROWS                                                                        \
        }                                                                                          \
    }

// clang-format off
static const Metric METRICS[] = {
    {PRE_TRAINING, "CDDL", "Conditional Demographic Disparity in Labels (CDDL)", "cddl_clarify"},
    {PRE_TRAINING, "CI", "Class Imbalance (CI)", "ci"},
    {PRE_TRAINING, "DPL", "Difference in Positive Proportions in Labels (DPL)", "dpl"},
    {PRE_TRAINING, "JS", "Jensen-Shannon Divergence (JS)", "js"},
    {PRE_TRAINING, "KL", "Kullback-Liebler Divergence (KL)", "kl"},
    {PRE_TRAINING, "KS", "Kolmogorov-Smirnov Distance (KS)", "ks"},
    {PRE_TRAINING, "LP", "L-p Norm (LP)", "lp"},
    {PRE_TRAINING, "TVD", "Total Variation Distance (TVD)", "tvd"},
    {POST_TRAINING, "AD", "Accuracy Difference (AD)", "ad"},
    {POST_TRAINING, "CDDPL", "Conditional Demographic Disparity in Predicted Labels (CDDPL)", "cddpl_clarify"},
    {POST_TRAINING, "DAR", "Difference in Acceptance Rates (DAR)", "dar"},
    {POST_TRAINING, "DCA", "Difference in Conditional Acceptance (DCA)", "dca"},
    {POST_TRAINING, "DCR", "Difference in Conditional Rejection (DCR)", "dcr"},
    {POST_TRAINING, "DI", "Disparate Impact (DI)", "di"},
    {POST_TRAINING, "DPPL", "Difference in Positive Proportions in Predicted Labels (DPPL)", "dppl"},
    {POST_TRAINING, "DRR", "Difference in Rejection Rates (DRR)", "drr"},
    {POST_TRAINING, "FT", "Flip Test (FT)", "ft_clarify"},
    {POST_TRAINING, "GE", "Generalized Entropy (GE)", "ge"},
    {POST_TRAINING, "RD", "Recall Difference (RD)", "rd"},
    {POST_TRAINING, "SD", "Specificity Difference (SD)", "sd"},
    {POST_TRAINING, "TE", "Treatment Equality (TE)", "te"},
    {BASIC_STATS, "proportion", "Proportion of examples in sensitive facet.", "share"},
    {BASIC_STATS, "observed_label_distribution", "Distribution of observed label outcomes for sensitive facet", NULL, {{POSITIVES, ALL_ROWS}, {NEGATIVES, ALL_ROWS}}},
    {BASIC_STATS, "confusion_matrix", "Fractions of TP, FP, FN, TN.", NULL, QUARTER_SHARES},
    {MODEL_PERFORMANCE, "Accuracy", "Proportion of inputs assigned the correct predicted label by the model.", "accuracy"},
    {MODEL_PERFORMANCE, "Proportion of Positive Predictions in Labels", "Proportion of input assigned in positive predicted label.", "selection_rate"},
    {MODEL_PERFORMANCE, "Proportion of Negative Predictions in Labels", "Proportion of input assigned the negative predicted label.", NULL, {{PREDICTED_NEGATIVES, ALL_ROWS}}},
    {MODEL_PERFORMANCE, "True Positive Rate / Recall", "Proportion of inputs with positive observed label correctly assigned the positive predicted label.", "recall"},
    {MODEL_PERFORMANCE, "True Negative Rate / Specificity", "Proportion of inputs with negative observed label correctly assigned the negative predicted label.", "specificity"},
    {MODEL_PERFORMANCE, "Acceptance Rate / Precision", "Proportion of inputs with positive predicted label that actually have a positive observed label.", "precision"},
    {MODEL_PERFORMANCE, "Rejection Rate", "Proportion of inputs with negative predicted label that actually have a negative observed label.", "npv"},
    {MODEL_PERFORMANCE, "Conditional Acceptance", "Ratio between the positive observed labels and positive predicted labels.", NULL, {{POSITIVES, PREDICTED_POSITIVES}}},
    {MODEL_PERFORMANCE, "Conditional Rejection", "Ratio between the negative observed labels and negative predicted labels.", NULL, {{NEGATIVES, PREDICTED_NEGATIVES}}},
    {MODEL_PERFORMANCE, "F1 Score", "Harmonic mean of precision and recall.", "f1"},
};
// clang-format on

Strings eh_clarify_methods(Arena *arena, ClarifyPart part) {
    Strings names = {0};
    for (size_t i = 0; i < EH_LENGTH(METRICS); i++)
        if (METRICS[i].part == part)
            eh_strings_add(arena, &names, METRICS[i].name);
    return names;
}

typedef struct Writer {
    Arena *arena;
    const Audit *audit;
    ClarifyRequest request;
} Writer;

/* Clarify's figures are of the rows that have a label and, if there is a model, a prediction. */
static double rate_in(const Totals *totals, Rate rate) {
    Counts counts = {0};
    if (totals->tp + totals->fp + totals->fn + totals->tn > 0) {
        counts.entries[EH_ENTRY(FAVOURABLE, FAVOURABLE)].weight = totals->tp;
        counts.entries[EH_ENTRY(UNFAVOURABLE, FAVOURABLE)].weight = totals->fp;
        counts.entries[EH_ENTRY(FAVOURABLE, UNFAVOURABLE)].weight = totals->fn;
        counts.entries[EH_ENTRY(UNFAVOURABLE, UNFAVOURABLE)].weight = totals->tn;
    } else {
        counts.entries[EH_ENTRY(FAVOURABLE, UNRECORDED)].weight = totals->positive;
        counts.entries[EH_ENTRY(UNFAVOURABLE, UNRECORDED)].weight = totals->negative;
    }
    return eh_rate_value(&counts, rate);
}

static void put_rates(json_t *owner, const char *key, const Totals *totals,
                      const Rate rates[MOST_RATES]) {
    json_t *list = eh_json_put(owner, key, json_array());
    for (int i = 0; i < MOST_RATES && rates[i].of; i++)
        eh_json_put(list, NULL, eh_json_real(rate_in(totals, rates[i])));
}

static Value value_of(const Writer *w, const Metric *metric, const Facet *facet,
                      const Group *group) {
    if (!metric->measure) {
        double rate = rate_in(&group->totals, metric->rates[0]);
        return isnan(rate) ? eh_undefined("it is 0 / 0") : eh_value(rate);
    }
    const Measure *measure = eh_measure_named(metric->measure);
    if (measure->needs & NEEDS_STRATA & ~w->audit->has)
        return eh_undefined("Group variable is empty or not provided");
    if (measure->needs & ~w->audit->has)
        return eh_undefined(eh_format(w->arena, "it needs %s",
                                      eh_say_needs(w->arena, measure->needs & ~w->audit->has)));
    return measure->scopes == OF_DATASET
               ? eh_group_value(&w->audit->whole, w->audit->whole.groups, measure->id)
               : eh_group_value(facet, group, measure->id);
}

static void put_metrics(const Writer *w, json_t *owner, const char *key, ClarifyPart part,
                        const Facet *facet, const Group *group) {
    json_t *list = eh_json_put(owner, key, json_array());
    Strings wanted = w->request.methods[part];
    for (const Metric *metric = METRICS; metric < METRICS + EH_LENGTH(METRICS); metric++) {
        if (metric->part != part ||
            (wanted.count && eh_strings_find(wanted, metric->name) == wanted.count) ||
            (metric->rates[MOST_RATES - 1].of && !eh_audit_has(w->audit, NEEDS_PREDICTION)))
            continue;
        json_t *entry = eh_json_put(list, NULL, json_object());
        eh_json_put_text(entry, "name", metric->name);
        eh_json_put_text(entry, "description", metric->description);
        Value value = value_of(w, metric, facet, group);
        if (metric->rates[1].of)
            put_rates(entry, "value", &group->totals, metric->rates);
        else
            eh_json_put(entry, "value", eh_json_real(value.value));
        eh_json_put_text(entry, "error", value.reason);
    }
}

static void put_facet(const Writer *w, json_t *facets, ClarifyPart part, size_t d) {
    const Facet *facet = &w->audit->facets[d];
    const Variable *variable = w->audit->cube->variables[d];
    Strings focus = variable->dimension->focus;
    bool *listed = EH_NEW(w->arena, bool, variable->count);
    for (size_t i = 0; i < focus.count; i++)
        listed[eh_variable_require(variable, "focus", focus.items[i])] = true;
    const char *rule = d < w->request.facet_rules.count ? w->request.facet_rules.items[d] : "";
    json_t *list = eh_json_put(facets, facet->columns.items[0], json_array());
    for (size_t g = 0; g < facet->group_count; g++) { /* a single column has a group per category */
        if ((focus.count && !listed[g]) || &facet->groups[g] == facet->reference)
            continue;
        json_t *entry = eh_json_put(list, NULL, json_object());
        eh_json_put_text(entry, "value_or_threshold", *rule ? rule : facet->groups[g].names[0]);
        put_metrics(w, entry, "metrics", part, facet, &facet->groups[g]);
    }
}

static bool is_positive(const Audit *audit, size_t class_index) {
    return eh_strings_find(audit->positives, audit->classes.items[class_index]) <
           audit->positives.count;
}

/* Whether any row has the class as its label. */
static bool has_rows(const Audit *audit, size_t class_index) {
    const Group *all = audit->whole.groups;
    if (all->class_totals)
        return all->class_totals[class_index].positive > 0;
    return (is_positive(audit, class_index) ? all->totals.positive : all->totals.negative) > 0;
}

static void put_performance(const Writer *w, json_t *section) {
    const Audit *audit = w->audit;
    const Group *all = audit->whole.groups;
    put_metrics(w, section, "model_performance_metrics", MODEL_PERFORMANCE, &audit->whole, all);
    put_rates(section, "binary_confusion_matrix", &all->totals, (Rate[])QUARTER_SHARES);
    if (eh_given(audit->options, "label-cut") || !audit->cube->design->shares_classes)
        return;
    json_t *matrix = eh_json_put(section, "confusion_matrix", json_object());
    Totals totals = all->totals;
    double cells[2][2] = {{totals.tn, totals.fp}, {totals.fn, totals.tp}};
    for (size_t k = 0; k < audit->classes.count; k++) {
        if (!has_rows(audit, k))
            continue;
        json_t *row = eh_json_put(matrix, audit->classes.items[k], json_object());
        for (size_t j = 0; j < audit->classes.count; j++) {
            double count = all->confusion ? all->confusion[k * audit->classes.count + j]
                                          : cells[is_positive(audit, k)][is_positive(audit, j)];
            if (has_rows(audit, j))
                eh_json_put(row, audit->classes.items[j], json_real(count));
        }
    }
}

void eh_write_clarify(Arena *arena, Text *out, const eh_report *report) {
    static const char *const SECTIONS[] = {"pre_training_bias_metrics",
                                           "post_training_bias_metrics", "basic_stats",
                                           "model_performance"};
    const Audit *audit = report->audit;
    if (!audit || !audit->positives.count || audit->is_adverse)
        eh_fail(EH_ERROR_USAGE,
                "the clarify format is for an audit with --label and --positive or --label-cut");
    Writer w = {arena,
                audit,
                {{true, eh_audit_has(audit, NEEDS_PREDICTION)},
                 .label_rule = eh_join(arena, audit->positives, ",")}};
    w.request = audit->clarify ? *audit->clarify : w.request;
    if (audit->classes.count > 2 && w.request.wants[PRE_TRAINING])
        eh_fail(EH_ERROR_USAGE,
                "Clarify measures a label as two classes; audit again with --collapse-label");
    json_t *root = eh_json_root(arena);
    eh_json_put_text(root, "version", "1.0");
    for (int part = 0; part < CLARIFY_PARTS; part++) {
        json_t *section =
            w.request.wants[part] ? eh_json_put(root, SECTIONS[part], json_object()) : NULL;
        if (!section)
            continue;
        eh_json_put_text(section, "label", audit->label);
        if (part == MODEL_PERFORMANCE) {
            put_performance(&w, section);
            continue;
        }
        json_t *facets = eh_json_put(section, "facets", json_object());
        for (size_t d = 0; d < audit->cube->design->facet_count; d++)
            put_facet(&w, facets, (ClarifyPart)part, d);
        eh_json_put_text(section, "label_value_or_threshold", w.request.label_rule);
    }
    eh_json_dump(out, root, JSON_INDENT(2));
    eh_finish_json(arena, out);
}
