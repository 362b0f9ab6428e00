/* The public API, as a C program uses it. */
#include "check.h"

#include "base/text.h"
#include "input/arrow/abi.h"

#include <errno.h>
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

static const char *const FORMATS[] = {"text", "json", "html", "markdown", "csv", "clarify"};

static void free_report(void *slot) {
    eh_report_free(*(eh_report **)slot);
}

/* Where to put a report for the arena to free. */
static eh_report **report_slot(Arena *arena) {
    eh_report **slot = eh_alloc_resource(arena, sizeof(eh_report *), free_report);
    *slot = NULL;
    return slot;
}

static const eh_report *audit_of(Arena *arena, eh_input input, const char *pairs) {
    eh_report **report = report_slot(arena);
    assert_int_equal(eh_audit(&input, 1, options_of(arena, pairs), report, NULL), EH_OK);
    return *report;
}

static const char *rendered(Arena *arena, const eh_report *report, const char *format) {
    eh_buffer text;
    assert_int_equal(eh_report_render(report, (eh_style){.format = format}, &text, NULL), EH_OK);
    const char *copy = eh_copy(arena, text.data);
    eh_buffer_free(&text);
    return copy;
}

static const eh_report *saved_and_loaded(Arena *arena, const eh_report *live) {
    const char *json = rendered(arena, live, "json");
    eh_report **report = report_slot(arena);
    assert_int_equal(eh_load(&(eh_input){.bytes = json, .size = strlen(json)}, report, NULL),
                     EH_OK);
    return *report;
}

/* Looks up a measure by columns and values that are separated by commas. `values` may be NULL. */
static bool look_up(Arena *arena, const eh_report *report, const char *measure, const char *columns,
                    const char *values, eh_estimate *estimate) {
    Strings names = eh_split(arena, columns, ',');
    const char **group = values ? eh_split(arena, values, ',').items : NULL;
    return eh_report_measure(report, measure, names.items, group, names.count, estimate);
}

static double dpl_of(const eh_report *report) {
    eh_estimate estimate;
    eh_report_measure(report, "dpl", (const char *[]){"G"}, (const char *[]){"d"}, 1, &estimate);
    return estimate.value;
}

TEST(each_of_several_models_is_a_report) {
    const eh_report *live =
        audit_of(arena, sample(arena, 100),
                 "facet g label y positive 1 prediction y prediction x prediction-cut x=>=4");
    const eh_report *reports[] = {live, saved_and_loaded(arena, live)};
    for (size_t i = 0; i < EH_LENGTH(reports); i++) {
        const char *column = NULL;
        const eh_report *model = eh_report_model(reports[i], 1, &column);
        assert_string_equal(column, "x");

        eh_estimate estimate;
        assert_true(look_up(arena, model, "accuracy", "g", "d", &estimate));
        assert_true(estimate.value == 0.25);
        assert_int_equal(eh_report_verdict(model), EH_FAIL);
        assert_null(eh_report_model(reports[i], 2, NULL));
        assert_null(eh_report_model(model, 0, NULL));
    }
}

TEST(measures_can_be_looked_up) {
    const eh_report *report = audit_of(arena, sample(arena, 100), JOB);
    assert_true(dpl_of(report) == 0.5);
    assert_int_equal(eh_report_verdict(report), EH_FAIL);
    assert_null(eh_report_before(report));

    eh_estimate estimate;
    assert_true(look_up(arena, report, "gini", "g", NULL, &estimate));
    assert_true(estimate.value == 1);
    assert_true(eh_report_measure(report, "positive_rate", NULL, NULL, 0, &estimate));
    assert_true(estimate.low < 0.5 && estimate.high > 0.5);
    assert_false(look_up(arena, report, "dpl", "g", "z", &estimate));
    assert_false(look_up(arena, report, "gini", "x", NULL, &estimate));
}

TEST(a_cross_is_named_in_any_order_but_by_each_column_once) {
    const eh_report *report = audit_of(arena, sample(arena, 1), "facet g facet y");
    eh_estimate share;
    assert_true(look_up(arena, report, "share", "y,g", "1,a", &share));
    assert_true(share.value == 3.0 / 8);

    assert_false(look_up(arena, report, "share", "g,g", "a,a", &share));
    assert_true(isnan(share.value));
    assert_false(look_up(arena, report, "gini", "g,G", NULL, &share));
}

