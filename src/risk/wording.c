/* A finding as one sentence: the numbers, how sure we are, and the next step. */
#include "risk/risk.h"

#include "base/unicode.h"
#include "base/words.h"

typedef struct Writer {
    Arena *arena;
    const Audit *audit;
    const Finding *finding;
    const Measure *measure;
    const char *who; /* the group or facet */
} Writer;

/* What the rows counted by the measure's rate do, or NULL if that takes too many words. */
static const char *say_rate(const Writer *w) {
    Rate rate = w->measure->rate;
    size_t class_index = w->finding->rule->class_index;
    if (rate.of == POSITIVES && rate.among == ALL_ROWS)
        return eh_say_outcome(w->arena, w->audit, class_index);
    if (class_index != EH_NO_CLASS)
        return NULL;
    if (rate.of == PREDICTED_POSITIVES)
        return "get a favourable prediction";
    if (rate.of == IN_TP && rate.among == POSITIVES)
        return "with the favourable label get a favourable prediction";
    return rate.of == IN_TN && rate.among == NEGATIVES
               ? "with an unfavourable label get an unfavourable prediction"
               : NULL;
}

static const char *say_subject(const Writer *w) {
    const Finding *finding = w->finding;
    const char *does = finding->group && eh_compares(w->measure) ? say_rate(w) : NULL;
    const Group *other = finding->against ? finding->against : finding->facet->reference;
    if (!does || other == finding->group)
        return eh_format(w->arena, "For %s%s%s, the", w->who,
                         finding->rule->class_name ? " and class " : "",
                         finding->rule->class_name ? finding->rule->class_name : "");
    Counts own = eh_counts_for(&finding->group->own, finding->rule->class_index);
    Counts rest =
        eh_counts_for(other ? &other->own : &finding->group->rest, finding->rule->class_index);
    return eh_format(w->arena, "%s of %s rows %s, against %s of %s%s: the",
                     eh_say_percent(w->arena, eh_rate_value(&own, w->measure->rate)), w->who, does,
                     eh_say_percent(w->arena, eh_rate_value(&rest, w->measure->rate)),
                     other ? eh_group_name(w->arena, finding->facet, other) : "the rest",
                     other ? " rows" : "");
}

static const char *say_breach(const Writer *w) {
    static const char *const SURENESS[] = {[BEYOND_CHANCE] = " by more than chance explains",
                                           [BY_VALUE] = "",
                                           [REAL_GAP] =
                                               ", and the gap is real but may be within the limit",
                                           [MAYBE_CHANCE] = ", which could be chance"};
    Value value = w->finding->value;
    const Rule *rule = w->finding->rule;
    bool is_low = value.value < rule->min;
    char limit[EH_NUMBER_SIZE];
    const char *interval = isnan(value.low)
                               ? ""
                               : eh_format(w->arena, " (plausibly %s to %s)",
                                           eh_say_measured(w->arena, w->measure, value.low),
                                           eh_say_measured(w->arena, w->measure, value.high));
    return eh_format(
        w->arena, "%s %s is %s%s, %s %s%s", say_subject(w), w->measure->title,
        eh_say_measured(w->arena, w->measure, value.value), interval, is_low ? "below" : "above",
        w->measure->form == SHARE ? eh_say_percent(w->arena, is_low ? rule->min : rule->max)
                                  : eh_print_shortest(limit, is_low ? rule->min : rule->max),
        SURENESS[w->finding->ground]);
}

static double denominator(const Writer *w) {
    Counts counts = eh_counts_for(&w->finding->group->own, w->finding->rule->class_index);
    return eh_denominator(w->measure, &counts);
}

static const char *say_statement(const Writer *w) {
    Ground ground = w->finding->ground;
    if (ground < UNDEFINED)
        return say_breach(w);
    if (ground == NOTHING_JUDGED)
        return eh_format(w->arena, "The rule on the %s could judge nothing in %s",
                         w->measure->title, w->who);
    const char *why =
        ground == UNDEFINED ? w->finding->value.reason
        : ground == NO_PEER
            ? "no other group is large enough to compare it with"
            : eh_format(w->arena, "it is %s, but rests on %s",
                        eh_say_measured(w->arena, w->measure, w->finding->value.value),
                        eh_say_amount(w->arena, denominator(w), "row"));
    return eh_format(w->arena, "The %s of %s was not judged: %s", w->measure->title, w->who, why);
}

