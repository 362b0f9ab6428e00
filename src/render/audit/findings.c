/* A finding in words: who is harmed, by how much, how sure that is, and the next step. */
#include "render/audit/section.h"

#include "base/unicode.h"
#include "base/words.h"
#include "render/remarks.h"

typedef struct Writer {
    Arena *arena;
    const Audit *audit;
    const Finding *finding;
    const Measure *measure;
    const char *who; /* the group or facet */
} Writer;

static const char *say_measured(const Writer *w, double value) {
    return eh_say_measured(w->arena, w->measure, value);
}

/* What the rows counted by the measure's rate do, or NULL if that takes too many words. */
static const char *say_what_they_do(const Writer *w) {
    static const struct {
        Rate rate;
        const char *words;
    } DEEDS[] = {
        {{PREDICTED_POSITIVES, PREDICTED_ROWS}, "get a favourable prediction"},
        {{PREDICTED_NEGATIVES, PREDICTED_ROWS}, "get an unfavourable prediction"},
        {{IN_TP, IN_TP | IN_FN}, "with the favourable label get a favourable prediction"},
        {{IN_FN, IN_TP | IN_FN}, "with the favourable label get an unfavourable prediction"},
        {{IN_TN, IN_TN | IN_FP}, "with an unfavourable label get an unfavourable prediction"},
        {{IN_FP, IN_TN | IN_FP}, "with an unfavourable label get a favourable prediction"}};

    const Audit *audit = w->audit;
    const Rule *rule = w->finding->rule;
    Rate rate = eh_measure_rate(w->measure, audit->is_adverse);
    if (rule->class_name) {
        Strings named = eh_one(&rule->class_name);
        return rate.among == LABELLED_ROWS ? eh_say_outcome(w->arena, audit->label, named) : NULL;
    }
    if (rate.among == LABELLED_ROWS) {
        Outcome outcome = rate.of == POSITIVES ? FAVOURABLE : UNFAVOURABLE;
        return eh_say_outcome(w->arena, audit->label, eh_classes_of(w->arena, audit, outcome));
    }

    for (size_t i = 0; i < EH_LENGTH(DEEDS); i++)
        if (DEEDS[i].rate.of == rate.of && DEEDS[i].rate.among == rate.among)
            return DEEDS[i].words;
    return NULL;
}

static const char *say_other_side(const Writer *w, const Contrast *contrast) {
    if (contrast->against)
        return eh_format(w->arena, "%s rows",
                         eh_group_name(w->arena, w->finding->facet, contrast->against));
    return contrast->leaves_unknown_out ? "the known groups" : "the rest";
}

/* The start of a sentence, up to the measure's title: the figures behind it if it has any. */
static const char *say_figures(const Writer *w, const Contrast *contrast) {
    Arena *arena = w->arena;
    const Finding *finding = w->finding;
    bool has_figures = !isnan(contrast->rate) && !isnan(contrast->other_rate);
    const char *deed = say_what_they_do(w);

    if (has_figures && w->measure->topic == REGRESSION)
        return eh_format(arena, "The model's %s is %s for %s rows, against %s for %s: the",
                         w->measure->quantity == OF_ERROR ? "mean error" : "typical error",
                         eh_say_number(arena, contrast->rate), w->who,
                         eh_say_number(arena, contrast->other_rate), say_other_side(w, contrast));
    if (has_figures && w->measure->topic == SCORES)
        return eh_format(arena, "The score's AUC is %s for %s rows, against %s for %s: the",
                         eh_say_number(arena, contrast->rate), w->who,
                         eh_say_number(arena, contrast->other_rate), say_other_side(w, contrast));
    if (has_figures && deed)
        return eh_format(arena, "%s of %s rows %s, against %s of %s: the",
                         eh_say_percent(arena, contrast->rate), w->who, deed,
                         eh_say_percent(arena, contrast->other_rate), say_other_side(w, contrast));
    if (finding->group && w->measure->needs & NEEDS_POPULATION)
        return eh_format(
            arena, "%s makes up %s of the rows, against %s of the population: the", w->who,
            eh_say_percent(arena, eh_group_value(finding->facet, finding->group, "share").value),
            eh_say_percent(arena, finding->group->expected_share));

    Text text = {.arena = arena};
    eh_text_format(&text, "For %s", w->who);
    if (finding->rule->class_name)
        eh_text_format(&text, " and class %s", finding->rule->class_name);
    if (contrast->against)
        eh_text_format(&text, " against %s", say_other_side(w, contrast));
    eh_text_add(&text, ", the");
    return text.data;
}

