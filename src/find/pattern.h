/* The outline of an embedded Julia set, or of a morphing of one, as a cloud of its points. It tells
 * where to go next and how to frame the result, with no need to render anything. For z^2 + c. */
#ifndef FIND_PATTERN_H
#define FIND_PATTERN_H

#include "engine.h"

enum { PATTERN_POINTS = 510 }; /* 2 + 4 + ... + 256: eight generations of spirals */

/* The centres of its spirals, the largest first, as offsets from its own centre. */
struct pattern {
    struct floatexp_complex points[PATTERN_POINTS];
    bool is_curly; /* they are wound tightly enough to be a subject */
};

/* The Julia set of k, multiplied by `unit`. */
void pattern_of_julia_set(struct pattern *pattern, struct floatexp_complex k,
                          struct floatexp_complex unit);

/* What it becomes on the way to a minibrot of this complex size at `nucleus`: two copies, joined
 * there. */
void pattern_double(struct pattern *pattern, struct floatexp_complex nucleus,
                    struct floatexp_complex size);

/* The point that is farthest from its centre, and how far. */
struct floatexp_complex pattern_tip(const struct pattern *pattern);
struct floatexp pattern_radius(const struct pattern *pattern);

/* Across the line through its tips, as a share of its length. */
double pattern_breadth(const struct pattern *pattern);

/* How far it extends across the view and up it, from the centre and in heights. */
struct point pattern_reach(const struct pattern *pattern, const struct view *view);

/* Sets the rotation at which it looks largest in the view, or else lies most level, and the zoom at
 * which it then just fits. */
void pattern_frame(const struct pattern *pattern, bool lies_level, struct view *view);

#endif
