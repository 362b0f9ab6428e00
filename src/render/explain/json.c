/* Explanations as JSON. */
#include "render/forms.h"

void eh_json_write_explanation(JsonWriter *writer, const eh_report *report) {
    MeasureSet set = report->explained;
    json_t *start = eh_json_start_report(writer);
    if (!set.count)
        eh_json_put(start, "guide", json_true());
    eh_json_write_members(writer);
    eh_json_open(writer, "measures", "[");
    for (size_t i = 0; i < (set.count ? set.count : eh_measure_count()); i++) {
        const Measure *measure = set.count ? set.items[i] : eh_measure(i);
        const char *fields[][2] = {
            {"id", measure->id},        {"title", measure->title},
            {"asks", measure->asks},    {"formula", measure->definition},
            {"range", measure->range},  {"needs", eh_say_needs(writer->arena, measure->needs)},
            {"advice", measure->advice}};
        json_t *piece = eh_json_piece(writer);
        for (size_t f = 0; f < EH_LENGTH(fields); f++)
            eh_json_put_text(piece, fields[f][0], fields[f][1]);
        eh_json_write_item(writer);
    }
    eh_json_close(writer, "]");
}