static const char *say_limit(const Writer *w) {
    const Rule *rule = w->finding->rule;
    bool is_low = w->finding->judged.value.value < rule->min;
    double limit = is_low ? rule->min : rule->max;

    char buffer[EH_NUMBER_SIZE];
    return eh_format(w->arena, "%s %s", is_low ? "below" : "above",
                     w->measure->form == SHARE ? eh_say_percent(w->arena, limit)
                                               : eh_print_shortest(buffer, limit));
}

static const char *say_breach(const Writer *w) {
    static const char *const SURENESS[FINDING_KINDS] = {
        [BEYOND_CHANCE] = " by more than chance explains",
        [BY_VALUE] = "",
        [REAL_GAP] = ", and the gap is real but may be within the limit",
        [MAYBE_CHANCE] = ", which could be chance"};
    Arena *arena = w->arena;
    const Finding *finding = w->finding;
    const Contrast *judged = &finding->judged;

    Text text = {.arena = arena};
    if (finding->is_favoured && judged->against)
        eh_text_format(&text, "%s are worse off than %s rows. ", say_other_side(w, judged), w->who);
    else if (finding->is_favoured)
        eh_text_format(&text, "The rest are worse off than %s rows. ", w->who);

    if (isnan(finding->tabled.value.value))
        eh_text_format(&text, "%s %s is ", say_figures(w, judged), w->measure->title);
    else
        eh_text_format(&text, "%s %s is %s. Against %s, at %s, %sit is ",
                       say_figures(w, &finding->tabled), w->measure->title,
                       say_measured(w, finding->tabled.value.value), say_other_side(w, judged),
                       eh_say_percent(arena, judged->other_rate),
                       w->measure->yardstick == BEST_GROUP ? "the gap is surer: " : "");
    eh_text_format(&text, "%s, %s%s", eh_say_estimate(arena, w->measure, judged->value),
                   say_limit(w), SURENESS[finding->kind]);

    if (finding->explained)
        eh_text_format(
            &text, ". The strata explain %s: for the same %s, the impact ratio is %s",
            finding->explained == EXPLAINED ? "it" : "part of it",
            eh_join(arena, w->audit->strata, " × "),
            eh_say_estimate(arena, eh_measure_named("impact_ratio"), finding->within_strata));
    return text.data;
}

static const char *say_why_unjudged(const Writer *w) {
    const Finding *finding = w->finding;
    Value value = finding->judged.value;
    if (finding->kind == UNDEFINED)
        return value.reason ? value.reason : "it is undefined";
    if (finding->kind == NO_PEER)
        return "no other group is large enough to compare it with";

    const char *rows = eh_say_amount(w->arena, finding->rows, "row");
    if (isnan(value.value))
        return eh_format(w->arena, "one of its rates rests on %s", rows);
    return eh_format(w->arena, "it is %s, but rests on %s", say_measured(w, value.value), rows);
}

static const char *say_statement(const Writer *w) {
    if (eh_is_judged(w->finding->kind))
        return say_breach(w);
    if (w->finding->kind == NOTHING_JUDGED)
        return eh_format(w->arena, "The rule on the %s could judge nothing in %s",
                         w->measure->title, w->who);
    return eh_format(w->arena, "The %s of %s was not judged: %s", w->measure->title, w->who,
                     say_why_unjudged(w));
}

