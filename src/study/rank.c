#include "study/rank.h"

#include "base/words.h"
#include "study/quantile.h"

typedef enum RankKind { NOT_A_RANK, TOP, BOTTOM, MEDIAN } RankKind;

typedef struct RankRule {
    RankKind kind;
    double share;     /* NaN if it is not written as a percentage */
    const char *sign; /* before the median */
} RankRule;

/* The ordinary rule that a rank comes to, and what it selects. */
typedef struct Selection {
    const char *sign;
    double number;
    double share;
    bool splits_rows; /* it selects some of them, but not all */
    const char *note; /* the kind of remark that tells of it */
} Selection;

/* Removes the word, in any case, and the spaces after it, if the text starts with it. */
static bool take_word(Span *text, const char *word) {
    size_t size = strlen(word);
    if (text->size < size || !eh_matches((Span){.data = text->data, .size = size}, word))
        return false;
    *text = eh_trim((Span){.data = text->data + size, .size = text->size - size});
    return true;
}

static double read_share(Span text) {
    if (!text.size || text.data[text.size - 1] != '%')
        return NAN;
    text.size--;
    return eh_parse_number(eh_trim(text), EH_PLAIN_NUMBERS) / 100;
}

static RankRule read_rule(const char *rule) {
    static const char *const SIGNS[] = {">=", "<=", ">", "<"};
    Span text = eh_trim(eh_span(rule ? rule : ""));
    if (take_word(&text, "top"))
        return (RankRule){.kind = TOP, .share = read_share(text)};
    if (take_word(&text, "bottom"))
        return (RankRule){.kind = BOTTOM, .share = read_share(text)};

    for (size_t i = 0; i < EH_LENGTH(SIGNS); i++) {
        Span rest = text;
        if (take_word(&rest, SIGNS[i]) && eh_matches(rest, "median"))
            return (RankRule){.kind = MEDIAN, .share = 0.5, .sign = SIGNS[i]};
    }
    return (RankRule){.kind = NOT_A_RANK};
}

static bool is_rank(const char *rule) {
    return read_rule(rule).kind != NOT_A_RANK;
}

/* The text is RULE or COL=RULE, and a column's name may have an equals sign or start like a rule.
 */
static bool ends_in_rank(const char *text) {
    for (const char *sign = strchr(text, '='); sign; sign = strchr(sign + 1, '='))
        if (is_rank(sign + 1))
            return true;

    RankRule rule = read_rule(text);
    return rule.kind == MEDIAN || (rule.kind != NOT_A_RANK && !strchr(text, '='));
}

bool eh_cuts_by_rank(const StudyOptions *options) {
    for (size_t i = 0; i < options->prediction_cuts.count; i++)
        if (ends_in_rank(options->prediction_cuts.items[i]))
            return true;
    return is_rank(options->label_cut);
}

void eh_forbid_ranks(const StudyOptions *options) {
    if (eh_cuts_by_rank(options))
        eh_fail(EH_ERROR_USAGE,
                "a cut by rank needs all rows in one place; find the quantile first, and give "
                "--%s a number, as in '>=0.7'",
                is_rank(options->label_cut) ? "label-cut" : "prediction-cut");
}

/* Rows that tie with the last one are taken too, unless that would take every row. */
static Selection select_end(RankRule rule, Quantile quantile) {
    bool is_top = rule.kind == TOP;
    if (isnan(quantile.next))
        return (Selection){.sign = is_top ? ">" : "<",
                           .number = quantile.value,
                           .share = quantile.share_before,
                           .splits_rows = true,
                           .note = "rank_cut_short"};

    return (Selection){.sign = is_top ? ">=" : "<=",
                       .number = quantile.value,
                       .share = quantile.share_up_to,
                       .splits_rows = true,
                       .note = quantile.is_exact ? "rank_cut" : "rank_cut_long"};
}

