/* A saved scan. The first release stored no clues, odd cells, p-values or advice. */
#include "report/loader.h"

/* The position among `names` of a text, which stood at `key`. An absent text is the first. */
static size_t position_of(const Loader *loader, const json_t *text, const char *key,
                          const char *const *names, size_t count) {
    if (!text)
        return 0;
    eh_load_require(loader, json_is_string(text), key);

    size_t at = 1;
    while (at < count && !eh_same(names[at], json_string_value(text)))
        at++;
    eh_load_require(loader, at < count, key);
    return at;
}

static size_t load_choice(const Loader *loader, const json_t *parent, const char *key,
                          const char *const *names, size_t count) {
    return position_of(loader, json_object_get(parent, key), key, names, count);
}

static double load_share(const Loader *loader, const json_t *parent, const char *key) {
    eh_load_require(loader, json_object_get(parent, key), key);
    double share = eh_load_number(loader, parent, key);
    eh_load_require(loader, isnan(share) || (share >= 0 && isfinite(share)), key);
    return share;
}

/* A count, or NaN if it is absent or null. */
static double load_count_if_known(const Loader *loader, const json_t *parent, const char *key) {
    if (isnan(eh_load_number(loader, parent, key)))
        return NAN;
    return eh_load_count(loader, parent, key);
}

static const json_t *load_object(const Loader *loader, const json_t *parent, const char *key) {
    const json_t *object = json_object_get(parent, key);
    eh_load_require(loader, json_is_object(object), key);
    return object;
}

static const Sensitivity *load_sensitivity(const Loader *loader, const json_t *column) {
    if (json_is_null(json_object_get(column, "sensitive")))
        return NULL;

    const json_t *object = load_object(loader, column, "sensitive");
    Sensitivity *sensitivity = EH_NEW(loader->arena, Sensitivity, 1);
    sensitivity->attribute = eh_load_name(loader, object, "attribute");
    sensitivity->clue = (Clue)load_choice(loader, object, "clue", EH_CLUE_NAMES, CLUE_KINDS);
    sensitivity->values = eh_load_strings(loader, object, "values");
    if (sensitivity->clue == NO_CLUE)
        sensitivity->stored_reason = eh_load_name(loader, object, "reason");
    return sensitivity;
}

static const OddCells *load_odd_cells(const Loader *loader, const json_t *column) {
    const json_t *codes = eh_load_array(loader, column, "codes");
    Strings words = eh_load_strings(loader, column, "stray_cells");
    if (!json_array_size(codes) && !words.count)
        return NULL;

    OddCells *odd = EH_NEW(loader->arena, OddCells, 1);
    *odd = (OddCells){.words = words,
                      .least = eh_load_number(loader, column, "usual_min"),
                      .most = eh_load_number(loader, column, "usual_max")};
    eh_load_require(loader, isfinite(odd->least), "usual_min");
    eh_load_require(loader, isfinite(odd->most), "usual_max");

    for (size_t i = 0; i < json_array_size(codes); i++) {
        const json_t *code = json_array_get(codes, i);
        eh_load_require(loader, json_is_number(code), "codes");
        EH_APPEND(loader->arena, odd->codes, odd->code_count, json_number_value(code));
    }
    return odd;
}

static void load_balance(const Loader *loader, const json_t *measures, ScannedColumn *column) {
    column->has_balance = json_object_size(measures) > 0;
    for (size_t i = 0; column->has_balance && i < EH_BALANCE_MEASURES; i++) {
        Value value = eh_load_value(loader, json_object_get(measures, eh_balance_measure(i)->id));
        column->balance[i] = value.value;
        if (value.reason)
            column->why_undefined = value.reason;
    }
}

