/* Remarks in words. Each kind has a phrase with blanks, which its place and facts fill. */
#pragma once

#include "base/remark.h"
#include "render/voice.h"

/* A blank is {NAME} or {NAME:FORM}, where NAME is a fact's. Without a form, a text stands as it is,
 * a number is a count and a list is joined by commas and "and". remarks.c lists the forms.
 * {group}, {facet} and {parts} stand for the remark's place and its first few parts, and
 * {parts:all} for all of them. */
typedef struct Phrase {
    const char *kind;
    const char *text;
    const char *next_step; /* only of a doubt */
} Phrase;

/* The phrases of each area, up to one without a kind. Saved reports hold kinds and facts, so
 * neither is ever renamed. */
extern const Phrase EH_INPUT_PHRASES[], EH_AUDIT_PHRASES[], EH_SCAN_PHRASES[], EH_COMPARE_PHRASES[],
    EH_REBALANCE_PHRASES[];

/* The phrase for a kind of remark, or NULL if there is none. It is static. */
const Phrase *eh_phrase(const char *kind);

/* The text with its blanks filled from the remark. The arena owns the result. */
const char *eh_fill_blanks(Voice voice, const char *text, const Remark *remark);

/* The remark as a sentence, and each of several. The arena owns the results. */
const char *eh_say_remark(Voice voice, const Remark *remark);
Strings eh_say_remarks(Voice voice, Remarks remarks);
