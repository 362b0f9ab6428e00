/* The parts of an audit's page and sentences. This header is for this folder alone. */
#pragma once

#include "render/forms.h"
#include "render/remarks.h"

/* Writes the members that hold the policy, the findings and the verdict. */
void eh_json_write_judgement(JsonWriter *writer, const Audit *audit);

/* Each writes its members of an audit that has them. */
void eh_json_write_thresholds(JsonWriter *writer, const Audit *audit);
void eh_json_write_rivals(JsonWriter *writer, const Audit *audit);

/* The section on cutting the score, of an audit that has thresholds. */
void eh_lay_out_thresholds(Page *page, const Audit *audit);

/* The section that compares the models, of an audit that has several. */
void eh_lay_out_rivals(Page *page, const Audit *audit);

/* The findings, if there are any, under the heading unless that is NULL. */
void eh_lay_out_findings(Page *page, const Audit *audit, const char *heading);

/* The tables of one topic under its heading, if the audit has any of its measures. */
void eh_lay_out_topic(Page *page, const Audit *audit, Topic topic);

/* The rates in each stratum of the column's worst-off group, if there are strata. */
void eh_lay_out_strata(Page *page, const Audit *audit, const Facet *facet, Decider decider);

/* A heat map of a measure over a cross of two columns. The pen must draw heat maps. */
void eh_lay_out_cross_map(Page *page, const Audit *audit, const Facet *facet, const char *id);

/* The confusion matrices of the groups marked in `shown`. The pen must draw heat maps. */
void eh_lay_out_confusion(Page *page, const Audit *audit, const Facet *facet, const bool *shown);
