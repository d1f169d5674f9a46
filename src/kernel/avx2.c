#include "kernel/ops_avx2.h"

#include "kernel/escape_template.h"

const struct kernel kernel_avx2 = {
    .name = "avx2",
    .summary = "x86-64 vectors of 4 doubles",
    .is_vector = true,
    .iterate = iterate_avx2,
    .spin = spin_avx2,
};