/* Where half of the rows end exactly, the median lies midway to the next value. */
static Selection select_by_median(RankRule rule, Quantile quantile) {
    double median = quantile.value;
    if (quantile.is_exact) {
        double midway = quantile.value / 2 + quantile.next / 2;
        if (midway > quantile.value && midway < quantile.next)
            median = midway;
        else /* no number lies between them */
            rule.sign = *rule.sign == '>' ? ">" : "<=";
    }

    bool median_goes_below = eh_same(rule.sign, ">") || eh_same(rule.sign, "<=");
    bool value_goes_below = median_goes_below || median > quantile.value;
    double below = value_goes_below ? quantile.share_up_to : quantile.share_before;
    return (Selection){.sign = rule.sign,
                       .number = median,
                       .share = *rule.sign == '<' ? below : 1 - below,
                       .splits_rows = value_goes_below ? !isnan(quantile.next) : below > 0,
                       .note = "rank_cut"};
}

/* What is asked for, as messages name it. */
typedef struct Request {
    Arena *arena;
    const char *option; /* that names the column */
    const char *column, *rule;
} Request;

_Noreturn static void fail_to_divide(Request request, const char *reason) {
    eh_fail(EH_ERROR_INPUT, "--%s-cut %s cannot divide column %s: %s", request.option,
            eh_say_value(request.arena, request.rule), eh_say_value(request.arena, request.column),
            reason);
}

static const char *say_exactly(Arena *arena, double number) {
    char digits[EH_NUMBER_SIZE];
    return eh_copy(arena, eh_print_shortest(digits, number));
}

static Selection select_rows(Request request, RankRule rule, Quantile quantile) {
    Arena *arena = request.arena;
    if (isnan(quantile.value))
        fail_to_divide(request, "no row that counts has a number there; check the column");
    if (isinf(quantile.value))
        fail_to_divide(request, "the cut falls among infinite values; give a number instead");

    const char *value = say_exactly(arena, quantile.value);
    if (quantile.share_before == 0 && isnan(quantile.next))
        fail_to_divide(request, eh_format(arena, "its only value is %s; check the column", value));
    if (rule.kind != MEDIAN)
        return select_end(rule, quantile);

    Selection selection = select_by_median(rule, quantile);
    if (!selection.splits_rows) {
        bool is_greatest = isnan(quantile.next);
        fail_to_divide(request, eh_format(arena, "its median, %s, is also its %s value; use %s",
                                          value, is_greatest ? "greatest" : "least",
                                          is_greatest ? "'>=median' or '<median'"
                                                      : "'>median' or '<=median'"));
    }
    return selection;
}

/* Any other rule stays as it is. */
static const char *resolve(Dataset *dataset, const StudyOptions *options, const char *option,
                           const char *column, const char *rule) {
    Arena *arena = dataset->arena;
    RankRule rank = read_rule(rule);
    if (rank.kind == NOT_A_RANK)
        return rule;
    if (!(rank.share > 0 && rank.share < 1))
        eh_fail(EH_ERROR_USAGE,
                "--%s-cut takes a share above 0%% and below 100%%, as in 'top 10%%', not %s",
                option, eh_say_value(arena, rule));

    uint32_t index = eh_dataset_column(dataset, option, column);
    Request request = {
        .arena = arena, .option = option, .column = dataset->names.items[index], .rule = rule};
    Quantile quantile = eh_quantile(dataset, options, index, rank.share, rank.kind == TOP);
    Selection selection = select_rows(request, rank, quantile);

    const char *number = say_exactly(arena, selection.number);
    const char *resolved = eh_format(arena, "%s%s", selection.sign, number);
    EH_REMARK(arena, &dataset->notes, .kind = selection.note, .columns = eh_one(&request.column),
              .facts = {EH_TEXT("rule", rule), EH_TEXT("cut", resolved),
                        EH_NUMBER("share", selection.share)});
    return resolved;
}

const StudyOptions *eh_resolve_ranks(Dataset *dataset, const StudyOptions *options) {
    if (!eh_cuts_by_rank(options))
        return options;

    Arena *arena = dataset->arena;
    Models models = eh_models(arena, dataset, options);
    StudyOptions *resolved = EH_NEW(arena, StudyOptions, 1);
    *resolved = *options;
    resolved->label_cut = resolve(dataset, options, "label", options->label, options->label_cut);

    resolved->prediction_cuts = (Strings){0};
    for (size_t i = 0; i < models.count; i++) {
        Model model = models.items[i];
        if (model.cut)
            eh_strings_format(arena, &resolved->prediction_cuts, "%s=%s", model.prediction,
                              resolve(dataset, options, "prediction", model.prediction, model.cut));
    }
    return resolved;
}
