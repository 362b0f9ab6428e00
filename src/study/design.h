/* The columns that an audit counts by, and the part that each plays. */
#pragma once

#include "input/dataset.h"
#include "study/cut.h"
#include "study/models.h"

enum { EH_MOST_FACETS = 32, EH_MOST_STRATA = 8, EH_MOST_SEGMENTS = 8, EH_MOST_CLASSES = 10000 };

/* A design's dimensions come in this order. */
typedef enum Role {
    FACET,    /* its groups are compared */
    STRATUM,  /* they are also compared within each of its values */
    SEGMENT,  /* each of its values can be audited alone */
    BASELINE, /* the first model's prediction, against which a rival's is tested */
    LABEL,
    PREDICTION,
    SCORE,
    COUNT,
    WEIGHT,
    ADDED_WEIGHT, /* the two columns that rebalancing adds */
    PARENT,
    COMPLETENESS, /* whether the row has every cell */
    ROLE_COUNT
} Role;

enum { EH_MOST_DIMENSIONS = EH_MOST_FACETS + EH_MOST_STRATA + EH_MOST_SEGMENTS + ROLE_COUNT };

/* Whether the role's values are folded into categories, and so are an axis of the cube. */
static inline bool eh_is_axis(Role role) {
    return role <= PREDICTION;
}

/* Whether the role says how a row fared. */
static inline bool eh_is_outcome(Role role) {
    return role == LABEL || role == PREDICTION;
}

/* Whether the role's numbers say how much a row counts for. */
static inline bool eh_is_row_size(Role role) {
    return role == COUNT || role == WEIGHT || role == ADDED_WEIGHT || role == PARENT;
}

/* One column in one role. */
typedef struct Dimension {
    Role role;
    const char *name;
    size_t column;
    Cut cut;                                  /* has sides if the column is read as numbers */
    Strings pool, reference, declared, focus; /* the values that those options name */
} Dimension;

/* What to count for one model, or for none. */
typedef struct Design {
    const StudyOptions *options;
    const ReadOptions *reading;
    Model model;
    Dimension dimensions[EH_MOST_DIMENSIONS];
    Want wants[EH_MOST_DIMENSIONS]; /* one per dimension */
    size_t count, facet_count, axis_count;
    uint32_t at[ROLE_COUNT]; /* the last dimension with each role, or EH_NONE */
    bool shares_classes;     /* the prediction is read like the label */
} Design;

/* The names that the header must hold, for eh_dataset_open. The arena owns the list. */
Strings eh_sought_names(Arena *arena, const StudyOptions *options);

/* Finds the options' columns in the dataset. `first` is the design that this model is a rival of,
 * or NULL. Fails if a column is absent, or has two parts that do not go together. The result
 * borrows the options. */
Design *eh_design(Arena *arena, Dataset *dataset, const StudyOptions *options, Model model,
                  const Design *first);

/* Whether any dimension has the role. */
static inline bool eh_has_role(const Design *design, Role role) {
    return design->at[role] != EH_NONE;
}
