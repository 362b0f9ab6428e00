/* One thread's counting of scores into a table. */
#pragma once

#include "cube/accumulator.h"
#include "cube/score_table.h"

typedef struct ScoreCounter ScoreCounter;

/* A counter for a design that has a score. The arena owns it. */
ScoreCounter *eh_score_counter(Arena *arena, const Design *design);

/* Counts the rows that have a score and some weight. Their cells are below `cell_count`. */
void eh_count_scores(ScoreCounter *counter, const RowBatch *rows, size_t cell_count);

/* Adds all that was counted to a table that the arena owns, as the cells from `first_cell` on, and
 * frees the counter. */
void eh_finish_scores(ScoreCounter *counter, Arena *arena, ScoreTable *table, size_t first_cell);
