#include "kernel/ops_neon.h"

#include "kernel/escape_template.h"

const struct kernel kernel_neon = {
    .name = "neon",
    .summary = "Arm vectors of 2 doubles",
    .is_vector = true,
    .iterate = iterate_neon,
    .spin = spin_neon,
};
