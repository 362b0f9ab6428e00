/* Any bytes as a saved report, which is then shown in every format, walked and compared. */
#include "fuzz.h"

#include <jansson.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

static size_t pick(unsigned *seed, size_t count) {
    return (size_t)rand_r(seed) % count;
}

/* A member of an object, or an item of an array. */
typedef struct Slot {
    json_t *parent;
    const char *key; /* NULL in an array */
    size_t index;
    json_t *value;
} Slot;

static size_t size_of(const json_t *value) {
    return json_array_size(value) + json_object_size(value);
}

/* A slot at any depth of a container that is not empty. */
static Slot pick_slot(json_t *parent, unsigned *seed) {
    enum { STOP_ONE_IN = 5 };
    Slot slot = {.parent = parent, .index = pick(seed, size_of(parent))};
    if (json_is_object(parent)) {
        void *member = json_object_iter(parent);
        for (size_t i = 0; i < slot.index; i++)
            member = json_object_iter_next(parent, member);
        slot.key = json_object_iter_key(member);
        slot.value = json_object_iter_value(member);
    } else {
        slot.value = json_array_get(parent, slot.index);
    }

    if (size_of(slot.value) && pick(seed, STOP_ONE_IN))
        return pick_slot(slot.value, seed);
    return slot;
}

/* A new value: an awkward one, or a copy of another part of the report. */
static json_t *pick_value(json_t *root, unsigned *seed) {
    static const char *const AWKWARD[] = {
        "null",     "true",    "false", "0",       "-1",
        "0.5",      "3",       "1e18",  "1e308",   "-1e308",
        "\"\"",     "[]",      "{}",    "[\"a\"]", "\"%s{x}\\u001b\"",
        "\"pass\"", "\"gini\""};
    if (pick(seed, 2))
        return json_deep_copy(pick_slot(root, seed).value);
    return json_loads(AWKWARD[pick(seed, EH_LENGTH(AWKWARD))], JSON_DECODE_ANY, NULL);
}

/* Removes, repeats or replaces one value. */
static void damage(json_t *root, unsigned *seed) {
    Slot slot = pick_slot(root, seed);
    bool removes = pick(seed, 3) == 0;
    if (removes && slot.key)
        json_object_del(slot.parent, slot.key);
    else if (removes)
        json_array_remove(slot.parent, slot.index);
    else if (slot.key)
        json_object_set_new(slot.parent, slot.key, pick_value(root, seed));
    else if (pick(seed, 2))
        json_array_append(slot.parent, slot.value);
    else
        json_array_set_new(slot.parent, slot.index, pick_value(root, seed));
}

/* Changing bytes seldom leaves JSON, so most changes are made to its values instead. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    enum { BYTES_ONE_IN = 8 };
    json_t *root = json_loadb((const char *)data, size, 0, NULL);
    char *text = NULL;
    if (size_of(root) && pick(&seed, BYTES_ONE_IN)) {
        damage(root, &seed);
        text = json_dumps(root, JSON_COMPACT);
    }
    json_decref(root);

    if (text && strlen(text) <= most) {
        size = strlen(text);
        memcpy(data, text, size);
    } else {
        size = LLVMFuzzerMutate(data, size, most);
    }
    free(text);
    return size;
}

/* Some damage, such as a note that lacks one of its facts, shows only when it is put into words. */
static void check_text(eh_status status, eh_buffer *text, const eh_error *error) {
    if (status != EH_OK) {
        require(status == EH_ERROR_USAGE || status == EH_ERROR_INPUT, error->message);
        require_printable(eh_span(error->message));
    }
    require_printable((Span){.data = text->data, .size = text->size});
    eh_buffer_free(text);
}

static void require_whole(const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        require(eh_is_text(eh_span(names[i])), "a name is UTF-8");
}

static void walk_measures(const eh_report *report, const eh_facet_info *facet,
                          const eh_group_info *group) {
    eh_measure_info measure = {0};
    while (eh_next_measure(report, facet, group, &measure))
        require_whole(&measure.id, 1);
}

static void walk_findings(const eh_report *report, const eh_finding_info *parent) {
    eh_finding_info finding = {0};
    while (eh_next_finding(report, parent, &finding)) {
        require_whole(finding.columns, finding.column_count);
        require_whole(finding.values, finding.values ? finding.column_count : 0);

        eh_buffer sentence;
        eh_error error;
        eh_status status = eh_finding_render(report, &finding, (eh_style){0}, &sentence, &error);
        check_text(status, &sentence, &error);
        walk_findings(report, &finding);
    }
}

static void walk(const eh_report *report) {
    walk_measures(report, NULL, NULL);
    eh_facet_info facet = {0};
    while (eh_next_facet(report, &facet)) {
        walk_measures(report, &facet, NULL);
        eh_group_info group = {0};
        while (eh_next_group(&facet, &group)) {
            require_whole(group.values, facet.column_count);
            walk_measures(report, &facet, &group);
        }
    }
    walk_findings(report, NULL);
}

static void show(const eh_report *report, eh_style style) {
    eh_buffer text;
    eh_error error;
    eh_status status = eh_report_render(report, style, &text, &error);
    check_text(status, &text, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const FORMATS[] = {"text", "json", "html", "markdown", "csv", "clarify"};
    eh_input saved = {.bytes = data, .size = size};
    eh_report *report;
    eh_error error;
    eh_status status = eh_load(&saved, &report, &error);
    if (status != EH_OK) {
        finish(status, report, &error, 0);
        return 0;
    }

    for (size_t i = 0; i < EH_LENGTH(FORMATS); i++)
        show(report, (eh_style){.format = FORMATS[i], .keywords = size % 2});
    walk(report);
    eh_report_free(report);

    status = eh_compare(&saved, &saved, NULL, &report, &error);
    if (status == EH_OK)
        show(report, (eh_style){.format = FORMATS[size % EH_LENGTH(FORMATS)]});
    else
        finish(status, report, &error, 0);
    eh_report_free(report);
    return 0;
}
