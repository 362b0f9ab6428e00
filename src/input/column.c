/* A column's dictionary: the rules for text, numbers and missing cells run here, once for each
 * distinct spelling. */
#include "input/source.h"

#include "base/unicode.h"
#include "base/words.h"

enum { MOST_VALUE_BYTES = 128 << 20, LEAST_SHORTLIST_ROWS = 32 };

/* The spelling of a missing cell in the EH_ANY_MISSING column: a name, a line feed and the cell. */
enum { MOST_KEY_BYTES = 256, MOST_NAME_WIDTH = 40, MOST_NAME_BYTES = 176 };

void eh_column_start(Column *column, Arena *arena, const Want *want, const char *name) {
    *column = (Column){.want = want, .name = name, .arena = eh_arena(arena)};
    column->raw = eh_interner(arena);
    eh_column_reset(column, want->numeric);
}

static void forget_raw(Column *column) {
    eh_interner_clear(&column->raw);
    column->shortlist = (Shortlist){.keys = column->shortlist.keys,
                                    .sizes = column->shortlist.sizes,
                                    .values = column->shortlist.values};
}

void eh_column_reset(Column *column, bool numeric) {
    if (column->spellings) {
        Arena *fresh = eh_arena(column->raw.keys.arena);
        eh_free(column->arena);
        column->arena = fresh;
        forget_raw(column);
    }

    column->resets++;
    column->numeric = numeric;
    column->spellings = EH_NEW(column->arena, Spelling, 1);
    column->spellings[0] = (Spelling){.text = "", .number = NAN};

    bool reserves_zero = numeric || column->want->column == EH_ANY_MISSING;
    column->first_code = reserves_zero ? 1 : 0;
    column->spelling_count = column->first_code;
}

void eh_column_expect(Column *column, CellStorage storage, size_t rows) {
    bool is_same =
        column->storage.form == storage.form && column->storage.variant == storage.variant;
    if (!is_same && column->raw.count) {
        forget_raw(column);
        column->first_code = (uint32_t)column->spelling_count;
    }
    column->storage = storage;

    if (!column->numeric && rows >= LEAST_SHORTLIST_ROWS)
        eh_shortlist_refresh(&column->shortlist, &column->raw, column->first_code);
}

static size_t most_values(const Want *want) {
    return want->most_values ? want->most_values : EH_MOST_VALUES;
}

void eh_fail_too_many(Arena *arena, const Want *want, const char *name) {
    eh_fail(EH_ERROR_INPUT, "column %s has more than %s distinct values, or 128 MiB of them; %s",
            eh_say_value(arena, name), eh_say_count(arena, (double)most_values(want)),
            want->advice ? want->advice : "it cannot be used");
}

static bool reads_as(Span text, char point, char thousands) {
    return !isnan(eh_parse_number(text, (NumberStyle){.point = point, .thousands = thousands}));
}

static const char *advice_on_number(Span text, NumberStyle style) {
    if (reads_as(text, ',', 0) && reads_as(text, '.', ','))
        return "add --decimal-comma if the comma marks decimals, or --thousands , if it separates "
               "thousands";
    if (reads_as(text, ',', 0))
        return "if that is a decimal comma, add --decimal-comma";

    bool may_be_grouped = style.point == ',' && reads_as(text, ',', '.');
    if (reads_as(text, '.', 0) && !may_be_grouped)
        return "it has a decimal point, so leave out --decimal-comma";
    if (reads_as(text, '.', ','))
        return "if commas separate thousands, add --thousands ,";
    if (reads_as(text, ',', '.'))
        return "for numbers like 1.234,5 add --decimal-comma --thousands .";
    if (reads_as(text, '.', ' '))
        return "if spaces separate thousands, add --thousands space";
    if (reads_as(text, ',', ' '))
        return "for numbers like 1 234,5 add --decimal-comma --thousands space";
    if (reads_as(text, '.', '\''))
        return "if apostrophes separate thousands, add --thousands \"'\"";

    if (memchr(text.data, '%', text.size) || memchr(text.data, '$', text.size))
        return "save the column as plain numbers, without percent or currency signs";
    return "correct the cell, or if it means no value, name it with --missing";
}