static const char *say_rows_to_collect(const Writer *w) {
    const Facet *facet = w->finding->facet;
    const Gap *gap = facet->gaps;
    if (facet->present < facet->possible && facet->gap_count)
        return eh_format(w->arena, "collect rows for the absent groups, starting with %s",
                         eh_pattern_name(w->arena, gap->columns, gap->names, gap->width));
    if (facet->group_count < 2)
        return "collect rows of more groups";

    const Group *smallest = facet->groups;
    for (size_t g = 1; g < facet->group_count; g++)
        if (facet->groups[g].rows < smallest->rows)
            smallest = &facet->groups[g];
    return eh_format(w->arena, "collect more rows of the smaller groups, starting with %s (%s)",
                     eh_group_name(w->arena, facet, smallest),
                     eh_say_amount(w->arena, smallest->rows, "row"));
}

static const char *say_how_to_judge(const Writer *w) {
    const Facet *whole = &w->audit->whole;
    bool has_auc = !isnan(eh_group_value(whole, whole->groups, "auc").value);
    if (has_auc && eh_why_never_defined(w->audit, w->measure))
        return "give the score as a probability, or judge its auc or auc_difference";

    double lacking = w->audit->min_group - w->finding->rows;
    if (lacking > 0)
        return eh_format(w->arena, "collect %s more such row%s", eh_say_count(w->arena, lacking),
                         lacking == 1 ? "" : "s");
    if (w->measure->needs & NEEDS_STRATA)
        return "use coarser strata, which hold more than one group";
    return "collect rows of at least two groups with both outcomes, or pool small groups";
}

static const char *say_next_step(const Writer *w) {
    const Finding *finding = w->finding;
    if (!eh_is_judged(finding->kind))
        return say_how_to_judge(w);
    if (finding->kind == REAL_GAP || finding->kind == MAYBE_CHANCE)
        return "collect more rows to settle it";

    if (w->measure->topic == REPRESENTATION)
        return finding->group ? "collect rows of the groups that fall short"
                              : say_rows_to_collect(w);
    if (finding->explained == EXPLAINED)
        return "ask whether the strata are a fair reason for it, and how the groups came to be "
               "spread over them";
    if (w->measure->needs & NEEDS_SCORE)
        return "review the model's features, training data and calibration for this group";
    if (w->measure->needs & NEEDS_PREDICTION)
        return "review the model's features, threshold and training data for this group";
    if (finding->command)
        return "find out how these labels came about, and consider rebalancing the training data";
    return "find out how these labels came about";
}

Sentence eh_word_finding(Voice voice, const Audit *audit, const Finding *finding) {
    Arena *arena = voice.arena;
    Writer w = {.arena = arena,
                .audit = audit,
                .finding = finding,
                .measure = finding->rule->measure,
                .who = eh_facet_name(arena, finding->facet)};
    if (finding->group && finding->facet->columns.count)
        w.who = eh_group_name(arena, finding->facet, finding->group);

    Sentence sentence = {.subject = w.who};
    if (finding->doubt) {
        const Phrase *phrase = eh_phrase(finding->doubt->kind);
        sentence.statement = eh_say_remark(voice, finding->doubt);
        sentence.next_step = "look into it";
        if (phrase && phrase->next_step)
            sentence.next_step = eh_fill_blanks(voice, phrase->next_step, finding->doubt);
        return sentence;
    }
    if (finding->stored_statement) {
        sentence.statement = finding->stored_statement;
        sentence.next_step = finding->stored_next_step;
        return sentence;
    }

    if (finding->is_favoured && eh_is_judged(finding->kind))
        sentence.subject = eh_format(arena, "All but %s", w.who);
    sentence.statement = say_statement(&w);
    sentence.next_step = say_next_step(&w);
    return sentence;
}
