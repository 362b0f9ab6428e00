/* Each attainable favourable rate is tried as the lowest, in rising order. A group's cuts within
 * the leeway of that rate are a sliding window, whose most accurate cut a monotone queue keeps. */
#include "thresholds/group_cuts.h"

#include "thresholds/curve.h"

static const double TOLERANCE = 1e-12;

typedef struct Window {
    const Ladder *ladder;
    size_t group;
    uint32_t *queue; /* rungs from `front` up to `back`, by falling accuracy */
    size_t front, back;
    size_t next; /* the rung to come in */
} Window;

/* The lowest rate at which a window's best cut next changes. */
typedef struct Event {
    double rate;
    Window *window;
    bool is_exit;
} Event;

/* Sums over the rows, at each window's best cut. */
typedef struct Standing {
    double correct, favoured;
    size_t empty_windows;
} Standing;

typedef struct Slider {
    Fitting fitting;
    Leeway leeway;
    Window *windows;
    size_t count;
    Standing standing;
} Slider;

static double rate_of(const Window *window, size_t rung) {
    return eh_favoured(window->ladder, rung) / eh_ladder_weight(window->ladder);
}

/* The least that the lowest rate must be for this rung to be allowed. */
static double entry_of(const Slider *slider, const Window *window, size_t rung) {
    if (rung > window->ladder->top)
        return INFINITY;
    double rate = rate_of(window, rung);
    double by_ratio = rate * slider->leeway.least_ratio;
    double by_gap = rate - slider->leeway.widest_gap;
    return EH_MAX(by_ratio, by_gap) - TOLERANCE;
}

/* Lets in the rungs that come before the window's next event, and returns that. It is the exit of
 * its best rung, or the entry of one that is as good. */
static Event next_event(const Slider *slider, Window *window) {
    const Ladder *ladder = window->ladder;
    if (window->front == window->back)
        return (Event){.rate = entry_of(slider, window, window->next), .window = window};

    uint32_t best = window->queue[window->front];
    double exit = rate_of(window, best);
    for (;; window->next++) {
        double entry = entry_of(slider, window, window->next);
        if (entry > exit)
            return (Event){.rate = exit, .window = window, .is_exit = true};

        double correct = eh_correct(ladder, window->next);
        if (correct >= eh_correct(ladder, best))
            return (Event){.rate = entry, .window = window};
        while (correct >= eh_correct(ladder, window->queue[window->back - 1]))
            window->back--;
        window->queue[window->back++] = (uint32_t)window->next;
    }
}

/* Adds a window's best cut to the standing, or with a sign of -1 takes it out. */
static void count_in(Standing *standing, const Window *window, int sign) {
    if (window->front == window->back) {
        standing->empty_windows += (size_t)sign;
        return;
    }
    standing->correct += sign * eh_correct(window->ladder, window->queue[window->front]);
    standing->favoured += sign * eh_favoured(window->ladder, window->queue[window->front]);
}

static void apply(Slider *slider, Event event) {
    Window *window = event.window;
    count_in(&slider->standing, window, -1);
    if (event.is_exit) {
        window->front++;
    } else {
        window->back = window->front;
        window->queue[window->back++] = (uint32_t)window->next++;
    }
    count_in(&slider->standing, window, 1);
}

