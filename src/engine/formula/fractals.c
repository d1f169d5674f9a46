#include "engine/fractals.h"

#include <assert.h>
#include <stdio.h>

#include "engine/formula/reference_step.h"
#include "system.h"

#define POWER_OF(fold) FOLD_AND_RAISE(fold, GIVEN_POWER)

/* Each chain is as cycle_parse() would give it, so that a formula that is typed finds its name. */
static const struct named_fractal FRACTALS[] = {
    [FRACTAL_MANDELBROT] = {.name = "mandelbrot",
                            .summary = "z^power + c",
                            .chain = CHAIN_OF(POWER_OF(FOLD_NONE)),
                            .center = "-0.75,0",
                            .zoom = "1.6"},
    [FRACTAL_JULIA] = {.name = "julia",
                       .summary = "z^power + c from z = the pixel, with a fixed c",
                       .chain = CHAIN_OF(POWER_OF(FOLD_NONE)),
                       .center = "0,0",
                       .zoom = "1.6"},
    [FRACTAL_BURNING_SHIP] = {.name = "burning-ship",
                              .summary = "abs(z)^power + c; upright when flipped",
                              .chain = CHAIN_OF(POWER_OF(FOLD_ABS)),
                              .center = "-0.45,-0.55",
                              .zoom = "1.4"},
    [FRACTAL_TRICORN] = {.name = "tricorn",
                         .summary = "conj(z)^power + c",
                         .chain = CHAIN_OF(POWER_OF(FOLD_CONJUGATE)),
                         .center = "-0.35,0",
                         .zoom = "1.1"},
    {.name = "celtic",
     .summary = "absx(z^power) + c",
     .chain = CHAIN_OF(POWER_OF(FOLD_NONE), FOLD_BY(FOLD_ABS_RE))},
    {.name = "buffalo",
     .summary = "abs(z^power) + c",
     .chain = CHAIN_OF(POWER_OF(FOLD_NONE), FOLD_BY(FOLD_ABS))},
    {.name = "mandelbar-celtic",
     .summary = "absx(conj(z)^power) + c",
     .chain = CHAIN_OF(POWER_OF(FOLD_CONJUGATE), FOLD_BY(FOLD_ABS_RE))},
    {.name = "perpendicular",
     .summary = "conj(absx(z))^power + c",
     .chain = CHAIN_OF(POWER_OF(FOLD_ABS_RE | FOLD_CONJUGATE)),
     .center = "-0.5,0", /* two of its arms are too thin to be measured */
     .zoom = "1.3"},
    {.name = "perpendicular-ship",
     .summary = "conj(absy(z))^power + c",
     .chain = CHAIN_OF(POWER_OF(FOLD_ABS_IM | FOLD_CONJUGATE))},
    {.name = "perpendicular-celtic",
     .summary = "absx(conj(absx(z))^power) + c",
     .chain = CHAIN_OF(POWER_OF(FOLD_ABS_RE | FOLD_CONJUGATE), FOLD_BY(FOLD_ABS_RE))},
    {.name = "perpendicular-buffalo",
     .summary = "absx(conj(absy(z))^power) + c",
     .chain = CHAIN_OF(POWER_OF(FOLD_ABS_IM | FOLD_CONJUGATE), FOLD_BY(FOLD_ABS_RE))},
};

const struct named_fractal *named_fractal_at(size_t index)
{
    return index < COUNT_OF(FRACTALS) ? &FRACTALS[index] : NULL;
}

void formula_copy_cycle(struct formula *formula, struct cycle *storage)
{
    if (!formula->cycle)
        return;
    *storage = *formula->cycle;
    formula->cycle = storage;
}

const struct named_fractal *formula_row(const struct formula *formula)
{
    if (formula->cycle)
        return NULL;
    const bool has_own_name = formula->is_julia && formula->fractal == FRACTAL_MANDELBROT;
    return &FRACTALS[has_own_name ? FRACTAL_JULIA : formula->fractal];
}

void formula_steps(const struct formula *formula, struct cycle *steps)
{
    struct stepper stepper = stepper_of(formula);
    *steps = (struct cycle){.length = stepper.cycle_length};
    for (int phase = 0; phase < steps->length; phase++, stepper = next_stepper(stepper)) {
        steps->steps[phase].length = stepper.length;
        for (int i = 0; i < stepper.length; i++)
            steps->steps[phase].operations[i] = operation_at(stepper, i);
    }
}

bool formula_take_name(struct formula *formula, const struct cycle *steps)
{
    const struct formula typed = {.cycle = steps};
    for (size_t i = 0; i < COUNT_OF(FRACTALS); i++) {
        const struct formula named = {.fractal = (enum fractal)i,
                                      .power = formula_degree(&typed, 0)};
        if (formulas_are_equal(&named, &typed)) {
            formula->fractal = named.fractal;
            formula->power = named.power;
            return true;
        }
    }
    return false;
}

struct stepper stepper_of(const struct formula *formula)
{
    assert((size_t)formula->fractal < COUNT_OF(FRACTALS));
    const bool is_named = !formula->cycle;
    struct stepper cycle = {.cycle_length = is_named ? 1 : formula->cycle->length,
                            .given_power = formula->power,
                            .chains = is_named ? FRACTALS[formula->fractal].chain
                                               : formula->cycle->steps};
    for (int phase = cycle.cycle_length - 1; phase >= 0; phase--) {
        cycle = stepper_in_phase(cycle, phase);
        cycle.highest_degree = (int)larger((size_t)cycle.highest_degree, (size_t)cycle.degree);
        cycle.operand_count = (int)larger((size_t)cycle.operand_count, (size_t)cycle.length - 1);
        for (int i = 0; i < cycle.length; i++)
            cycle.folds |= operation_at(cycle, i).fold;
    }
    const bool is_short = cycle.cycle_length == 1 && cycle.length == 1;
    return is_short ? SHORT_STEPPER(cycle.folds, cycle.degree) : cycle;
}

