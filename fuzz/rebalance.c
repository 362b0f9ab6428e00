/* Any bytes as the data to rebalance. What is written must hold just the rows that were planned. */
#include "fuzz.h"

#include "report/report.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const METHODS[] = {"bootstrap", "smote", "rose", "undersample", "reweigh"};
    static const char *const TARGETS[] = {"outcomes", "groups", "both", "labels"};
    /* Messages quote the data, which must not imitate the two that are looked for below. */
    if (size < 2 || memmem(data, size, "/dev/null", 9) || memmem(data, size, "changed while", 13))
        return 0;

    const char *method = METHODS[data[0] % EH_LENGTH(METHODS)];
    const char *target = TARGETS[data[0] / EH_LENGTH(METHODS) % EH_LENGTH(TARGETS)];
    const char *nominal = data[1] / 6 % 2 ? "vote" : "parent";
    eh_options *options = eh_options_new();
    set_options(options, (const char *[]){"facet", "g", "label", "y", "min-group", "0", "threads",
                                          "1", "output", "/dev/null", "method", method, "target",
                                          target, "nominal", nominal, NULL});

    eh_report *report;
    eh_error error;
    eh_status status = eh_rebalance(&(eh_input){.bytes = data + 2, .size = size - 2}, 1, options,
                                    NULL, &report, &error);
    if (status == EH_OK)
        require(report->after->audit->rows_read == report->before->audit->rows_read +
                                                       report->treatment->added -
                                                       report->treatment->removed,
                "the planned rows were written");
    else
        require(!strstr(error.message, "/dev/null") && !strstr(error.message, "changed while"),
                error.message);
    finish(status, report, &error, data[1]);
    eh_options_free(options);
    return 0;
}
