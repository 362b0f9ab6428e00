/* Writing the rebalanced dataset as delimited text. */
#pragma once

#include "input/csv/layout.h"
#include "rebalance/additions.h"

/* Writes a header, the original rows that stay, and then the added ones, as UTF-8 in this layout.
 * With NULL for `additions`, it draws any copies as the rows stream past. Fails if the inputs
 * differ in their columns or format, if they have changed, or if the file cannot be written. */
void eh_write_rows(Arena *arena, const Plan *plan, const Additions *additions, Dataset *dataset,
                   const CsvLayout *layout, const File *file);