static ScannedColumn load_column(const Loader *loader, const json_t *object) {
    ScannedColumn column = {.name = eh_load_name(loader, object, "name")};
    column.kind = eh_load_name(loader, object, "kind");
    column.distinct = load_count_if_known(loader, object, "distinct");
    column.distinct_is_estimate = json_is_true(json_object_get(object, "distinct_is_estimate"));
    column.missing_share = load_share(loader, object, "missing");
    column.least = eh_load_number(loader, object, "min");
    column.most = eh_load_number(loader, object, "max");

    column.sensitivity = load_sensitivity(loader, object);
    column.odd_cells = load_odd_cells(loader, object);
    column.untested =
        (Untested)load_choice(loader, object, "untested", EH_UNTESTED_NAMES, UNTESTED_CAUSES);
    column.example = eh_load_text(loader, object, "example");
    load_balance(loader, load_object(loader, object, "measures"), &column);
    return column;
}

static void load_labels(const Loader *loader, const json_t *root, Scan *scan) {
    Strings names = eh_load_strings(loader, root, "labels");
    const json_t *clues = eh_load_array(loader, root, "label_clues");
    eh_load_require(loader, !clues || json_array_size(clues) == names.count, "label_clues");

    for (size_t i = 0; i < names.count; i++) {
        size_t clue =
            position_of(loader, json_array_get(clues, i), "label_clues", EH_CLUE_NAMES, CLUE_KINDS);
        LikelyLabel label = {.column = names.items[i], .clue = (Clue)clue};
        EH_APPEND(loader->arena, scan->labels, scan->label_count, label);
    }
}

static Proxy load_proxy(const Loader *loader, const json_t *object) {
    Proxy proxy = {.facet = eh_load_name(loader, object, "facet")};
    proxy.column = eh_load_name(loader, object, "column");
    proxy.p_value = eh_load_number(loader, object, "p_value");

    const json_t *measures = load_object(loader, object, "measures");
    const json_t *cramers_v = load_object(loader, measures, "cramers_v");
    const json_t *theils_u = load_object(loader, measures, "theils_u");
    proxy.association.cramers_v = load_share(loader, cramers_v, "value");
    proxy.association.theils_u = eh_load_value(loader, theils_u).value;
    return proxy;
}

static UnevenMissing load_uneven(const Loader *loader, const json_t *object) {
    UnevenMissing uneven = {.column = eh_load_name(loader, object, "column")};
    uneven.facet = eh_load_name(loader, object, "facet");
    uneven.group = eh_load_name(loader, object, "group");
    uneven.group_kind = (BinKind)load_choice(loader, object, "group_kind", EH_BIN_NAMES, BIN_KINDS);
    uneven.share = load_share(loader, object, "share");
    uneven.rest_share = eh_load_number(loader, object, "share_in_rest");
    return uneven;
}

void eh_load_scan(const Loader *loader, const json_t *root, eh_report *report) {
    Arena *arena = loader->arena;
    Scan *scan = EH_NEW(arena, Scan, 1);
    scan->inputs = eh_load_strings(loader, root, "inputs");
    eh_load_require(loader, scan->inputs.count, "inputs");
    scan->rows = eh_load_count(loader, load_object(loader, root, "rows"), "read");
    scan->notes = eh_load_remarks(loader, root, "notes", "remarks");

    const json_t *columns = eh_load_array(loader, root, "columns");
    eh_load_require(loader, columns, "columns");
    scan->column_count = json_array_size(columns);
    scan->columns = EH_NEW(arena, ScannedColumn, scan->column_count);
    for (size_t c = 0; c < scan->column_count; c++)
        scan->columns[c] = load_column(loader, json_array_get(columns, c));

    scan->tested_pairs = load_count_if_known(loader, root, "tested_pairs");
    const json_t *proxies = eh_load_array(loader, root, "proxies");
    for (size_t i = 0; i < json_array_size(proxies); i++)
        EH_APPEND(arena, scan->proxies, scan->proxy_count,
                  load_proxy(loader, json_array_get(proxies, i)));

    const json_t *uneven = eh_load_array(loader, root, "uneven_missing");
    for (size_t i = 0; i < json_array_size(uneven); i++)
        EH_APPEND(arena, scan->uneven, scan->uneven_count,
                  load_uneven(loader, json_array_get(uneven, i)));

    load_labels(loader, root, scan);
    scan->command = eh_load_command(loader, root);
    scan->advice = eh_load_remarks(loader, root, "advice", "advice_remarks");
    report->scan = scan;
}
