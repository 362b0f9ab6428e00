#include "report/loader.h"

#include "base/words.h"

void eh_load_fail(const Loader *loader, const char *key) {
    eh_fail(EH_ERROR_INPUT,
            "%s is not a whole report from evenhand's --format json: \"%s\" is missing or "
            "malformed",
            loader->name, key);
}

const json_t *eh_load_array(const Loader *loader, const json_t *parent, const char *key) {
    const json_t *array = json_object_get(parent, key);
    eh_load_require(loader, !array || json_is_array(array), key);
    return array;
}

Strings eh_load_strings(const Loader *loader, const json_t *parent, const char *key) {
    const json_t *array = eh_load_array(loader, parent, key);
    Strings strings = {0};
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        eh_load_require(loader, text, key);
        eh_strings_add(loader->arena, &strings, eh_copy(loader->arena, text));
    }
    return strings;
}

const char *eh_load_text(const Loader *loader, const json_t *parent, const char *key) {
    const json_t *text = json_object_get(parent, key);
    if (!text || json_is_null(text))
        return NULL;
    eh_load_require(loader, json_is_string(text), key);
    return eh_copy(loader->arena, json_string_value(text));
}

const char *eh_load_name(const Loader *loader, const json_t *parent, const char *key) {
    const char *text = eh_load_text(loader, parent, key);
    eh_load_require(loader, text, key);
    return text;
}

double eh_load_number(const Loader *loader, const json_t *parent, const char *key) {
    const json_t *number = json_object_get(parent, key);
    if (!number || json_is_null(number))
        return NAN;
    if (json_is_number(number))
        return json_number_value(number);

    const char *text = json_string_value(number);
    if (!text || !(eh_same(text, "Infinity") || eh_same(text, "-Infinity")))
        eh_load_fail(loader, key);
    return eh_same(text, "Infinity") ? INFINITY : -INFINITY;
}

double eh_load_count(const Loader *loader, const json_t *parent, const char *key) {
    double count = eh_load_number(loader, parent, key);
    eh_load_require(loader, isnan(count) || (count >= 0 && isfinite(count)), key);
    return isnan(count) ? 0 : count;
}

Value eh_load_value(const Loader *loader, const json_t *object) {
    eh_load_require(loader, !object || json_object_get(object, "value"), "value");
    return (Value){.value = eh_load_number(loader, object, "value"),
                   .low = eh_load_number(loader, object, "low"),
                   .high = eh_load_number(loader, object, "high"),
                   .p = eh_load_number(loader, object, "p_value"),
                   .reason = eh_load_text(loader, object, "reason")};
}

const Measure *eh_load_measure(const Loader *loader, const json_t *parent, const char *key) {
    const char *id = json_string_value(json_object_get(parent, key));
    eh_load_require(loader, id, key);

    const Measure *measure = eh_measure_named(id);
    if (!measure)
        eh_fail(EH_ERROR_INPUT,
                "%s speaks of the measure %s, which this Evenhand lacks; upgrade to read it",
                loader->name, eh_say_value(loader->arena, id));
    return measure;
}

Status eh_load_status(const Loader *loader, const json_t *parent, const char *key) {
    const char *name = json_string_value(json_object_get(parent, key));
    eh_load_require(loader, name, key);

    Status status = PASS;
    while (status < STATUS_COUNT && !eh_same(name, eh_status_name(status)))
        status++;
    eh_load_require(loader, status < STATUS_COUNT, key);
    return status;
}

static Fact load_fact(const Loader *loader, const json_t *facts, const char *name, bool is_number) {
    const char *kept = eh_copy(loader->arena, name);
    if (is_number)
        return EH_NUMBER(kept, eh_load_number(loader, facts, name));
    if (json_is_array(json_object_get(facts, name)))
        return EH_LIST(kept, eh_load_strings(loader, facts, name));
    return EH_TEXT(kept, eh_load_name(loader, facts, name));
}

Remark eh_load_remark(const Loader *loader, const json_t *object) {
    static const char *const FACTS[] = {"numbers", "texts"};
    Remark remark = {.kind = eh_load_name(loader, object, "kind"),
                     .columns = eh_load_strings(loader, object, "columns"),
                     .values = eh_load_strings(loader, object, "values")};

    size_t count = 0;
    for (size_t i = 0; i < EH_LENGTH(FACTS); i++) {
        json_t *facts = json_object_get(object, FACTS[i]);
        for (void *at = json_object_iter(facts); at; at = json_object_iter_next(facts, at)) {
            eh_load_require(loader, count < EH_MOST_FACTS, FACTS[i]);
            remark.facts[count++] = load_fact(loader, facts, json_object_iter_key(at), i == 0);
        }
    }
    remark.parts = eh_load_remarks(loader, object, NULL, "parts");
    return remark;
}

Remarks eh_load_remarks(const Loader *loader, const json_t *owner, const char *said_key,
                        const char *data_key) {
    Remarks remarks = {0};
    const json_t *data = eh_load_array(loader, owner, data_key);
    for (size_t i = 0; i < json_array_size(data); i++) {
        Remark remark = eh_load_remark(loader, json_array_get(data, i));
        EH_APPEND(loader->arena, remarks.items, remarks.count, remark);
    }
    if (data || !said_key)
        return remarks;

    Strings sentences = eh_load_strings(loader, owner, said_key);
    for (size_t i = 0; i < sentences.count; i++)
        eh_add_sentence(loader->arena, &remarks, sentences.items[i]);
    return remarks;
}

static GivenOption load_option(const Loader *loader, const json_t *options, const char *name) {
    const json_t *value = json_object_get(options, name);
    GivenOption option = {.name = eh_copy(loader->arena, name), .form = FORM_TEXT};
    if (json_is_array(value)) {
        option.form = FORM_LIST;
        option.values = eh_load_strings(loader, options, name);
        eh_load_require(loader, option.values.count, name);
        return option;
    }

    if (json_is_true(value))
        option.form = FORM_SWITCH;
    if (json_is_number(value))
        option.form = FORM_NUMBER;
    const char *text = eh_json_scalar(loader->arena, value);
    eh_load_require(loader, text, name);
    eh_strings_add(loader->arena, &option.values, text);
    return option;
}

GivenOptions eh_load_options(const Loader *loader, const json_t *parent, const char *key) {
    json_t *object = json_object_get(parent, key);
    eh_load_require(loader, json_is_object(object), key);

    GivenOptions options = {0};
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        GivenOption option = load_option(loader, object, json_object_iter_key(at));
        EH_APPEND(loader->arena, options.items, options.count, option);
    }
    return options;
}

const Command *eh_load_command(const Loader *loader, const json_t *owner) {
    const json_t *call = json_object_get(owner, "call");
    if (!call && !json_object_get(owner, "command"))
        return NULL;

    Command *command = EH_NEW(loader->arena, Command, 1);
    if (call)
        *command = (Command){.name = eh_load_name(loader, call, "name"),
                             .files = eh_load_strings(loader, call, "files"),
                             .options = eh_load_options(loader, call, "options")};
    else
        command->text = eh_load_name(loader, owner, "command");
    return command;
}
