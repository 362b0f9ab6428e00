#include "rebalance/sampler.h"

#include "base/random.h"

/* The state of one cell. */
typedef struct Draws {
    Random random;
    double rows;
    double seen;
    double left;  /* draws still to place, or rows still to keep */
    double above; /* the share of the cell that lies beyond the next draw */
} Draws;

struct Sampler {
    Draws *cells;
};

/* Finds the least of the remaining uniform draws, so that they come out in order. The largest of n
 * uniform numbers is distributed as U^(1/n) (Bentley and Saxe, "Generating sorted lists of random
 * numbers", 1980). */
static void next_draw(Draws *draws) {
    if (draws->left > 0)
        draws->above *= exp(log(eh_random_unit(&draws->random)) / draws->left);
}

Sampler *eh_sampler(Arena *arena, const Plan *plan) {
    Sampler *sampler = EH_NEW(arena, Sampler, 1);
    sampler->cells = EH_NEW(arena, Draws, plan->cell_count);

    bool draws_rows_to_keep = plan->options->method == UNDERSAMPLE;
    for (size_t i = 0; i < plan->cell_count; i++) {
        const PlannedCell *cell = &plan->cells[i];
        sampler->cells[i] =
            (Draws){.random = eh_random_stream((uint64_t)plan->options->seed, i),
                    .rows = cell->rows,
                    .left = draws_rows_to_keep ? cell->target : cell->target - cell->rows,
                    .above = 1};
        next_draw(&sampler->cells[i]);
    }
    return sampler;
}

/* Counts one more row of the cell. */
static Draws *arrive(Sampler *sampler, uint32_t cell) {
    Draws *draws = &sampler->cells[cell];
    draws->seen++;
    if (draws->seen > draws->rows)
        eh_fail_changed();
    return draws;
}

static bool has_reached_next_draw(const Draws *draws) {
    return draws->left > 0 && (1 - draws->above) * draws->rows <= draws->seen;
}

size_t eh_sample_copies(Sampler *sampler, uint32_t cell) {
    if (cell == EH_NONE)
        return 0;

    Draws *draws = arrive(sampler, cell);
    size_t copies = 0;
    while (has_reached_next_draw(draws)) {
        copies++;
        draws->left--;
        next_draw(draws);
    }
    return copies;
}

/* Selection sampling (Knuth, The Art of Computer Programming, section 3.4.2, Algorithm S). */
bool eh_sample_keeps(Sampler *sampler, uint32_t cell) {
    if (cell == EH_NONE)
        return true;

    Draws *draws = arrive(sampler, cell);
    uint64_t candidates = (uint64_t)(draws->rows - draws->seen + 1); /* this row and the rest */
    bool keeps = (double)eh_random_below(&draws->random, candidates) < draws->left;
    if (keeps)
        draws->left--;
    return keeps;
}
