/* Plain MPFR iteration of every formula, which shares only the chains' data with the renderer. */
#ifndef SUPPORT_EXACT_H
#define SUPPORT_EXACT_H

#include "support/support.h"

enum { UNSETTLED = -2 };

/* The exact count of a pixel of the scene's region, in reading order, or UNSETTLED if that differs
 * 1/100 of a pixel away. Only in a build with MPFR. */
int64_t settled_count(const struct scene *scene, size_t pixel);

/* The end of the orbit of a point that is so many pixels from that one. */
struct exact_tail {
    int64_t count;
    struct point c, points[TAIL_LENGTH]; /* z(n) is at n mod the length */
};

struct exact_tail exact_tail(const struct scene *scene, size_t pixel, double right, double up);

/* The cycle that the pixel's orbit has fallen into by the limit. Its period is 0 if it escapes, and
 * UNSETTLED if it has yet to repeat. */
struct exact_cycle {
    int64_t period;
    double multiplier;
};

struct exact_cycle exact_cycle(const struct scene *scene, size_t pixel);

#endif
