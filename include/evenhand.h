/* Evenhand: measure bias in a dataset, judge it against thresholds, and rebalance it.
 *
 * Describe the data as eh_input values, set options by the names that the command uses, call one
 * of the jobs, and render the report that it returns.
 *
 * The library never prints, exits or aborts, and keeps no state between calls. Calls may run at
 * the same time on any threads, and may share options and reports so long as none changes them.
 * In every struct, zero means the default. All text is UTF-8. */
#ifndef EVENHAND_H
#define EVENHAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define EH_VERSION "0.1.0"
#define EH_API __attribute__((visibility("default")))

/* The version of the library that is linked in. The string is static. */
EH_API const char *eh_version(void);

/* ---- Errors ---- */

typedef enum eh_status {
    EH_OK,
    EH_ERROR_USAGE,    /* an option is unknown, malformed or does not fit the data */
    EH_ERROR_INPUT,    /* the data, policy or saved report cannot be read as it is */
    EH_ERROR_SYSTEM,   /* a file could not be opened, read or written; see system_code */
    EH_ERROR_MEMORY,   /* memory ran out */
    EH_ERROR_CANCELLED /* the progress callback asked to stop */
} eh_status;

/* Owned by the caller, and filled when a call fails. Any eh_error argument may be NULL. */
typedef struct eh_error {
    eh_status status;
    int system_code;    /* errno, for EH_ERROR_SYSTEM */
    char message[1024]; /* one line: where, the cause and what to do; no control characters */
} eh_error;

/* ---- Options ---- */

typedef struct eh_options eh_options;

/* Returns empty options for eh_options_free, or NULL if memory ran out. */
EH_API eh_options *eh_options_new(void);

/* Frees the options, which may be NULL. Reports that were made with them stay valid. */
EH_API void eh_options_free(eh_options *options);

/* Sets an option by its name without dashes ("facet", "min-group"), copying the value. A switch
 * takes NULL, "true" or "false". An option that may repeat gains a value with each call. Setting
 * "config" reads that file at once; options that are set directly win, before it or after.
 * A call that fails changes nothing. */
EH_API eh_status eh_options_set(eh_options *options, const char *name, const char *value,
                                eh_error *error);

/* The last value of an option, or NULL. The options own the string. */
EH_API const char *eh_options_get(const eh_options *options, const char *name);

/* Called now and then on the thread that started a job. `done` is the share of the current pass
 * over the data, or negative when unknown. Return false to cancel the job. */
typedef bool (*eh_progress)(void *context, double done);

/* Has jobs with these options call `progress`, or nothing if it is NULL. */
EH_API void eh_options_watch(eh_options *options, eh_progress progress, void *context);

typedef enum eh_job {
    EH_JOB_SCAN = 1,
    EH_JOB_AUDIT = 2,
    EH_JOB_REBALANCE = 4,
    EH_JOB_COMPARE = 8,
    EH_JOB_EXPLAIN = 16
} eh_job;

typedef struct eh_option_info {
    const char *name;
    const char *argument; /* what the value stands for, or NULL for a switch */
    const char *section;
    const char *help;
    unsigned jobs; /* the eh_job values that take it */
    bool repeats;
} eh_option_info;

/* The option at this position of the table, or NULL past its end. The result is static. */
EH_API const eh_option_info *eh_option_at(size_t position);

/* The word among `count` that `typed` most resembles, or NULL if none is close. */
EH_API const char *eh_nearest_word(const char *typed, const char *const *words, size_t count);

/* ---- Input ---- */

struct ArrowArrayStream; /* https://arrow.apache.org/docs/format/CStreamInterface.html */

/* Columnar data that can be read more than once, and only in part. */
typedef struct eh_table {
    const char *const *names;
    size_t column_count;
    /* Fills `stream` with just these columns, in this order; the library releases it. May be
     * called on any thread. On failure, writes error->message and returns false. */
    bool (*open)(void *context, const size_t *columns, size_t count,
                 struct ArrowArrayStream *stream, eh_error *error);
    void *context;
    bool needs_calling_thread; /* to be opened and read on, as a database cursor may */
} eh_table;

/* One piece of a dataset. It is borrowed for the length of the call. Set at most one of `bytes`,
 * `stream`, `table` and `parts`; with none, `name` is the path of a file or of a folder of
 * delimited files, or "-" for standard input. */
typedef struct eh_input {
    const char *name;  /* how messages and the report refer to it */
    const void *bytes; /* what a file would hold */
    size_t size;
    /* Read once, so it suits eh_audit without flip-test, eh_tally and eh_compare. The caller
     * releases it afterwards. */
    struct ArrowArrayStream *stream;
    const eh_table *table;
    /* The files of the folder `name`, for a caller that opens them itself. They have no parts. */
    const struct eh_input *parts;
    size_t part_count;
} eh_input;

/* ---- Reports ---- */

typedef struct eh_report eh_report;

typedef enum eh_verdict { EH_PASS, EH_INCONCLUSIVE, EH_FAIL } eh_verdict;

