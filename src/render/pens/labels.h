/* Finds room for the labels of a chart's points. A chart is as wide as the screen allows while its
 * text keeps its size, so a label must fit at every width. */
#pragma once

#include "base/text.h"

/* A chart's plotting area, in pixels. */
typedef struct Area {
    double least_width, most_width;
    double height;
    double level; /* from the top, of a line that labels keep off; 0 for none */
} Area;

/* A point that is drawn with a symbol. */
typedef struct Spot {
    double x;           /* a share of the width */
    double y;           /* in pixels from the top */
    double label_width; /* in pixels; 0 without a label */

    /* Where the label goes, if there is room. Its left end is this far from the point. */
    bool has_room;
    double right, down;
} Spot;

/* Places labels in order, inside the area and clear of every spot and of each other. */
void eh_place_labels(Area area, Spot *spots, size_t count);
