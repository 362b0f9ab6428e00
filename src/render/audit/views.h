/* Which of a facet's groups a topic's tables show, and how each stands with the policy. */
#pragma once

#include "report/audit.h"

typedef struct View {
    const Facet *facet;
    Status *statuses; /* per group: that of its worst finding within the topic */
    Status worst;
    bool *shown; /* per group; see eh_choose_groups */
    size_t shown_count;
} View;

/* A view of each of the audit's facets, with its statuses. The arena owns them. */
View *eh_view_facets(Arena *arena, const Audit *audit, Topic topic);

/* Marks up to `most` groups as shown: the reference, then flagged ones, then large ones from both
 * ends of the `notable` measure, which may be NULL. */
void eh_choose_groups(Arena *arena, const Audit *audit, View *view, const Measure *notable,
                      size_t most);
