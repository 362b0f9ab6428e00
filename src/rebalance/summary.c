#include "rebalance/summary.h"

#include "base/choices.h"
#include "base/unicode.h"

const Treatment *eh_summarise_treatment(Arena *arena, const Plan *plan, const Effects *effects) {
    const RebalanceOptions *options = plan->options;
    Treatment *treatment = EH_NEW(arena, Treatment, 1);
    *treatment = (Treatment){.method = eh_choice_name(arena, EH_METHOD_NAMES, options->method),
                             .target = eh_choice_name(arena, EH_TARGET_NAMES, options->target),
                             .reweighs = options->method == REWEIGH,
                             .seed = options->seed,
                             .columns = plan->columns,
                             .cells = plan->cells,
                             .cell_count = plan->cell_count,
                             .added = plan->added,
                             .removed = plan->removed};
    EH_REMARK(arena, &treatment->notes, .kind = "no_guarantee");
    EH_REMARK(arena, &treatment->notes, .kind = "training_only");
    if (!effects)
        return treatment;

    if (effects->output)
        treatment->output = eh_copy(arena, eh_printable(arena, effects->output));
    if (eh_marks_parents(options))
        treatment->parent_column = EH_PARENT_COLUMN;
    treatment->copies = effects->applied.copies;
    treatment->drifts = effects->drifts;
    eh_add_remarks(arena, &treatment->notes, effects->applied.notes);
    return treatment;
}
