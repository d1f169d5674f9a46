#include "support/exact.h"

#ifndef WITHOUT_MPFR
#include <mpfr.h>

#include "engine/formula/chain.h"

struct exact {
    mpfr_t re, im;
};

/* z *= by, which may be z. */
static void multiply(struct exact *z, const struct exact *by, mpfr_t spare)
{
    mpfr_fmms(spare, z->re, by->re, z->im, by->im, MPFR_RNDN);
    mpfr_fmma(z->im, z->re, by->im, z->im, by->re, MPFR_RNDN);
    mpfr_swap(z->re, spare);
}

static void raise_to(struct exact *z, const struct exact *base, int power, mpfr_t spare)
{
    if (power == 1)
        return;
    raise_to(z, base, power / 2, spare);
    multiply(z, z, spare);
    if (power % 2)
        multiply(z, base, spare);
}

static void fold_part(mpfr_t part, enum part_fold how)
{
    if (how & PART_ABS)
        mpfr_abs(part, part, MPFR_RNDN);
    if (how & PART_NEGATED)
        mpfr_neg(part, part, MPFR_RNDN);
}

static void operate(struct exact *z, struct operation operation, int given_power,
                    struct exact *other, mpfr_t spare)
{
    fold_part(z->re, fold_of_re(operation));
    fold_part(z->im, fold_of_im(operation));
    if (operation.is_power) {
        mpfr_set(other->re, z->re, MPFR_RNDN);
        mpfr_set(other->im, z->im, MPFR_RNDN);
        raise_to(z, other, operation.power == GIVEN_POWER ? given_power : operation.power, spare);
    } else if (operation.factor.re != 1 || operation.factor.im != 0) {
        mpfr_set_d(other->re, operation.factor.re, MPFR_RNDN);
        mpfr_set_d(other->im, operation.factor.im, MPFR_RNDN);
        multiply(z, other, spare);
    }
}

static void add_decimal(mpfr_t sum, const struct decimal *number, mpfr_t spare)
{
    mpfr_strtofr(spare, number->text, NULL, 10, MPFR_RNDN);
    mpfr_add(sum, sum, spare, MPFR_RNDN);
}

/* The point at `right` and `up` pixels from the centre, after any flip. */
static void place(struct exact *point, const struct view *view, double right, double up,
                  mpfr_t spare)
{
    const double tilt = view->stretch_angle * M_PI / 180,
                 angle = tilt + view->rotation * M_PI / 180;
    const double factor = view->stretch == 0 ? 1 : view->stretch;
    const double along = (right * cos(tilt) + up * sin(tilt)) * factor;
    const double across = (up * cos(tilt) - right * sin(tilt)) / factor;
    const double step = 4 / (view->zoom.mantissa * view->height);
    mpfr_set_d(point->re, step * (along * cos(angle) - across * sin(angle)), MPFR_RNDN);
    mpfr_set_d(point->im, step * (along * sin(angle) + across * cos(angle)), MPFR_RNDN);
    mpfr_div_2si(point->re, point->re, view->zoom.exponent, MPFR_RNDN);
    mpfr_div_2si(point->im, point->im, view->zoom.exponent, MPFR_RNDN);
    add_decimal(point->re, &view->centre_re, spare);
    add_decimal(point->im, &view->centre_im, spare);
}

struct exact_orbit {
    const struct formula *formula;
    struct exact z, c, base;
    mpfr_t spare;
    int64_t n;
};

static void start_orbit(struct exact_orbit *orbit, const struct scene *scene, struct point at)
{
    const struct formula *formula = orbit->formula = &scene->formula;
    const bool is_julia = formula->is_julia;
    /* A Julia set's orbit may raise the whole view to the power before c is added. */
    const int64_t bits =
        (llabs(scene->view.zoom.exponent) + 20) * (is_julia ? formula_highest_degree(formula) : 1) +
        128;
    struct exact *z = &orbit->z, *c = &orbit->c;
    mpfr_inits2(bits, z->re, z->im, c->re, c->im, orbit->base.re, orbit->base.im, orbit->spare,
                (mpfr_ptr)NULL);
    place(is_julia ? z : c, &scene->view, at.re, at.im, orbit->spare);
    mpfr_set_zero(is_julia ? c->re : z->re, 1);
    mpfr_set_zero(is_julia ? c->im : z->im, 1);
    if (is_julia) {
        add_decimal(c->re, &formula->julia_re, orbit->spare);
        add_decimal(c->im, &formula->julia_im, orbit->spare);
    }
    orbit->n = 0;
}

