/* The words of the remarks that any job makes about its inputs. */
#include "render/remarks.h"

#define RANK_CUT                                                                                   \
    "In {facet:quoted}, the cut {rule:quoted} came to {cut}, which selects {share:percent} of "    \
    "the rows with a number"

const Phrase EH_INPUT_PHRASES[] = {
    {"text", "{text}"},
    {"line", "line {line}"},
    {"first_lines", "the first {lines:line}"},
    {"preamble", "Skipped above the rows of {file}: {parts}."},
    {"more_preambles", "Skipped lines above the rows of further files too."},
    {"repeated_name", "The header repeats {facet:quoted}. The first such column was used; the next "
                      "is {next:quoted}."},
    {"repeated_headers", "Skipped {lines:line} that repeated the header."},
    {"totals_rows", "Skipped {rows:totals row} below the table."},
    {"rank_cut", RANK_CUT "."},
    {"rank_cut_long", RANK_CUT ": every row at that value is in, as equal values stay together."},
    {"rank_cut_short", RANK_CUT ": every row at that value is out, or no row would be."},
    {0},
};
