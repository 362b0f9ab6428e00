#include "cube/variable.h"

#include "base/unicode.h"
#include "base/words.h"
#include "cube/order.h"

enum { MOST_VALUES_SHOWN = 20 };

/* Users' own values have a decimal point, whatever the data has. */
static const char *number_key(const Variable *variable, const char *key, bool *whole) {
    const char *number =
        eh_canonical_number(variable->arena, key, eh_number_style(variable->reading), whole);
    return number ? number : eh_canonical_number(variable->arena, key, EH_PLAIN_NUMBERS, whole);
}

static const char *loose_key(const Variable *variable, const char *text, bool merges_numbers) {
    const char *key = eh_category_key(variable->arena, text);
    bool whole;
    const char *number = merges_numbers ? number_key(variable, key, &whole) : NULL;
    return number ? number : key;
}

static Span key_of(const Variable *variable, const char *text) {
    if (variable->synonyms)
        return eh_span(eh_synonym_key(variable->synonyms, loose_key(variable, text, true)));
    if (!variable->reading->exact_values)
        return eh_span(loose_key(variable, text, variable->merges_numbers));
    /* Clarify tells text apart exactly, but compares numbers by value. */
    bool whole;
    bool by_value = variable->options->collapse_label && eh_is_outcome(variable->dimension->role);
    const char *number = by_value ? number_key(variable, text, &whole) : NULL;
    return eh_span(number ? number : text);
}

/* Plain integers need no merging, so only other spellings of whole numbers call for it. */
static bool needs_number_merging(const Variable *variable, const Occurrence *all, size_t count) {
    bool needed = false;
    for (size_t i = 0; i < count; i++) {
        if (!all[i].text[strspn(all[i].text, "0123456789")])
            continue;
        const char *key = eh_category_key(variable->arena, all[i].text);
        bool whole = false;
        if (!eh_has_leading_zero(key) && (!number_key(variable, key, &whole) || !whole))
            return false;
        needed = true;
    }
    return needed;
}

static const Synonyms *find_synonyms(const Variable *variable, const Occurrence *all,
                                     size_t count) {
    if (variable->reading->exact_values)
        return NULL;

    Strings keys = {0};
    for (size_t i = 0; i < count; i++) {
        const char *key = loose_key(variable, all[i].text, true);
        if (eh_strings_find(keys, key) == keys.count)
            eh_strings_add(variable->arena, &keys, key);
        if (keys.count > EH_MOST_SYNONYM_KEYS)
            return NULL;
    }
    return eh_synonyms_among(keys);
}

/* `id` is the number of the name's key. */
static uint32_t add_category(Variable *variable, uint32_t id, const char *name) {
    if (id == variable->count) {
        EH_RESERVE(variable->arena, variable->of_key, (size_t)id + 1);
        variable->of_key[id] = id;
        EH_APPEND(variable->arena, variable->categories, variable->count, (Category){.name = name});
    }
    return id;
}

/* Of synonyms the longest word is the name, so that it stays when rows are added or dropped. */
static bool is_better_name(const Variable *variable, const Occurrence *a, const Occurrence *b) {
    if (a->is_prediction != b->is_prediction)
        return b->is_prediction;

    if (variable->synonyms) {
        static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyz";
        size_t a_letters = strspn(eh_category_key(variable->arena, a->text), LETTERS);
        size_t b_letters = strspn(eh_category_key(variable->arena, b->text), LETTERS);
        if (a_letters != b_letters)
            return a_letters > b_letters;
    }
    return a->rows != b->rows ? a->rows > b->rows : strcmp(a->text, b->text) < 0;
}

