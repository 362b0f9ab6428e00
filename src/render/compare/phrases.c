/* The words of a comparison's remarks. */
#include "render/remarks.h"

const Phrase EH_COMPARE_PHRASES[] = {
    {"facets_on_one_side", "Not compared, as only {input} has them: {names}."},
    {"favourable_differs", "The favourable outcome differs ({before:few}, then {after:few}), so "
                           "rates may not be comparable."},
    {"naming_differs", "One audit names the favourable value and the other the unfavourable one, "
                       "so the rates of the named value are not compared."},
    {"label_differs", "The label differs: {before}, then {after}."},
    {0},
};
