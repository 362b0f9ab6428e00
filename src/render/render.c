#include "render/render.h"

#include "render/forms.h"

static const struct {
    LayOut *lay_out;
    WriteJson *write_json;
    WriteCsv *write_csv;
} FORMS[] = {
    [AUDIT_REPORT] = {eh_lay_out_audit, eh_json_write_audit, eh_csv_write_audit},
    [SCAN_REPORT] = {eh_lay_out_scan, eh_json_write_scan, eh_csv_write_scan},
    [COMPARE_REPORT] = {eh_lay_out_comparison, eh_json_write_comparison, eh_csv_write_comparison},
    [REBALANCE_REPORT] = {eh_lay_out_treatment, eh_json_write_treatment, eh_csv_write_treatment},
    [EXPLAIN_REPORT] = {eh_lay_out_explanation, eh_json_write_explanation, NULL},
};

static void render_json(Voice voice, Text *out, const eh_report *report, eh_style style) {
    JsonWriter writer = {.arena = voice.arena,
                         .out = out,
                         .in_keywords = voice.in_keywords,
                         .findings_only = style.findings_only && report->kind == AUDIT_REPORT,
                         .version = report->version ? report->version : EH_VERSION};
    eh_json_open(&writer, NULL, "{");
    FORMS[report->kind].write_json(&writer, report);
    eh_json_close(&writer, "}");
    eh_finish_json(voice.arena, out);
}

static void render_csv(Voice voice, Text *out, const eh_report *report, eh_style style) {
    WriteCsv *write = FORMS[report->kind].write_csv;
    if (report->kind == AUDIT_REPORT && style.findings_only)
        write = eh_csv_write_findings;
    if (!write)
        eh_fail(EH_ERROR_USAGE, "explanations come as text, markdown, html or json");
    write(&(Sheet){.arena = voice.arena, .voice = voice, .out = out}, report);
}

static void render_page(Voice voice, Text *out, const eh_report *report, const Pen *pen,
                        eh_style style) {
    Page page = {.arena = voice.arena, .voice = voice, .out = out, .pen = pen, .style = style};
    FORMS[report->kind].lay_out(&page, report);
    if (pen->end)
        pen->end(&page);
}

void eh_render(Arena *arena, Text *out, const eh_report *report, Format format, eh_style style) {
    style.findings_only |= report->findings_only;
    Voice voice = {.arena = arena, .in_keywords = style.keywords};
    if (format == JSON)
        render_json(voice, out, report, style);
    else if (format == CSV)
        render_csv(voice, out, report, style);
    else if (format == HTML)
        render_page(voice, out, report, &EH_HTML_PEN, style);
    else if (format == MARKDOWN)
        render_page(voice, out, report, &EH_MARKDOWN_PEN, style);
    else
        render_page(voice, out, report, &EH_TEXT_PEN, style);
}
