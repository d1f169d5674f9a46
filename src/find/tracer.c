#include "find/tracer.h"

#include <stdlib.h>

#include "engine/deep/jacobian.h"

enum { LEAST_CRITICAL_LENGTH = 1 << 14 };

/* A BLA step may displace the picture by BLA_ERROR of what the tree is told is a pixel. */
static const double RADIUS_IN_PIXELS = INT64_C(1) << (TRACER_BITS - BLA_ERROR_BITS);

/* ---- The reference orbits. */

/* A reference ends by the time that the view's image has grown to 1, which measures its progress.
 * One that has fallen into a cycle need go no further. */
static bool extend(const struct tracer *tracer, struct reference *reference, int64_t limit,
                   struct error *error)
{
    const struct control silent = control_silenced(tracer->control);
    const int64_t round = BITS_BETWEEN_REPORTS / (llabs(reference->most_bits) + 64) + 1;
    const double start = fmin((double)reference->radius.exponent, -1);
    double share = 0;
    while (reference->state == REFERENCE_OPEN && reference->length < limit &&
           reference->contraction.exponent >= reference->interior_exponent) {
        control_report(tracer->control, "searching", share);
        const int64_t length = reference->length + round;
        if (!reference_extend(reference, length < limit ? length : limit, &silent, error))
            return false;
        const double done = fmax(1 - (double)reference->reach.exponent / start,
                                 (double)reference->length / (double)limit);
        share = fmin(fmax(share, done), 1);
    }
    return true;
}

static bool build_table(struct tracer *tracer, const struct reference_request *orbit, int64_t limit,
                        struct bla_table **table, struct error *error)
{
    struct reference *reference = reference_open(orbit, error);
    if (!reference)
        return false;
    bool ok = extend(tracer, reference, limit, error);
    tracer->bit_steps += precise_bit_steps(reference->precise);
    const bool is_hopeless = reference->state == REFERENCE_INSIDE ||
                             (reference->length == limit && orbit->kind != REFERENCE_CRITICAL);
    if (ok && !is_hopeless) {
        const struct bla_request request = {.reference = reference,
                                            .length = reference->length,
                                            .unit =
                                                orbit->kind == REFERENCE_OF_C ? 0 : ZERO_EXPONENT,
                                            .shape = matrix_of(point_at(1, 0)),
                                            .radius = orbit->radius,
                                            .radius_in_pixels = RADIUS_IN_PIXELS,
                                            .bailout = 4,
                                            .longest_leaf = LONGEST_LEAF};
        *table = bla_build(&request, tracer->control, error);
        ok = *table != NULL;
    }
    reference_release(reference);
    return ok;
}

bool tracer_open(struct tracer *tracer, double radius, int64_t longest_orbit, struct error *error)
{
    const struct view *view = tracer->view;
    const bool is_julia = starts_at_pixel(tracer->formula);
    const struct floatexp reach = floatexp_scale(view_spacing(view), radius);
    const struct floatexp spacing = floatexp_scale(reach, 0x1p-10 / view_distortion(view));
    struct reference_request orbit = {.kind = is_julia ? REFERENCE_OF_START : REFERENCE_OF_C,
                                      .formula = tracer->formula,
                                      .anchor_re = &view->centre_re,
                                      .anchor_im = &view->centre_im,
                                      .spacing =
                                          spacing.exponent < 0 ? spacing : floatexp_make(1, 0),
                                      .radius = floatexp_scale(reach, view_distortion(view)),
                                      .may_end_inside = true};
    if (!build_table(tracer, &orbit, longest_orbit, &tracer->first, error))
        return false;
    if (!tracer->first)
        return true;
    if (!is_julia) {
        tracer->later = tracer->first;
        tracer->later->users++;
        return true;
    }
    /* A step near 0 raises the gaps between points to the power. */
    orbit.kind = REFERENCE_CRITICAL;
    orbit.spacing = orbit.radius = floatexp_power(orbit.spacing, tracer->formula->power);
    orbit.may_end_inside = false;
    const int64_t limit = LEAST_CRITICAL_LENGTH + 4 * tracer->first->request.length;
    return build_table(tracer, &orbit, limit, &tracer->later, error);
}

void tracer_close(struct tracer *tracer)
{
    bla_release(tracer->first);
    bla_release(tracer->later);
}

/* ---- One point. */

/* |X + x| - |X|, with no cancellation. */
static struct floatexp abs_offset(struct floatexp reference, struct floatexp offset)
{
    const double sign = reference.mantissa < 0 ? -1 : 1;
    if (sign * floatexp_add(reference, offset).mantissa >= 0)
        return floatexp_scale(offset, sign);
    return floatexp_scale(floatexp_add(floatexp_scale(reference, 2), offset), -sign);
}

/* For one part, Z becomes fold(Z), and z becomes fold(Z + z) - fold(Z). */
static void fold_part_and_offset(struct floatexp *reference, struct floatexp *offset,
                                 enum part_fold how)
{
    const double sign = negates_part(how, reference->mantissa < 0) ? -1 : 1;
    *offset = how == PART_ABS ? abs_offset(*reference, *offset) : floatexp_scale(*offset, sign);
    *reference = floatexp_scale(*reference, sign);
}

