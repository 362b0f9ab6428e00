#include "render/scan/wording.h"

#include "base/words.h"

/* `option` is the one that names such a column. Returns NULL for NO_CLUE. */
static const char *say_clue(Voice voice, Clue clue, const char *option, Strings values) {
    Arena *arena = voice.arena;
    switch (clue) {
    case CLUE_GIVEN:
        return eh_format(arena, "named by %s", eh_spell(voice, option));
    case CLUE_NAME:
        return "its name";
    case CLUE_VALUES:
        return eh_format(arena, "its values include %s",
                         eh_say_values(arena, values, values.count));
    case CLUE_NAME_AND_VALUES:
        return eh_format(arena, "its name, and %s", say_clue(voice, CLUE_VALUES, option, values));
    case CLUE_POSITION:
        return "it comes last and has few values";
    case CLUE_NAME_AND_POSITION:
        return "its name, and it comes last";
    default:
        return NULL;
    }
}

const char *eh_say_attribute(const Sensitivity *sensitivity) {
    return sensitivity->attribute ? sensitivity->attribute : "a facet";
}

const char *eh_say_why_sensitive(Voice voice, const Sensitivity *sensitivity) {
    if (sensitivity->clue == NO_CLUE)
        return sensitivity->stored_reason;
    return say_clue(voice, sensitivity->clue, "--facet", sensitivity->values);
}

const char *eh_say_why_label(Voice voice, const LikelyLabel *label) {
    return say_clue(voice, label->clue, "--label", (Strings){0});
}

const char *eh_say_uneven_group(const UnevenMissing *uneven) {
    switch (uneven->group_kind) {
    case RAREST_BIN:
        return "the rarest values";
    case ODD_BIN:
        return "a code or stray word";
    case NUMBER_BIN:
        return "any number";
    default:
        return uneven->group;
    }
}
