/* Finding measures in the catalogue, and what follows from their entries. */
#include "measure/measure.h"

#include "base/words.h"

const Measure *eh_measure_named(const char *id) {
    Span wanted = eh_span(id);
    for (size_t i = 0; i < eh_measure_count(); i++) {
        const Measure *measure = eh_measure(i);
        if (eh_lower(*id) == *measure->id && eh_matches(wanted, measure->id))
            return measure;
    }
    return NULL;
}

const Measure *eh_require_measure(Arena *arena, const char *id, const char *where) {
    const Measure *measure = eh_measure_named(id);
    if (measure)
        return measure;

    Strings ids = {0};
    for (size_t i = 0; i < eh_measure_count(); i++)
        eh_strings_add(arena, &ids, eh_measure(i)->id);
    const char *nearest = eh_nearest_word(id, ids.items, ids.count);
    eh_fail(EH_ERROR_USAGE, "%sunknown measure %s; %s", where, eh_say_value(arena, id),
            nearest ? eh_format(arena, "did you mean '%s'?", nearest)
                    : "evenhand explain lists them");
}

const char *eh_topic_name(Topic topic) {
    static const char *const NAMES[] = {[REPRESENTATION] = "Representation",
                                        [OUTCOMES] = "Outcomes",
                                        [PREDICTIONS] = "Predictions",
                                        [SCORES] = "Scores",
                                        [REGRESSION] = "Regression"};
    return NAMES[topic];
}

const char *eh_say_needs(Arena *arena, unsigned needs) {
    static const struct {
        Need need;
        const char *options;
    } OPTIONS[] = {{NEEDS_CLASSES, "--label"},
                   {NEEDS_POSITIVE, "--positive (or --adverse, or a cut)"},
                   {NEEDS_PREDICTION, "--prediction"},
                   {NEEDS_SCORE, "--score"},
                   {NEEDS_STRATA, "--strata"},
                   {NEEDS_POPULATION, "--population"},
                   {NEEDS_REGRESSION, "--regression"},
                   {NEEDS_MANY_CLASSES, "a label of many classes or no --positive"},
                   {NEEDS_FLIP_TEST, "--flip-test"},
                   {NEEDS_CLARIFY_FLIP_TEST, "--clarify-flip-test"}};

    Strings options = {0};
    for (size_t i = 0; i < EH_LENGTH(OPTIONS); i++)
        if (needs & OPTIONS[i].need)
            eh_strings_add(arena, &options, OPTIONS[i].options);
    return options.count ? eh_say_list(arena, options, options.count) : "only --facet";
}

double eh_parity(const Measure *measure) {
    if (measure->form == RATIO)
        return 1;
    return measure->form == DIFFERENCE || measure->form == DISTANCE ? 0 : NAN;
}

Decider eh_decider(const Measure *measure) {
    return measure->needs & (NEEDS_PREDICTION | NEEDS_SCORE) ? BY_MODEL : BY_LABEL;
}

Rate eh_measure_rate(const Measure *measure, bool is_adverse) {
    if (is_adverse && measure->follows_named_value)
        return (Rate){.of = eh_mirror(measure->rate.of), .among = eh_mirror(measure->rate.among)};
    return measure->rate;
}

Harm eh_harm(const Measure *measure, bool is_adverse) {
    if (!is_adverse || !measure->follows_named_value || measure->harm == HARM_UNCLEAR)
        return measure->harm;
    return measure->harm == HARM_ABOVE ? HARM_BELOW : HARM_ABOVE;
}

RowSet eh_rows_needed(const Measure *measure) {
    RowSet rows = ALL_ROWS;
    if (measure->needs & (NEEDS_CLASSES | NEEDS_REGRESSION))
        rows &= LABELLED_ROWS;
    if (measure->needs & NEEDS_PREDICTION)
        rows &= PREDICTED_ROWS;
    return rows;
}

Frequency eh_rows_measured(const Measure *measure, const Counts *counts) {
    if (!(measure->needs & NEEDS_SCORE))
        return eh_frequency_of(counts, eh_rows_needed(measure));
    if (!counts->scores)
        return (Frequency){0};
    return eh_scored_rows(counts->scores, measure->needs & NEEDS_CLASSES);
}
