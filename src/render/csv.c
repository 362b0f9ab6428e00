/* One row per measure, for a spreadsheet or a dataframe. */
#include "render/render.h"

#include "base/unicode.h"
#include "input/csv/index.h"
#include "policy/policy.h"

typedef struct Sheet {
    Arena *arena;
    Text *out;
    const char *stage; /* an extra first column, if not NULL */
} Sheet;

/* A leading apostrophe keeps a spreadsheet from running text as a formula. */
static void put_text(const Sheet *sheet, const char *raw) {
    const char *text = eh_printable(sheet->arena, raw ? raw : ""),
               *start = text + strspn(text, " ");
    if (*start && strchr("=+-@", *start) && isnan(eh_parse_number(eh_span(text), EH_PLAIN_NUMBERS)))
        text = eh_format(sheet->arena, "'%s", text);
    eh_csv_write_cell(sheet->out, eh_span(text), ',', strchr(text, ';'));
    eh_text_add(sheet->out, ",");
}

static void put_number(const Sheet *sheet, double number) {
    char buffer[EH_NUMBER_SIZE];
    eh_text_add(sheet->out, isnan(number)   ? ""
                            : isinf(number) ? number > 0 ? "Infinity" : "-Infinity"
                                            : eh_print_shortest(buffer, number));
    eh_text_add(sheet->out, ",");
}

static void end_row(const Sheet *sheet) {
    sheet->out->data[sheet->out->size - 1] = '\n';
}

static void put_place(const Sheet *sheet, const Facet *facet, const Group *group,
                      const char *class_name, const Measure *measure) {
    if (sheet->stage)
        put_text(sheet, sheet->stage);
    put_text(sheet, eh_join(sheet->arena, facet->columns, " × "));
    put_text(sheet,
             group ? eh_join(sheet->arena, (Strings){group->names, facet->columns.count}, " × ")
                   : "");
    put_text(sheet, class_name);
    put_text(sheet, measure->id);
}

static void put_estimate(const Sheet *sheet, Value value) {
    put_number(sheet, value.value);
    put_number(sheet, value.low);
    put_number(sheet, value.high);
}

static void put_values(const Sheet *outer, const Facet *facet, const Group *group,
                       const char *class_name, MeasureSet set, const Value *values) {
    const Sheet sheet = {eh_arena(outer->arena), outer->out, outer->stage};
    for (size_t i = 0; i < set.count; i++) {
        if (!eh_is_present(values[i]))
            continue;
        put_place(&sheet, facet, group, class_name, set.items[i]);
        put_estimate(&sheet, values[i]);
        put_number(&sheet, values[i].p);
        put_number(&sheet, group ? group->rows : facet->summary.mass.rows);
        put_text(&sheet, values[i].reason);
        end_row(&sheet);
    }
    eh_free(sheet.arena);
}

static void put_audit(const Sheet *sheet, const Audit *audit) {
    for (size_t f = 0; f <= audit->facet_count; f++) {
        const Facet *facet = f ? &audit->facets[f - 1] : &audit->whole;
        size_t per_class = facet->class_measures.count;
        put_values(sheet, facet, NULL, NULL, facet->measures, facet->values);
        for (const Group *group = facet->groups; group < facet->groups + facet->group_count;
             group++) {
            put_values(sheet, facet, group, NULL, facet->group_measures, group->values);
            for (size_t k = 0; per_class && k < audit->classes.count; k++)
                put_values(sheet, facet, group, audit->classes.items[k], facet->class_measures,
                           group->class_values + k * per_class);
        }
    }
}

static void put_findings(const Sheet *sheet, const Audit *audit, const Finding *findings,
                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Finding *finding = &findings[i];
        Sentence sentence = eh_word_finding(sheet->arena, audit, finding);
        put_text(sheet, eh_status_name(finding->status));
        put_place(sheet, finding->facet, finding->group, finding->rule->class_name,
                  finding->rule->measure);
        put_estimate(sheet, finding->judged.value);
        put_text(sheet, eh_format(sheet->arena, "%s; %s.", sentence.statement, sentence.next_step));
        end_row(sheet);
        put_findings(sheet, audit, finding->folded, finding->folded_count);
    }
}

static void put_scan_row(const Sheet *sheet, const char *column, const char *facet,
                         const char *measure, double value) {
    put_text(sheet, column);
    put_text(sheet, facet);
    put_text(sheet, measure);
    put_number(sheet, value);
    end_row(sheet);
}

static void put_scan(const Sheet *sheet, const Scan *scan) {
    eh_text_add(sheet->out, "column,reveals,measure,value\n");
    for (const ScannedColumn *column = scan->columns; column < scan->columns + scan->column_count;
         column++) {
        put_scan_row(sheet, column->profile->name, "", "distinct", column->profile->distinct);
        put_scan_row(sheet, column->profile->name, "", "missing", column->missing_share);
        if (column->untested != TESTED)
            put_scan_row(sheet, column->profile->name, "", "untested", 1);
        for (size_t i = 0; column->has_balance && i < scan->measures.count; i++)
            put_scan_row(sheet, column->profile->name, "", scan->measures.items[i]->id,
                         column->balance[i]);
    }
    for (size_t i = 0; i < scan->proxy_count; i++) {
        const Proxy *proxy = &scan->proxies[i];
        put_scan_row(sheet, proxy->column, proxy->facet, "cramers_v", proxy->association.cramers_v);
        put_scan_row(sheet, proxy->column, proxy->facet, "theils_u", proxy->association.theils_u);
    }
}

static void put_comparison(const Sheet *sheet, const Comparison *comparison) {
    eh_text_add(sheet->out, "facet,group,class,measure,before,after,change,low,high,status\n");
    for (size_t i = 0; i < comparison->count; i++) {
        const Difference *d = &comparison->differences[i];
        put_place(sheet, d->facet, d->group, d->class_name, d->measure);
        put_number(sheet, d->before.value);
        put_number(sheet, d->after.value);
        put_estimate(sheet, d->change);
        put_text(sheet, eh_shift_name(d->shift));
        end_row(sheet);
    }
}

void eh_render_csv(Arena *arena, Text *out, const eh_report *report, bool findings_only) {
    static const char MEASURES[] = "facet,group,class,measure,value,low,high,p_value,n,reason\n";
    const Sheet sheet = {arena, out, NULL};
    if (report->kind == EXPLAIN_REPORT)
        eh_fail(EH_ERROR_USAGE, "explanations come as text, markdown, html or json");
    if (report->kind == SCAN_REPORT)
        put_scan(&sheet, report->scan);
    else if (report->kind == COMPARE_REPORT)
        put_comparison(&sheet, report->comparison);
    else if (report->kind == REBALANCE_REPORT) {
        eh_text_format(out, "stage,%s", MEASURES);
        put_audit(&(Sheet){arena, out, "before"}, report->before->audit);
        if (report->after)
            put_audit(&(Sheet){arena, out, "after"}, report->after->audit);
    } else if (findings_only) {
        eh_text_add(out, "status,facet,group,class,measure,value,low,high,message\n");
        put_findings(&sheet, report->audit, report->audit->findings, report->audit->finding_count);
    } else {
        eh_text_add(out, MEASURES);
        put_audit(&sheet, report->audit);
    }
}
