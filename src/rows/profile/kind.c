/* What a column holds, judged by its values and its name. Where that leaves a doubt whether numbers
 * are quantities, they are not: copying a quantity does less harm than inventing a code. */
#include "rows/profile/profile.h"

#include "rows/profile/dates.h"
#include "rows/profile/names.h"

enum {
    ENOUGH_ROWS = 20, /* to judge a column by how often its values recur */
    LONG_TEXT = 40,   /* bytes; no ID is longer */
    FEW_VALUES = 12,
    FEW_WORDS = 3,
    ROWS_PER_CODE = 4 /* numbers that name fewer rows each are IDs */
};

/* The share of a quantity's cells that may be text. */
static const double STRAY_SHARE = 0.1;

/* A column is unique if it has this many values per row. An estimate of them gets more slack. */
static const double UNIQUE_SHARE = 0.95;
static const double ESTIMATED_UNIQUE_SHARE = 0.8;

/* No quantity has as many digits as this. */
static const double LEAST_LONG_CODE = 1e15;

static const char ID_WORDS[] = "id uuid guid key index idx rownames ssn phone mrn serial serialno";
static const char ID_ENDINGS[] = "no nbr nr number ref";
static const char ID_NAMES[] = "account acct customer client patient employee member household "
                               "student applicant subject user";
static const char ID_STEMS[] = "userid empid employeeid customerid custid clientid patientid "
                               "memberid personid caseid loanid orderid studentid accountid hhid "
                               "accountno acctno empno";
static const char CODE_WORDS[] = "code zip zipcode postcode postal fips type category region state "
                                 "county district occupation occp naics "
                                 "industry indp race ethnicity religion marriage marital";
static const char CODE_ENDINGS[] = "tract msa puma soc";
static const char CENSUS_CODES[] = "rac1p rac2p rac3p raced hisp hispan pobp bpl anc1p anc2p lanp "
                                   "relp relshipp schl st occ ind statefip ptdtrace";

const char *eh_kind_name(Kind kind) {
    static const char *const NAMES[] = {
        [KIND_EMPTY] = "empty",       [KIND_OTHER] = "other", [KIND_ID] = "id",
        [KIND_TEXT] = "text",         [KIND_DATE] = "date",   [KIND_BINARY] = "binary",
        [KIND_CATEGORY] = "category", [KIND_CODE] = "code",   [KIND_INTEGER] = "integer",
        [KIND_DECIMAL] = "decimal"};
    return NAMES[kind];
}

static bool has_only_commas(const ColumnProfile *column) {
    return column->writing.has_commas && !column->writing.has_words;
}

bool eh_is_mostly_numbers(const ColumnProfile *column, double distinct) {
    const Summary *summary = &column->summary;
    if (summary->texts <= 0)
        return summary->numbers > 0;

    /* Numbers such as 1,500 are not strays, and 0, 1, 2 and 3+ are categories. */
    if (has_only_commas(column))
        return false;
    if (distinct - (double)column->words.count <= FEW_VALUES)
        return false;

    bool are_rare = summary->texts <= STRAY_SHARE * (summary->texts + summary->numbers);
    bool are_few = column->words.count <= FEW_WORDS && summary->texts <= summary->numbers;
    return are_rare || are_few;
}

/* The bytes of the sign for money or per cent that the text starts with, or 0. */
static size_t size_of_unit(const char *text) {
    static const char *const UNITS[] = {"$", "%", "€", "£", "¥"};
    for (size_t i = 0; i < EH_LENGTH(UNITS); i++)
        if (strncmp(text, UNITS[i], strlen(UNITS[i])) == 0)
            return strlen(UNITS[i]);
    return 0;
}

/* Digits and separators, with such a sign. */
static bool is_amount(const char *text) {
    bool has_unit = false;
    bool has_digit = false;
    while (*text) {
        size_t unit = size_of_unit(text);
        if (unit) {
            has_unit = true;
            text += unit;
        } else if (strchr("0123456789.,+-() ", *text)) {
            has_digit |= eh_is_digit(*text);
            text++;
        } else {
            return false;
        }
    }
    return has_unit && has_digit;
}

bool eh_holds_amounts(const ColumnProfile *column) {
    size_t amounts = 0;
    for (size_t i = 0; i < column->words.count; i++)
        amounts += is_amount(column->words.items[i]);
    return has_only_commas(column) || (amounts > 0 && amounts == column->words.count);
}

