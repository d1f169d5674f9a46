/* Starts the cohorts where an inner plan has left the samples. */
#include "engine/cpu/deep_loops.h"

struct pixel_range list_minibrot_exits(const struct deep_view *deep, const struct escape_rule *rule,
                                       const struct samples *inner, struct samples *samples,
                                       struct deep_scratch *scratch)
{
    const struct minibrot_exit *minibrot_exit = &deep->transform.minibrot_exit;
    const struct pixel_list *pixels = &scratch->live;
    use_basic_fields(scratch);
    use_fields(scratch, pixels->z, deep->is_extended);
    if (rule->wants_derivative)
        use_fields(scratch, pixels->derivatives[0], deep->is_extended);

    struct pixel_range range = {.lowest = -ZERO_EXPONENT, .highest = ZERO_EXPONENT};
    for (size_t i = 0; i < samples->length; i++) {
        samples->count[i] = sample_escapes(inner, i) ? COUNT_RAN_OUT : inner->count[i];
        if (!sample_escapes(inner, i))
            continue;
        const struct floatexp_complex z =
            exit_z(minibrot_exit, point_at(inner->z_re[i], inner->z_im[i]));
        const size_t at = range.end++;
        store_number(pixels->z, at, z, deep->is_extended);
        if (rule->wants_derivative) {
            const struct point gradient = point_at(inner->gradient_re[i], inner->gradient_im[i]);
            store_number(pixels->derivatives[0], at, exit_derivative(minibrot_exit, z, gradient),
                         deep->is_extended);
        }
        pixels->c_re[at] = samples->c_re[i];
        pixels->c_im[at] = samples->c_im[i];
        pixels->start[at] = inner->count[i] * (double)minibrot_exit->period;
        pixels->sample[at] = (double)(int64_t)i;
        range.lowest = z.exponent < range.lowest ? z.exponent : range.lowest;
        range.highest = z.exponent > range.highest ? z.exponent : range.highest;
    }
    return range;
}