/* The verdict of an audit; of the later dataset for a comparison or a rebalancing. A scan or an
 * explanation judges nothing, so it is inconclusive. */
EH_API eh_verdict eh_report_verdict(const eh_report *report);

/* A number and its interval. What is undefined, or has no interval, is NaN. */
typedef struct eh_estimate {
    double value;
    double low;
    double high;
} eh_estimate;

/* Finds one number of an audit. `columns` and `values` name a group, with `count` entries each, in
 * any order; without `values` the measure is the facet's, and with a count of 0 the dataset's.
 * Returns false if the report has no such measure, or if a column is named twice. */
EH_API bool eh_report_measure(const eh_report *report, const char *measure,
                              const char *const *columns, const char *const *values, size_t count,
                              eh_estimate *estimate);

/* The audit from before or after a rebalancing or in a comparison, else NULL. `report` owns it:
 * do not free it. A saved comparison keeps the changes and not the audits, so one that is loaded
 * has neither. */
EH_API const eh_report *eh_report_before(const eh_report *report);
EH_API const eh_report *eh_report_after(const eh_report *report);

/* With several models, the audit's own measures and findings are the labels'. This gives the audit
 * of the model at a position from 0, and sets `column` unless that is NULL. It returns NULL past
 * the last, and always with one model. `report` owns both. */
EH_API const eh_report *eh_report_model(const eh_report *report, size_t position,
                                        const char **column);

typedef struct eh_style {
    /* "text", "json", "html", "markdown", "csv" or "clarify". By default it follows the extension
     * of the path that is saved to, else it is text. */
    const char *format;
    bool colour;        /* terminal colours, in text */
    bool findings_only; /* the verdict and findings of an audit, without its tables */
    bool keywords;      /* speak of options as Python does, min_group=, and not as flags */
} eh_style;

/* Bytes that the caller frees with eh_buffer_free. A NUL follows them. */
typedef struct eh_buffer {
    char *data;
    size_t size;
} eh_buffer;

/* Frees the bytes, if there are any, and leaves the buffer empty. */
EH_API void eh_buffer_free(eh_buffer *buffer);

/* The paths of the files that are a folder's data, each followed by a NUL: see eh_input's parts. */
EH_API eh_status eh_list_folder(const char *folder, eh_buffer *paths, eh_error *error);

/* Fills `text` with the report, or on failure leaves it empty. Fails with EH_ERROR_USAGE if the
 * format is unknown, or is not one that this report has, and with EH_ERROR_INPUT if a loaded
 * report lacks a fact that one of its sentences needs. */
EH_API eh_status eh_report_render(const eh_report *report, eh_style style, eh_buffer *text,
                                  eh_error *error);

/* Writes the file whole or not at all, and never over or inside one of the report's inputs. */
EH_API eh_status eh_report_save(const eh_report *report, eh_style style, const char *path,
                                eh_error *error);

/* Frees the report, which may be NULL, and all that was borrowed from it. */
EH_API void eh_report_free(eh_report *report);

/* ---- Walking an audit ----
 * Each eh_next function moves a struct on to the next item and returns true, or returns false after
 * the last. Start with the struct zeroed, and pass the same other arguments at every step:
 *
 *     eh_facet_info facet = {0};
 *     while (eh_next_facet(report, &facet))
 *         puts(facet.columns[0]);
 *
 * Items come in the order of the JSON report, and the report owns their strings. These functions
 * read the later audit of a report that has two, and find no items in a report that has none. */

/* Where a walk stands. It is for the library alone. */
typedef struct eh_cursor {
    const void *item;
    size_t next;
} eh_cursor;

/* One column, or a cross of several. */
typedef struct eh_facet_info {
    const char *const *columns;
    size_t column_count;
    size_t group_count; /* 0 if there are too many to list */
    eh_cursor cursor;
} eh_facet_info;

typedef struct eh_group_info {
    const char *const *values; /* one for each column of its facet */
    double rows;
    eh_cursor cursor;
} eh_group_info;

typedef struct eh_measure_info {
    const char *id;
    const char *class_name; /* the class of the label that it is about, or NULL */
    eh_estimate estimate;
    double p_value;     /* NaN if it has none */
    const char *reason; /* why the value is undefined, or NULL */
    eh_cursor cursor;
} eh_measure_info;

/* What one rule of the policy found in one place. */
typedef struct eh_finding_info {
    const char *status;         /* "fail", "inconclusive" or "warn" */
    const char *kind;           /* as in the JSON report, such as "beyond_chance" */
    const char *measure;        /* the id of the rule's measure */
    const char *class_name;     /* the rule's class, or NULL */
    double min;                 /* the rule's lower limit, or minus infinity */
    double max;                 /* its upper limit, or infinity */
    const char *const *columns; /* of the facet */
    size_t column_count;        /* 0 for the whole dataset */
    const char *const *values;  /* of the group; NULL if it is about no one group */
    const char *const *against; /* of the one group that it was set against, or NULL */
    eh_estimate estimate;       /* with the interval that the rule used */
    eh_cursor cursor;
} eh_finding_info;

