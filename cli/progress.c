#include "progress.h"

#include <stdio.h>
#include <time.h>

enum { WIDTH = 30, SWEEP = 6 };
static const double DELAY_SECONDS = 0.5;
static const char ERASE_TO_END[] = "\x1b[K";

static double now(void) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return (double)clock.tv_sec + (double)clock.tv_nsec * 1e-9;
}

ProgressBar eh_progress_start(void) {
    return (ProgressBar){.start = now()};
}

/* Without a known end, a short run of cells sweeps along. */
static bool is_filled(const ProgressBar *bar, unsigned cell, double done) {
    if (done >= 0)
        return cell < done * WIDTH;

    unsigned first = bar->ticks % WIDTH;
    return (cell + WIDTH - first) % WIDTH < SWEEP;
}

bool eh_progress_draw(void *context, double done) {
    ProgressBar *bar = context;
    double elapsed = now() - bar->start;
    if (elapsed < DELAY_SECONDS)
        return true;

    char cells[WIDTH + 1] = {0};
    for (unsigned i = 0; i < WIDTH; i++)
        cells[i] = is_filled(bar, i, done) ? '#' : '-';
    bar->ticks++;
    bar->is_drawn = true;

    if (done >= 0)
        fprintf(stderr, "\r[%s] %3.0f%%  %.1f s%s", cells, 100 * done, elapsed, ERASE_TO_END);
    else
        fprintf(stderr, "\r[%s]  %.1f s%s", cells, elapsed, ERASE_TO_END);
    return true;
}

void eh_progress_clear(ProgressBar *bar) {
    if (bar->is_drawn)
        fprintf(stderr, "\r%s", ERASE_TO_END);
    bar->is_drawn = false;
}
