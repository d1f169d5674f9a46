/* A trail holds a few steps of a few orbits, for a texture's terms to be made from. */
#ifndef ENGINE_CPU_TRAIL_H
#define ENGINE_CPU_TRAIL_H

#include "engine/cpu/marks.h"
#include "engine/shared/bla_node.h"
#include "engine/texture.h"
#include "numeric/clamp.h"

/* So many orbits fit in the level-1 cache. A row has room for the widest group of vectors, and a
 * little more, so that rows do not all fall in the same sets of that cache. */
enum { TRAIL_WIDTH = 48, TRAIL_ROOM = 4 * MOST_LANES + 8 };
#define EACH_RECORDED_CHAIN(DO) DO(0) DO(1) DO(2) DO(3)

/* Row n holds z after n + 1 steps. A point that is huge or NaN adds nothing to a texture. */
struct trail {
    double x[LONGEST_LEAF][TRAIL_ROOM], y[LONGEST_LEAF][TRAIL_ROOM];
};

/* The age over which a sum's weights are spread. That of a short orbit is a little more than its
 * smooth count, so that its first points have some weight. */
ALWAYS_INLINE float tail_span(double count, float fraction)
{
    enum { SPARE_AGE = 8 };
    return at_most(at_least((float)count + fraction, 0) + SPARE_AGE, TAIL_LENGTH);
}

/* What is known of each of those orbits. */
struct trail_orbits {
    /* Its smooth count, less the steps that it had taken before the trail. */
    _Alignas(CACHE_LINE) float age[TRAIL_WIDTH];
    float per_span[TRAIL_WIDTH]; /* 1 / tail_span() */
    float c_re[TRAIL_WIDTH], c_im[TRAIL_WIDTH], c_size[TRAIL_WIDTH];
    float value[TRAIL_WIDTH]; /* of its texture so far; 0 at first */
    size_t count;
};

/* Takes so many rows into the values, and makes the orbits that much older. */
void add_trail(struct texture texture, const struct trail *trail, int64_t steps,
               struct trail_orbits *orbits);

/* Makes the samples' values final, once their whole tails have been added. */
void finish_tails(struct texture texture, const double *counts, const float *fractions,
                  size_t length, float *values);

#endif
