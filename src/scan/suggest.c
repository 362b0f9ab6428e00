/* Which audit to run after a scan. */
#include "scan/parts.h"

#include "cube/favourable.h"
#include "rows/profile/names.h"

enum { MOST_SUGGESTED = 3, FEW_GROUPS = 12, MOST_CLASSES = 10, BANDS = 3 };

/* The columns that a command names: its facets, then any label. */
typedef struct Choice {
    const ColumnProfile **columns;
    size_t count;
} Choice;

static bool needs_bands(const ColumnProfile *column) {
    return eh_is_ordered(column) && column->distinct > FEW_GROUPS;
}

/* Whether a column to be banded has more stray words than are known, and so than can be named. */
static bool has_unknown_words(const ColumnProfile *column) {
    return needs_bands(column) && column->words.count == EH_MOST_EXAMPLES;
}

/* Every column that the user named, and then one for each attribute, up to a few in all. */
static Choice choose_facets(Arena *arena, Sensitives sensitive, const ColumnProfile *label) {
    Choice choice = {0};
    const char *last_attribute = NULL;
    for (size_t i = 0; i < sensitive.count; i++) {
        const Sensitive *facet = &sensitive.items[i];
        if (label && facet->profile->column == label->column)
            continue;

        if (!facet->is_named) {
            bool repeats = last_attribute && eh_same(last_attribute, facet->attribute);
            if (repeats || choice.count >= MOST_SUGGESTED || has_unknown_words(facet->profile))
                continue;
        }

        EH_APPEND(arena, choice.columns, choice.count, facet->profile);
        last_attribute = facet->attribute;
    }
    return choice;
}

static void add_facet(Arena *arena, Command *command, const ColumnProfile *column) {
    eh_command_add(arena, command, "facet", column->name);
    if (!needs_bands(column))
        return;

    double edges[BANDS];
    size_t count = eh_quantile_edges(arena, column, BANDS, edges);
    if (!count)
        return;

    Text bands = {.arena = arena};
    eh_text_add(&bands, column->name);
    for (size_t i = 0; i < count; i++) {
        char edge[EH_NUMBER_SIZE];
        eh_text_format(&bands, "%c%s", i ? ',' : '=', eh_print_shortest(edge, edges[i]));
    }
    eh_command_add(arena, command, "bands", bands.data);
}

/* --missing applies to every column, so a code must not be a value of another one. */
static bool is_free_for_missing(Choice choice, double code) {
    for (size_t i = 0; i < choice.count; i++) {
        const Codes *codes = &choice.columns[i]->codes;
        if (code >= codes->least && code <= codes->most)
            return false;
    }
    return true;
}

static void add_distinct(Arena *arena, Strings *tokens, Strings more) {
    for (size_t i = 0; i < more.count; i++)
        if (*more.items[i] && eh_strings_find(*tokens, more.items[i]) == tokens->count)
            eh_strings_add(arena, tokens, more.items[i]);
}

/* Names the stray words and codes of the columns to be banded. */
static void add_missing(Arena *arena, Command *command, const ReadOptions *options, Choice choice) {
    Strings tokens = {0};
    for (size_t i = 0; i < choice.count; i++) {
        const ColumnProfile *column = choice.columns[i];
        if (!needs_bands(column))
            continue;

        Strings codes = {0};
        for (size_t k = 0; k < column->codes.count; k++) {
            char code[EH_NUMBER_SIZE];
            eh_print_shortest(code, column->codes.numbers[k]);
            if (is_free_for_missing(choice, column->codes.numbers[k]))
                eh_strings_add(arena, &codes, eh_copy(arena, code));
        }
        add_distinct(arena, &tokens, column->words);
        add_distinct(arena, &tokens, codes);
    }

    /* The option replaces the default spellings, so those in use are named again. */
    bool replaces_defaults = tokens.count && !options->missing.count;
    for (size_t i = 0; replaces_defaults && i < choice.count; i++)
        add_distinct(arena, &tokens, choice.columns[i]->blanks);

    for (size_t i = 0; i < tokens.count; i++)
        eh_command_add(arena, command, "missing", tokens.items[i]);
}

/* The class that means "it happened", if the label is a plain yes or no. */
static const char *class_for_yes(const ColumnProfile *label) {
    if (label->level_count != 2)
        return NULL;

    const Level *no = &label->levels[0];
    const Level *yes = &label->levels[1];
    bool are_digits = no->number == 0 && yes->number == 1;
    bool are_words = eh_name_is(no->name, "no n false f") && eh_name_is(yes->name, "yes y true t");
    return are_digits || are_words ? yes->name : NULL;
}

/* Adds the label to the command, and advice on what is left to decide about it. */
static void add_label(Arena *arena, Command *command, Remarks *advice, const StudyOptions *options,
                      const ColumnProfile *label) {
    eh_command_add(arena, command, "label", label->name);
    if (options->positives.count) {
        for (size_t i = 0; i < options->positives.count; i++)
            eh_command_add(arena, command, eh_naming_option(options), options->positives.items[i]);
        return;
    }

    bool is_adverse = eh_sounds_adverse(label->name);
    const char *yes = class_for_yes(label);
    if (is_adverse && yes) {
        eh_command_add(arena, command, "adverse", yes);
        EH_REMARK(arena, advice, .kind = "assumed_adverse",
                  .facts = {EH_TEXT("label", label->name), EH_TEXT("class", yes)});
        return;
    }

    Remark remark = {.kind = is_adverse ? "name_the_unfavourable" : "name_the_favourable",
                     .facts = {EH_NUMBER("count", (double)label->level_count)}};
    for (size_t i = 0; i < EH_MIN(label->level_count, (size_t)MOST_CLASSES); i++)
        EH_REMARK(arena, &remark.parts, .kind = "label_class",
                  .facts = {EH_TEXT("class", label->levels[i].name)});
    eh_add_remark(arena, advice, &remark);
}

void eh_suggest_audit(Arena *arena, Scan *scan, const Dataset *dataset, const StudyOptions *options,
                      Sensitives sensitive, const ColumnProfile *label) {
    Choice choice = choose_facets(arena, sensitive, label);
    if (!choice.count) {
        EH_REMARK(arena, &scan->advice, .kind = "name_a_facet");
        return;
    }

    Command *command = eh_command(arena, "audit", dataset->paths, dataset->options->given);
    if (dataset->headerless)
        eh_command_add(arena, command, "columns", eh_join(arena, dataset->names, ","));
    for (size_t i = 0; i < choice.count; i++)
        add_facet(arena, command, choice.columns[i]);

    if (label)
        EH_APPEND(arena, choice.columns, choice.count, label);
    add_missing(arena, command, dataset->options, choice);

    if (label)
        add_label(arena, command, &scan->advice, options, label);
    else
        EH_REMARK(arena, &scan->advice, .kind = "name_a_label");
    scan->command = command;
    eh_free(choice.columns);
}
