/* Audits a file that has the columns sex and approved, and prints one measure and the report. */
#include <evenhand.h>

#include <stdio.h>

static bool audit(const char *path, eh_options *options, eh_error *error) {
    eh_input input = {.name = path};
    eh_report *report;
    if (eh_options_set(options, "facet", "sex", error) != EH_OK ||
        eh_options_set(options, "label", "approved", error) != EH_OK ||
        eh_options_set(options, "positive", "yes", error) != EH_OK ||
        eh_audit(&input, 1, options, &report, error) != EH_OK)
        return false;

    eh_estimate gap;
    if (eh_report_measure(report, "dpl", (const char *[]){"sex"}, (const char *[]){"female"}, 1,
                          &gap))
        printf("dpl of female: %.3f (%.3f to %.3f)\n\n", gap.value, gap.low, gap.high);

    eh_buffer text;
    bool rendered =
        eh_report_render(report, (eh_style){.findings_only = true}, &text, error) == EH_OK;
    if (rendered)
        fputs(text.data, stdout);
    eh_buffer_free(&text);
    eh_report_free(report);
    return rendered;
}

int main(int argc, char **argv) {
    eh_error error = {.message = "usage: audit FILE"};
    eh_options *options = eh_options_new();
    bool succeeded = argc == 2 && options && audit(argv[1], options, &error);
    if (!succeeded)
        fprintf(stderr, "%s\n", error.message);
    eh_options_free(options);
    return !succeeded;
}
