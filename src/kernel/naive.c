/* The program that a beginner writes. Its profile is the first lesson: cabs() takes a careful
 * square root in every iteration. It rounds differently from the other kernels. */
#include <complex.h>

#include "kernel/kernel.h"

static uint64_t iterate_naive(const struct escape_rule *rule, struct samples *samples,
                              struct kernel_scratch *scratch)
{
    (void)scratch;
    uint64_t iterations = 0;
    for (size_t i = 0; i < samples->length; i++) {
        double complex c = samples->c_re[i] + samples->c_im[i] * (double complex)I;
        double complex z = 0;
        int64_t n = 0;
        while (cabs(z) <= rule->bailout && n < rule->limit) {
            z = z * z + c;
            n++;
        }
        samples->count[i] = cabs(z) > rule->bailout ? (double)n : NEVER_ESCAPES;
        samples->z_re[i] = creal(z);
        samples->z_im[i] = cimag(z);
        iterations += (uint64_t)n;
    }
    return iterations;
}

const struct kernel kernel_naive = {
    .name = "naive",
    .summary = "complex.h and cabs, as a beginner writes it; rounds differently, takes no shortcut",
    .iterate = iterate_naive,
};
