/* An audit's findings as notices: one for each group and status, with all of its evidence. */
#include "render/audit/parts.h"

#include "base/words.h"

enum {
    NOTICES_IN_AUDIT = 6,
    NOTICES_ON_PAGE = 40,
    NOTICES_IN_CHECK = 50,
    MOST_NAMED = 3,
    MOST_BY_CHANCE = 8
};

/* The distinct groups of some findings, in brackets if they are crosses. Past `most`, they are only
 * counted. */
static const char *say_groups(Arena *arena, const Finding *first, const Finding *more, size_t count,
                              size_t most) {
    Interner seen = eh_interner(arena);
    Strings names = {0};
    for (size_t i = first ? 0 : 1; i <= count; i++) {
        const Finding *finding = i ? &more[i - 1] : first;
        Span key = {.data = (const char *)&finding->group, .size = sizeof finding->group};
        if (!finding->group || eh_intern(&seen, key) < names.count)
            continue;

        const char *name =
            names.count < most ? eh_group_name(arena, finding->facet, finding->group) : "";
        eh_strings_format(arena, &names, finding->facet->columns.count > 1 ? "(%s)" : "%s", name);
    }
    return eh_say_list(arena, names, most);
}

static void add_rule_details(Arena *arena, Notice *notice, const Rule *rule) {
    const char *names[] = {"Why", "Action", "Owner"};
    const char *texts[] = {rule->why, rule->action, rule->owner};
    Strings parts = {0};
    for (size_t i = 0; i < EH_LENGTH(names); i++)
        if (texts[i])
            eh_strings_format(arena, &parts, "%s: %s.", names[i], texts[i]);
    if (parts.count)
        eh_strings_add(arena, &notice->details, eh_join(arena, parts, " "));
}

/* Whether the other finding is told in this one's notice. */
static bool goes_with(const Finding *finding, const Finding *other) {
    return other->status == finding->status && other->facet == finding->facet &&
           other->group == finding->group && other->is_favoured == finding->is_favoured &&
           eh_is_judged(other->kind) && eh_is_judged(finding->kind) &&
           other->kind != MAYBE_CHANCE && finding->kind != MAYBE_CHANCE;
}

/* Adds the later findings about the same group or facet, and marks them as told. */
static void add_alike(Voice voice, const Audit *audit, size_t first, bool *told, Notice *notice) {
    Arena *arena = voice.arena;
    const Finding *finding = &audit->findings[first];
    Strings indexes = {0};
    for (size_t i = first + 1; i < audit->finding_count; i++) {
        const Finding *other = &audit->findings[i];
        if (!goes_with(finding, other))
            continue;

        told[i] = true;
        const Measure *measure = other->rule->measure;
        if (other->group)
            eh_strings_format(arena, &notice->details, "Also: %s.",
                              eh_word_finding(voice, audit, other).statement);
        else
            eh_strings_format(arena, &indexes, "%s (%s)", measure->title,
                              eh_say_measured(arena, measure, other->judged.value.value));
        if (!audit->policy.is_default)
            add_rule_details(arena, notice, other->rule);
    }
    if (indexes.count)
        eh_strings_format(arena, &notice->details, "Also outside their limits: %s.",
                          eh_say_list(arena, indexes, indexes.count));
}

static Notice notice_of_chance(Arena *arena, const Finding *finding) {
    return (Notice){
        .status = finding->status,
        .subject = "Gaps that could be chance",
        .text = eh_format(
            arena, "%s are outside their limits, but each could be chance: for %s",
            eh_say_amount(arena, (double)finding->folded_count + 1, "comparison"),
            say_groups(arena, finding, finding->folded, finding->folded_count, MOST_BY_CHANCE)),
        .next_step = "collect more rows to settle them"};
}

static Notice notice_of_small_crosses(Arena *arena, const Finding *finding) {
    return (Notice){
        .status = finding->status,
        .subject = "Combinations that were not judged",
        .text = eh_format(
            arena, "Some combinations have too few rows for a rule to judge them: %s",
            say_groups(arena, finding, finding->folded, finding->folded_count, MOST_NAMED)),
        .next_step = "collect more rows of them, or pool small groups"};
}

