#include "kernel/ops_sve.h"

#include "kernel/escape_template.h"

const struct kernel kernel_sve = {
    .name = "sve",
    .summary = "Arm scalable vectors",
    .is_vector = true,
    .iterate = iterate_sve,
    .spin = spin_sve,
};