static Kind kind_of_text(const ColumnProfile *column, double rows, bool is_unique) {
    bool is_varied = rows >= ENOUGH_ROWS && column->distinct > rows / 2;
    if (!column->has_many && !is_varied)
        return KIND_CATEGORY;

    bool is_wordy = column->level_count && strlen(column->levels[0].name) > LONG_TEXT;
    if (is_unique && !is_wordy && !eh_holds_amounts(column))
        return KIND_ID;
    return KIND_TEXT;
}

static bool is_named_as_id(const ColumnProfile *column) {
    const char *name = column->name;
    if (eh_name_ends_with(name, "num") && column->distinct > ENOUGH_ROWS)
        return true;
    return eh_name_has(name, ID_WORDS) || eh_name_ends_with(name, ID_ENDINGS) ||
           eh_name_is(name, ID_NAMES) || eh_name_contains(name, ID_STEMS);
}

static bool have_one_width(const Summary *summary) {
    return summary->least >= 10 && floor(log10(summary->least)) == floor(log10(summary->most));
}

/* Long numbers that are not round, and either have one width or recur far more than chance
 * explains. */
static bool look_like_ids(const ColumnProfile *column, const Level *values, size_t count,
                          double rows) {
    const Summary *summary = &column->summary;
    size_t round_count = 0;
    for (size_t i = 0; i < count; i++)
        round_count += fmod(values[i].number, 10) == 0;

    bool have_six_digits = summary->least >= 1e5;
    bool are_mostly_round = 2 * round_count > count;
    if (!have_six_digits || are_mostly_round)
        return false;

    bool recur = column->distinct < 0.8 * rows && summary->most - summary->least > 100 * rows;
    bool have_eight_digits = summary->least >= 1e7;
    return recur || (have_eight_digits && have_one_width(summary));
}

static Kind kind_of_whole_numbers(const ColumnProfile *column, const Level *values, size_t count,
                                  double rows, bool is_unique) {
    const Summary *summary = &column->summary;
    double span = summary->most - summary->least + 1;
    bool is_named_id = is_named_as_id(column);
    bool counts_rows = rows >= 5 * ENOUGH_ROWS && span <= 1.1 * rows;
    if (is_unique && (is_named_id || counts_rows))
        return KIND_ID;

    bool is_named_code = eh_name_has(column->name, CODE_WORDS) ||
                         eh_name_ends_with(column->name, CODE_ENDINGS) ||
                         eh_name_is(column->name, CENSUS_CODES);
    if (!is_named_id && !is_named_code && eh_holds_dates(column->name, values, count))
        return KIND_DATE;
    if (column->writing.has_leading_zero || summary->most >= LEAST_LONG_CODE)
        return is_unique && rows >= ENOUGH_ROWS ? KIND_ID : KIND_CODE;
    if (is_named_code)
        return KIND_CODE;
    if (is_named_id || look_like_ids(column, values, count, rows)) {
        bool name_few = column->distinct > ENOUGH_ROWS && ROWS_PER_CODE * column->distinct > rows;
        return name_few ? KIND_ID : KIND_CODE;
    }

    /* Few values of one width, far apart and much repeated: 110, 120, 310. */
    bool is_sparse = have_one_width(summary) && span > 3 * column->distinct &&
                     rows >= ENOUGH_ROWS * column->distinct;
    return is_sparse && !column->has_many ? KIND_CODE : KIND_INTEGER;
}

Kind eh_infer_kind(Arena *arena, const ColumnProfile *column, double rows) {
    if (column->distinct <= 0)
        return KIND_EMPTY;
    if (column->distinct == 2)
        return KIND_BINARY;

    double unique_share = column->has_many ? ESTIMATED_UNIQUE_SHARE : UNIQUE_SHARE;
    bool is_unique = column->distinct >= unique_share * rows;
    if (!eh_is_mostly_numbers(column, column->distinct))
        return kind_of_text(column, rows, is_unique);
    if (column->summary.places) {
        bool is_code = column->writing.has_leading_zero || eh_name_has(column->name, "code icd");
        return is_code ? KIND_CODE : KIND_DECIMAL;
    }

    size_t count;
    Level *values = eh_sample_numbers(arena, column, &count);
    Kind kind = kind_of_whole_numbers(column, values, count, rows, is_unique);
    eh_free(values);
    return kind;
}

void eh_note_commas(Arena *arena, const Profile *profile, Remarks *notes) {
    Strings names = {0};
    for (size_t c = 0; c < profile->count; c++) {
        const ColumnProfile *column = &profile->columns[c];
        if (has_only_commas(column))
            eh_strings_add(arena, &names, column->name);
    }

    if (names.count)
        EH_REMARK(arena, notes, .kind = "commas_in_numbers", .facts = {EH_LIST("names", names)});
    eh_free(names.items);
}
