/* A bar on standard error, once a run has taken half a second. */
#pragma once

#include <stdbool.h>

typedef struct ProgressBar {
    double start; /* in seconds */
    bool is_drawn;
    unsigned ticks; /* how often it has been drawn */
} ProgressBar;

/* A bar whose clock starts now. */
ProgressBar eh_progress_start(void);

/* An eh_progress whose context is a ProgressBar. It never cancels the job. */
bool eh_progress_draw(void *context, double done);

/* Wipes the bar from the terminal, if it was drawn. */
void eh_progress_clear(ProgressBar *bar);
