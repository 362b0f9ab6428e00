/* Explanations as JSON. */
#include "render/forms.h"

static void write_measure(JsonWriter *writer, const Measure *measure) {
    json_t *piece = eh_json_piece(writer);
    Voice voice = eh_json_voice(writer);
    eh_json_put_text(piece, "id", measure->id);
    eh_json_put_text(piece, "title", measure->title);
    eh_json_put_text(piece, "asks", eh_spell(voice, measure->asks));
    eh_json_put_text(piece, "formula", eh_spell(voice, measure->definition));
    eh_json_put_text(piece, "range", eh_spell(voice, measure->range));
    eh_json_put_text(piece, "needs", eh_spell(voice, eh_say_needs(voice.arena, measure->needs)));
    eh_json_put_text(piece, "advice", eh_spell(voice, measure->advice));
    eh_json_write_item(writer);
}

void eh_json_write_explanation(JsonWriter *writer, const eh_report *report) {
    MeasureSet set = report->explained;
    bool is_guide = set.count == 0;
    json_t *start = eh_json_start_report(writer);
    if (is_guide)
        eh_json_put(start, "guide", json_true());
    eh_json_write_members(writer);

    eh_json_open(writer, "measures", "[");
    size_t count = is_guide ? eh_measure_count() : set.count;
    for (size_t i = 0; i < count; i++)
        write_measure(writer, is_guide ? eh_measure(i) : set.items[i]);
    eh_json_close(writer, "]");
}
