#include "render/pens/labels.h"

#include <math.h>

/* In pixels. */
enum {
    RADIUS = 8, /* of a symbol and its ring */
    GAP = 12,   /* between a point and its label */
    LINE = 15,
    STEP = 8,     /* between the heights that are tried */
    OVERHANG = 14 /* how far a label may reach above the area, or to its right */
};

/* It hangs from a share of the width; its sides are pixels from there. */
typedef struct Box {
    double x;
    double left, right, top, bottom;
} Box;

static Box symbol_box(const Spot *spot) {
    return (Box){.x = spot->x,
                 .left = -RADIUS,
                 .right = RADIUS,
                 .top = spot->y - RADIUS,
                 .bottom = spot->y + RADIUS};
}

static Box label_box(const Spot *spot) {
    double top = spot->y + spot->down - LINE / 2.0;
    return (Box){.x = spot->x,
                 .left = spot->right,
                 .right = spot->right + spot->label_width,
                 .top = top,
                 .bottom = top + LINE};
}

/* What holds at the least and the most width holds between them. */
static bool stays_left_of(Area area, Box box, Box other) {
    double apart = other.x - box.x;
    return box.right - other.left <= fmin(apart * area.least_width, apart * area.most_width);
}

static bool may_touch(Area area, Box a, Box b) {
    if (a.bottom <= b.top || b.bottom <= a.top)
        return false;
    return !stays_left_of(area, a, b) && !stays_left_of(area, b, a);
}

static bool is_inside(Area area, Box box) {
    double x = box.x * area.least_width;
    return x + box.left >= 0 && x + box.right <= area.least_width + OVERHANG &&
           box.top >= -OVERHANG && box.bottom <= area.height;
}

static bool is_free(Area area, Box box, const Spot *spots, size_t count) {
    bool is_struck_out = area.level > 0 && box.top < area.level && area.level < box.bottom;
    if (is_struck_out || !is_inside(area, box))
        return false;

    for (size_t i = 0; i < count; i++) {
        if (may_touch(area, box, symbol_box(&spots[i])))
            return false;
        if (spots[i].has_room && may_touch(area, box, label_box(&spots[i])))
            return false;
    }
    return true;
}

/* Tries each side of the point and then its middle, ever further above and below it. */
static void place(Area area, Spot *spot, const Spot *spots, size_t count) {
    double x = spot->x * area.least_width;
    double width = spot->label_width;
    double centred = fmax(-x, fmin(-width / 2, area.least_width - x - width));
    const double starts[] = {GAP, -GAP - width, centred};

    for (int distance = 0; distance < area.height; distance += STEP) {
        for (size_t i = 0; i < 2 * EH_LENGTH(starts); i++) {
            spot->right = starts[i / 2];
            spot->down = i % 2 ? distance : -distance;
            spot->has_room = is_free(area, label_box(spot), spots, count);
            if (spot->has_room)
                return;
        }
    }
}

void eh_place_labels(Area area, Spot *spots, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (spots[i].label_width > 0)
            place(area, &spots[i], spots, count);
}
