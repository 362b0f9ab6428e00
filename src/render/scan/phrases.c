/* The words of a scan's remarks. */
#include "render/remarks.h"

const Phrase EH_SCAN_PHRASES[] = {
    /* Notes. */
    {"commas_in_numbers",
     "Read as text, for the commas in their numbers: {names:quoted}. To read them as quantities, "
     "set --decimal-comma or give the comma to --thousands."},
    {"numbered_columns",
     "The first row looks like data, so the columns are numbered. Name them with --columns."},
    {"scan_of_rebalanced", "This data was rebalanced. Its weights are applied, and the columns "
                           "that rebalancing added are left out."},

    /* Advice on the next step. */
    {"name_a_facet", "No column that could be a facet looks sensitive. Name one with --facet to "
                     "look for its proxies."},
    {"name_a_label",
     "No column looks like a label. To compare outcomes, add --label and --positive."},
    {"assumed_adverse", "Going by the name {label}, this takes {class:quoted} as the unfavourable "
                        "outcome. If it is the favourable one, write --positive for --adverse."},
    {"name_the_favourable",
     "Only you know which outcome is favourable: add --positive with one of {parts:all}."},
    {"name_the_unfavourable",
     "Only you know which outcome is unfavourable: add --adverse with one of {parts:all}."},
    {"label_class", "{class:quoted}"},
    {0},
};
