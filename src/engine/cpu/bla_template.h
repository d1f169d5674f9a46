/* The sweeps of perturb.h that take a BLA step. Include an ops_*.h first. */
#ifndef ENGINE_CPU_BLA_TEMPLATE_H
#define ENGINE_CPU_BLA_TEMPLATE_H

#include "engine/cpu/pixel_lanes.h"
#include "engine/cpu/scaled_step.h"

/* A step is one long chain of work, so two vectors take it side by side. */
#define EACH_BLA_CHAIN(DO) DO(0) DO(1)

/* How a step holds z: as it is, with an exponent for each pixel, or with one for all. */
enum form { FORM_PLAIN, FORM_FLOATEXP, FORM_SCALED };

ALWAYS_INLINE void load_in_form(const struct pixel_list *pixels, size_t at, vec *x, vec *y,
                                vec *exponent, struct scaling scaling, enum form form)
{
    load_numbers(pixels->z, at, x, y, exponent, form == FORM_FLOATEXP);
    if (form == FORM_SCALED)
        scale_by(x, y,
                 vec_sub(vec_load(pixels->z.exponent + at), vec_splat((double)scaling.before)));
}

/* As store_z(). In the scaled form, the size is that of the scaled z. */
ALWAYS_INLINE vec store_from_form(const struct pixel_list *pixels, size_t at, vec x, vec y,
                                  vec exponent, mask real, bool is_whole, struct scaling scaling,
                                  enum form form)
{
    if (form != FORM_SCALED)
        return store_z(pixels, at, x, y, exponent, real, is_whole, form == FORM_FLOATEXP);
    const vec size = vec_rough_norm(x, y);
    const mask is_small =
        vec_less(size, vec_splat(power_of_two(LEAST_PLAIN_LEVEL - scaling.after)));
    const vec scale = vec_select(is_small, vec_splat(1), vec_splat(power_of_two(scaling.after)));
    exponent = vec_select(is_small, vec_splat((double)scaling.after), vec_splat(0));
    store_numbers(pixels->z, at, vec_mul(x, scale), vec_mul(y, scale), exponent, real, is_whole,
                  true);
    return size;
}

/* Can the step's term in c change a bit of any z? With a fold, one part of z may be far smaller
 * than the other and still matter. Without, the margin is a double's 53 bits twice over, and 54 for
 * the size of c. */
ALWAYS_INLINE bool feels_c(const struct bla_step *bla, int64_t lowest, struct stepper stepper)
{
    enum { MARGIN = 160 };
    return !stepper.is_short || !is_conformal(stepper) ||
           bla->b.exponent + MARGIN > bla->a.exponent + level_of_w(lowest, bla, stepper.degree);
}

