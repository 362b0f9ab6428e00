/* One topic's part of an audit's page. A few measures lead; the registry supplies all the others.
 */
#pragma once

#include "render/audit/parts.h"
#include "render/audit/views.h"

enum { EH_MOST_LEADING = 4 };

/* How a topic is laid out. Lists of ids end at the first NULL. */
typedef struct TopicLayout {
    const char *heading, *about;
    const char *plotted[EH_MOST_LEADING]; /* the first that applies is drawn */
    const char *leading[EH_MOST_LEADING]; /* these stand beside it */
    const char *notable[EH_MOST_LEADING]; /* the first that applies ranks groups, if some must go */
} TopicLayout;

typedef struct Section {
    Page *page;
    Arena *arena;
    const Audit *audit;
    Topic topic;
    const TopicLayout *layout;
    MeasureSet explained; /* those shown so far, for the glossary */
} Section;

/* The set's measure with this id, or NULL. */
const Measure *eh_measure_in(MeasureSet set, const char *id);

/* Adds a column for the measure, and keeps it for the glossary. */
void eh_add_measure_column(Section *section, Grid *grid, const Measure *measure, bool is_minor);

/* A grid whose first column names the facet's groups, and such a name as its next cell. */
Grid eh_group_grid(const Section *section, const Facet *facet);
void eh_grid_group(Grid *grid, const Facet *facet, const Group *group);

/* The table with the plotted measure. Returns the measures that it showed. */
MeasureSet eh_lay_out_leading(Section *section, const View *view, const Measure *plotted);

/* The section's measures of `all` that are not among those `shown`. */
MeasureSet eh_others_of_topic(const Section *section, MeasureSet all, MeasureSet shown);

/* Tables of these measures for the view's groups, folded away. */
void eh_lay_out_others(Section *section, const View *view, MeasureSet others);

/* A table of the view's groups by class, if the topic has measures per class. */
void eh_lay_out_classes(Section *section, const View *view);

/* The measures of whole facets, and of the whole dataset. */
void eh_lay_out_totals(Section *section);

/* The spread and the calibration of a score in the groups of a single column. */
void eh_lay_out_scores(const Section *section, const View *view);

/* Why a measure of the score is undefined over all rows, or else NULL. Tables leave it out. */
const char *eh_why_never_defined(const Audit *audit, const Measure *measure);

/* Names those measures, with their reasons. */
void eh_say_what_is_undefined(const Section *section);

/* The patterns with too few rows. */
void eh_lay_out_gaps(const Section *section);
