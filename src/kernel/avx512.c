#include "kernel/ops_avx512.h"

#include "kernel/escape_template.h"

const struct kernel kernel_avx512 = {
    .name = "avx512",
    .summary = "x86-64 vectors of 8 doubles",
    .is_vector = true,
    .iterate = iterate_avx512,
    .spin = spin_avx512,
};
