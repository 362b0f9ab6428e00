/* Which classes of a label or prediction are the named ones, and which way a name points. */
#pragma once

#include "cube/variable.h"
#include "measure/counts.h"

/* Marks the classes that --positive, --adverse or --label-cut name. Fails if no row has one. */
void eh_mark_positive_labels(Variable *label);

/* The same for a prediction that is not read like the label. */
void eh_mark_positive_predictions(Variable *prediction);

/* What a category of a label or prediction means for the people in it. `variable` may be NULL. */
Outcome eh_category_outcome(const Variable *variable, uint32_t category);

/* Whether a group's name says only that the value was not given, as Unknown or Declined do. */
bool eh_sounds_unknown(const char *name);

/* Whether a column's or value's name suggests something that nobody wants, such as default, fraud
 * or re-arrest. A negation, as in no_default, undoes that. */
bool eh_sounds_adverse(const char *name);