static Notice notice_of(Voice voice, const Audit *audit, const Finding *finding) {
    Arena *arena = voice.arena;
    if (finding->kind == MAYBE_CHANCE && finding->folded_count)
        return notice_of_chance(arena, finding);
    if (!eh_is_judged(finding->kind) && finding->facet->columns.count > 1 && finding->folded_count)
        return notice_of_small_crosses(arena, finding);

    Sentence sentence = eh_word_finding(voice, audit, finding);
    Notice notice = {
        .status = finding->status,
        .subject = eh_format(arena, "%s: %s", sentence.subject, finding->rule->measure->title),
        .text = sentence.statement,
        .next_step = sentence.next_step};
    if (finding->doubt)
        notice.subject = eh_format(arena, "A doubt about %s", sentence.subject);
    else if (!audit->policy.is_default)
        add_rule_details(arena, &notice, finding->rule);

    if (finding->folded_count && eh_is_judged(finding->kind))
        eh_strings_format(
            arena, &notice.details, "This also shows in %s.",
            say_groups(arena, NULL, finding->folded, finding->folded_count, MOST_NAMED));
    return notice;
}

static size_t most_notices(const Page *page) {
    if (page->style.findings_only)
        return NOTICES_IN_CHECK;
    return eh_is_roomy(page) ? NOTICES_ON_PAGE : NOTICES_IN_AUDIT;
}

static void say_what_is_left(Page *page, size_t untold, size_t unjudged) {
    Arena *arena = page->arena;
    Strings left = {0};
    if (untold)
        eh_strings_add(arena, &left, eh_say_amount(arena, (double)untold, "further finding"));
    if (unjudged)
        eh_strings_format(arena, &left, "%s about what could not be judged",
                          eh_say_amount(arena, (double)unjudged, "warning"));
    if (left.count)
        eh_page_say(page, "The JSON report also lists %s.", eh_say_list(arena, left, left.count));
}

/* Doubts about the outcomes bear on all other findings, so they lead. Returns how many there are.
 */
static size_t lay_out_doubts(Page *page, const Audit *audit, bool *told) {
    size_t shown = 0;
    for (size_t i = 0; i < audit->finding_count && shown < NOTICES_IN_AUDIT; i++) {
        const Finding *finding = &audit->findings[i];
        if (!finding->doubt || finding->facet->columns.count)
            continue;
        Notice notice = notice_of(page->voice, audit, finding);
        page->pen->notice(page, &notice);
        told[i] = true;
        shown++;
    }
    return shown;
}

void eh_lay_out_findings(Page *page, const Audit *audit, const char *heading) {
    if (!audit->finding_count)
        return;

    if (heading)
        page->pen->heading(page, 1, heading);
    bool *told = EH_NEW(page->arena, bool, audit->finding_count);
    bool may_fold = !page->style.findings_only;
    bool shows_command = !eh_is_roomy(page); /* a page has them under Treatment */
    size_t shown = lay_out_doubts(page, audit, told);
    size_t untold = 0;
    size_t unjudged = 0;

    for (size_t i = 0; i < audit->finding_count; i++) {
        const Finding *finding = &audit->findings[i];
        bool is_minor = finding->status == WARN && !eh_is_judged(finding->kind) && finding->group;
        if (told[i])
            continue;
        if (shown >= (is_minor ? NOTICES_IN_AUDIT : most_notices(page))) {
            unjudged += is_minor;
            untold += !is_minor;
            continue;
        }

        Notice notice = notice_of(page->voice, audit, finding);
        add_alike(page->voice, audit, i, told, &notice);
        if (shows_command && finding->command) {
            notice.command =
                eh_say_command(page->voice, finding->command, page->pen != &EH_TEXT_PEN);
            shows_command = false;
        }

        if (shown++ == NOTICES_IN_AUDIT && may_fold)
            eh_page_fold(page, "More findings");
        page->pen->notice(page, &notice);
    }
    if (shown > NOTICES_IN_AUDIT && may_fold)
        eh_page_fold(page, NULL);
    say_what_is_left(page, untold, unjudged);
}
