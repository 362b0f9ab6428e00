#include "rebalance/rebalance.h"

#include "base/random.h"

typedef struct Draws {
    Random random;
    double rows, seen;
    double left;  /* draws still to place, or rows still to keep */
    double above; /* the part of the cell that lies beyond the next draw */
} Draws;

struct Sampler {
    Draws *cells;
};

/* The least of the remaining uniform draws, so that they come out in order. */
static void next_draw(Draws *draws) {
    if (draws->left > 0)
        draws->above *= exp(log(eh_random_unit(&draws->random)) / draws->left);
}

Sampler *eh_sampler(Arena *arena, const Plan *plan) {
    const Treatment *treatment = plan->treatment;
    Sampler *sampler = EH_NEW(arena, Sampler, 1);
    sampler->cells = EH_NEW(arena, Draws, treatment->cell_count);
    for (size_t i = 0; i < treatment->cell_count; i++) {
        const PlannedCell *cell = &treatment->cells[i];
        sampler->cells[i] =
            (Draws){eh_random_stream((uint64_t)plan->options->seed, i), cell->rows, 0,
                    cell->target - (plan->options->method == UNDERSAMPLE ? 0 : cell->rows), 1};
        next_draw(&sampler->cells[i]);
    }
    return sampler;
}

static Draws *arrive(Sampler *sampler, uint32_t cell) {
    Draws *draws = &sampler->cells[cell];
    if (++draws->seen > draws->rows)
        eh_fail_changed();
    return draws;
}

size_t eh_sample_copies(Sampler *sampler, uint32_t cell) {
    if (cell == EH_NONE)
        return 0;
    Draws *draws = arrive(sampler, cell);
    size_t copies = 0;
    for (; draws->left > 0 && (1 - draws->above) * draws->rows <= draws->seen; copies++) {
        draws->left--;
        next_draw(draws);
    }
    return copies;
}

/* Selection sampling (Knuth's Algorithm S). */
bool eh_sample_keeps(Sampler *sampler, uint32_t cell) {
    if (cell == EH_NONE)
        return true;
    Draws *draws = arrive(sampler, cell);
    bool keeps = (double)eh_random_below(&draws->random,
                                         (uint64_t)(draws->rows - draws->seen + 1)) < draws->left;
    draws->left -= keeps;
    return keeps;
}

double eh_row_weight(const Plan *plan, uint32_t cell) {
    return cell == EH_NONE ? 1 : plan->treatment->cells[cell].factor;
}
