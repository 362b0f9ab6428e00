#include "render/audit/parts.h"

void eh_json_write_thresholds(JsonWriter *writer, const Audit *audit) {
    (void)writer;
    (void)audit;
}

void eh_lay_out_thresholds(Page *page, const Audit *audit) {
    (void)page;
    (void)audit;
}
