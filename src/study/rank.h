/* Cuts by rank, such as ">median" and "top 10%". The data turns each into an ordinary rule. */
#pragma once

#include "study/models.h"

/* Whether any of the options' cuts is by rank, so that the data must be read more than once. */
bool eh_cuts_by_rank(const StudyOptions *options);

/* Fails if any is, for a job that sees only a part of the rows. */
void eh_forbid_ranks(const StudyOptions *options);

/* The options, with each cut by rank turned into the ordinary rule that it comes to, such as ">=7".
 * It reads the dataset for each, which owns the result and gets a note. Fails if a rule is out of
 * range or would not divide the rows. */
const StudyOptions *eh_resolve_ranks(Dataset *dataset, const StudyOptions *options);
