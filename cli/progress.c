#include "cli.h"

#include <time.h>

enum { WIDTH = 30, SWEEP = 6 };
static const double DELAY = 0.5;

static double now(void) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return (double)clock.tv_sec + (double)clock.tv_nsec * 1e-9;
}

ProgressBar eh_progress_start(void) {
    return (ProgressBar){.start = now()};
}

bool eh_progress_draw(void *context, double done) {
    ProgressBar *bar = context;
    double elapsed = now() - bar->start;
    if (elapsed < DELAY)
        return true;
    char cells[WIDTH + 1] = {0};
    for (unsigned i = 0; i < WIDTH; i++) { /* without a known end, a short run sweeps along */
        bool filled =
            done >= 0 ? i < done * WIDTH : (i + WIDTH - bar->ticks % WIDTH) % WIDTH < SWEEP;
        cells[i] = filled ? '#' : '-';
    }
    bar->ticks++;
    bar->is_drawn = true;
    if (done >= 0)
        fprintf(stderr, "\r[%s] %3.0f%%  %.1f s\x1b[K", cells, 100 * done, elapsed);
    else
        fprintf(stderr, "\r[%s]  %.1f s\x1b[K", cells, elapsed);
    return true;
}

void eh_progress_clear(ProgressBar *bar) {
    if (bar->is_drawn)
        fputs("\r\x1b[K", stderr);
    bar->is_drawn = false;
}
