#include "kernel/ops_sve.h"

#include "kernel/escape_template.h"
#include "kernel/perturb_template.h"
#include "kernel/slope_template.h"

const struct kernel kernel_sve = {
    .name = "sve",
    .summary = "Arm scalable vectors",
    .iterate = iterate_sve,
    .trace_slopes = trace_slopes_sve,
    .sweeps = &sweeps_sve,
    .spin = spin_sve,
};