/* The number of each occurrence's key, in order of first arrival. */
static const uint32_t *intern_keys(Variable *variable, const Occurrence *all, size_t count) {
    Span *keys = EH_NEW(variable->arena, Span, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = key_of(variable, all[i].text);
    const uint32_t *ids = eh_intern_all(variable->arena, &variable->keys, keys, count);
    eh_free(keys);
    return ids;
}

static void add_occurrences(Variable *variable, const Occurrence *all, size_t count) {
    Arena *arena = variable->arena;
    const uint32_t *ids = intern_keys(variable, all, count);
    const Occurrence **best_names = EH_NEW(arena, const Occurrence *, count);
    EH_RESERVE(arena, variable->categories, variable->keys.count);

    for (size_t i = 0; i < count; i++) {
        const Occurrence *seen = &all[i];
        uint32_t id = add_category(variable, ids[i], seen->text);
        Category *category = &variable->categories[id];
        *seen->category = id;
        category->rows += seen->rows;
        category->label_rows += seen->is_prediction ? 0 : seen->rows;
        category->is_possible = true;

        /* Spellings are listed only once there are two. */
        if (best_names[id] && !category->spellings.count)
            eh_strings_add(arena, &category->spellings, best_names[id]->text);
        if (best_names[id])
            eh_strings_add(arena, &category->spellings, seen->text);
        if (!best_names[id] || is_better_name(variable, seen, best_names[id]))
            best_names[id] = seen;
    }

    for (uint32_t id = 0; id < variable->count; id++) {
        Span name = eh_span(best_names[id]->text);
        if (!variable->reading->exact_values)
            name = eh_trim(name);
        variable->categories[id].name = eh_copy_bytes(arena, name.data, name.size);
    }
    eh_free((void *)best_names);
}

static int order_by_name(const void *a, const void *b) {
    return strcmp(((const Category *)a)->name, ((const Category *)b)->name);
}

/* The label and the prediction may share a spelling. */
static void sort_distinct(Strings *spellings) {
    EH_SORT(spellings->items, spellings->count, eh_order_strings);
    size_t distinct = 0;
    for (size_t i = 0; i < spellings->count; i++)
        if (!distinct || !eh_same(spellings->items[i], spellings->items[distinct - 1]))
            spellings->items[distinct++] = spellings->items[i];
    spellings->count = distinct;
}

static void list_merges(Variable *variable) {
    for (uint32_t id = 0; id < variable->count; id++) {
        Category *category = &variable->categories[id];
        sort_distinct(&category->spellings);
        if (category->spellings.count > 1)
            EH_APPEND(variable->arena, variable->merges, variable->merge_count, *category);
    }
    EH_SORT(variable->merges, variable->merge_count, order_by_name);
}

/* The name of the band that a value is or lies in; without bands, the value itself. */
static const char *band_of(const Variable *variable, const char *value) {
    const Cut *cut = &variable->dimension->cut;
    double number = eh_parse_number(eh_span(value), EH_PLAIN_NUMBERS);
    if (!cut->edge_count || isnan(number))
        return value;
    return cut->sides.items[eh_side_of(cut->edges, cut->edge_count, number)];
}

/* Whether a value that is no category's key may still name one: as a pool's name, or as a spelling
 * of a kind that this variable does not merge. */
static bool may_match_loosely(const Variable *variable, const char *value) {
    bool is_whole;
    bool is_number = number_key(variable, eh_category_key(variable->arena, value), &is_whole);
    return is_number || variable->reading->exact_values || strchr(value, '+');
}

uint32_t eh_variable_find(const Variable *variable, const char *value) {
    value = band_of(variable, value);
    uint32_t key_id = eh_interner_find(&variable->keys, key_of(variable, value));
    if (key_id != EH_NONE)
        return variable->of_key[key_id];
    if (!may_match_loosely(variable, value))
        return EH_NONE;

    /* It must then fit only one. */
    const char *key = loose_key(variable, value, true);
    uint32_t found = EH_NONE;
    for (uint32_t id = 0; id < variable->count; id++) {
        if (!eh_same(key, loose_key(variable, variable->categories[id].name, true)))
            continue;
        if (found != EH_NONE)
            return EH_NONE;
        found = id;
    }
    return found;
}

Strings eh_variable_names(const Variable *variable) {
    Strings names = {0};
    for (uint32_t id = 0; id < variable->count; id++)
        if (variable->categories[id].label_rows > 0)
            eh_strings_add(variable->arena, &names, variable->categories[id].name);
    return names;
}

uint32_t eh_variable_require(const Variable *variable, const char *option, const char *value) {
    uint32_t id = eh_variable_find(variable, value);
    if (id != EH_NONE && variable->categories[id].label_rows > 0)
        return id;

    Arena *arena = variable->arena;
    Strings present = eh_variable_names(variable);
    EH_SORT(present.items, present.count, eh_order_strings);
    eh_fail(EH_ERROR_USAGE, "--%s %s matches no row of column %s; the values present are %s",
            option, eh_say_value(arena, value), eh_say_value(arena, variable->dimension->name),
            eh_say_values(arena, present, MOST_VALUES_SHOWN));
}

static void require_band(const Variable *variable, const char *value) {
    const Dimension *dimension = variable->dimension;
    Strings bands = dimension->cut.sides;
    if (eh_strings_find(bands, value) == bands.count)
        eh_fail(EH_ERROR_USAGE, "%s is not a band of column %s; the bands are %s",
                eh_say_value(variable->arena, value),
                eh_say_value(variable->arena, dimension->name),
                eh_say_values(variable->arena, bands, MOST_VALUES_SHOWN));
}

/* Adds the values that no row has. Declared ones are possible; the population's are only expected.
 */
static void add_unseen(Variable *variable, Strings values, bool is_possible) {
    const Dimension *dimension = variable->dimension;
    for (size_t i = 0; i < values.count; i++) {
        const char *value = band_of(variable, values.items[i]);
        uint32_t id = eh_variable_find(variable, value);
        if (id == EH_NONE && dimension->cut.edge_count)
            require_band(variable, value);

        bool may_name_a_pool = !is_possible && dimension->pool.count && strchr(value, '+');
        if (id == EH_NONE && !may_name_a_pool)
            id = add_category(variable, eh_intern(&variable->keys, key_of(variable, value)), value);
        if (id != EH_NONE)
            variable->categories[id].is_possible |= is_possible;
    }
}

/* Folds the marked categories into the first of them, and leaves the others without a name. */
static void pool(Variable *variable, const bool *marked, uint32_t *moved_to) {
    Strings names = {0};
    uint32_t first = EH_NONE;
    for (uint32_t id = 0; id < variable->count; id++) {
        Category *category = &variable->categories[id];
        if (!marked[id] || !category->name)
            continue;

        eh_strings_add(variable->arena, &names, category->name);
        category->name = NULL;
        if (first == EH_NONE) {
            first = id;
        } else {
            variable->categories[first].rows += category->rows;
            variable->categories[first].label_rows += category->label_rows;
        }
        moved_to[id] = first;
    }

    EH_SORT(names.items, names.count, eh_order_strings);
    if (first != EH_NONE)
        variable->categories[first].name = eh_join(variable->arena, names, "+");
}

static bool *mark(const Variable *variable, const char *option, Strings values) {
    bool *marked = EH_NEW(variable->arena, bool, variable->count);
    for (size_t i = 0; i < values.count; i++)
        marked[eh_variable_require(variable, option, values.items[i])] = true;
    return marked;
}

/* Returns, for each category, the one that it is now part of. */
static uint32_t *apply_pools(Variable *variable) {
    const StudyOptions *options = variable->options;
    uint32_t *moved_to = EH_NEW(variable->arena, uint32_t, variable->count);
    for (uint32_t id = 0; id < variable->count; id++)
        moved_to[id] = id;

    if (variable->dimension->role != LABEL || !options->collapse_label ||
        !options->positives.count) {
        pool(variable, mark(variable, "pool", variable->dimension->pool), moved_to);
        return moved_to;
    }

    /* A collapsed label is two pools: the named values, and the others. */
    bool *marked = mark(variable, eh_naming_option(options), options->positives);
    pool(variable, marked, moved_to);
    for (uint32_t id = 0; id < variable->count; id++)
        marked[id] = !marked[id];
    pool(variable, marked, moved_to);
    return moved_to;
}

/* `moved_to` gives each earlier category's pool, and is updated to that one's new place. */
static void put_in_order(Variable *variable, uint32_t *moved_to) {
    Arena *scratch = eh_arena(variable->arena);
    uint32_t count;
    const uint32_t *order = eh_order_categories(scratch, variable, &count);

    Category *sorted = EH_NEW(variable->arena, Category, count);
    uint32_t *place = EH_NEW(scratch, uint32_t, variable->count);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = variable->categories[order[i]];
        place[order[i]] = i;
        variable->possible += sorted[i].is_possible;
    }
    for (uint32_t id = 0; id < variable->count; id++) {
        moved_to[id] = place[moved_to[id]];
        variable->of_key[id] = moved_to[id];
    }

    eh_free(scratch);
    eh_free(variable->categories);
    variable->categories = sorted;
    variable->count = count;
}

