#include "render/render.h"

#include "base/file.h"
#include "render/page.h"

Format eh_choose_format(Arena *arena, const char *name, const char *path) {
    static const struct {
        const char *extension;
        Format format;
    } EXTENSIONS[] = {{"json", JSON},         {"html", HTML}, {"htm", HTML}, {"md", MARKDOWN},
                      {"markdown", MARKDOWN}, {"csv", CSV},   {"txt", TEXT}, {"text", TEXT},
                      {"log", TEXT},          {"out", TEXT}};
    if (name)
        return (Format)eh_choose(arena, "format", EH_FORMAT_NAMES, name);
    for (size_t i = 0; path && i < EH_LENGTH(EXTENSIONS); i++)
        if (eh_has_extension(path, EXTENSIONS[i].extension))
            return EXTENSIONS[i].format;

    const char *dot = path ? strrchr(eh_file_name(path), '.') : NULL;
    if (dot && eh_lower(dot[1]) >= 'a' && eh_lower(dot[1]) <= 'z')
        eh_fail(EH_ERROR_USAGE,
                "a report cannot be saved as %s; use .html, which a browser can print, or "
                ".json, .md, .csv or .txt, or name the format with --format",
                dot);
    return TEXT;
}

void eh_render(Arena *arena, Text *out, const eh_report *report, Format format, eh_style style) {
    static void (*const LAYOUTS[])(Page *,
                                   const eh_report *) = {[AUDIT_REPORT] = eh_lay_out_audit,
                                                         [SCAN_REPORT] = eh_lay_out_scan,
                                                         [COMPARE_REPORT] = eh_lay_out_comparison,
                                                         [REBALANCE_REPORT] = eh_lay_out_treatment,
                                                         [EXPLAIN_REPORT] = eh_lay_out_explanation};
    if (report->audit && !report->audit->census)
        eh_fail(EH_ERROR_USAGE,
                "a saved report can only be compared; audit its data again to show it");
    if (format == JSON)
        eh_render_json(arena, out, report);
    else if (format == CSV)
        eh_render_csv(arena, out, report, style.findings_only);
    else if (format == CLARIFY_JSON)
        eh_render_clarify(arena, out, report);
    else {
        Page page = {arena, out,
                     format == HTML       ? &EH_HTML_PEN
                     : format == MARKDOWN ? &EH_MARKDOWN_PEN
                                          : &EH_TEXT_PEN,
                     style};
        LAYOUTS[report->kind](&page, report);
        if (page.pen->end)
            page.pen->end(&page);
    }
}
