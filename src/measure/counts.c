#include "measure/counts.h"

Counts eh_counts_new(Arena *arena, size_t class_count, bool has_moments) {
    return (Counts){.classes = class_count ? EH_NEW(arena, ClassCounts, class_count) : NULL,
                    .moments = has_moments ? EH_NEW(arena, Moments, 1) : NULL};
}

void eh_counts_add(Counts *to, const Counts *more, size_t class_count) {
    for (int q = 0; q < QUARTERS; q++)
        eh_mass_add(&to->quarters[q], &more->quarters[q]);
    for (size_t k = 0; k < class_count; k++) {
        eh_mass_add(&to->classes[k].hits, &more->classes[k].hits);
        eh_mass_add(&to->classes[k].misses, &more->classes[k].misses);
        eh_mass_add(&to->classes[k].false_alarms, &more->classes[k].false_alarms);
    }
    if (to->moments)
        eh_moments_add(to->moments, more->moments);
}

Mass eh_mass_of(const Counts *counts, unsigned quarters) {
    Mass sum = {0};
    for (int q = 0; q < QUARTERS; q++)
        if (quarters >> q & 1)
            eh_mass_add(&sum, &counts->quarters[q]);
    return sum;
}

/* whole - part, where what rounding leaves of nothing is nothing. */
static double without(double whole, double part, double rows) {
    return rows > 0 && whole - part > 1e-15 * whole ? whole - part : 0;
}

Counts eh_counts_of_class(const Counts *counts, size_t class_index) {
    const ClassCounts *class = &counts->classes[class_index];
    Counts view = {
        .quarters = {[FP] = class->false_alarms, [FN] = class->misses, [TP] = class->hits}};
    Mass all = eh_mass_of(counts, ALL_ROWS), involved = eh_mass_of(&view, ALL_ROWS);
    double rows = all.rows - involved.rows, originals = all.originals - involved.originals;
    view.quarters[TN] = (Mass){rows, originals, without(all.weight, involved.weight, rows),
                               without(all.evidence, involved.evidence, originals),
                               without(all.evidence_squares, involved.evidence_squares, originals)};
    return view;
}

double eh_rate_value(const Counts *counts, Rate rate) {
    return eh_mass_of(counts, rate.of).weight / eh_mass_of(counts, rate.among).weight;
}

double eh_effective_size(Mass mass) {
    return mass.evidence > 0 ? mass.evidence / mass.evidence_squares * mass.evidence : 0;
}

static void widen(Range *range, double value) {
    if (isnan(value))
        return;
    range->least = range->count ? fmin(range->least, value) : value;
    range->most = range->count ? fmax(range->most, value) : value;
    range->count++;
}

void eh_summary_add_share(FacetSummary *summary, double weight) {
    if (weight <= 0)
        return;
    double share = weight / summary->mass.weight;
    summary->present++;
    summary->squares += share * share;
    summary->entropy -= share * log(share);
    widen(&summary->shares, share);
}

void eh_summary_add_rates(FacetSummary *summary, const Counts *counts) {
    static const Rate RATES[] = {[OF_SELECTION] = {PREDICTED_POSITIVES, ALL_ROWS},
                                 [OF_RECALL] = {IN_TP, POSITIVES},
                                 [OF_FPR] = {IN_FP, NEGATIVES},
                                 [OF_PRECISION] = {IN_TP, PREDICTED_POSITIVES}};
    for (int i = 0; i < SPREAD_RATES; i++)
        widen(&summary->rates[i], eh_rate_value(counts, RATES[i]));
}