/* The measure that a walk finds with this id and class, or with "" for no class. */
static eh_measure_info walk_to(const eh_report *report, const eh_facet_info *facet,
                               const eh_group_info *group, const char *id, const char *class_name) {
    eh_measure_info measure = {0};
    while (eh_next_measure(report, facet, group, &measure))
        if (eh_same(measure.id, id) &&
            eh_same(measure.class_name ? measure.class_name : "", class_name))
            return measure;
    fail_msg("the walk found no %s", id);
    return measure;
}

/* The report is of 100 repeats of the sample. */
static void check_facets(const eh_report *report) {
    assert_true(walk_to(report, NULL, NULL, "positive_rate", "").estimate.value == 0.5);

    eh_facet_info facet = {0};
    assert_true(eh_next_facet(report, &facet));
    assert_int_equal(facet.column_count, 1);
    assert_string_equal(facet.columns[0], "g");
    assert_int_equal(facet.group_count, 2);
    assert_true(walk_to(report, &facet, NULL, "gini", "").estimate.value == 1);

    eh_group_info group = {0};
    assert_true(eh_next_group(&facet, &group));
    assert_string_equal(group.values[0], "a");
    assert_true(eh_next_group(&facet, &group));
    assert_string_equal(group.values[0], "d");
    assert_true(group.rows == 400);

    eh_measure_info dpl = walk_to(report, &facet, &group, "dpl", "");
    assert_true(dpl.estimate.value == 0.5);
    assert_true(dpl.estimate.low < 0.5 && dpl.estimate.high > 0.5);
    assert_true(dpl.p_value < 1e-9);
    assert_null(dpl.reason);

    assert_false(eh_next_group(&facet, &group));
    assert_false(eh_next_facet(report, &facet));
}

/* Likewise. Group d has a third of a's rate, where the default policy asks for four fifths. */
static void check_findings(const eh_report *report) {
    eh_finding_info finding = {0};
    assert_true(eh_next_finding(report, NULL, &finding));
    assert_string_equal(finding.status, "fail");
    assert_string_equal(finding.kind, "beyond_chance");
    assert_string_equal(finding.measure, "impact_ratio");
    assert_string_equal(finding.columns[0], "g");
    assert_string_equal(finding.values[0], "d");
    assert_string_equal(finding.against[0], "a");
    assert_true(finding.min == 0.8 && isinf(finding.max));
    assert_near(finding.estimate.value, 1.0 / 3, 1e-12);

    eh_buffer sentence;
    assert_int_equal(eh_finding_render(report, &finding, (eh_style){0}, &sentence, NULL), EH_OK);
    assert_non_null(strstr(sentence.data, "0.33"));
    eh_buffer_free(&sentence);

    assert_true(eh_next_finding(report, NULL, &finding));
    assert_string_equal(finding.measure, "adverse_ratio");
    assert_near(finding.estimate.value, 3, 1e-12);
    assert_null(finding.against);
    assert_false(eh_next_finding(report, NULL, &finding));
}

/* Column h says nothing, so d's gap shows again in both of its crosses with h. */
TEST(a_walk_reaches_folded_findings) {
    Text data = {.arena = arena};
    eh_text_add(&data, "g,h,y,n\na,u,1,300\na,u,0,100\nd,u,1,100\nd,u,0,300\n"
                       "a,v,1,300\na,v,0,100\nd,v,1,100\nd,v,0,300\n");
    const eh_report *report = audit_of(arena, (eh_input){.bytes = data.data, .size = data.size},
                                       "facet g facet h label y positive 1 count n");
    eh_finding_info finding = {0};
    assert_true(eh_next_finding(report, NULL, &finding));
    assert_int_equal(finding.column_count, 1);

    size_t count = 0;
    eh_finding_info repeat = {0};
    while (eh_next_finding(report, &finding, &repeat)) {
        assert_int_equal(repeat.column_count, 2);
        assert_string_equal(repeat.values[0], "d");
        count++;
    }
    assert_int_equal(count, 2);
}

TEST(an_audit_can_be_walked) {
    const eh_report *report = audit_of(arena, sample(arena, 100), JOB);
    check_facets(report);
    check_findings(report);
}

TEST(a_loaded_audit_can_be_walked) {
    const eh_report *report = saved_and_loaded(arena, audit_of(arena, sample(arena, 100), JOB));
    check_facets(report);
    check_findings(report);
}