static void take_step(struct exact_orbit *orbit)
{
    const struct formula *formula = orbit->formula;
    const struct chain *chain = formula->cycle
                                    ? &formula->cycle->steps[orbit->n % formula->cycle->length]
                                    : named_fractal_at(formula->fractal)->chain;
    for (int i = 0; i < chain->length; i++)
        operate(&orbit->z, chain->operations[i], formula->power, &orbit->base, orbit->spare);
    mpfr_add(orbit->z.re, orbit->z.re, orbit->c.re, MPFR_RNDN);
    mpfr_add(orbit->z.im, orbit->z.im, orbit->c.im, MPFR_RNDN);
    orbit->n++;
}

static void end_orbit(struct exact_orbit *orbit)
{
    mpfr_clears(orbit->z.re, orbit->z.im, orbit->c.re, orbit->c.im, orbit->base.re, orbit->base.im,
                orbit->spare, (mpfr_ptr)NULL);
}

static struct point rounded(const struct exact *z)
{
    return point_at(mpfr_get_d(z->re, MPFR_RNDN), mpfr_get_d(z->im, MPFR_RNDN));
}

/* Up to the escape, or to one step past the limit. */
static void follow(struct exact_orbit *orbit, const struct scene *scene, struct exact_tail *tail)
{
    for (; orbit->n <= scene->iterations; take_step(orbit)) {
        const struct point z = tail->points[orbit->n % TAIL_LENGTH] = rounded(&orbit->z);
        if (hypot(z.re, z.im) > scene->bailout)
            break;
    }
    tail->count = orbit->n <= scene->iterations ? orbit->n : -1;
    tail->c = rounded(&orbit->c);
}

static struct point pixel_centre(const struct scene *scene, size_t pixel)
{
    const struct region region = scene_region(scene);
    const size_t x = region.x + pixel % region.width, y = region.y + pixel / region.width;
    return point_at(x + 0.5 - scene->view.width / 2.0,
                    (scene->view.height / 2.0 - y - 0.5) * (scene->view.flip ? -1 : 1));
}

struct exact_tail exact_tail(const struct scene *scene, size_t pixel, double right, double up)
{
    struct exact_orbit orbit;
    struct exact_tail tail;
    const struct point centre = pixel_centre(scene, pixel);
    start_orbit(&orbit, scene, point_at(centre.re + right, centre.im + up));
    follow(&orbit, scene, &tail);
    end_orbit(&orbit);
    return tail;
}

int64_t settled_count(const struct scene *scene, size_t pixel)
{
    const int64_t count = exact_tail(scene, pixel, 0, 0).count;
    const bool is_settled = exact_tail(scene, pixel, 0, 0.01).count == count &&
                            exact_tail(scene, pixel, -0.00866, -0.005).count == count &&
                            exact_tail(scene, pixel, 0.00866, -0.005).count == count;
    return is_settled ? count : UNSETTLED;
}

/* In bits under a zoom's 1 / zoom, the larger part of the difference. */
static int64_t bits_of_agreement(struct exact_orbit *orbit, const struct exact *other,
                                 const struct view *view)
{
    mpfr_sub(orbit->base.re, orbit->z.re, other->re, MPFR_RNDN);
    mpfr_sub(orbit->base.im, orbit->z.im, other->im, MPFR_RNDN);
    mpfr_hypot(orbit->spare, orbit->base.re, orbit->base.im, MPFR_RNDN);
    return mpfr_zero_p(orbit->spare) ? INT32_MAX
                                     : -mpfr_get_exp(orbit->spare) - view->zoom.exponent;
}

struct exact_cycle exact_cycle(const struct scene *scene, size_t pixel)
{
    struct exact_orbit orbit;
    struct exact_tail tail;
    start_orbit(&orbit, scene, pixel_centre(scene, pixel));
    follow(&orbit, scene, &tail);
    struct exact mark;
    mpfr_inits2(mpfr_get_prec(orbit.spare), mark.re, mark.im, (mpfr_ptr)NULL);
    mpfr_set(mark.re, orbit.z.re, MPFR_RNDN);
    mpfr_set(mark.im, orbit.z.im, MPFR_RNDN);
    struct exact_cycle cycle = {.period = tail.count < 0 ? UNSETTLED : 0};
    double log_size = 0;
    for (int64_t steps = 1; tail.count < 0 && steps <= scene->iterations / 8; steps++) {
        const int degree = formula_degree(orbit.formula, orbit.n);
        log_size += log(degree * formula_gain(orbit.formula, orbit.n)) +
                    (degree - 1) * log(point_abs(rounded(&orbit.z)));
        take_step(&orbit);
        const int64_t bits = bits_of_agreement(&orbit, &mark, &scene->view);
        if (steps % formula_cycle_length(orbit.formula) != 0 || bits < 16)
            continue;
        if (bits > 24)
            cycle = (struct exact_cycle){.period = steps, .multiplier = exp(log_size)};
        break;
    }
    mpfr_clears(mark.re, mark.im, (mpfr_ptr)NULL);
    end_orbit(&orbit);
    return cycle;
}
#endif