static void check_spelling(Worker *worker, size_t row, const Column *column, Span text,
                           Spelling spelling) {
    const char *shown = spelling.text;
    if (!eh_is_text(text))
        eh_fail_at(&worker->batch, row, column,
                   "%s is not UTF-8 text; name the file's encoding, as in --encoding windows-1252",
                   eh_say_value(worker->arena, shown));
    if (column->numeric && !spelling.missing)
        eh_fail_at(&worker->batch, row, column, "%s is not a number; %s",
                   eh_say_value(worker->arena, shown),
                   advice_on_number(text, eh_number_style(worker->dataset->options)));
}

static uint32_t add_spelling(Column *column, Span raw, Spelling spelling) {
    if (column->raw.count >= most_values(column->want) ||
        (column->raw.keys.size > MOST_VALUE_BYTES && !column->want->lenient))
        eh_fail_too_many(column->arena, column->want, column->name);
    EH_APPEND(column->arena, column->spellings, column->spelling_count, spelling);
    return eh_intern(&column->raw, raw) + column->first_code;
}

/* Text follows the options; typed values were printed plainly. */
static double parse(const Worker *worker, const Column *column, Span text) {
    bool is_typed = column->storage.form == CELL_PRINTED || column->storage.form == CELL_WORD;
    NumberStyle style = eh_number_style(worker->dataset->options);
    return eh_parse_number(text, is_typed ? EH_PLAIN_NUMBERS : style);
}

uint32_t eh_column_learn(Worker *worker, size_t row, Column *column, Span raw, Span text) {
    const Missing *rules = &worker->dataset->missing;
    Spelling spelling = {.text = eh_copy_bytes(column->arena, text.data, text.size),
                         .number = parse(worker, column, text)};
    spelling.missing =
        eh_is_missing_text(rules, text) || eh_is_missing_number(rules, spelling.number);
    if (spelling.missing)
        spelling.number = NAN;

    if (!column->want->lenient)
        check_spelling(worker, row, column, text, spelling);
    return add_spelling(column, raw, spelling);
}

uint32_t eh_column_code(Worker *worker, size_t row, Column *column, Span raw, Span text) {
    uint32_t id = eh_interner_find(&column->raw, raw);
    return id != EH_NONE ? id + column->first_code
                         : eh_column_learn(worker, row, column, raw, text);
}

void eh_column_parse(Worker *worker, size_t row, Column *column, Span text) {
    double number = parse(worker, column, text);
    bool counts = !isnan(number) && !eh_is_missing_number(&worker->dataset->missing, number);
    column->numbers[row] = counts ? number : NAN;
    column->codes[row] = counts ? 0 : eh_column_code(worker, row, column, text, text);
}

uint32_t eh_column_code_missing(Worker *worker, Column *column, const char *name, Span text) {
    const Missing *rules = &worker->dataset->missing;
    bool is_missing =
        eh_is_missing_text(rules, text) ||
        (rules->number_count && eh_is_missing_number(rules, parse(worker, column, text)));
    if (!is_missing)
        return 0;

    char key[MOST_KEY_BYTES];
    text = eh_trim(text);
    size_t name_size = eh_prefix_within(eh_span(name), MOST_NAME_WIDTH);
    name_size = EH_MIN(name_size, (size_t)MOST_NAME_BYTES);
    size_t text_size = EH_MIN(text.size, sizeof key - name_size - 1);
    memcpy(key, name, name_size);
    key[name_size] = '\n';
    memcpy(key + name_size + 1, text.data, text_size);

    Span raw = {key, name_size + 1 + text_size};
    uint32_t id = eh_interner_find(&column->raw, raw);
    if (id != EH_NONE)
        return id + column->first_code;

    Spelling spelling = {
        .text = eh_copy_bytes(column->arena, key, raw.size), .number = NAN, .missing = true};
    return add_spelling(column, raw, spelling);
}