TEST(a_comparison_has_the_later_verdict_even_when_loaded) {
    eh_input few = sample(arena, 1);
    eh_input many = sample(arena, 100);
    eh_report **report = report_slot(arena);
    assert_int_equal(eh_compare(&few, &many, options_of(arena, JOB), report, NULL), EH_OK);

    check_facets(*report);
    assert_int_equal(eh_report_verdict(eh_report_before(*report)), EH_INCONCLUSIVE);
    assert_int_equal(eh_report_verdict(*report), EH_FAIL);
    assert_int_equal(eh_report_verdict(saved_and_loaded(arena, *report)), EH_FAIL);
}

/* How many steps it takes to walk every measure. */
static size_t count_measures(const eh_report *report) {
    size_t count = 0;
    eh_measure_info measure = {0};
    while (eh_next_measure(report, NULL, NULL, &measure))
        count++;

    eh_facet_info facet = {0};
    while (eh_next_facet(report, &facet)) {
        measure = (eh_measure_info){0};
        while (eh_next_measure(report, &facet, NULL, &measure))
            count++;

        eh_group_info group = {0};
        while (eh_next_group(&facet, &group)) {
            measure = (eh_measure_info){0};
            while (eh_next_measure(report, &facet, &group, &measure))
                count++;
        }
    }
    return count;
}

TEST(a_walk_reaches_the_classes_and_every_row_of_the_csv) {
    const eh_report *report = audit_of(arena, sample(arena, 100), "facet g facet y label x");
    eh_facet_info facet = {0};
    eh_group_info group = {0};
    assert_true(eh_next_facet(report, &facet) && eh_next_group(&facet, &group));

    /* A quarter of group a has the label 2, and no one else does. */
    assert_true(walk_to(report, &facet, &group, "dpl", "2").estimate.value == -0.25);

    Strings lines = eh_split(arena, rendered(arena, report, "csv"), '\n');
    assert_int_equal(count_measures(report), lines.count - 2); /* less the header and the end */
}

TEST(an_explanation_has_nothing_to_walk) {
    eh_report **report = report_slot(arena);
    assert_int_equal(eh_explain("dpl", report, NULL), EH_OK);
    assert_int_equal(count_measures(*report), 0);
    assert_false(eh_next_finding(*report, NULL, &(eh_finding_info){0}));
    assert_int_equal(eh_report_save(*report, (eh_style){0}, NULL, NULL), EH_ERROR_USAGE);
}

TEST(explanations_can_speak_of_options_as_keywords) {
    const char *topics[] = {"all", NULL};
    for (size_t i = 0; i < EH_LENGTH(topics); i++) {
        eh_report **report = report_slot(arena);
        assert_int_equal(eh_explain(topics[i], report, NULL), EH_OK);

        const char *formats[] = {"text", "json"};
        for (size_t f = 0; f < EH_LENGTH(formats); f++) {
            eh_style style = {.format = formats[f], .keywords = true};
            eh_buffer text;
            assert_int_equal(eh_report_render(*report, style, &text, NULL), EH_OK);
            assert_non_null(strstr(text.data, "strata="));
            assert_null(strstr(text.data, "--"));
            eh_buffer_free(&text);
        }
    }
}

TEST(errors_have_a_kind_and_leave_no_report) {
    eh_options *options = options_of(arena, JOB);
    eh_report *report;
    eh_error error;
    assert_int_equal(eh_audit(&(eh_input){.name = "/absent"}, 1, options, &report, &error),
                     EH_ERROR_SYSTEM);
    assert_null(report);
    assert_int_equal(error.system_code, ENOENT);
    assert_non_null(strstr(error.message, "/absent"));

    eh_input data = sample(arena, 1);
    assert_int_equal(eh_audit(&(eh_input){0}, 1, options, &report, &error), EH_ERROR_USAGE);
    assert_int_equal(eh_scan(&(eh_input){.bytes = ""}, 1, NULL, &report, &error), EH_ERROR_INPUT);
    assert_int_equal(eh_load(&data, &report, &error), EH_ERROR_INPUT);
    assert_int_equal(eh_options_set(options, "label", "\xff", &error), EH_ERROR_USAGE);
    assert_null(eh_options_get(options, "absent"));
}

