/* The columns that an audit counts by, and the part that each plays. */
#pragma once

#include "input/dataset.h"
#include "study/cut.h"
#include "study/options.h"

enum { EH_MOST_FACETS = 32, EH_MOST_STRATA = 8, EH_MOST_CLASSES = 10000 };

/* Dimensions come in this order. Those up to PREDICTION have categories. */
typedef enum Role {
    FACET,
    STRATUM,
    LABEL,
    PREDICTION,
    COUNT,
    WEIGHT,
    ADDED_WEIGHT,
    PARENT,
    COMPLETENESS,
    ROLE_COUNT
} Role;

enum { EH_MOST_DIMENSIONS = EH_MOST_FACETS + EH_MOST_STRATA + ROLE_COUNT };

typedef struct Dimension {
    Role role;
    const char *name;
    size_t column;
    Cut cut; /* has sides if the column is read as numbers */
    Strings pool, reference, declared, focus;
    Strings expected; /* its values in the population file */
} Dimension;

typedef struct Design {
    const StudyOptions *options;
    const ReadOptions *reading;
    Dimension dimensions[EH_MOST_DIMENSIONS];
    Want wants[EH_MOST_DIMENSIONS]; /* one per dimension */
    size_t count, facet_count, categorical_count;
    uint32_t at[ROLE_COUNT]; /* the dimension with each role but FACET, or EH_NONE */
    bool shares_classes;     /* the prediction is read like the label */
} Design;

/* The names that the header must hold, for eh_dataset_open. */
Strings eh_sought_names(Arena *arena, const StudyOptions *options);
Design *eh_design(Arena *arena, Dataset *dataset, const StudyOptions *options);

static inline bool eh_has_role(const Design *design, Role role) {
    return design->at[role] != EH_NONE;
}
