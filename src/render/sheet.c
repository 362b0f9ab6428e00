#include "render/sheet.h"

#include "base/unicode.h"
#include "input/csv/index.h"

static bool looks_like_a_formula(const char *text) {
    char first = text[strspn(text, " ")];
    return first && strchr("=+-@", first) &&
           isnan(eh_parse_number(eh_span(text), EH_PLAIN_NUMBERS));
}

void eh_sheet_text(const Sheet *sheet, const char *text) {
    text = eh_printable(sheet->arena, text ? text : "");
    if (looks_like_a_formula(text))
        text = eh_format(sheet->arena, "'%s", text);

    eh_csv_write_cell(sheet->out, eh_span(text), ',', strchr(text, ';'));
    eh_text_add(sheet->out, ",");
}

void eh_sheet_number(const Sheet *sheet, double number) {
    char buffer[EH_NUMBER_SIZE];
    if (isinf(number))
        eh_text_add(sheet->out, number > 0 ? "Infinity" : "-Infinity");
    else if (!isnan(number))
        eh_text_add(sheet->out, eh_print_shortest(buffer, number));
    eh_text_add(sheet->out, ",");
}

void eh_sheet_estimate(const Sheet *sheet, Value value) {
    eh_sheet_number(sheet, value.value);
    eh_sheet_number(sheet, value.low);
    eh_sheet_number(sheet, value.high);
}

void eh_sheet_place(const Sheet *sheet, const Facet *facet, const Group *group,
                    const char *class_name, const Measure *measure) {
    if (sheet->stage)
        eh_sheet_text(sheet, sheet->stage);
    eh_sheet_text(sheet, eh_join(sheet->arena, facet->columns, " × "));
    eh_sheet_text(sheet, eh_join(sheet->arena, eh_group_values(facet, group), " × "));
    eh_sheet_text(sheet, class_name);
    eh_sheet_text(sheet, measure->id);
}

void eh_sheet_end_row(const Sheet *sheet) {
    sheet->out->data[sheet->out->size - 1] = '\n';
}
