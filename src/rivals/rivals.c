#include "rivals/rivals.h"

/* Smaller differences than this are rounding. */
static const double ROUNDING = 1e-9;

/* The models that are both more accurate and fairer than this one. NaN beats nothing. */
static Strings find_betters(Arena *arena, const Rivals *rivals, const double *accuracies,
                            const double *ratios, size_t own) {
    Strings betters = {0};
    for (size_t i = 0; i < rivals->count; i++)
        if (accuracies[i] > accuracies[own] + ROUNDING && ratios[i] > ratios[own] + ROUNDING)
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
