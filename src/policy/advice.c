/* The command that a finding on the labels suggests. */
#include "policy/judge.h"

#include "base/unicode.h"

/* Whether an entry such as age=25,45 is about one of the facet's columns or the label. */
static bool concerns(const Judge *judge, const char *entry) {
    Arena *arena = judge->scratch;
    const char *column = eh_fold(arena, eh_copy_bytes(arena, entry, strcspn(entry, "=")));
    Strings columns = judge->facet->facet->columns;
    for (size_t i = 0; i < columns.count; i++)
        if (eh_same(column, eh_fold(arena, columns.items[i])))
            return true;
    return eh_same(column, eh_fold(arena, judge->audit->label));
}

const Command *eh_rebalance_command(const Judge *judge) {
    static const char *const BY_COLUMN[] = {"bands", "pool"};
    static const char *const AS_GIVEN[] = {"label", "positive", "adverse",        "label-cut",
                                           "count", "weight",   "drop-incomplete"};
    Arena *arena = judge->arena;
    const Audit *audit = judge->audit;
    Command *command = eh_command(arena, "rebalance", audit->paths,
                                  judge->assessment->cube->design->reading->given);

    Strings columns = judge->facet->facet->columns;
    for (size_t i = 0; i < columns.count; i++)
        eh_command_add(arena, command, "facet", columns.items[i]);
    for (size_t i = 0; i < EH_LENGTH(BY_COLUMN); i++) {
        const GivenOption *option = eh_given(audit->options, BY_COLUMN[i]);
        for (size_t v = 0; option && v < option->values.count; v++)
            if (concerns(judge, option->values.items[v]))
                eh_command_add(arena, command, option->name, option->values.items[v]);
    }
    for (size_t i = 0; i < EH_LENGTH(AS_GIVEN); i++)
        if (eh_given(audit->options, AS_GIVEN[i]))
            eh_give_again(arena, &command->options, eh_given(audit->options, AS_GIVEN[i]));

    if (eh_given(audit->options, "count"))
        eh_command_add(arena, command, "method", "reweigh");
    eh_command_add(arena, command, "output", "balanced.csv");
    return command;
}
