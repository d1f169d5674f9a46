#include "kernel/ops_neon.h"

#include "kernel/escape_template.h"
#include "kernel/perturb_template.h"
#include "kernel/slope_template.h"

const struct kernel kernel_neon = {
    .name = "neon",
    .summary = "Arm vectors of 2 doubles",
    .iterate = iterate_neon,
    .trace_slopes = trace_slopes_neon,
    .sweeps = &sweeps_neon,
    .spin = spin_neon,
};
