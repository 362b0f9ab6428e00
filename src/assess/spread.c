/* A group's scores as a report keeps them: how they are spread, and how often the named value comes
 * true at each level. */
#include "assess/analysis.h"

enum { FEW_VALUES = 20, DISTRIBUTION_STEPS = 20 };
static const double ROUNDING = 1e-12;

static double total_weight(Histogram histogram) {
    double total = 0;
    for (size_t i = 0; i < histogram.count; i++)
        total += eh_entry_weight(&histogram.entries[i]);
    return total;
}

/* Each value if there are few, or else the first to reach each twentieth of the rows. */
static void describe_spread(Arena *arena, const Cube *cube, const GroupSums *sums) {
    Histogram histogram = sums->scores;
    Group *group = sums->group;
    double total = total_weight(histogram);
    double below = 0;
    double steps_reached = -1;
    for (size_t i = 0; i < histogram.count; i++) {
        below += eh_entry_weight(&histogram.entries[i]);
        double steps = floor((below / total + ROUNDING) * DISTRIBUTION_STEPS);
        if (steps > steps_reached || histogram.count <= FEW_VALUES)
            EH_APPEND(arena, group->distribution, group->distribution_count,
                      (ScoreShare){.score = cube->bins[histogram.entries[i].bin].greatest,
                                   .share = below / total});
        steps_reached = steps;
    }
}

/* The levels of the score at which all groups are calibrated. */
typedef struct Levels {
    ScoreBin ranges[FEW_VALUES];
    uint8_t *of_bin;
} Levels;

/* Each bin is a level if there are few. Otherwise it goes to the tenth of all rows that its middle
 * row lies in. */
static Levels choose_levels(Arena *arena, const Cube *cube, Histogram all) {
    Levels levels = {.of_bin = EH_NEW(arena, uint8_t, cube->bin_count)};
    double total = total_weight(all);
    double below = 0;
    size_t last_level = SIZE_MAX;
    for (size_t i = 0; i < all.count; i++) {
        uint32_t bin = all.entries[i].bin;
        double weight = eh_entry_weight(&all.entries[i]);
        double tenth = fmin((below + weight / 2) / total * EH_TENTHS, EH_TENTHS - 1);
        size_t level = all.count <= FEW_VALUES ? i : (size_t)tenth;

        if (level != last_level)
            levels.ranges[level].least = cube->bins[bin].least;
        levels.ranges[level].greatest = cube->bins[bin].greatest;
        levels.of_bin[bin] = (uint8_t)level;
        last_level = level;
        below += weight;
    }
    return levels;
}

/* A group's labelled rows at one level. */
typedef struct Band {
    Frequency rows[UNLABELLED];
    double weight, score;
} Band;

static void add_to_band(Band *band, const ScoreEntry *entry, double score) {
    for (Truth truth = 0; truth < UNLABELLED; truth++) {
        double weight = entry->weight[truth];
        if (weight <= 0)
            continue;

        eh_frequency_add(&band->rows[truth],
                         &(Frequency){.weight = weight,
                                      .evidence = weight,
                                      .evidence_squares = entry->squares[truth]});
        band->weight += weight;
        band->score += (score - band->score) * (weight / band->weight);
    }
}

static CalibrationBin calibrate_band(Band band, ScoreBin range) {
    Frequency all = band.rows[NAMED];
    eh_frequency_add(&all, &band.rows[OTHER]);
    Proportion proportion = eh_proportion_of(band.rows[NAMED], band.rows[OTHER]);

    CalibrationBin bin = {.least = range.least,
                          .greatest = range.greatest,
                          .score = band.score,
                          .rate = proportion.rate,
                          .low = NAN,
                          .high = NAN};
    if (all.evidence_squares > 0) {
        Interval interval = eh_wilson(proportion, EH_Z95);
        bin.low = interval.low;
        bin.high = interval.high;
        bin.rows = eh_effective_size(all);
    }
    return bin;
}

static void calibrate(Arena *arena, const Cube *cube, const Levels *levels, const GroupSums *sums) {
    Band bands[FEW_VALUES] = {0};
    for (size_t i = 0; i < sums->scores.count; i++) {
        const ScoreEntry *entry = &sums->scores.entries[i];
        add_to_band(&bands[levels->of_bin[entry->bin]], entry,
                    eh_bin_middle(cube->bins[entry->bin]));
    }

    Group *group = sums->group;
    for (size_t b = 0; b < FEW_VALUES; b++)
        if (bands[b].weight > 0)
            EH_APPEND(arena, group->calibration, group->calibration_count,
                      calibrate_band(bands[b], levels->ranges[b]));
}

void eh_describe_scores(const Analysis *analysis) {
    const Assessment *assessment = analysis->assessment;
    size_t whole = analysis->audit->facet_count;
    Levels levels = choose_levels(assessment->scratch, analysis->cube,
                                  assessment->facets[whole].groups->scores);

    for (size_t f = 0; f <= whole; f++) {
        const FacetSums *facet = &assessment->facets[f];
        for (size_t g = 0; g < facet->group_count && facet->facet->columns.count <= 1; g++) {
            describe_spread(facet->results, analysis->cube, &facet->groups[g]);
            calibrate(facet->results, analysis->cube, &levels, &facet->groups[g]);
        }
    }
}
