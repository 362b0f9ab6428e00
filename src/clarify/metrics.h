/* The metrics of Clarify's analysis.json. */
#pragma once

#include "measure/counts.h"
#include "report/clarify.h"

enum { EH_MOST_METRIC_RATES = 4 };

typedef struct Metric {
    ClarifyPart part;
    const char *name, *description;
    const char *measure;              /* our id for it */
    Rate rates[EH_MOST_METRIC_RATES]; /* or else these quotients, as a list if there are several */
    size_t rate_count;
} Metric;

/* The metric at this position of Clarify's order, or NULL past the end. It is static. */
const Metric *eh_clarify_metric(size_t position);
