/* Seeded chains of finds, each of which leads from the whole set to a composed view. Depths are in
 * bits of zoom. */
#ifndef FIND_CHAIN_H
#define FIND_CHAIN_H

#include "find/compose.h"
#include "find/search.h"

struct discovery {
    struct scene scene;
    struct random random;
    const struct control *control;
    struct error *error;
    struct floatexp zoom;        /* that was asked for */
    int64_t shallowest, deepest; /* that it may end at */
    int64_t longest_period;      /* that is cheap enough to find and to render */
    struct found found;          /* last */
    struct root root;            /* likewise */
    struct pattern *pattern;
    struct composition composition;
    uint64_t steps;   /* of all its searches */
    int noisy_points; /* that were passed over */
};

/* Has the formula embedded Julia sets that can be reached in good time at this depth? */
bool can_morph(const struct formula *formula, int64_t depth);

/* Each returns false if the chain has broken off; another may then be tried. */
bool discover_by_morphing(struct discovery *discovery);
bool discover_by_spiral(struct discovery *discovery, enum find_target target);

#endif
