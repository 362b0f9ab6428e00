/* An audit whose options come from a Clarify config. */
#include "run/run.h"

#include "clarify/translate.h"

typedef struct Destination {
    Arena *arena;
    Settings *settings;
} Destination;

static void set_option(void *context, const char *name, const char *value) {
    const Destination *destination = context;
    eh_settings_add(destination->arena, destination->settings, name, value);
}

Dataset *eh_open_as_clarify(Arena *arena, Settings *settings, const eh_input *inputs,
                            size_t count) {
    const StudyOptions *study = &settings->study;
    if (study->facets.count || study->label || study->predictions.count || study->scores.count ||
        study->strata.count)
        eh_fail(EH_ERROR_USAGE, "a Clarify config names the facets, label, strata and prediction "
                                "itself; leave those options out");

    Destination destination = {.arena = arena, .settings = settings};
    OptionSink options = {
        .set = set_option, .context = &destination, .reading = &settings->reading};
    ClarifyJob job = eh_translate_clarify(arena, settings->clarify, options, inputs, count);

    settings->clarify_request = job.request;
    eh_settings_check(settings);
    return job.dataset;
}