TEST(tallies_merge_and_are_checked) {
    eh_options *options = options_of(arena, JOB);
    eh_input part = sample(arena, 1);
    eh_buffer tally;
    assert_int_equal(eh_tally(&part, 1, options, &tally, NULL), EH_OK);

    eh_input tallies[3000];
    for (size_t i = 0; i < EH_LENGTH(tallies); i++)
        tallies[i] = (eh_input){.bytes = tally.data, .size = tally.size};
    eh_report *report;
    assert_int_equal(eh_audit_tallies(tallies, EH_LENGTH(tallies), options, &report, NULL), EH_OK);
    assert_true(dpl_of(report) == 0.5);
    assert_int_equal(eh_report_verdict(report), EH_FAIL);
    eh_report_free(report);

    assert_int_equal(eh_audit_tallies(tallies, 1, options_of(arena, "facet x"), &report, NULL),
                     EH_ERROR_INPUT);
    tally.data[tally.size / 2] ^= 1;
    assert_int_equal(eh_audit_tallies(tallies, 1, options, &report, NULL), EH_ERROR_INPUT);
    assert_int_equal(eh_audit_tallies(tallies, 0, options, &report, NULL), EH_ERROR_INPUT);
    eh_buffer_free(&tally);
}

enum { THREADS = 6 };

/* Runs `work` on each of THREADS contexts at once. It must not assert: cmocka has one thread. */
static void run_side_by_side(void *(*work)(void *), void *contexts, size_t context_size) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        void *context = (char *)contexts + i * context_size;
        assert_int_equal(pthread_create(&threads[i], NULL, work, context), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
}

typedef struct Auditor {
    eh_input input;
    const eh_options *options;
    double dpl;
} Auditor;

static void *audit_and_render(void *context) {
    Auditor *auditor = context;
    eh_report *report;
    eh_buffer text;
    if (eh_audit(&auditor->input, 1, auditor->options, &report, NULL) == EH_OK &&
        eh_report_render(report, (eh_style){.format = "json"}, &text, NULL) == EH_OK) {
        auditor->dpl = dpl_of(report);
        eh_buffer_free(&text);
    }
    eh_report_free(report);
    return NULL;
}

TEST(audits_run_side_by_side) {
    Auditor shared = {.input = sample(arena, 20000), .options = options_of(arena, JOB)};
    Auditor auditors[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        auditors[i] = shared;

    run_side_by_side(audit_and_render, auditors, sizeof *auditors);
    for (size_t i = 0; i < THREADS; i++)
        assert_true(auditors[i].dpl == 0.5);
}

/* All that one thread reads from a report. */
typedef struct Reader {
    const eh_report *report;
    eh_buffer texts[EH_LENGTH(FORMATS)]; /* empty where the report has no such format */
    size_t measures;
    size_t sentence_bytes;
} Reader;

static void *read_report(void *context) {
    Reader *reader = context;
    for (size_t f = 0; f < EH_LENGTH(FORMATS); f++)
        eh_report_render(reader->report, (eh_style){.format = FORMATS[f]}, &reader->texts[f], NULL);
    reader->measures = count_measures(reader->report);

    eh_finding_info finding = {0};
    while (eh_next_finding(reader->report, NULL, &finding)) {
        eh_buffer sentence;
        eh_finding_render(reader->report, &finding, (eh_style){0}, &sentence, NULL);
        reader->sentence_bytes += sentence.size;
        eh_buffer_free(&sentence);
    }
    return NULL;
}

/* The threads go first, so that anything that is made on first use is made among them. */
static void share_between_threads(const eh_report *report, size_t format_count) {
    Reader readers[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        readers[i] = (Reader){.report = report};
    run_side_by_side(read_report, readers, sizeof *readers);

    Reader alone = {.report = report};
    read_report(&alone);
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(readers[i].measures, alone.measures);
        assert_int_equal(readers[i].sentence_bytes, alone.sentence_bytes);
    }

    for (size_t f = 0; f < EH_LENGTH(FORMATS); f++) {
        assert_true(f >= format_count || alone.texts[f].size > 0);
        for (size_t i = 0; i < THREADS; i++) {
            assert_int_equal(readers[i].texts[f].size, alone.texts[f].size);
            assert_memory_equal(readers[i].texts[f].data, alone.texts[f].data, alone.texts[f].size);
            eh_buffer_free(&readers[i].texts[f]);
        }
        eh_buffer_free(&alone.texts[f]);
    }
}

TEST(threads_share_one_audit) {
    const eh_report *report =
        audit_of(arena, sample(arena, 100),
                 "facet g facet x bands x=3 label y positive 1 prediction y focus g=d focus x=<3");
    share_between_threads(report, EH_LENGTH(FORMATS));
    share_between_threads(saved_and_loaded(arena, report), EH_LENGTH(FORMATS));
}

TEST(threads_share_one_report_of_each_other_job) {
    const size_t all_but_clarify = EH_LENGTH(FORMATS) - 1;
    eh_input input = sample(arena, 100);
    eh_options *options = options_of(arena, JOB);

    eh_report **scan = report_slot(arena);
    assert_int_equal(eh_scan(&input, 1, options, scan, NULL), EH_OK);
    share_between_threads(*scan, all_but_clarify);

    eh_report **comparison = report_slot(arena);
    assert_int_equal(eh_compare(&input, &input, options, comparison, NULL), EH_OK);
    share_between_threads(*comparison, all_but_clarify);

    eh_report **plan = report_slot(arena);
    assert_int_equal(eh_options_set(options, "dry-run", NULL, NULL), EH_OK);
    assert_int_equal(eh_rebalance(&input, 1, options, NULL, plan, NULL), EH_OK);
    share_between_threads(*plan, all_but_clarify);
}

static bool cancel(void *context, double done) {
    (void)context;
    (void)done;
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
    eh_input input = {.bytes = data, .size = sizeof data - 1};
    const eh_report *report = audit_of(arena, input, "facet g label y label-cut >=0.5");
    assert_non_null(strstr(rendered(arena, report, "csv"), "g,d,,dpl,0.5,"));

    assert_ptr_equal(uselocale(own), german);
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
    static struct ArrowSchema field = {.format = "c", .name = "g"};
    static struct ArrowSchema *fields[] = {&field};
    (void)stream;

    *out = (struct ArrowSchema){
        .format = "+s", .n_children = 1, .children = fields, .release = release_schema};
    return 0;
}

/* The batch and its column each skip a value, which leaves 1, 2, 2, 2. */
static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    static const int8_t values[] = {9, 9, 1, 2, 2, 2};
    static const void *buffers[] = {NULL, values};
    static struct ArrowArray column = {
        .length = 5, .offset = 1, .n_buffers = 2, .buffers = buffers};
    static struct ArrowArray *columns[] = {&column};

    bool has_ended = stream->private_data != NULL;
    *out = (struct ArrowArray){.length = 4,
                               .offset = 1,
                               .n_buffers = 1,
                               .n_children = 1,
                               .buffers = buffers,
                               .children = columns,
                               .release = has_ended ? NULL : release_array};
    stream->private_data = stream;
    return 0;
}

