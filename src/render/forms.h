/* Each kind of report in its three forms: a page for people, JSON and CSV. */
#pragma once

#include "render/json_writer.h"
#include "render/page.h"
#include "render/sheet.h"

/* Says what goes on the page. */
typedef void LayOut(Page *page, const eh_report *report);
LayOut eh_lay_out_audit, eh_lay_out_scan, eh_lay_out_comparison, eh_lay_out_treatment,
    eh_lay_out_explanation;

/* Writes the members of the report's object, which is open. */
typedef void WriteJson(JsonWriter *writer, const eh_report *report);
WriteJson eh_json_write_audit, eh_json_write_scan, eh_json_write_comparison,
    eh_json_write_treatment, eh_json_write_explanation;

/* Writes a header and the rows. */
typedef void WriteCsv(const Sheet *sheet, const eh_report *report);
WriteCsv eh_csv_write_audit, eh_csv_write_findings, eh_csv_write_scan, eh_csv_write_comparison,
    eh_csv_write_treatment;

/* For the reports that hold audits. */

/* A finding in words. They are made on demand, since most reports show only the worst few. */
typedef struct Sentence {
    const char *subject, *statement, *next_step;
} Sentence;
Sentence eh_word_finding(Voice voice, const Audit *audit, const Finding *finding);

/* The counts of an audit's findings, and what its verdict must be read with. */
const char *eh_say_verdict(Voice voice, const Audit *audit);

/* Writes an audit as one member of the open object. */
void eh_json_write_inner(JsonWriter *writer, const char *key, const eh_report *audit);

/* Writes a row for each of an audit's measures, which go under this header. */
void eh_sheet_audit(const Sheet *sheet, const Audit *audit);
#define EH_MEASURES_HEADER "facet,group,class,measure,value,low,high,p_value,n,reason\n"
