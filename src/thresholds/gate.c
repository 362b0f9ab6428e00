#include "thresholds/gate.h"

#include "assess/analysis.h"
#include "policy/judge.h"

enum { MOST_BREACHES = 32 };

static const unsigned GIVEN_BY_A_CUT = NEEDS_POSITIVE | NEEDS_PREDICTION;
static const double FOUR_FIFTHS = 0.8;
static const double EFFORT_OF_A_RATE = 0.05; /* where judging a group is 1 */

/* A value that was outside its limits at some cut, and so is worth trying first at the next. */
typedef struct Breach {
    const Rule *rule;
    const FacetLadders *facet;
    const Ladder *own; /* or NULL, for a measure of the facet */
    const Ladder *peer;
    const Ladder *pool; /* if there is no peer: the rows that the group is compared within */
    bool is_in_pool;
    bool is_low;
    Levels levels;
} Breach;

struct Gate {
    Sweep *sweep;
    Audit audit; /* as if it had a prediction, and only single columns */
    Rule *rules;
    size_t rule_count;
    Breach breaches[MOST_BREACHES]; /* the last to hold comes first */
    size_t breach_count;
};

static void add_once(Arena *arena, Strings *ids, const Rule *rule) {
    if (eh_strings_find(*ids, rule->measure->id) == ids->count)
        eh_strings_add(arena, ids, rule->measure->id);
}

/* The policy as it would be bound if the score had a cut. The audit has already refused any rule of
 * a user's that no model can meet. */
static Policy bind_with_cut(const Sweep *sweep, Policy given) {
    Audit audit = *sweep->assessment->audit;
    Assessment assessment = *sweep->assessment;
    audit.has |= GIVEN_BY_A_CUT;
    assessment.audit = &audit;

    size_t own_count;
    Part part = {.met_by_any = given.is_default ? 0 : ~0U};
    return eh_bind_policy(sweep->arena, given, &assessment, part, &own_count);
}

static bool can_fail_a_prediction(const Rule *rule) {
    return !rule->only_warns && rule->measure->needs & NEEDS_PREDICTION;
}

Gate *eh_gate(Arena *results, Sweep *sweep, Policy policy, Strings *rules, Strings *other_rules) {
    Policy classless = policy;
    classless.rules = EH_NEW(sweep->arena, Rule, policy.rule_count);
    classless.rule_count = 0;
    for (size_t i = 0; i < policy.rule_count; i++) {
        const Rule *rule = &policy.rules[i];
        if (!rule->class_name || !(rule->measure->needs & NEEDS_PREDICTION))
            classless.rules[classless.rule_count++] = *rule;
        else if (can_fail_a_prediction(rule))
            add_once(results, other_rules, rule); /* a cut predicts no classes */
    }

    Gate *gate = EH_NEW(sweep->arena, Gate, 1);
    bool has_outcomes = eh_labelled_weight(sweep->whole) > 0;
    gate->sweep = sweep;
    gate->audit = (Audit){.has = GIVEN_BY_A_CUT | (has_outcomes ? NEEDS_CLASSES : 0),
                          .min_group = sweep->min_group,
                          .is_adverse = sweep->assessment->audit->is_adverse,
                          .facet_count = sweep->column_count,
                          .policy = bind_with_cut(sweep, classless)};

    for (size_t i = 0; i < gate->audit.policy.rule_count; i++) {
        const Rule *rule = &gate->audit.policy.rules[i];
        if (!can_fail_a_prediction(rule))
            continue;

        bool is_decided = eh_audit_has(&gate->audit, rule->measure->needs);
        add_once(results, is_decided ? rules : other_rules, rule);
        if (is_decided)
            EH_APPEND(sweep->arena, gate->rules, gate->rule_count, *rule);
    }
    return gate;
}

/* ---- Judging every group ---- */

static Counts counts_without(const Counts *whole, const Counts *part) {
    Counts rest = {0};
    for (int entry = 0; entry < ENTRY_COUNT; entry++)
        rest.entries[entry] = eh_frequency_without(whole->entries[entry], part->entries[entry]);
    return rest;
}

