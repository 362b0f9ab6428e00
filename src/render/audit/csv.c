/* An audit as CSV: one row per measure, or per finding. */
#include "render/audit/parts.h"

#include "report/rivals.h"

static void put_values(const Sheet *outer, const Audit *audit, const Facet *facet,
                       const Group *group, const char *class_name, MeasureSet set,
                       const Value *values) {
    Sheet sheet = *outer;
    sheet.arena = eh_arena(outer->arena);
    for (size_t i = 0; i < set.count; i++) {
        if (!eh_is_present(values[i]))
            continue;
        eh_sheet_place(&sheet, facet, group, class_name, set.items[i]);
        eh_sheet_estimate(&sheet, values[i]);
        eh_sheet_number(&sheet, values[i].p);
        eh_sheet_number(&sheet, group ? group->rows : audit->rows_used - facet->missing);
        eh_sheet_text(&sheet, values[i].reason);
        eh_sheet_end_row(&sheet);
    }
    eh_free(sheet.arena);
}

static void put_facet(const Sheet *sheet, const Audit *audit, const Facet *facet) {
    put_values(sheet, audit, facet, NULL, NULL, facet->measures, facet->values);

    size_t per_class = facet->class_measures.count;
    for (size_t g = 0; g < facet->group_count; g++) {
        const Group *group = &facet->groups[g];
        put_values(sheet, audit, facet, group, NULL, facet->group_measures, group->values);
        for (size_t k = 0; per_class && k < audit->classes.count; k++)
            put_values(sheet, audit, facet, group, audit->classes.items[k], facet->class_measures,
                       group->class_values + k * per_class);
    }
}

void eh_sheet_audit(const Sheet *sheet, const Audit *audit) {
    put_facet(sheet, audit, &audit->whole);
    for (size_t f = 0; f < audit->facet_count; f++)
        put_facet(sheet, audit, &audit->facets[f]);
}

/* With several models, a first column says whose each row is. It is empty for the labels'. */
static void put_parts(Sheet sheet, const Audit *audit, const char *header,
                      void (*put)(const Sheet *, const Audit *)) {
    if (audit->rivals) {
        eh_text_add(sheet.out, "model,");
        sheet.stage = "";
    }
    eh_text_add(sheet.out, header);
    put(&sheet, audit);

    for (size_t i = 0; audit->rivals && i < audit->rivals->count; i++) {
        sheet.stage = audit->rivals->items[i].column;
        put(&sheet, audit->rivals->items[i].audit);
    }
}

void eh_csv_write_audit(const Sheet *sheet, const eh_report *report) {
    put_parts(*sheet, report->audit, EH_MEASURES_HEADER, eh_sheet_audit);
}

static void put_findings(const Sheet *sheet, const Audit *audit, const Finding *findings,
                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Finding *finding = &findings[i];
        Sentence sentence = eh_word_finding(sheet->voice, audit, finding);
        if (sheet->stage)
            eh_sheet_text(sheet, sheet->stage);
        eh_sheet_text(sheet, eh_status_name(finding->status));
        eh_sheet_place(&(Sheet){.arena = sheet->arena, .out = sheet->out}, finding->facet,
                       finding->group, finding->rule->class_name, finding->rule->measure);
        eh_sheet_estimate(sheet, finding->judged.value);
        eh_sheet_text(sheet,
                      eh_format(sheet->arena, "%s; %s.", sentence.statement, sentence.next_step));
        eh_sheet_end_row(sheet);
        put_findings(sheet, audit, finding->folded, finding->folded_count);
    }
}

static void put_all_findings(const Sheet *sheet, const Audit *audit) {
    put_findings(sheet, audit, audit->findings, audit->finding_count);
}

void eh_csv_write_findings(const Sheet *sheet, const eh_report *report) {
    put_parts(*sheet, report->audit, "status,facet,group,class,measure,value,low,high,message\n",
              put_all_findings);
}
