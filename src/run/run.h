/* One function per job, joining the other folders. */
#pragma once

#include "options/settings.h"
#include "policy/policy.h"
#include "report/report.h"

/* The arguments of a public call. */
typedef struct Job {
    Arena *arena;
    const eh_input *inputs;
    size_t count;
    const eh_options *options;
    const eh_input *other; /* compare's later input */
    const eh_builder *builder;
    const char *measure;
    eh_report *report; /* to fill */
    Text *bytes;       /* eh_tally's result */
} Job;

/* Each fills the job's report, or its bytes, or fails. */
void eh_run_scan(Job *job);
void eh_run_audit(Job *job);
void eh_run_tally(Job *job);
void eh_run_tallies(Job *job);
void eh_run_compare(Job *job);
void eh_run_rebalance(Job *job);
void eh_run_explain(Job *job);
void eh_run_load(Job *job); /* of one input */

/* The settings of a job whose output is its report. An extension that cannot be written fails here,
 * before any work. */
Settings *eh_report_settings(const Job *job, eh_job kind);

/* Fails unless the settings name a facet. */
void eh_require_facet(const Settings *settings);

/* An audit, and the counts that it was made from. */
typedef struct Audited {
    Audit *audit;
    const Cube *cube;
} Audited;

/* An empty tally. With several models, its first layer has the labels alone. A cut by rank reads
 * the dataset. */
Tally *eh_new_tally(Arena *arena, const StudyOptions *options, Dataset *dataset);
/* Assesses and judges such a tally, once it is counted. */
Audited eh_conclude(Arena *arena, const Settings *settings, Dataset *dataset, const Tally *tally,
                    const Population *population, Policy policy);
/* Counts and audits an open dataset. */
Audited eh_audit_dataset(Arena *arena, const Settings *settings, Dataset *dataset, Policy policy);
/* Opens the inputs and audits them. */
Audit *eh_audit_inputs(Arena *arena, Settings *settings, const eh_input *inputs, size_t count);
/* A report that holds the audit, and protects its inputs. */
eh_report *eh_report_of_audit(Arena *arena, const Settings *settings, const Audit *audit);
/* Adds the files that the settings name to the paths that output must not overwrite. */
Strings eh_protected_paths(Arena *arena, const Settings *settings, Strings inputs);

/* Opens the inputs and turns the settings' Clarify config into options, which may take a look at
 * the data. */
Dataset *eh_open_as_clarify(Arena *arena, Settings *settings, const eh_input *inputs, size_t count);
