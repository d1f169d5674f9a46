/* The search for the cycle that attracts one orbit, at any depth and for any formula.
 *
 * It *seeks* along the orbit for a return to a marked point, at first z(0), that is clearly nearer
 * than any before. The steps since the mark are then tried as a period: Newton's method *solves*
 * for the cycle, by going round it. If that cycle attracts, each prime factor is tried out of its
 * period.
 *
 * The search iterates nothing itself. It asks for one *leg* of the orbit at a time. */
#ifndef ENGINE_CPU_PERIOD_SEARCH_H
#define ENGINE_CPU_PERIOD_SEARCH_H

#include "numeric/matrix.h"

/* What is the same for all the orbits of a view. */
struct search_rule {
    int64_t limit;
    int cycle_length; /* of the formula; a period is a multiple of it */
    bool moves_mark;  /* at ever longer intervals, for where the cycle need not pass near z(0) */
};

struct orbit_point {
    struct floatexp_complex z;
    int64_t n;
};

enum search_stage { SEARCH_SEEKING, SEARCH_SOLVING, SEARCH_FOUND, SEARCH_ESCAPED, SEARCH_RAN_OUT };

struct period_search {
    /* The next leg starts here, and should end by the count `due`. While the search is seeking, it
     * must also end at any return within `nearest` of the mark. */
    enum search_stage stage;
    struct orbit_point at, mark;
    int64_t due;
    struct floatexp nearest;

    struct orbit_point paused; /* where seeking goes on if a period fails */
    int64_t next_move;         /* of the mark */

    /* Of the present round of Newton's method, whose period is `due`. */
    int round;
    struct floatexp_complex guess;
    struct floatexp_matrix jacobian; /* so far */
    struct matrix last_jacobian;     /* of the round before */

    /* The best cycle so far; its period is 0 while there is none. */
    int64_t period, factor; /* the least that may still divide it */
    struct floatexp_complex point;
    double multiplier;
};

struct period_search search_start(const struct search_rule *rule, struct floatexp_complex z);

static inline bool search_is_over(const struct period_search *search)
{
    return search->stage >= SEARCH_FOUND;
}

/* How a leg ended. It may have stopped short of `due`, or a little past it. */
struct leg_end {
    bool has_escaped;
    struct orbit_point at;
    struct floatexp_matrix jacobian; /* of its end by its start; only for solving */
};

void search_take_leg(struct period_search *search, const struct search_rule *rule,
                     const struct leg_end *end);

#endif
