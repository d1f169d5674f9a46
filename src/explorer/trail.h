/* The views that the user has been through, and the steps from each to the next. */
#ifndef EXPLORER_TRAIL_H
#define EXPLORER_TRAIL_H

#include "options.h"

/* Where one view lies within another: its centre, in widths rightwards and heights downwards from
 * the other's, and its size against the other's. */
struct placement {
    double x, y, size;
};

static const struct placement SAME_PLACEMENT = {.x = 0, .y = 0, .size = 1};

/* Where a view lies within a first, if it lies at `inner` within a second that lies at `outer`. */
static inline struct placement placement_within(struct placement outer, struct placement inner)
{
    return (struct placement){.x = outer.x + inner.x * outer.size,
                              .y = outer.y + inner.y * outer.size,
                              .size = outer.size * inner.size};
}

static inline struct placement placement_reversed(struct placement placement)
{
    return (struct placement){.x = -placement.x / placement.size,
                              .y = -placement.y / placement.size,
                              .size = 1 / placement.size};
}

enum step { STEP_MOVE, STEP_JUMP, STEP_RECOLOR };

struct stop {
    struct scene scene;
    uint64_t place;             /* a number that changes with all but the look */
    int64_t period;             /* of the last minibrot found, or 0 */
    enum step step;             /* that led here */
    struct placement placement; /* within the stop before; the same one unless it was a move */
};

/* It starts as its job and zeros, and gets its first stop by a jump. */
struct trail {
    const struct job *job; /* which every move must leave possible */
    struct stop *stops;
    size_t length;
    uint64_t places;
};

void trail_free(struct trail *trail);

static inline const struct stop *trail_end(const struct trail *trail)
{
    return &trail->stops[trail->length - 1];
}

/* Each of these adds a stop, or fails and leaves the trail as it was. */
bool trail_move(struct trail *trail, struct placement placement, struct error *error);
bool trail_jump(struct trail *trail, const struct scene *scene, int64_t period,
                struct error *error);
bool trail_switch_julia_set(struct trail *trail, struct error *error);
void trail_change_look(struct trail *trail, const struct look *look);

/* Gives the last stop the colours that it was shown in, so that whatever is saved has them. */
void trail_keep_fit(struct trail *trail, struct stored_fit fit);

/* Removes the last stop, which must not be the only one. */
void trail_undo(struct trail *trail);

#endif
