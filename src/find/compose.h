/* Seeded ways to frame a discovery. Each starts from a 16:9 view that is centred on the subject,
 * and changes its zoom and rotation. */
#ifndef FIND_COMPOSE_H
#define FIND_COMPOSE_H

#include "find/pattern.h"
#include "find/random.h"

struct composition {
    struct floatexp_complex offset; /* by which the view's centre is still to be moved */
    struct point reach; /* half the sides of what any shape of picture must show, in heights */
    bool is_upright;    /* it must not be laid on its side */
};

struct composition compose_pattern(struct random *random, const struct pattern *pattern,
                                   struct view *view);

/* For a spiral, or a doubled one. */
struct composition compose_spiral(struct random *random, struct view *view);

/* The view frames the minibrot, which is upright. */
struct composition compose_minibrot(struct random *random, const struct formula *formula,
                                    struct view *view);

/* Makes the composed view suit the size of `picture`, and also its rotation if that is kept. A tall
 * picture takes the composition on its side. */
void composition_suit(const struct composition *composition, const struct view *picture,
                      bool keeps_rotation, struct view *view);

#endif