static void set_rests(FacetSums *sums) {
    Counts all = {0};
    Counts known = {0};
    for (size_t g = 0; g < sums->group_count; g++) {
        eh_counts_add(&all, &sums->groups[g].own, 0);
        if (!sums->groups[g].group->is_unknown)
            eh_counts_add(&known, &sums->groups[g].own, 0);
    }
    bool has_unknown =
        eh_frequency_of(&known, ALL_ROWS).rows < eh_frequency_of(&all, ALL_ROWS).rows;

    Counts *rests = EH_NEW(sums->scratch, Counts, 2 * sums->group_count);
    for (size_t g = 0; g < sums->group_count; g++) {
        GroupSums *group = &sums->groups[g];
        Counts *rest = &rests[2 * g];
        rest[0] = counts_without(&all, &group->own);
        rest[1] = group->group->is_unknown ? known : counts_without(&known, &group->own);
        group->rest = sums->reference ? &sums->reference->own : rest;
        group->known_rest = has_unknown && !sums->reference ? rest + 1 : group->rest;
    }
}

static MeasureSet measures_of(Arena *arena, const Gate *gate, Scope scope) {
    MeasureSet set = {.items = EH_NEW(arena, const Measure *, gate->rule_count)};
    for (size_t i = 0; i < gate->rule_count; i++)
        if (gate->rules[i].measure->scopes & scope)
            set.items[set.count++] = gate->rules[i].measure;
    return set;
}

/* The sums that an audit of the choice would have for the facet, before they are measured. */
static FacetSums sums_under(Arena *arena, const Gate *gate, const FacetLadders *ladders,
                            Choice choice) {
    const FacetSums *real = ladders->sums;
    size_t count = real->group_count;
    Facet *facet = EH_NEW(arena, Facet, 1);
    *facet = (Facet){.columns = real->facet->columns,
                     .groups = EH_NEW(arena, Group, count),
                     .group_count = count,
                     .measures = measures_of(arena, gate, OF_FACET),
                     .group_measures = measures_of(
                         arena, gate, real->facet->columns.count ? OF_GROUP : OF_DATASET)};
    FacetSums sums = {.facet = facet,
                      .results = arena,
                      .scratch = arena,
                      .groups = EH_NEW(arena, GroupSums, count),
                      .group_count = count};

    for (size_t g = 0; g < count; g++) {
        facet->groups[g].is_unknown = real->groups[g].group->is_unknown;
        sums.groups[g].group = &facet->groups[g];
        sums.groups[g].own = eh_chosen_counts(ladders, g, choice);
        eh_add_to_summary(&gate->audit, &sums.summary, &sums.groups[g]);
        if (real->reference == &real->groups[g]) {
            sums.reference = &sums.groups[g];
            facet->reference = &facet->groups[g];
        }
    }
    set_rests(&sums);
    return sums;
}

static Assessment assess_under(Arena *arena, Gate *gate, Choice choice) {
    Sweep *sweep = gate->sweep;
    size_t count = sweep->column_count + 1;
    Assessment assessment = {.audit = &gate->audit,
                             .cube = sweep->assessment->cube,
                             .facets = EH_NEW(arena, FacetSums, count),
                             .column_count = sweep->column_count};
    for (size_t f = 0; f < count; f++) {
        assessment.facets[f] = sums_under(arena, gate, &sweep->facets[f], choice);
        sweep->effort += (double)assessment.facets[f].group_count;
    }

    Analysis analysis = {.arena = arena, .audit = &gate->audit, .assessment = &assessment};
    for (size_t f = 0; f < count; f++)
        eh_measure_facet(&analysis, &assessment.facets[f]);
    return assessment;
}

static bool is_breach(FindingKind kind) {
    return eh_is_judged(kind) && kind != WITHIN_LIMITS;
}

/* Puts the breach first, in place of the one at this position. */
static void put_first(Gate *gate, Breach breach, size_t position) {
    memmove(gate->breaches + 1, gate->breaches, position * sizeof *gate->breaches);
    gate->breaches[0] = breach;
}

static void remember(Gate *gate, Breach breach) {
    gate->breach_count = EH_MIN(gate->breach_count + 1, (size_t)MOST_BREACHES);
    put_first(gate, breach, gate->breach_count - 1);
}

