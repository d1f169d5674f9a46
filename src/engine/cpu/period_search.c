#include "engine/cpu/period_search.h"

/* A return must be this much nearer than the last. An orbit that creeps towards a cycle would
 * otherwise have every period tried. */
static const double NEARER = 0.75;

/* How near the first return must be: to z(0), and to a later mark, by when the orbit has had time
 * to approach its cycle. Chaotic orbits would otherwise have many periods tried. */
static const double ANY_RETURN = 256, NEAR_RETURN = 0x1p-7;

/* Cycles of the formula before the mark first moves. */
enum { FIRST_MOVE = 64 };

/* Newton's method takes about five rounds. It has settled once the derivative round the cycle
 * changes by less than SETTLED_JACOBIAN, and the point only beyond its first SETTLED_BITS. */
enum { MOST_ROUNDS = 16, SETTLED_BITS = 4 };
static const double SETTLED_JACOBIAN = 0x1p-10;

/* From a derivative of more than 2^this, it would only wander. */
enum { LARGEST_JACOBIAN_EXPONENT = 4 };

/* Nearer to 1, rounding would decide whether a cycle attracts. */
static const double LARGEST_MULTIPLIER = 1 - 0x1p-20;

static void seek_from(struct period_search *search, const struct search_rule *rule,
                      struct orbit_point from)
{
    search->stage = from.n < rule->limit ? SEARCH_SEEKING : SEARCH_RAN_OUT;
    search->at = from;
    if (from.n >= search->next_move) {
        search->mark = from;
        search->nearest = floatexp_make(from.n == 0 ? ANY_RETURN : NEAR_RETURN, 0);
        search->next_move =
            rule->moves_mark ? 2 * from.n + (int64_t)FIRST_MOVE * rule->cycle_length : INT64_MAX;
    }
    search->due = search->next_move < rule->limit ? search->next_move : rule->limit;
}

struct period_search search_start(const struct search_rule *rule, struct floatexp_complex z)
{
    struct period_search search = {0};
    seek_from(&search, rule, (struct orbit_point){.z = z});
    return search;
}

static void start_round(struct period_search *search, struct floatexp_complex guess)
{
    search->stage = SEARCH_SOLVING;
    search->guess = guess;
    search->at = (struct orbit_point){.z = guess};
    search->jacobian = floatexp_matrix_make(matrix_of(point_at(1, 0)), 0);
}

static void try_period(struct period_search *search, int64_t period, struct floatexp_complex guess)
{
    search->due = period;
    search->round = 0;
    start_round(search, guess);
}

/* The least prime factor of `number` from `least` up, or 0. */
static int64_t next_prime_factor(int64_t number, int64_t least)
{
    for (int64_t factor = 2; factor * factor <= number; factor += 1 + (factor > 2)) {
        if (number % factor == 0 && factor >= least)
            return factor;
        while (number % factor == 0)
            number /= factor;
    }
    return number >= least ? number : 0;
}

static void try_shorter_period(struct period_search *search, const struct search_rule *rule)
{
    search->factor = next_prime_factor(search->period / rule->cycle_length, search->factor);
    if (search->factor)
        try_period(search, search->period / search->factor, search->point);
    else
        search->stage = SEARCH_FOUND;
}

static void give_up_period(struct period_search *search, const struct search_rule *rule)
{
    if (search->period == 0) {
        seek_from(search, rule, search->paused);
        return;
    }
    search->factor++;
    try_shorter_period(search, rule);
}

static void keep_cycle(struct period_search *search, const struct search_rule *rule,
                       double multiplier)
{
    if (search->period == 0)
        search->factor = 2;
    search->period = search->due;
    search->point = search->guess;
    search->multiplier = multiplier;
    try_shorter_period(search, rule);
}

/* The size of its larger eigenvalue. For a complex derivative, that is its modulus. */
static double spectral_radius(struct matrix m)
{
    const double half_trace = (m.right.re + m.up.im) / 2, determinant = matrix_determinant(m);
    const double discriminant = half_trace * half_trace - determinant;
    return discriminant > 0 ? fabs(half_trace) + sqrt(discriminant) : sqrt(determinant);
}

static bool is_small_beside(struct floatexp_complex change, struct floatexp_complex z)
{
    return change.exponent == ZERO_EXPONENT || change.exponent <= z.exponent - SETTLED_BITS;
}

static void end_round(struct period_search *search, const struct search_rule *rule)
{
    const struct floatexp_complex gap = complex_subtract(search->at.z, search->guess);
    /* A divisor of a true period closes the cycle from the start. */
    const bool may_close = search->period == 0 || is_small_beside(gap, search->guess);
    if (!may_close || search->jacobian.exponent >= LARGEST_JACOBIAN_EXPONENT) {
        give_up_period(search, rule);
        return;
    }
    const struct matrix jacobian =
        matrix_scale(search->jacobian.matrix, power_of_two(search->jacobian.exponent));
    const struct matrix negated = matrix_scale(jacobian, -1);
    const struct floatexp_matrix slope = {.matrix = matrix_add(matrix_of(point_at(1, 0)), negated)};
    const struct floatexp_complex change = floatexp_matrix_solve(slope, gap);
    const bool has_settled =
        search->round > 0 && is_small_beside(change, search->guess) &&
        matrix_norm(matrix_add(search->last_jacobian, negated)) < SETTLED_JACOBIAN;
    search->last_jacobian = jacobian;
    search->round++;
    start_round(search, complex_add(search->guess, change));
    if (has_settled && spectral_radius(jacobian) < LARGEST_MULTIPLIER)
        keep_cycle(search, rule, spectral_radius(jacobian));
    else if (has_settled || search->round == MOST_ROUNDS || search->guess.exponent > 8)
        give_up_period(search, rule);
}

static void note_return(struct period_search *search, const struct search_rule *rule)
{
    const int64_t steps = search->at.n - search->mark.n;
    const struct floatexp distance = complex_abs(complex_subtract(search->at.z, search->mark.z));
    if (steps % rule->cycle_length != 0 || !floatexp_is_less(distance, search->nearest)) {
        seek_from(search, rule, search->at);
        return;
    }
    search->nearest = floatexp_scale(distance, NEARER);
    search->paused = search->at;
    try_period(search, steps, search->at.z);
}

void search_take_leg(struct period_search *search, const struct search_rule *rule,
                     const struct leg_end *end)
{
    search->at = end->at;
    if (search->stage == SEARCH_SEEKING) {
        if (end->has_escaped)
            search->stage = SEARCH_ESCAPED;
        else
            note_return(search, rule);
        return;
    }
    if (end->has_escaped || end->at.n > search->due) {
        give_up_period(search, rule);
        return;
    }
    search->jacobian = floatexp_matrix_multiply(end->jacobian, search->jacobian);
    if (end->at.n == search->due)
        end_round(search, rule);
}
