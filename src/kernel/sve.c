#include "kernel/ops_sve.h"

#include "kernel/escape_template.h"
#include "kernel/perturb_template.h"

const struct kernel kernel_sve = {
    .name = "sve",
    .summary = "Arm scalable vectors",
    .iterate = iterate_sve,
    .sweeps = &sweeps_sve,
    .spin = spin_sve,
};
