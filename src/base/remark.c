#include "base/remark.h"

Strings eh_copy_strings(Arena *arena, Strings strings) {
    Strings copy = {0};
    for (size_t i = 0; i < strings.count; i++)
        eh_strings_add(arena, &copy, eh_copy(arena, strings.items[i]));
    return copy;
}

Remark eh_copy_remark(Arena *arena, const Remark *remark) {
    Remark copy = {.kind = eh_copy(arena, remark->kind),
                   .columns = eh_copy_strings(arena, remark->columns),
                   .values = eh_copy_strings(arena, remark->values)};

    for (size_t i = 0; i < EH_MOST_FACTS && remark->facts[i].name; i++) {
        const Fact *fact = &remark->facts[i];
        copy.facts[i] = (Fact){.name = eh_copy(arena, fact->name),
                               .type = fact->type,
                               .number = fact->number,
                               .text = eh_copy(arena, fact->text ? fact->text : ""),
                               .list = eh_copy_strings(arena, fact->list)};
    }
    eh_add_remarks(arena, &copy.parts, remark->parts);
    return copy;
}

void eh_add_remark(Arena *arena, Remarks *remarks, const Remark *remark) {
    Remark copy = eh_copy_remark(arena, remark);
    EH_APPEND(arena, remarks->items, remarks->count, copy);
}

void eh_add_remarks(Arena *arena, Remarks *remarks, Remarks more) {
    for (size_t i = 0; i < more.count; i++)
        eh_add_remark(arena, remarks, &more.items[i]);
}

const Fact *eh_fact(const Remark *remark, const char *name) {
    for (size_t i = 0; i < EH_MOST_FACTS && remark->facts[i].name; i++)
        if (eh_same(remark->facts[i].name, name))
            return &remark->facts[i];
    return NULL;
}

void eh_add_sentence(Arena *arena, Remarks *remarks, const char *sentence) {
    EH_REMARK(arena, remarks, .kind = "text", .facts = {EH_TEXT("text", sentence)});
}
