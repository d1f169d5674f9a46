/* The leaves of the BLA tree, where no step is skipped and pixels escape. */
#ifndef ENGINE_CPU_LEAVES_H
#define ENGINE_CPU_LEAVES_H

#include "engine/cpu/run.h"

/* The `start` of a slot whose pixel has ended. It is past any limit, so a review drops it. */
#define VACATED HUGE_VAL

/* So many exact steps from the node's start. */
struct leaf leaf_at(const struct deep_run *run, const struct bla_node *node, int64_t steps);

/* Takes a cohort through those. */
void iterate_leaf(struct deep_run *run, struct pixel_range *cohort, const struct bla_node *node,
                  int64_t steps);

#endif
