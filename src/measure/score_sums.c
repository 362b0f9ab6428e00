/* From a histogram to the sums of its scores. Means come from exact sums, and their variances from
 * the middles of the bins. */
#include "measure/scores.h"

#include <math.h>

static const double ONE_ROW = 1 + 1e-9;
static const double MEAN_OF_HALF_NORMAL = 0.7978845608028654; /* √(2/π) */

/* Rows' weights, and their squared distances from a mean. */
typedef struct Scatter {
    double weight, squares, distances;
} Scatter;

static void scatter_add(Scatter *scatter, const ScoreEntry *entry, Truth truth, double distance) {
    scatter->weight += entry->weight[truth];
    scatter->squares += entry->squares[truth];
    scatter->distances += entry->squares[truth] * distance * distance;
}

static double size_of(Scatter scatter) {
    return scatter.squares > 0 ? scatter.weight / scatter.squares * scatter.weight : 0;
}

/* The variance of the weighted mean. */
static double variance_of(Scatter scatter) {
    double size = size_of(scatter);
    if (size <= ONE_ROW)
        return NAN;
    return scatter.distances / scatter.weight / scatter.weight * size / (size - 1);
}

/* DeLong, DeLong and Clarke-Pearson (1988). The AUC is the mean share of the other class that a row
 * is ranked rightly against, and its variance is that of the two classes' means. */
Auc eh_auc_of(Histogram histogram) {
    double named = 0;
    double other = 0;
    double right_pairs = 0;
    for (size_t i = 0; i < histogram.count; i++) {
        const double *weight = histogram.entries[i].weight;
        right_pairs += weight[NAMED] * (other + weight[OTHER] / 2);
        named += weight[NAMED];
        other += weight[OTHER];
    }
    if (named <= 0 || other <= 0)
        return (Auc){.value = NAN, .variance = NAN};

    double auc = fmin(1, right_pairs / (named * other));
    Scatter of_named = {0};
    Scatter of_other = {0};
    for (size_t i = 0; i < histogram.count; i++) {
        const ScoreEntry *entry = &histogram.entries[i];
        double others_below = (of_other.weight + entry->weight[OTHER] / 2) / other;
        double named_above = 1 - (of_named.weight + entry->weight[NAMED] / 2) / named;
        scatter_add(&of_named, entry, NAMED, others_below - auc);
        scatter_add(&of_other, entry, OTHER, named_above - auc);
    }
    return (Auc){.value = auc,
                 .variance = variance_of(of_named) + variance_of(of_other),
                 .size = fmin(size_of(of_named), size_of(of_other))};
}

Interval eh_auc_interval(Auc auc, double z) {
    static const double ROUNDING = 1e-14;
    if (auc.size <= 0)
        return (Interval){.low = NAN, .high = NAN};

    double spread = auc.value * (1 - auc.value);
    if (isnan(auc.variance) || spread < ROUNDING)
        return eh_wilson((Proportion){.rate = auc.value, .size = auc.size}, z);

    double stretch = exp(z * sqrt(auc.variance) / spread);
    double odds_against = (1 - auc.value) / auc.value;
    return (Interval){.low = 1 / (1 + odds_against * stretch),
                      .high = 1 / (1 + odds_against / stretch)};
}

static Tenth plus(Tenth a, Tenth b) {
    return (Tenth){
        .weight = a.weight + b.weight, .score = a.score + b.score, .square = a.square + b.square};
}

static void take_means(ScoreSums *sums, const Tenths *tenths) {
    Tenth totals[TRUTHS] = {0};
    for (Truth truth = 0; truth < TRUTHS; truth++)
        for (int t = 0; t < EH_TENTHS; t++)
            totals[truth] = plus(totals[truth], tenths->of[truth][t]);

    Tenth named = totals[NAMED];
    Tenth labelled = plus(named, totals[OTHER]);
    Tenth all = plus(labelled, totals[UNLABELLED]);
    sums->score.value = all.score / all.weight;
    sums->gap.value = (named.weight - labelled.score) / labelled.weight;
    sums->brier.value = fmax(0, named.weight - 2 * named.score + labelled.square) / labelled.weight;
}

/* Returns Σw² / Σw of the labelled rows. */
static double take_variances(ScoreSums *sums, Histogram histogram, const ScoreBin *bins) {
    Scatter score = {0};
    Scatter gap = {0};
    Scatter brier = {0};
    for (size_t i = 0; i < histogram.count; i++) {
        const ScoreEntry *entry = &histogram.entries[i];
        double middle = eh_bin_middle(bins[entry->bin]);
        for (Truth truth = 0; truth < TRUTHS; truth++)
            scatter_add(&score, entry, truth, middle - sums->score.value);

        for (Truth truth = 0; truth < UNLABELLED; truth++) {
            double error = (truth == NAMED) - middle;
            scatter_add(&gap, entry, truth, error - sums->gap.value);
            scatter_add(&brier, entry, truth, error * error - sums->brier.value);
        }
    }
    sums->score.variance = variance_of(score);
    sums->gap.variance = variance_of(gap);
    sums->brier.variance = variance_of(brier);
    return gap.squares / gap.weight;
}

/* In each tenth, a calibrated score's errors add up to a normal variable of variance Σw²s(1 - s).
 */
static void take_calibration(ScoreSums *sums, const Tenths *tenths, double typical_weight) {
    double weight = 0;
    double errors = 0;
    double deviations = 0;
    double variance = 0;
    double calibrated_variance = 0;
    for (int t = 0; t < EH_TENTHS; t++) {
        double events = tenths->of[NAMED][t].weight;
        Tenth both = plus(tenths->of[NAMED][t], tenths->of[OTHER][t]);
        if (both.weight <= 0)
            continue;

        double calibrated = typical_weight * fmax(0, both.score - both.square);
        double observed = typical_weight * events * (1 - events / both.weight);
        weight += both.weight;
        errors += fabs(events - both.score);
        deviations += sqrt(calibrated);
        calibrated_variance += calibrated;
        variance += fmax(calibrated, observed);
    }
    sums->ece = errors / weight;
    sums->chance_ece = MEAN_OF_HALF_NORMAL * deviations / weight;
    sums->ece_variance = variance / weight / weight;

    /* A few rows with no rare event among them would understate the gap's variance. */
    if (sums->gap.variance < calibrated_variance / weight / weight)
        sums->gap.variance = calibrated_variance / weight / weight;
}

void eh_sum_up_scores(ScoreSums *sums, Histogram histogram, const ScoreBin *bins,
                      const Tenths *tenths) {
    sums->auc = eh_auc_of(histogram);
    take_means(sums, tenths);
    take_calibration(sums, tenths, take_variances(sums, histogram, bins));
}

Frequency eh_scored_rows(const ScoreSums *sums, bool needs_label) {
    Frequency rows = sums->rows[NAMED];
    eh_frequency_add(&rows, &sums->rows[OTHER]);
    if (!needs_label)
        eh_frequency_add(&rows, &sums->rows[UNLABELLED]);
    return rows;
}
