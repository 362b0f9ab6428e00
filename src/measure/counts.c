#include "measure/counts.h"

Counts eh_counts_new(Arena *arena, size_t class_count, bool has_moments) {
    Counts counts = {0};
    if (class_count)
        counts.classes = EH_NEW(arena, ClassCounts, class_count);
    if (has_moments) {
        counts.labelled = EH_NEW(arena, Moments, 2);
        counts.paired = counts.labelled + 1;
    }
    return counts;
}

void eh_counts_add(Counts *to, const Counts *more, size_t class_count) {
    for (int entry = 0; entry < ENTRY_COUNT; entry++)
        eh_frequency_add(&to->entries[entry], &more->entries[entry]);

    for (size_t k = 0; k < class_count; k++) {
        eh_frequency_add(&to->classes[k].hits, &more->classes[k].hits);
        eh_frequency_add(&to->classes[k].misses, &more->classes[k].misses);
        eh_frequency_add(&to->classes[k].unpredicted, &more->classes[k].unpredicted);
        eh_frequency_add(&to->classes[k].false_alarms, &more->classes[k].false_alarms);
    }

    if (to->labelled) {
        eh_moments_add(to->labelled, more->labelled);
        eh_moments_add(to->paired, more->paired);
    }
}

Frequency eh_frequency_of(const Counts *counts, RowSet rows) {
    Frequency sum = {0};
    for (; rows; rows &= rows - 1)
        eh_frequency_add(&sum, &counts->entries[__builtin_ctz(rows)]);
    return sum;
}

double eh_class_weight(const Counts *counts, size_t class_index) {
    const ClassCounts *class = &counts->classes[class_index];
    return class->hits.weight + class->misses.weight + class->unpredicted.weight;
}

/* whole - part, where what rounding leaves of nothing is nothing. */
static double weight_without(double whole, double part, double rows_left) {
    static const double ROUNDING = 1e-15;
    return rows_left > 0 && whole - part > ROUNDING * whole ? whole - part : 0;
}

Frequency eh_frequency_without(Frequency whole, Frequency part) {
    double rows = whole.rows - part.rows;
    double originals = whole.originals - part.originals;
    return (Frequency){.rows = rows,
                       .originals = originals,
                       .weight = weight_without(whole.weight, part.weight, rows),
                       .evidence = weight_without(whole.evidence, part.evidence, originals),
                       .evidence_squares = weight_without(whole.evidence_squares,
                                                          part.evidence_squares, originals)};
}

Counts eh_counts_of_class(const Counts *counts, size_t class_index) {
    const ClassCounts *class = &counts->classes[class_index];
    Counts view = {.entries = {[EH_ENTRY(FAVOURABLE, FAVOURABLE)] = class->hits,
                               [EH_ENTRY(FAVOURABLE, UNFAVOURABLE)] = class->misses,
                               [EH_ENTRY(FAVOURABLE, UNRECORDED)] = class->unpredicted,
                               [EH_ENTRY(UNFAVOURABLE, FAVOURABLE)] = class->false_alarms}};

    view.entries[EH_ENTRY(UNFAVOURABLE, UNFAVOURABLE)] = eh_frequency_without(
        eh_frequency_of(counts, PAIRED_ROWS), eh_frequency_of(&view, PAIRED_ROWS));
    view.entries[EH_ENTRY(UNFAVOURABLE, UNRECORDED)] = eh_frequency_without(
        eh_frequency_of(counts, LABELLED_ROWS & ~PAIRED_ROWS), class->unpredicted);
    return view;
}

RowSet eh_mirror(RowSet rows) {
    static const Outcome OPPOSITE[] = {
        [UNFAVOURABLE] = FAVOURABLE, [FAVOURABLE] = UNFAVOURABLE, [UNRECORDED] = UNRECORDED};
    RowSet mirrored = 0;
    for (int label = 0; label < OUTCOME_COUNT; label++)
        for (int prediction = 0; prediction < OUTCOME_COUNT; prediction++)
            if (rows & 1U << EH_ENTRY(label, prediction))
                mirrored |= 1U << EH_ENTRY(OPPOSITE[label], OPPOSITE[prediction]);
    return mirrored;
}

