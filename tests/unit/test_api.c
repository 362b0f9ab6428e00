/* The public API, as a C program uses it. */
#include "check.h"

#include "base/text.h"
#include "input/arrow/abi.h"

#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* Group a has 3 positives in 4 rows, and group d has 1. */
static eh_input sample(Arena *arena, size_t repeats) {
    Text text = {.arena = arena};
    eh_text_add(&text, "g,y,x\n");
    eh_text_repeat(&text, "a,1,0.5\na,1,1.5\na,1,2\na,0,3\nd,1,4\nd,0,5\nd,0,6.25\nd,0,7\n",
                   repeats);
    return (eh_input){.bytes = text.data, .size = text.size};
}

static void free_options(void *slot) {
    eh_options_free(*(eh_options **)slot);
}

static eh_options *options_of(Arena *arena, const char *pairs) {
    eh_options **slot = eh_alloc_resource(arena, sizeof(eh_options *), free_options);
    Strings words = eh_split(arena, pairs, ' ');
    *slot = eh_options_new();
    for (size_t i = 0; i + 1 < words.count; i += 2)
        assert_int_equal(eh_options_set(*slot, words.items[i], words.items[i + 1], NULL), EH_OK);
    return *slot;
}

static const char JOB[] = "facet g label y positive 1 threads 3";

static double dpl_of(const eh_report *report) {
    eh_estimate estimate;
    eh_report_measure(report, "dpl", (const char *[]){"G"}, (const char *[]){"d"}, 1, &estimate);
    return estimate.value;
}

TEST(measures_can_be_looked_up) {
    eh_input input = sample(arena, 100);
    eh_report *report;
    eh_estimate estimate;
    assert_int_equal(eh_audit(&input, 1, options_of(arena, JOB), &report, NULL), EH_OK);
    assert_true(dpl_of(report) == 0.5 && eh_report_verdict(report) == EH_FAIL &&
                !eh_report_before(report));
    assert_true(eh_report_measure(report, "gini", (const char *[]){"g"}, NULL, 1, &estimate) &&
                estimate.value == 1);
    assert_true(eh_report_measure(report, "positive_rate", NULL, NULL, 0, &estimate) &&
                estimate.low < 0.5 && estimate.high > 0.5);
    assert_false(eh_report_measure(report, "dpl", (const char *[]){"g"}, (const char *[]){"z"}, 1,
                                   &estimate));
    assert_false(eh_report_measure(report, "gini", (const char *[]){"x"}, NULL, 1, &estimate));
    eh_report_free(report);
}

TEST(errors_have_a_kind_and_leave_no_report) {
    eh_report *report;
    eh_error error;
    assert_int_equal(
        eh_audit(&(eh_input){.name = "/absent"}, 1, options_of(arena, JOB), &report, &error),
        EH_ERROR_SYSTEM);
    assert_true(!report && error.system_code && strstr(error.message, "/absent"));
    assert_int_equal(eh_audit(&(eh_input){0}, 1, options_of(arena, JOB), &report, &error),
                     EH_ERROR_USAGE);
    assert_int_equal(eh_scan(&(eh_input){.bytes = ""}, 1, NULL, &report, &error), EH_ERROR_INPUT);
    assert_int_equal(eh_options_set(options_of(arena, JOB), "label", "\xff", &error),
                     EH_ERROR_USAGE);
    assert_null(eh_options_get(options_of(arena, JOB), "absent"));
}

TEST(tallies_merge_and_are_checked) {
    eh_options *options = options_of(arena, JOB);
    eh_input part = sample(arena, 1), tallies[3000];
    eh_buffer tally;
    eh_report *report;
    assert_int_equal(eh_tally(&part, 1, options, &tally, NULL), EH_OK);
    for (size_t i = 0; i < EH_LENGTH(tallies); i++)
        tallies[i] = (eh_input){.bytes = tally.data, .size = tally.size};
    assert_int_equal(eh_audit_tallies(tallies, EH_LENGTH(tallies), options, &report, NULL), EH_OK);
    assert_true(dpl_of(report) == 0.5 && eh_report_verdict(report) == EH_FAIL);
    eh_report_free(report);
    assert_int_equal(eh_audit_tallies(tallies, 1, options_of(arena, "facet x"), &report, NULL),
                     EH_ERROR_INPUT);
    tally.data[tally.size / 2] ^= 1;
    assert_int_equal(eh_audit_tallies(tallies, 1, options, &report, NULL), EH_ERROR_INPUT);
    assert_int_equal(eh_audit_tallies(tallies, 0, options, &report, NULL), EH_ERROR_INPUT);
    eh_buffer_free(&tally);
}

typedef struct Concurrent {
    eh_input input;
    const eh_options *options;
    double dpl;
} Concurrent;

static void *audit_and_render(void *context) {
    Concurrent *job = context;
    eh_report *report;
    eh_buffer text;
    if (eh_audit(&job->input, 1, job->options, &report, NULL) == EH_OK &&
        eh_report_render(report, (eh_style){"json"}, &text, NULL) == EH_OK) {
        job->dpl = dpl_of(report);
        eh_buffer_free(&text);
    }
    eh_report_free(report);
    return NULL;
}