static void sift_down(Event *heap, size_t count, size_t at) {
    Event event = heap[at];
    for (size_t child = 2 * at + 1; child < count; child = 2 * at + 1) {
        if (child + 1 < count && heap[child + 1].rate < heap[child].rate)
            child++;
        if (heap[child].rate >= event.rate)
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = event;
}

/* The lowest rate of the most accurate cuts, or NaN if none count. */
static double best_lowest_rate(Arena *scratch, Slider *slider) {
    const Sweep *sweep = slider->fitting.sweep;
    Event *heap = EH_NEW(scratch, Event, slider->count);
    for (size_t i = 0; i < slider->count; i++)
        heap[i] = next_event(slider, &slider->windows[i]); /* all at the same rate */

    double weight = eh_ladder_weight(sweep->whole);
    double most_correct = 0;
    double best = NAN;
    double tried = NAN;
    while (isfinite(heap->rate)) {
        const Standing *standing = &slider->standing;
        if (heap->is_exit && heap->rate != tried) {
            tried = heap->rate;
            if (!standing->empty_windows && standing->correct >= most_correct * (1 - TOLERANCE) &&
                eh_share_counts(sweep, slider->fitting.cuts, standing->favoured / weight)) {
                most_correct = standing->correct;
                best = tried;
            }
        }

        apply(slider, *heap);
        *heap = next_event(slider, heap->window);
        sift_down(heap, slider->count, 0);
    }
    return best;
}

/* The window's most accurate rung at this lowest rate; of equals, the most favourable. */
static size_t best_rung(const Slider *slider, const Window *window, double lowest) {
    size_t best = 0;
    while (rate_of(window, best) < lowest)
        best++;
    for (size_t rung = best + 1; entry_of(slider, window, rung) <= lowest; rung++)
        if (eh_correct(window->ladder, rung) >= eh_correct(window->ladder, best))
            best = rung;
    return best;
}

/* Starts with empty windows for the large groups. `rungs` gets each group's at the shared cut. */
static Slider new_slider(Arena *scratch, Fitting fitting, size_t *rungs) {
    const FacetSums *sums = fitting.facet->sums;
    const Ladder *whole = fitting.sweep->whole;
    size_t shared = eh_rung_at(whole, fitting.shared_cut);
    Slider slider = {
        .fitting = fitting,
        .leeway = eh_rate_leeway(fitting.gate, sums->facet),
        .windows = EH_NEW(scratch, Window, sums->group_count),
        .standing = {.correct = eh_correct(whole, shared), .favoured = eh_favoured(whole, shared)}};

    for (size_t g = 0; g < sums->group_count; g++) {
        const Ladder *ladder = &fitting.facet->groups[g];
        rungs[g] = eh_rung_at(ladder, fitting.shared_cut);
        if (!ladder->is_large)
            continue;

        slider.windows[slider.count++] = (Window){
            .ladder = ladder, .group = g, .queue = EH_NEW(scratch, uint32_t, ladder->top + 1)};
        slider.standing.correct -= eh_correct(ladder, rungs[g]);
        slider.standing.favoured -= eh_favoured(ladder, rungs[g]);
        slider.standing.empty_windows++;
    }
    return slider;
}

/* The lowest ratio of two favourable rates. Which groups are truly the extremes is not known, so
 * the interval is at Bonferroni's level for all pairs, and reaches as low as that of any pair with
 * the lowest or the highest rate in it. */
static Value lowest_ratio(const Slider *slider, const size_t *rungs) {
    size_t count = slider->count;
    Proportion *rates = EH_NEW(slider->fitting.sweep->arena, Proportion, count);
    size_t lowest = 0;
    size_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        const Window *window = &slider->windows[i];
        Counts counts = eh_rung_counts(window->ladder, rungs[window->group]);
        rates[i] = eh_proportion(&counts, eh_favourable_rate(BY_MODEL));
        lowest = rates[i].rate < rates[lowest].rate ? i : lowest;
        highest = rates[i].rate >= rates[highest].rate ? i : highest;
    }
    if (rates[highest].rate <= 0)
        return eh_undefined("every rate is 0");

    double z = eh_z_for((double)count * (double)(count - 1) / 2);
    Interval interval = eh_koopman(rates[lowest], rates[highest], z);
    for (size_t i = 0; i < count && interval.low > 0; i++) {
        if (i == lowest || i == highest)
            continue;
        interval.low = fmin(interval.low, eh_koopman(rates[i], rates[highest], z).low);
        interval.low = fmin(interval.low, eh_koopman(rates[lowest], rates[i], z).low);
    }
    interval.high = fmin(interval.high, 1);
    return eh_value_within(rates[lowest].rate / rates[highest].rate, interval);
}

/* `others` is the standing of the rows that get the shared cut. */
static void describe(Arena *arena, const Slider *slider, const size_t *rungs, Standing others,
                     GroupCuts *found) {
    const Sweep *sweep = slider->fitting.sweep;
    const Measure *selection = eh_measure_named("selection_rate");
    double highest = 0;
    for (size_t i = 0; i < slider->count; i++)
        highest = fmax(highest, rate_of(&slider->windows[i], rungs[slider->windows[i].group]));

    Standing all = others;
    double weight = eh_ladder_weight(sweep->whole);
    double weight_left = weight;
    for (size_t i = 0; i < slider->count; i++) {
        const Window *window = &slider->windows[i];
        const Ladder *ladder = window->ladder;
        size_t rung = rungs[window->group];
        Counts counts = eh_rung_counts(ladder, rung);
        Subject subject = {.own = &counts, .is_adverse = sweep->assessment->audit->is_adverse};
        OwnCut own = {.value = slider->fitting.facet->sums->groups[window->group].group->names[0],
                      .rule = eh_rung_rule(arena, sweep, ladder, rung),
                      .selected = selection->formula(selection, &subject, EH_Z95),
                      .accuracy = eh_correct(ladder, rung) / eh_labelled_weight(ladder),
                      .impact_ratio = rate_of(window, rung) / highest};
        EH_APPEND(arena, found->groups, found->group_count, own);

        all.correct += eh_correct(ladder, rung);
        all.favoured += eh_favoured(ladder, rung);
        weight_left -= eh_ladder_weight(ladder);
    }

    found->least_ratio = slider->leeway.least_ratio;
    found->widest_gap = slider->leeway.widest_gap;
    found->selected = eh_in_named_terms(sweep, all.favoured / weight);
    found->accuracy = all.correct / eh_labelled_weight(sweep->whole);
    found->impact_ratio = lowest_ratio(slider, rungs);
    found->others = weight_left > weight * TOLERANCE ? weight_left / weight : 0;
}

void eh_fit_group_cuts(Arena *arena, Fitting fitting, GroupCuts *found) {
    Arena *scratch = fitting.sweep->arena;
    size_t *rungs = EH_NEW(scratch, size_t, fitting.facet->sums->group_count);
    Slider slider = new_slider(scratch, fitting, rungs);
    if (slider.count < 2) {
        found->status = CUT_NO_PAIR;
        return;
    }

    Standing others = slider.standing;
    double lowest = best_lowest_rate(scratch, &slider);
    if (isnan(lowest)) {
        found->status = CUT_NONE_MEETS;
        return;
    }

    for (size_t i = 0; i < slider.count; i++)
        rungs[slider.windows[i].group] = best_rung(&slider, &slider.windows[i], lowest);
    describe(arena, &slider, rungs, others, found);
    found->status = CUT_FOUND;
    found->breaks =
        eh_breaks(arena, fitting.gate,
                  (Choice){.cut = fitting.shared_cut, .facet = fitting.facet, .rungs = rungs});
}