static void remember_finding(Gate *gate, const Judge *judge, const FacetLadders *ladders,
                             const Finding *finding) {
    const Group *groups = judge->facet->facet->groups;
    const Contrast *judged = &finding->judged;
    Breach breach = {.rule = judge->rule,
                     .facet = ladders,
                     .own = &ladders->groups[finding->group - groups],
                     .is_low = judged->value.value < judge->rule->min,
                     .levels = judge->levels};

    if (judged->against) {
        if (finding->is_favoured && !judge->facet->reference)
            return; /* at another cut, another group may be the best */
        breach.peer = &ladders->groups[judged->against - groups];
        if (!judge->facet->reference)
            breach.levels.rest_gap = breach.levels.gap;
    } else if (judge->rule->measure->yardstick) {
        breach.pool = judged->leaves_unknown_out ? &ladders->known : &ladders->all;
        breach.is_in_pool = !(judged->leaves_unknown_out && finding->group->is_unknown);
    }
    remember(gate, breach);
}

/* How far a finding's value is beyond the limits, by what its rows can bear out. */
static double excess_of(const Finding *finding) {
    double value = finding->judged.value.value;
    return fmax(finding->rule->min - value, value - finding->rule->max) * sqrt(finding->rows);
}

/* Whether the judge's rule is broken in its facet. If so, the worst breach is remembered. */
static bool is_broken(Gate *gate, const Judge *judge, const FacetLadders *ladders) {
    const Facet *facet = judge->facet->facet;
    const Value *of_facet = eh_value_in(facet->measures, facet->values, judge->rule->measure);
    if (of_facet && eh_is_within(judge->rule, of_facet->value))
        return false;
    if (of_facet) {
        remember(gate, (Breach){.rule = judge->rule, .facet = ladders});
        return true;
    }

    const Peers *peers = eh_peers(judge);
    Finding worst = {0};
    for (size_t g = 0; g < judge->facet->group_count; g++) {
        Finding finding = eh_weigh_group(judge, &judge->facet->groups[g], peers);
        if (is_breach(finding.kind) && (!worst.group || excess_of(&finding) > excess_of(&worst)))
            worst = finding;
    }
    if (worst.group)
        remember_finding(gate, judge, ladders, &worst);
    return worst.group;
}

Strings eh_breaks(Arena *arena, Gate *gate, Choice choice) {
    Sweep *sweep = gate->sweep;
    Arena *scratch = eh_arena(sweep->arena);
    Assessment assessment = assess_under(scratch, gate, choice);

    Strings broken = {0};
    for (size_t i = 0; i < gate->rule_count; i++) {
        const Rule *rule = &gate->rules[i];
        const Levels *levels = eh_levels(scratch, &assessment, rule, (Part){0});
        for (size_t f = 0; f <= sweep->column_count; f++) {
            const FacetLadders *ladders = &sweep->facets[f];
            if ((choice.facet && choice.facet != ladders) ||
                !eh_rule_covers(&gate->audit, rule, ladders->sums->facet))
                continue;

            Judge judge = {.arena = scratch,
                           .scratch = scratch,
                           .assessment = &assessment,
                           .audit = &gate->audit,
                           .rule = rule,
                           .facet = &assessment.facets[f],
                           .levels = levels[f]};
            if (is_broken(gate, &judge, ladders))
                add_once(arena, &broken, rule);
        }
    }
    eh_free(scratch);
    return broken;
}

/* ---- Trying one comparison again ---- */

static bool facet_breach_holds(Gate *gate, const Breach *breach, size_t cut) {
    const FacetSums *real = breach->facet->sums;
    FacetSummary summary = {0};
    for (size_t g = 0; g < real->group_count; g++) {
        GroupSums sums = {.group = real->groups[g].group,
                          .own = eh_chosen_counts(breach->facet, g, (Choice){.cut = cut})};
        eh_add_to_summary(&gate->audit, &summary, &sums);
    }
    gate->sweep->effort += EFFORT_OF_A_RATE * (double)real->group_count;

    const Measure *measure = breach->rule->measure;
    Subject subject = {.facet = &summary, .is_adverse = gate->audit.is_adverse};
    return !eh_is_within(breach->rule, measure->formula(measure, &subject, EH_Z95).value);
}

/* Without `has_evidence` the counts have no effective size, so formulas skip their intervals. */
static Counts counts_at(const Ladder *ladder, size_t cut, bool has_evidence) {
    Counts counts = eh_rung_counts(ladder, eh_rung_at(ladder, cut));
    for (int entry = 0; entry < ENTRY_COUNT && !has_evidence; entry++)
        counts.entries[entry].evidence = 0;
    return counts;
}

