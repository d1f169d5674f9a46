#include "kernel/ops_neon.h"

#include "kernel/escape_template.h"
#include "kernel/perturb_template.h"

const struct kernel kernel_neon = {
    .name = "neon",
    .summary = "Arm vectors of 2 doubles",
    .iterate = iterate_neon,
    .sweeps = &sweeps_neon,
    .spin = spin_neon,
};