static void mark_named_groups(Variable *variable) {
    const Dimension *dimension = variable->dimension;
    if (dimension->reference.count)
        variable->reference =
            eh_variable_require(variable, "reference", dimension->reference.items[0]);
    for (size_t i = 0; i < dimension->focus.count; i++) {
        uint32_t id = eh_variable_require(variable, "focus", dimension->focus.items[i]);
        variable->categories[id].is_focus = true;
    }
}

Variable *eh_variable(Arena *arena, const Design *design, size_t d, const Occurrence *occurrences,
                      size_t count, Strings expected) {
    const Dimension *dimension = &design->dimensions[d];
    Variable *variable = EH_NEW(arena, Variable, 1);
    *variable = (Variable){.arena = arena,
                           .dimension = dimension,
                           .options = design->options,
                           .reading = design->reading,
                           .categories = EH_NEW(arena, Category, 1),
                           .reference = EH_NONE,
                           .keys = eh_interner(arena),
                           .of_key = EH_NEW(arena, uint32_t, 1)};
    variable->merges_numbers =
        eh_is_outcome(dimension->role) || needs_number_merging(variable, occurrences, count);
    variable->synonyms = find_synonyms(variable, occurrences, count);

    add_occurrences(variable, occurrences, count);
    list_merges(variable);
    add_unseen(variable, dimension->declared, true);
    add_unseen(variable, expected, false);
    for (uint32_t id = 0; dimension->role == LABEL && id < variable->count; id++)
        EH_APPEND(arena, variable->unpooled, variable->unpooled_count, variable->categories[id]);

    uint32_t *moved_to = apply_pools(variable);
    put_in_order(variable, moved_to);
    for (size_t i = 0; i < count; i++)
        *occurrences[i].category = moved_to[*occurrences[i].category];
    mark_named_groups(variable);
    return variable;
}
