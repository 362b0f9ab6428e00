/* Prints the seconds that one job and its text report take through the C API. A job that is quick
 * enough runs once before, to warm up as the peers do.
 *
 *     timed_call JOB [FILE | --OPTION=VALUE]... */
#include <evenhand.h>

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { MOST_INPUTS = 4096 };

static double now(void) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return (double)clock.tv_sec + (double)clock.tv_nsec * 1e-9;
}

/* Returns a negative time on failure. */
static double time_job(const char *job, const eh_input *inputs, size_t count,
                       const eh_options *options, eh_error *error) {
    double start = now();
    eh_report *report;
    eh_buffer text = {0};
    eh_status status = strcmp(job, "rebalance") == 0
                           ? eh_rebalance(inputs, count, options, NULL, &report, error)
                           : (strcmp(job, "scan") == 0 ? eh_scan : eh_audit)(inputs, count, options,
                                                                             &report, error);
    if (status == EH_OK)
        status = eh_report_render(report, (eh_style){0}, &text, error);
    eh_buffer_free(&text);
    eh_report_free(report);
    return status == EH_OK ? now() - start : -1;
}

int main(int argc, char **argv) {
    static eh_input inputs[MOST_INPUTS];
    size_t count = 0;
    eh_error error = {0};
    eh_options *options = eh_options_new();
    for (int i = 2; i < argc && options && error.status == EH_OK && count < MOST_INPUTS; i++) {
        char *sign = strchr(argv[i], '=');
        if (sign) {
            *sign = '\0';
            eh_options_set(options, argv[i] + 2, sign + 1, &error);
        } else
            inputs[count++].name = argv[i];
    }
    double seconds =
        count && error.status == EH_OK ? time_job(argv[1], inputs, count, options, &error) : -1;
    if (seconds >= 0 && seconds < 0.1 && strcmp(inputs->name, "-") != 0 &&
        !eh_options_get(options, "output"))
        seconds = time_job(argv[1], inputs, count, options, &error);
    eh_options_free(options);
    if (seconds < 0)
        fprintf(stderr, "%s\n", error.message);
    printf("%.9f\n", seconds);
    return seconds < 0;
}