char *stepper_macros(struct stepper stepper)
{
    struct text text;
    text_open(&text);
    fprintf(text.stream, "-D STEPPER_FIELDS=%d,%d,%d,0,%d,%d,%d,%d -D CHAINS=", stepper.is_short,
            stepper.length, stepper.degree, stepper.cycle_length, stepper.highest_degree,
            stepper.folds, stepper.operand_count);
    for (int phase = 0; phase < stepper.cycle_length; phase++, stepper = next_stepper(stepper)) {
        fprintf(text.stream, "CHAIN(%d,", stepper.length);
        for (int i = 0; i < stepper.length; i++) {
            const struct operation operation = operation_at(stepper, i);
            fprintf(text.stream, "OPERATION(%d,%d,%a,%a)", operation.fold, operation.power,
                    operation.factor.re, operation.factor.im);
        }
        fputc(')', text.stream);
    }
    return text_close(&text);
}

bool starts_at_pixel(const struct formula *formula)
{
    return formula->is_julia;
}

bool is_classic(const struct formula *formula)
{
    return is_plain_square(stepper_of(formula)) && !starts_at_pixel(formula);
}

bool formula_is_conformal(const struct formula *formula)
{
    return is_conformal(stepper_of(formula));
}

bool formula_has_creases(const struct formula *formula)
{
    return has_creases(stepper_of(formula));
}

int formula_cycle_length(const struct formula *formula)
{
    return stepper_of(formula).cycle_length;
}

int formula_degree(const struct formula *formula, int64_t iteration)
{
    return stepper_after(stepper_of(formula), iteration).degree;
}

int formula_highest_degree(const struct formula *formula)
{
    return stepper_of(formula).highest_degree;
}

double formula_gain(const struct formula *formula, int64_t iteration)
{
    return gain_of(stepper_after(stepper_of(formula), iteration));
}

struct point formula_without_c(const struct formula *formula, int64_t iteration, struct point z)
{
    const struct stepper stepper = stepper_after(stepper_of(formula), iteration);
    for (int i = 0; i < stepper.length; i++) {
        const struct operation operation = operation_at(stepper, i);
        const struct point signs = fold_signs(z, operation);
        z = point_power(point_at(z.re * signs.re, z.im * signs.im), operation.power);
        z = point_multiply(z, operation.factor);
    }
    return z;
}

double formula_scale(const struct formula *formula)
{
    double scale = 0;
    for (int phase = 0; phase < formula_cycle_length(formula); phase++) {
        const int degree = formula_degree(formula, phase);
        scale = fmax(scale, pow(formula_gain(formula, phase), -1.0 / (degree - 1)));
    }
    return scale;
}

static bool steps_are_equal(struct stepper a, struct stepper b)
{
    bool are_equal = a.length == b.length;
    for (int i = 0; are_equal && i < a.length; i++)
        are_equal = operations_are_equal(operation_at(a, i), operation_at(b, i));
    return are_equal;
}

bool formulas_are_equal(const struct formula *a, const struct formula *b)
{
    const struct stepper x = stepper_of(a), y = stepper_of(b);
    bool are_equal = x.cycle_length == y.cycle_length && starts_at_pixel(a) == starts_at_pixel(b);
    for (int phase = 0; are_equal && phase < x.cycle_length; phase++)
        are_equal = steps_are_equal(stepper_after(x, phase), stepper_after(y, phase));
    if (!are_equal || !starts_at_pixel(a))
        return are_equal;
    return has_same_digits(&a->julia_re, &b->julia_re) &&
           has_same_digits(&a->julia_im, &b->julia_im);
}

/* Once f doubles |z|, only a c beyond the bailout can bring it back. An orbit with such a c is
 * still inside only where c is fixed. */
bool formula_lets_orbits_return(const struct formula *formula, double bailout)
{
    if (bailout < 2 * escape_scale(stepper_of(formula)))
        return true;
    return starts_at_pixel(formula) &&
           hypot(formula->julia_re.value, formula->julia_im.value) > bailout;
}

struct precise_request formula_precise_request(const struct formula *formula,
                                               const struct decimal *re, const struct decimal *im,
                                               int64_t most_bits)
{
    const bool is_julia = starts_at_pixel(formula);
    int degrees = 0;
    for (int phase = 0; phase < formula_cycle_length(formula); phase++)
        degrees |= formula_degree(formula, phase);
    return (struct precise_request){.start_re = is_julia ? re : NULL,
                                    .start_im = is_julia ? im : NULL,
                                    .c_re = is_julia ? &formula->julia_re : re,
                                    .c_im = is_julia ? &formula->julia_im : im,
                                    .degree = degrees,
                                    .may_mirror = !formula_is_conformal(formula),
                                    .most_bits = most_bits};
}

void formula_step_precisely(const struct formula *formula, int64_t iteration,
                            struct precise_orbit *orbit, struct precise_derivative *derivative,
                            int64_t bits)
{
    step_precisely(orbit, derivative, bits, NULL, stepper_after(stepper_of(formula), iteration));
}
