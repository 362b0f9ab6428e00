#include "rivals/rivals.h"

/* Smaller differences than this are rounding. */
static const double ROUNDING = 1e-9;

static bool has_rows_of_first(const Rivals *rivals, size_t i) {
    const Pairing *pairing = rivals->items[i].pairing;
    return i == 0 || (pairing && pairing->rows == eh_predicted_rows(rivals->items[i].audit) &&
                      pairing->rows == eh_predicted_rows(rivals->items[0].audit));
}

static bool has_every_row(const Audit *audit) {
    return audit->whole.groups->lacking.prediction + audit->dropped.label +
               audit->dropped.prediction <=
           0;
}

/* A model that passes over the hard rows would seem the better, so only such models are ranked. */
static bool have_same_rows(const Rivals *rivals, size_t a, size_t b) {
    return (has_rows_of_first(rivals, a) && has_rows_of_first(rivals, b)) ||
           (has_every_row(rivals->items[a].audit) && has_every_row(rivals->items[b].audit));
}

/* The models that are both more accurate and fairer than this one. NaN beats nothing. */
static Strings find_betters(Arena *arena, const Rivals *rivals, const double *accuracies,
                            const double *ratios, size_t own) {
    Strings betters = {0};
    for (size_t i = 0; i < rivals->count; i++)
        if (accuracies[i] > accuracies[own] + ROUNDING && ratios[i] > ratios[own] + ROUNDING &&
            have_same_rows(rivals, i, own))
            eh_strings_add(arena, &betters, rivals->items[i].column);
    return betters;
}

const Rivals *eh_rivals(Arena *arena, const Assessment *const *models, size_t count) {
    Rivals *rivals = EH_NEW(arena, Rivals, 1);
    *rivals = (Rivals){.items = EH_NEW(arena, Rival, count), .count = count};
    double *accuracies = EH_NEW(arena, double, count);
    double *ratios = EH_NEW(arena, double, count);

    for (size_t i = 0; i < count; i++) {
        const Audit *audit = models[i]->audit;
        rivals->items[i] =
            (Rival){.column = eh_model_name(models[i]->cube->design->model),
                    .audit = audit,
                    .report = {.kind = AUDIT_REPORT, .audit = audit, .paths = audit->paths},
                    .pairing = i ? eh_pairing(arena, models[0], models[i]) : NULL};
        accuracies[i] = eh_overall(audit, "accuracy").value;
        ratios[i] = eh_lowest_of(audit).ratio.value;
    }

    for (size_t i = 0; i < count; i++)
        rivals->items[i].beaten_by = find_betters(arena, rivals, accuracies, ratios, i);
    return rivals;
}
