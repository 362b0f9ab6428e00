/* Rebalancing: a plan from the cube, then rows to copy, drop, weigh or make. */
#pragma once

#include "rebalance/options.h"
#include "report/report.h"
#include "rows/table/table.h"

typedef struct Plan {
    const Cube *cube;
    const RebalanceOptions *options;
    Treatment *treatment; /* holds the cells */
    uint32_t *of_cube;    /* per cell of the cube: its planned cell, or EH_NONE */
} Plan;

Plan *eh_plan(Arena *arena, const Cube *cube, const RebalanceOptions *options);

/* The planned cell of a row, from its cell of the cube. */
static inline uint32_t eh_planned(const Plan *plan, uint32_t cell) {
    return cell == EH_NONE ? EH_NONE : plan->of_cube[cell];
}

/* Draws rows as they stream past, in memory that depends only on the number of cells. */
typedef struct Sampler Sampler;
Sampler *eh_sampler(Arena *arena, const Plan *plan);
/* Call one of these once for each row, in order. `cell` may be EH_NONE. */
size_t eh_sample_copies(Sampler *sampler, uint32_t cell); /* with replacement */
bool eh_sample_keeps(Sampler *sampler, uint32_t cell);    /* without */
double eh_row_weight(const Plan *plan, uint32_t cell);

/* How one column of the added rows departs from their parents. */
typedef struct Change {
    const Feature *feature;
    double *numbers; /* per added row, or NaN to keep the parent's; multiples of 10^-places */
    int places;
    int64_t *donors; /* for a category, instead */
} Change;

typedef struct Additions {
    uint32_t *parents; /* ascending */
    size_t count;
    Change *changes;
    size_t change_count;
} Additions;

/* Bootstrap's, SMOTE's or ROSE's new rows. Only the last two need the table's features. */
Additions *eh_add_rows(Arena *arena, const Plan *plan, const Table *table, Dataset *dataset);

eh_recipe *eh_make_recipe(Arena *arena, const Plan *plan, const Table *table,
                          const Additions *additions);

/* The first input's layout, which must be delimited text, with tabs if the output's name asks for
 * them. The arena owns any copy. */
const struct CsvLayout *eh_output_layout(Arena *arena, const Dataset *dataset, const char *output);

/* Writes delimited text in that layout, as UTF-8. Without `additions`, it
 * streams. */
void eh_write_rows(Arena *arena, const Plan *plan, const Additions *additions, Dataset *dataset,
                   const struct CsvLayout *layout, const File *out);
/* Puts the draft in place, in the input's encoding and compressed if its name asks for that. */
void eh_publish_rows(Arena *arena, const Dataset *dataset, const File *draft);

/* Lists the columns, other than those planned by, whose distribution moved. */
void eh_find_drift(Arena *arena, const Plan *plan, const Profile *before, const Profile *after);