/* Walks the facets, single columns first. */
EH_API bool eh_next_facet(const eh_report *report, eh_facet_info *facet);

/* Walks the groups of a facet that eh_next_facet filled. */
EH_API bool eh_next_group(const eh_facet_info *facet, eh_group_info *group);

/* Walks the measures of a group of the facet; of the facet itself if `group` is NULL; or of the
 * whole dataset if both are NULL. Those of each class of the label come last. */
EH_API bool eh_next_measure(const eh_report *report, const eh_facet_info *facet,
                            const eh_group_info *group, eh_measure_info *measure);

/* Walks the findings, worst first. With a `parent`, walks those that only repeat that finding, and
 * so were folded into it. */
EH_API bool eh_next_finding(const eh_report *report, const eh_finding_info *parent,
                            eh_finding_info *finding);

/* Fills `text` with one sentence: what a finding of this report says, and what to do next. Of the
 * style, only `keywords` counts. Fails if memory runs out, or if a loaded report lacks a fact that
 * the sentence needs, and then leaves `text` empty. */
EH_API eh_status eh_finding_render(const eh_report *report, const eh_finding_info *finding,
                                   eh_style style, eh_buffer *text, eh_error *error);

/* ---- Jobs ----
 * Each reads `count` inputs as one dataset, matching columns by name. On success the caller owns
 * `*report`, which borrows nothing; on failure it is NULL. */

/* Profiles every column, and names the likely sensitive ones and their proxies. */
EH_API eh_status eh_scan(const eh_input *inputs, size_t count, const eh_options *options,
                         eh_report **report, eh_error *error);

/* Measures every group and judges the measures against the policy. */
EH_API eh_status eh_audit(const eh_input *inputs, size_t count, const eh_options *options,
                          eh_report **report, eh_error *error);

/* Says what changed between two datasets or saved JSON reports. */
EH_API eh_status eh_compare(const eh_input *before, const eh_input *after,
                            const eh_options *options, eh_report **report, eh_error *error);

/* Describes one measure, all of them ("all"), or how to choose among them (NULL). */
EH_API eh_status eh_explain(const char *measure, eh_report **report, eh_error *error);

/* Reads a JSON report that any job saved, in this release or an earlier one. The input is a path,
 * "-" or bytes. The result can be used as the report that was saved can. Fails with
 * EH_ERROR_INPUT if the input is no report, or a damaged one. */
EH_API eh_status eh_load(const eh_input *input, eh_report **report, eh_error *error);

/* An audit in two steps, for data on many machines: eh_tally counts one part, and
 * eh_audit_tallies takes the results as inputs with `bytes`. Both need the same options and the
 * same version of the library. */
EH_API eh_status eh_tally(const eh_input *inputs, size_t count, const eh_options *options,
                          eh_buffer *tally, eh_error *error);
EH_API eh_status eh_audit_tallies(const eh_input *tallies, size_t count, const eh_options *options,
                                  eh_report **report, eh_error *error);

/* ---- Rebalancing ---- */

/* How one column of the added rows departs from their parents. One array is set. */
typedef struct eh_change {
    size_t column;
    const double *numbers; /* per added row: its value, or NaN to keep the parent's */
    const int64_t *donors; /* per added row: the input row whose cell it takes */
} eh_change;

/* A column of delimited text, as a dictionary. */
typedef struct eh_text_column {
    const char *name;
    const uint32_t *codes;     /* per input row */
    const char *const *values; /* per code; NULL for an empty cell */
    const double *numbers;     /* per code, NaN if missing; set only if the column is numeric */
    size_t value_count;
} eh_text_column;

/* The rebalanced dataset, in terms of the input's rows, which count from 0. */
typedef struct eh_recipe {
    const int64_t *rows; /* per output row: the row that it copies. Originals come first. */
    size_t original_count;
    size_t added_count;
    const int64_t *parents; /* per output row: the evenhand_parent column, or NULL for none */
    const double *weights;  /* per output row: the evenhand_weight column, or NULL for none */
    const eh_change *changes;
    size_t change_count;
    /* The input as the library read it, when it was delimited text; else NULL. */
    const eh_text_column *text_columns;
    size_t text_column_count;
    size_t text_row_count;
} eh_recipe;

/* Builds the rebalanced dataset for a caller that holds it in columns. */
typedef struct eh_builder {
    /* Applies the recipe, which is borrowed, and describes the result as a table that stays valid
     * until eh_rebalance returns. On failure, writes error->message and returns false. */
    bool (*build)(void *context, const eh_recipe *recipe, eh_input *result, eh_error *error);
    /* Needed only with the "output" option: writes what was built to this open file, which the
     * library then puts in place and closes. */
    bool (*write)(void *context, int descriptor, eh_error *error);
    void *context;
} eh_builder;

/* Rebalances the dataset and audits it before and after. Without a builder, the input must be
 * delimited text and is rewritten to the path in the "output" option. */
EH_API eh_status eh_rebalance(const eh_input *inputs, size_t count, const eh_options *options,
                              const eh_builder *builder, eh_report **report, eh_error *error);

#ifdef __cplusplus
}
#endif
#endif
