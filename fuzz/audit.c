/* Any bytes as the data of an audit or a scan. The first two choose the options and the format. */
#include "fuzz.h"

static const char *const JOBS[][16] = {
    {NULL}, /* a scan */
    {"facet", "g", "facet", "x", "label", "y", "positive", "1", "strata", "p", "min-group", "2"},
    {"facet", "g", "label", "y", "prediction", "p", "weight", "x", "drop-incomplete", "true"},
    {"facet", "x", "bands", "x=1,>5", "label", "y", "label-cut", ">0", "prediction", "p",
     "flip-test", "true"},
    {"facet", "g", "label", "x", "prediction", "p", "regression", "true", "count", "y", "thousands",
     ","},
    {"columns", "g,y,p,x", "facet", "g", "facet", "y", "facet", "p", "facet", "x", "exact-values",
     "true", "min-group", "1"},
    {"facet", "g", "reference", "g=a", "label", "y", "positive", "1", "prediction", "p", "strata",
     "x", "min-group", "1"},
    {"facet", "g", "pool", "g=a", "pool", "g=b", "categories", "g=z", "encoding", "cp1252",
     "skip-rows", "1"},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2)
        return 0;
    const char *const *job = JOBS[data[0] % EH_LENGTH(JOBS)];
    eh_options *options = eh_options_new();
    set_options(options, (const char *[]){"threads", "1", NULL});
    set_options(options, job);
    eh_report *report;
    eh_error error;
    eh_status status = (*job ? eh_audit : eh_scan)(&(eh_input){.bytes = data + 2, .size = size - 2},
                                                   1, options, &report, &error);
    finish(status, report, &error, data[1]);
    eh_options_free(options);
    return 0;
}