TEST(audits_run_side_by_side) {
    Concurrent jobs[6] = {{sample(arena, 20000), options_of(arena, JOB), 0}};
    pthread_t threads[EH_LENGTH(jobs)];
    for (size_t i = 1; i < EH_LENGTH(jobs); i++)
        jobs[i] = jobs[0];
    for (size_t i = 0; i < EH_LENGTH(jobs); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, audit_and_render, &jobs[i]), 0);
    for (size_t i = 0; i < EH_LENGTH(jobs); i++)
        assert_true(pthread_join(threads[i], NULL) == 0 && jobs[i].dpl == 0.5);
}

static bool cancel(void *context, double done) {
    (void)context, (void)done;
    return false;
}

static bool truncate_file(void *path, double done) {
    (void)done;
    return truncate(path, 1000) == 0;
}

TEST(a_job_can_be_cancelled_and_notices_a_shrinking_file) {
    eh_input input = sample(arena, 50000);
    /* A second thread could read it all before the first is ever asked. */
    eh_options *options = options_of(arena, "facet g threads 1");
    eh_report *report;
    eh_error error;
    eh_options_watch(options, cancel, NULL);
    assert_int_equal(eh_audit(&input, 1, options, &report, NULL), EH_ERROR_CANCELLED);

    char path[] = "shrinking-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, input.bytes, input.size), input.size);
    close(file);
    eh_options_watch(options, truncate_file, path);
    assert_int_equal(eh_audit(&(eh_input){.name = path}, 1, options, &report, &error),
                     EH_ERROR_INPUT);
    assert_non_null(strstr(error.message, "shrank"));
    unlink(path);
}

/* glibc's newlocale leaks its copy of LOCPATH. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) {
    return "leak:argz_add_sep";
}

/* The tests' build makes a locale whose decimal mark is a comma. */
TEST(the_callers_locale_changes_nothing) {
    locale_t german = newlocale(LC_ALL_MASK, "comma", (locale_t)0);
    assert_non_null(german);
    locale_t own = uselocale(german);
    assert_true(strtod("0,5", NULL) == 0.5);
    const char data[] = "g,y\nd,0.50000000000000000000000001e0\nd,4.9e-25\na,0.75\n";
    eh_report *report;
    eh_buffer text;
    assert_int_equal(eh_audit(&(eh_input){.bytes = data, .size = sizeof data - 1}, 1,
                              options_of(arena, "facet g label y label-cut >=0.5"), &report, NULL),
                     EH_OK);
    assert_int_equal(eh_report_render(report, (eh_style){"csv"}, &text, NULL), EH_OK);
    assert_true(strstr(text.data, "g,d,,dpl,0.5,") && uselocale(own) == german);
    eh_buffer_free(&text);
    eh_report_free(report);
    freelocale(german);
}

/* A stream of one batch, with one column of bytes. */
static void release_schema(struct ArrowSchema *schema) {
    schema->release = NULL;
}

static void release_array(struct ArrowArray *array) {
    array->release = NULL;
}

static void release_stream(struct ArrowArrayStream *stream) {
    stream->release = NULL;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
    static struct ArrowSchema field = {"c", "g"}, *fields[] = {&field};
    (void)stream;
    *out =
        (struct ArrowSchema){"+s", .n_children = 1, .children = fields, .release = release_schema};
    return 0;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    static const int8_t values[] = {9, 9, 1, 2, 2, 2};
    static const void *buffers[] = {NULL, values};
    static struct ArrowArray column = {5, 0, 1, 2, 0, buffers}, *columns[] = {&column};
    *out = (struct ArrowArray){
        4, 0, 1, 1, 1, buffers, columns, .release = stream->private_data ? NULL : release_array};
    stream->private_data = stream;
    return 0;
}

TEST(an_arrow_stream_is_read_once) {
    struct ArrowArrayStream stream = {get_schema, get_next, NULL, release_stream, NULL};
    eh_report *report;
    eh_estimate share;
    assert_int_equal(eh_scan(&(eh_input){.stream = &stream}, 1, NULL, &report, NULL),
                     EH_ERROR_USAGE);
    assert_int_equal(
        eh_audit(&(eh_input){.stream = &stream}, 1, options_of(arena, "facet g"), &report, NULL),
        EH_OK);
    assert_true(eh_report_measure(report, "share", (const char *[]){"g"}, (const char *[]){"2"}, 1,
                                  &share) &&
                share.value == 0.75);
    eh_report_free(report);
    stream.release(&stream);
    assert_int_equal(
        eh_audit(&(eh_input){.stream = &stream}, 1, options_of(arena, "facet g"), &report, NULL),
        EH_ERROR_USAGE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measures_can_be_looked_up),
        cmocka_unit_test(errors_have_a_kind_and_leave_no_report),
        cmocka_unit_test(tallies_merge_and_are_checked),
        cmocka_unit_test(audits_run_side_by_side),
        cmocka_unit_test(a_job_can_be_cancelled_and_notices_a_shrinking_file),
        cmocka_unit_test(the_callers_locale_changes_nothing),
        cmocka_unit_test(an_arrow_stream_is_read_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
