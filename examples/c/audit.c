/* Audits a file that has the columns sex and approved, and reads the result in four ways. */
#include <evenhand.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Looks up one number by its place. */
static void print_gap(const eh_report *report) {
    const char *columns[] = {"sex"};
    const char *values[] = {"female"};
    eh_estimate gap;
    if (eh_report_measure(report, "dpl", columns, values, 1, &gap))
        printf("dpl of female: %.3f (%.3f to %.3f)\n\n", gap.value, gap.low, gap.high);
}

/* Walks every group of every facet, and picks from its measures. */
static void print_groups(const eh_report *report) {
    eh_facet_info facet = {0};
    while (eh_next_facet(report, &facet)) {
        eh_group_info group = {0};
        while (eh_next_group(&facet, &group)) {
            for (size_t i = 0; i < facet.column_count; i++)
                printf("%s=%s ", facet.columns[i], group.values[i]);
            printf("has %.0f rows\n", group.rows);

            eh_measure_info measure = {0};
            while (eh_next_measure(report, &facet, &group, &measure))
                if (strstr(measure.id, "ratio") && !measure.reason)
                    printf("  %s %.3f\n", measure.id, measure.estimate.value);
        }
    }
}

/* Walks the findings, and has each put into words. */
static bool print_findings(const eh_report *report, eh_error *error) {
    eh_finding_info finding = {0};
    while (eh_next_finding(report, NULL, &finding)) {
        eh_buffer sentence;
        if (eh_finding_render(report, &finding, (eh_style){0}, &sentence, error) != EH_OK)
            return false;

        printf("\n%s on %s: %s\n", finding.status, finding.measure, sentence.data);
        eh_buffer_free(&sentence);
    }
    return true;
}

/* Renders the page that evenhand check prints. */
static bool print_page(const eh_report *report, eh_error *error) {
    eh_buffer page;
    if (eh_report_render(report, (eh_style){.findings_only = true}, &page, error) != EH_OK)
        return false;

    printf("\n%s", page.data);
    eh_buffer_free(&page);
    return true;
}

static bool audit(const char *path, eh_options *options, eh_error *error) {
    eh_input input = {.name = path};
    eh_report *report;
    if (eh_options_set(options, "facet", "sex", error) != EH_OK ||
        eh_options_set(options, "label", "approved", error) != EH_OK ||
        eh_options_set(options, "positive", "yes", error) != EH_OK ||
        eh_audit(&input, 1, options, &report, error) != EH_OK)
        return false;

    print_gap(report);
    print_groups(report);
    bool succeeded = print_findings(report, error) && print_page(report, error);
    eh_report_free(report);
    return succeeded;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: audit FILE\n", stderr);
        return EXIT_FAILURE;
    }

    eh_error error = {.message = "out of memory"};
    eh_options *options = eh_options_new();
    bool succeeded = options && audit(argv[1], options, &error);
    if (!succeeded)
        fprintf(stderr, "%s\n", error.message);
    eh_options_free(options);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