/* f(Z + z) - f(Z). With F = fold(Z) and u = fold(Z + z) - F, it is u times the sum of
 * F^k (F + u)^(power - 1 - k). */
static struct floatexp_complex exact_offset(struct floatexp_parts reference,
                                            struct floatexp_complex z, struct stepper stepper)
{
    if (stepper.fold != FOLD_NONE) {
        const struct part_folds parts = parts_of_fold(stepper.fold);
        struct floatexp_parts offset = {.re = floatexp_make(z.re, z.exponent),
                                        .im = floatexp_make(z.im, z.exponent)};
        fold_part_and_offset(&reference.re, &offset.re, parts.re);
        fold_part_and_offset(&reference.im, &offset.im, parts.im);
        z = complex_of_parts(offset);
    }
    const struct floatexp_complex base = complex_of_parts(reference), whole = complex_add(base, z);
    struct floatexp_complex sum = complex_add(base, whole), power = base;
    for (int k = 2; k < stepper.power; k++) {
        power = complex_multiply(power, base);
        sum = complex_add(complex_multiply(sum, whole), power);
    }
    return complex_multiply(z, sum);
}

/* A crease feels the sign of even the smallest part, so there each is added by itself. */
static struct floatexp_complex add_to_reference(const struct reference *reference, int64_t index,
                                                struct floatexp_complex z)
{
    const struct floatexp_parts base = reference_parts_at(reference, index);
    if (!has_crease(reference->stepper.fold))
        return complex_add(complex_of_parts(base), z);
    return complex_of_parts(
        (struct floatexp_parts){.re = floatexp_add(base.re, floatexp_make(z.re, z.exponent)),
                                .im = floatexp_add(base.im, floatexp_make(z.im, z.exponent))});
}

/* Sets the whole z. Rebases where the offset has grown so large that a step would cancel. */
static void arrive(struct tracer *tracer)
{
    const struct bla_request *request = &tracer->table->request;
    const struct floatexp_complex z = tracer->z;
    const struct floatexp_complex whole = add_to_reference(request->reference, tracer->index, z);
    const double ratio = max_norm(z.re, z.im) * power_of_two(z.exponent - whole.exponent);
    tracer->trace.z = whole;
    if (tracer->index < request->length &&
        ratio * (tracer->formula->power - 1) <= max_norm(whole.re, whole.im))
        return;
    tracer->table = tracer->later;
    tracer->node = tracer->later->nodes;
    tracer->index = 0;
    tracer->z = whole;
}

void tracer_begin(struct tracer *tracer, struct floatexp_complex offset, struct floatexp radius)
{
    const bool is_julia = starts_at_pixel(tracer->formula);
    const struct floatexp_complex zero = complex_make(0, 0, 0);
    tracer->trace = trace_start(tracer->formula, zero);
    tracer->radius = radius;
    tracer->c = is_julia ? zero : offset;
    tracer->z = is_julia ? offset : zero;
    tracer->table = tracer->first;
    tracer->node = tracer->first->nodes;
    tracer->index = 0;
    arrive(tracer);
}

/* The longest BLA step from here that is good for the point's whole disc, or NULL. Moves on to the
 * node that follows it, or that follows the leaf which must be iterated instead. */
static const struct bla_node *take_node(struct tracer *tracer, int64_t most_iterations)
{
    const struct bla_node *node = tracer->node;
    if (node->start != tracer->index)
        return NULL;
    const struct floatexp reach =
        floatexp_add(complex_abs(tracer->z),
                     floatexp_multiply(tracer->radius, map_most_stretch(tracer->trace.derivative)));
    for (;; node++) {
        tracer->node = node + node->size;
        if (reach.exponent < node->step.linear_level &&
            tracer->node->start - node->start <= most_iterations)
            return node;
        if (node->size == 1)
            return NULL;
    }
}

static struct linear_map map_of_step(struct floatexp_matrix matrix)
{
    return map_of_matrix(matrix.matrix, matrix.exponent);
}

bool tracer_advance(struct tracer *tracer, int64_t until, struct error *error)
{
    struct trace *trace = &tracer->trace;
    const struct reference *reference = tracer->table->request.reference;
    assert(trace->n < until);
    if (tracer->steps % STEPS_BETWEEN_POLLS == 0 && !control_check(tracer->control, error))
        return false;
    tracer->steps++;

    const struct bla_node *node = take_node(tracer, until - trace->n);
    const struct floatexp_complex offset =
        exact_offset(reference_parts_at(reference, tracer->index), tracer->z, reference->stepper);
    if (node) {
        const struct linear_map a = map_of_step(node->step.a), b = map_of_step(node->step.b);
        const int64_t iterations = tracer->node->start - node->start;
        trace_take_bla(trace, tracer->formula, a, b, iterations);
        tracer->z = complex_add(map_apply(a, offset), map_apply(b, tracer->c));
        tracer->index += iterations;
    } else {
        trace_step(trace, tracer->formula);
        tracer->z = complex_add(offset, tracer->c);
        tracer->index++;
    }
    arrive(tracer);
    return true;
}
