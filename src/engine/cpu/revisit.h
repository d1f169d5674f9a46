/* The second pass over a batch whose counts are known: the tails of the orbits that escaped, and
 * the cycles that attract the others. */
#ifndef ENGINE_CPU_REVISIT_H
#define ENGINE_CPU_REVISIT_H

#include "engine/backend.h"
#include "engine/cpu/pixels.h"

/* One thread's working memory. It starts as all zeros. */
struct revisit_scratch {
    struct orbit_list orbits, chosen;
    struct samples ends; /* where a deep view's pixels write their results again, unread */
    struct deep_scratch deep;
    struct trail *trail;
    void *memory;
};

/* Allocates it, unless that has been done. Returns false if memory runs out. */
bool revisit_scratch_reserve(struct revisit_scratch *scratch, size_t capacity);
void revisit_scratch_free(struct revisit_scratch *scratch);

struct revisit {
    const struct cpu_routines *routines;
    const struct plan *plan;
    struct samples *samples;
    const struct samples *inner; /* those of the plan's inner one, if it has one */
    struct revisit_scratch *scratch;
    const struct control *control;
};

static inline struct point julia_constant(const struct formula *formula)
{
    return point_at(formula->julia_re.value, formula->julia_im.value);
}

/* Once cancelled, these return early. */
void find_tails(const struct revisit *revisit, float steepest);
void find_attractors(const struct revisit *revisit);

#endif
