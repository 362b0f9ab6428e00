/* What the fuzz targets share. */
#pragma once

#include "base/text.h"
#include "base/unicode.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "broken: %s\n", what);
        abort();
    }
}

/* `pairs` are names and values, ending in NULL. */
static inline void set_options(eh_options *options, const char *const *pairs) {
    for (; *pairs; pairs += 2)
        eh_options_set(options, pairs[0], pairs[1], NULL);
}

static inline void require_printable(Span text) {
    int32_t character;
    require(eh_is_text(text), "output is UTF-8");
    for (size_t at = 0; at < text.size; at++)
        require(text.data[at] == '\n' || (text.data[at] & 0xc0) == 0x80 ||
                    !eh_control_at(text, at, &character),
                "output has no controls");
}

/* Renders the report in the format that `choice` picks, then frees it; or checks the error. */
static inline void finish(eh_status status, eh_report *report, const eh_error *error,
                          unsigned choice) {
    static const char *const FORMATS[] = {"text", "json", "html", "markdown", "csv", "clarify"};
    eh_buffer text = {0};
    require(status != EH_ERROR_MEMORY, "a small input needs little memory");
    if (status != EH_OK) {
        require_printable(eh_span(error->message));
        return;
    }
    status =
        eh_report_render(report, (eh_style){FORMATS[choice % EH_LENGTH(FORMATS)]}, &text, NULL);
    require(status == EH_OK || status == EH_ERROR_USAGE, "a report can be rendered");
    require_printable((Span){text.data, text.size});
    eh_buffer_free(&text);
    eh_report_free(report);
}
