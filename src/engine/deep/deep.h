/* Views too deep for doubles, by perturbation. docs/engine.md explains the method. */
#ifndef ENGINE_DEEP_DEEP_H
#define ENGINE_DEEP_DEEP_H

#include "engine/deep/anchors.h"
#include "engine/deep/transform.h"

/* Would plain doubles be wrong? The iteration limit may be 0, where it is not known yet. */
bool needs_perturbation(const struct view *view, const struct formula *formula, int64_t limit);

/* The deep part of a plan. */
struct deep_view {
    /* Pixels start on the first table's reference. They are rebased to the start of an orbit of 0,
     * which is later[phase] for the step that they take next. Except in a Julia set, later[0] is
     * the first. All are NULL if all is inside, unless cycles are wanted. */
    struct bla_table *first, *later[LONGEST_CYCLE];
    int64_t unit;        /* samples are offsets from the anchor, in units of 2^unit */
    struct point origin; /* the view's centre, as such an offset */
    bool is_extended;    /* may offsets need more exponent than a double has? */
    bool is_all_inside;
    int64_t reference_length, search_limit; /* as in plan_facts */
    struct transform transform;
};

struct deep_view *deep_open(struct anchor_cache *cache, const struct view *view,
                            const struct escape_rule *rule, const struct control *control,
                            struct error *error);
void deep_close(struct deep_view *deep); /* takes NULL too */

#endif