Rate eh_favourable_rate(Decider decider) {
    if (decider == BY_MODEL)
        return (Rate){.of = PREDICTED_POSITIVES, .among = PREDICTED_ROWS};
    return (Rate){.of = POSITIVES, .among = LABELLED_ROWS};
}

double eh_rate_value(const Counts *counts, Rate rate) {
    return eh_frequency_of(counts, rate.of).weight / eh_frequency_of(counts, rate.among).weight;
}

double eh_effective_size(Frequency frequency) {
    return frequency.evidence > 0
               ? frequency.evidence / frequency.evidence_squares * frequency.evidence
               : 0;
}

static bool is_unweighted(Frequency frequency) {
    return frequency.evidence == frequency.originals &&
           frequency.evidence_squares == frequency.originals;
}

/* The effective size of a weighted rate p is that of a plain sample with the same variance:
 * p(1 - p) / (Σw²(y - p)² / (Σw)²). Kish's size ignores y, and so wastes most of a sample that was
 * drawn by outcome. It serves where p is 0 or 1. */
Proportion eh_proportion_of(Frequency events, Frequency others) {
    Frequency all = events;
    eh_frequency_add(&all, &others);
    Proportion proportion = {.rate = events.weight / all.weight, .size = eh_effective_size(all)};
    if (is_unweighted(all) || events.evidence <= 0 || others.evidence <= 0)
        return proportion;

    double p = events.evidence / all.evidence;
    double q = others.evidence / all.evidence;
    double scatter = events.evidence_squares * q * q + others.evidence_squares * p * p;
    if (scatter > 0)
        proportion.size = events.evidence * others.evidence / scatter;
    return proportion;
}

Proportion eh_proportion(const Counts *counts, Rate rate) {
    return eh_proportion_of(eh_frequency_of(counts, rate.of),
                            eh_frequency_of(counts, rate.among & ~rate.of));
}

static double kish_size(Frequency events, Frequency others) {
    eh_frequency_add(&events, &others);
    return eh_effective_size(events);
}

/* The cap is Kish's size, times what the pool gains over its own Kish's size. */
Proportion eh_cautious_proportion_of(Frequency events, Frequency others, Frequency pool_events,
                                     Frequency pool_others) {
    Proportion proportion = eh_proportion_of(events, others);
    if (is_unweighted(pool_events) && is_unweighted(pool_others))
        return proportion;

    double gain =
        eh_proportion_of(pool_events, pool_others).size / kish_size(pool_events, pool_others);
    proportion.size = fmin(proportion.size, gain * kish_size(events, others));
    return proportion;
}

Proportion eh_cautious_proportion(const Counts *counts, const Counts *pool, Rate rate) {
    RowSet others = rate.among & ~rate.of;
    return eh_cautious_proportion_of(eh_frequency_of(counts, rate.of),
                                     eh_frequency_of(counts, others),
                                     eh_frequency_of(pool, rate.of), eh_frequency_of(pool, others));
}

void eh_range_add(Range *range, double value) {
    if (isnan(value))
        return;
    range->least = range->count ? fmin(range->least, value) : value;
    range->most = range->count ? fmax(range->most, value) : value;
    range->count++;
}

void eh_summary_add_share(FacetSummary *summary, double weight) {
    if (weight <= 0)
        return;
    double share = weight / summary->frequency.weight;
    summary->present++;
    summary->squares += share * share;
    summary->entropy -= share * log(share);
    eh_range_add(&summary->shares, share);
}

Rate eh_spread_rate(SpreadRate spread, bool is_adverse) {
    static const Rate RATES[] = {
        [OF_SELECTION] = {.of = PREDICTED_POSITIVES, .among = PREDICTED_ROWS},
        [OF_RECALL] = {.of = IN_TP, .among = IN_TP | IN_FN},
        [OF_FPR] = {.of = IN_FP, .among = IN_FP | IN_TN},
        [OF_PRECISION] = {.of = IN_TP, .among = IN_TP | IN_FP}};
    Rate rate = RATES[spread];
    if (is_adverse)
        return (Rate){.of = eh_mirror(rate.of), .among = eh_mirror(rate.among)};
    return rate;
}