/* The stages of apply_bla(). */
#define START(k)                                                                   \
    vec x##k, y##k, exponent##k;                                                   \
    load_in_form(&pixels, CHAIN(0, k), &x##k, &y##k, &exponent##k, scaling, form); \
    const mask uses_series##k = series_lanes(x##k, y##k, exponent##k, &terms, is_floatexp);
#define OPERATE(k)                                                                       \
    if (i > 0 && is_floatexp)                                                            \
        normalise(&x##k, &y##k, &exponent##k);                                           \
    operate_on_offset(&x##k, &y##k, &exponent##k, operands[i], operation_at(stepper, i), \
                      is_floatexp);
#define OR_USES_SERIES(k) | mask_bits(uses_series##k)
#define SERIES(k) \
    apply_series(&x##k, &y##k, x##k, y##k, exponent##k, uses_series##k, &terms, false, is_floatexp);
#define WITH_C(k)                                                                   \
    apply_coefficients(&x##k, &y##k, &exponent##k, vec_load(CHAIN(pixels.c_re, k)), \
                       vec_load(CHAIN(pixels.c_im, k)), &terms, is_floatexp);
#define WITHOUT_C(k) transform(&x##k, &y##k, terms.a.matrix);
#define END(k)                                                                                  \
    widen_bounds(&least, &most,                                                                 \
                 store_from_form(&pixels, CHAIN(0, k), x##k, y##k, exponent##k, real, is_whole, \
                                 scaling, form),                                                \
                 real, is_whole, is_floatexp);
#define APPLY(EACH)                                       \
    EACH(START)                                           \
    for (int i = 0; i < stepper.length; i++) {            \
        EACH(OPERATE)                                     \
    }                                                     \
    if (terms.needs_series && (0 EACH(OR_USES_SERIES))) { \
        EACH(SERIES)                                      \
    }                                                     \
    if (needs_c) {                                        \
        EACH(WITH_C)                                      \
    } else {                                              \
        EACH(WITHOUT_C)                                   \
    }                                                     \
    EACH(END)

ALWAYS_INLINE void bla_range(struct pixel_list pixels, struct pixel_range *shared,
                             const struct bla_step *bla, struct scaling scaling, enum form form,
                             struct stepper stepper)
{
    const struct pixel_range range = *shared;
    const bool is_floatexp = form == FORM_FLOATEXP;
    const bool needs_c = is_floatexp || feels_c(bla, range.lowest - scaling.before, stepper);
    const struct bla_terms terms =
        bla_terms_of(bla, range.highest - scaling.before, stepper, is_floatexp);
    struct operand operands[MOST_OPERATIONS];
    operands[0] = terms.first;
    for (int i = 1; i < stepper.length; i++)
        operands[i] = later_operand(stepper, i, is_floatexp);

    vec least = vec_splat(HUGE_VAL), most = vec_splat(-HUGE_VAL);
    size_t at = range.first;
    for (; at + GROUP_OF(EACH_BLA_CHAIN) <= range.end; at += GROUP_OF(EACH_BLA_CHAIN)) {
        const mask real = mask_of_all();
        const bool is_whole = true;
        APPLY(EACH_BLA_CHAIN)
    }
    for (; at < range.end; at += vec_lanes()) {
        const mask real = mask_before(at, range.end);
        const bool is_whole = false;
        APPLY(ONE_CHAIN)
    }
    set_levels(shared, least, most, is_floatexp);
    shared->lowest += scaling.after;
    shared->highest += scaling.after;
}

#undef START
#undef OPERATE
#undef OR_USES_SERIES
#undef SERIES
#undef WITH_C
#undef WITHOUT_C
#undef END
#undef APPLY

ISA_FUNCTION void ISA(apply_bla)(const struct pixel_list *pixels, struct pixel_range *range,
                                 const struct bla_step *bla, struct stepper stepper)
{
    KEEP_FRAME();
    const struct scaling none = {0};
    if (!range->is_floatexp) {
        WITH_STEPPER(stepper, bla_range, *pixels, range, bla, none, FORM_PLAIN);
    } else if (stepper.is_short && is_worth_scaling(range, bla, stepper.degree)) {
        const struct scaling scaling = scaling_of(range, bla, stepper.degree);
        const struct bla_step scaled = scaled_step(bla, scaling, stepper.degree);
        WITH_STEPPER(stepper, bla_range, *pixels, range, &scaled, scaling, FORM_SCALED);
    } else {
        WITH_STEPPER(stepper, bla_range, *pixels, range, bla, none, FORM_FLOATEXP);
    }
}

ALWAYS_INLINE void bla_derivative_range(struct pixel_list pixels, struct pixel_range range,
                                        const struct bla_step *bla, size_t which,
                                        struct stepper stepper)
{
    const struct bla_terms terms = bla_terms_of(bla, range.highest, stepper, range.is_floatexp);
    const struct floatexp_array derivatives = pixels.derivatives[which];
    const struct point direction = change_of_c(&pixels, which);
    for (size_t at = range.first; at < range.end; at += vec_lanes()) {
        vec x, y, exponent, dx, dy, d_exponent;
        load_numbers(pixels.z, at, &x, &y, &exponent, range.is_floatexp);
        load_numbers(derivatives, at, &dx, &dy, &d_exponent, range.is_floatexp);
        apply_bla_to_derivative(&dx, &dy, &d_exponent, x, y, exponent, direction, &terms, stepper,
                                range.is_floatexp);
        store_numbers(derivatives, at, dx, dy, d_exponent, mask_before(at, range.end), false, true);
    }
}

ISA_FUNCTION void ISA(apply_bla_to_derivatives)(const struct pixel_list *pixels,
                                                const struct pixel_range *range,
                                                const struct bla_step *bla, struct stepper stepper,
                                                size_t which)
{
    KEEP_FRAME();
    WITH_STEPPER(stepper, bla_derivative_range, *pixels, *range, bla, which);
}

#endif