static const char *say_rows_to_collect(const Writer *w) {
    const Facet *facet = w->finding->facet;
    if (facet->summary.present < facet->summary.possible && facet->gap_count)
        return eh_format(w->arena, "collect rows for the absent groups, starting with %s",
                         eh_pattern_name(w->arena, facet->gaps->columns, facet->gaps->names,
                                         facet->gaps->width));
    const Group *smallest = facet->groups;
    for (size_t g = 0; g < facet->group_count; g++)
        smallest = facet->groups[g].rows < smallest->rows ? &facet->groups[g] : smallest;
    if (facet->group_count < 2)
        return "collect rows of more groups";
    return eh_format(w->arena, "collect more rows of the smaller groups, starting with %s (%s)",
                     eh_group_name(w->arena, facet, smallest),
                     eh_say_amount(w->arena, smallest->rows, "row"));
}

/* Whether an entry such as age=25,45 is about one of the facet's columns or the label. */
static bool concerns(const Writer *w, const char *entry) {
    const char *column = eh_fold(w->arena, eh_copy_bytes(w->arena, entry, strcspn(entry, "=")));
    Strings columns = w->finding->facet->columns;
    for (size_t i = 0; i < columns.count; i++)
        if (eh_same(column, eh_fold(w->arena, columns.items[i])))
            return true;
    return eh_same(column, eh_fold(w->arena, w->audit->label));
}

static const char *rebalance_command(const Writer *w) {
    const Settings *settings = w->audit->settings;
    Text command = eh_command_for(w->arena, "rebalance", settings, w->audit->paths);
    Strings carried =
        eh_split(w->arena, "bands,pool,label,positive,label-cut,count,weight,drop-incomplete", ',');
    for (size_t i = 0; i < w->finding->facet->columns.count; i++)
        eh_command_add(&command, "facet", w->finding->facet->columns.items[i]);
    for (const Given *given = settings->given; given < settings->given + settings->given_count;
         given++) {
        size_t at = eh_strings_find(carried, given->info->name);
        for (size_t i = 0; at < carried.count && i < given->values.count; i++)
            if (at > 1 || concerns(w, given->values.items[i]))
                eh_command_add(&command, given->info->name,
                               given->info->argument ? given->values.items[i] : NULL);
    }
    if (settings->count)
        eh_command_add(&command, "method", "reweigh");
    eh_text_add(&command, " -o balanced.csv");
    return command.data;
}

static const char *say_next_step(const Writer *w, const char **command) {
    const Finding *finding = w->finding;
    const Design *design = w->audit->census->design;
    double lacking = finding->group ? w->audit->settings->min_group - denominator(w) : 0;
    if (finding->ground >= UNDEFINED)
        return lacking > 0
                   ? eh_format(w->arena, "collect %s more such row%s",
                               eh_say_count(w->arena, lacking), lacking == 1 ? "" : "s")
                   : "collect rows of at least two groups with both outcomes, or pool small groups";
    if (finding->ground >= REAL_GAP)
        return "collect more rows to settle it";
    if (w->measure->topic == REPRESENTATION)
        return finding->group ? "collect rows of the groups that fall short"
                              : say_rows_to_collect(w);
    if (w->measure->needs & NEEDS_PREDICTION)
        return "review the model's features, threshold and training data for this group";
    if (w->measure->topic == REGRESSION || eh_has_role(design, PARENT) ||
        eh_has_role(design, ADDED_WEIGHT))
        return "find out how these labels came about";
    *command = rebalance_command(w);
    return "find out how these labels came about, and consider rebalancing the training data";
}

Sentence eh_word_finding(Arena *arena, const Audit *audit, const Finding *finding) {
    Writer w = {arena, audit, finding, finding->rule->measure,
                finding->group && finding->facet->columns.count
                    ? eh_group_name(arena, finding->facet, finding->group)
                    : eh_facet_name(arena, finding->facet)};
    Sentence sentence = {w.who, say_statement(&w)};
    sentence.next_step = say_next_step(&w, &sentence.command);
    return sentence;
}