TEST(an_arrow_stream_is_read_once) {
    struct ArrowArrayStream stream = {
        .get_schema = get_schema, .get_next = get_next, .release = release_stream};
    eh_input input = {.stream = &stream};
    eh_report *report;
    assert_int_equal(eh_scan(&input, 1, NULL, &report, NULL), EH_ERROR_USAGE);

    eh_estimate share;
    assert_true(look_up(arena, audit_of(arena, input, "facet g"), "share", "g", "2", &share));
    assert_true(share.value == 0.75);

    stream.release(&stream);
    assert_int_equal(eh_audit(&input, 1, options_of(arena, "facet g"), &report, NULL),
                     EH_ERROR_USAGE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measures_can_be_looked_up),
        cmocka_unit_test(each_of_several_models_is_a_report),
        cmocka_unit_test(a_cross_is_named_in_any_order_but_by_each_column_once),
        cmocka_unit_test(a_walk_reaches_folded_findings),
        cmocka_unit_test(an_audit_can_be_walked),
        cmocka_unit_test(a_loaded_audit_can_be_walked),
        cmocka_unit_test(a_comparison_has_the_later_verdict_even_when_loaded),
        cmocka_unit_test(a_walk_reaches_the_classes_and_every_row_of_the_csv),
        cmocka_unit_test(an_explanation_has_nothing_to_walk),
        cmocka_unit_test(explanations_can_speak_of_options_as_keywords),
        cmocka_unit_test(errors_have_a_kind_and_leave_no_report),
        cmocka_unit_test(tallies_merge_and_are_checked),
        cmocka_unit_test(audits_run_side_by_side),
        cmocka_unit_test(threads_share_one_audit),
        cmocka_unit_test(threads_share_one_report_of_each_other_job),
        cmocka_unit_test(a_job_can_be_cancelled_and_notices_a_shrinking_file),
        cmocka_unit_test(the_callers_locale_changes_nothing),
        cmocka_unit_test(an_arrow_stream_is_read_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