static Counts other_side(const Breach *breach, const Counts *own, size_t cut, bool has_evidence) {
    if (breach->peer)
        return counts_at(breach->peer, cut, has_evidence);
    if (!breach->pool)
        return (Counts){0};

    Counts pool = counts_at(breach->pool, cut, has_evidence);
    return breach->is_in_pool ? counts_without(&pool, own) : pool;
}

/* With few rows on either side, a value outside the limits counts only if the judge is sure. */
static bool is_sure_of(Gate *gate, const Breach *breach, size_t cut) {
    GroupSums whole = {.own = counts_at(gate->sweep->whole, cut, true)};
    Audit audit = gate->audit;
    audit.facet_count = 0;
    Assessment assessment = {.audit = &audit, .facets = &(FacetSums){.groups = &whole}};
    Judge judge = {.assessment = &assessment,
                   .audit = &audit,
                   .rule = breach->rule,
                   .facet = breach->facet->sums,
                   .levels = breach->levels};

    GroupSums group = {.group = judge.facet->groups[breach->own - breach->facet->groups].group,
                       .own = counts_at(breach->own, cut, true)};
    Counts other = other_side(breach, &group.own, cut, true);
    group.rest = group.known_rest = &other;
    gate->sweep->effort++;
    return is_breach(eh_weigh_against_rest(&judge, &group).kind);
}

static bool still_holds(Gate *gate, const Breach *breach, size_t cut) {
    if (!breach->own)
        return facet_breach_holds(gate, breach, cut);

    const Audit *audit = &gate->audit;
    const Rule *rule = breach->rule;
    Counts own = counts_at(breach->own, cut, false);
    Counts other = other_side(breach, &own, cut, false);
    Subject subject = {.own = &own, .other = &other, .is_adverse = audit->is_adverse};
    double value = rule->measure->formula(rule->measure, &subject, EH_Z95).value;
    if (eh_is_within(rule, value) || breach->is_low != (value < rule->min))
        return false;

    bool are_large =
        eh_rows_behind(audit, rule, &own) >= audit->min_group &&
        (!rule->measure->yardstick || eh_rows_behind(audit, rule, &other) >= audit->min_group);
    return are_large || is_sure_of(gate, breach, cut);
}

bool eh_meets_policy(Gate *gate, size_t cut) {
    for (size_t i = 0; i < gate->breach_count; i++)
        if (still_holds(gate, &gate->breaches[i], cut)) {
            put_first(gate, gate->breaches[i], i);
            return false;
        }
    return !eh_breaks(gate->sweep->arena, gate, (Choice){.cut = cut}).count;
}

double eh_ratio_limit(const Gate *gate) {
    double limit = NAN;
    for (size_t i = 0; i < gate->rule_count; i++) {
        const Rule *rule = &gate->rules[i];
        if (eh_same(rule->measure->id, "predicted_impact_ratio") && rule->min > 0)
            limit = fmax(limit, fmin(rule->min, 1));
    }
    return limit;
}

Leeway eh_rate_leeway(const Gate *gate, const Facet *facet) {
    Leeway leeway = {.least_ratio = 0, .widest_gap = 1};
    for (size_t i = 0; i < gate->rule_count; i++) {
        const Rule *rule = &gate->rules[i];
        const char *id = rule->measure->id;
        if (!eh_rule_covers(&gate->audit, rule, facet))
            continue;

        bool is_favourable_ratio =
            eh_same(id, "predicted_impact_ratio") || eh_same(id, "di") ||
            (eh_same(id, "demographic_parity_ratio") && !gate->audit.is_adverse);
        if (is_favourable_ratio)
            leeway.least_ratio = fmin(1, fmax(leeway.least_ratio, rule->min));
        if (eh_same(id, "dppl") || eh_same(id, "demographic_parity_difference"))
            leeway.widest_gap = fmax(0, fmin(leeway.widest_gap, rule->max));
    }

    if (leeway.least_ratio <= 0 && leeway.widest_gap >= 1)
        leeway.least_ratio = FOUR_FIFTHS;
    return leeway;
}
