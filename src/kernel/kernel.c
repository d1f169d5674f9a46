#include "kernel/kernel.h"

#include <stdlib.h>
#if defined(__aarch64__)
#include <sys/auxv.h>
#endif

#include "system/compiler.h"
#include "system/memory.h"

/* The tests for instruction sets are here because this file is compiled without any of them. */
const struct kernel *kernel_at(size_t index)
{
    const struct kernel *usable[4] = {&kernel_naive, &kernel_scalar};
    size_t count = 2;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        usable[count++] = &kernel_avx2;
    if (__builtin_cpu_supports("avx512f"))
        usable[count++] = &kernel_avx512;
#elif defined(__aarch64__)
    usable[count++] = &kernel_neon;
    if (getauxval(AT_HWCAP) & HWCAP_SVE)
        usable[count++] = &kernel_sve;
#endif
    return index < count ? usable[index] : NULL;
}

const struct kernel *kernel_fastest(void)
{
    size_t last = 0;
    while (kernel_at(last + 1))
        last++;
    return kernel_at(last);
}

bool kernel_scratch_allocate(struct kernel_scratch *scratch, size_t capacity)
{
    struct orbit_list *live = &scratch->live, *escaped = &scratch->escaped;
    double **const arrays[] = {
        &live->x,          &live->y,          &live->c_re,      &live->c_im,
        &live->sample,     &escaped->x,       &escaped->y,      &escaped->c_re,
        &escaped->c_im,    &escaped->sample,  &scratch->next_x, &scratch->next_y,
        &scratch->saved_x, &scratch->saved_y, &scratch->count,  &scratch->leaving};
    scratch->memory = allocate_arrays(arrays, COUNT_OF(arrays), capacity + SAMPLE_PADDING);
    return scratch->memory != NULL;
}

void kernel_scratch_free(struct kernel_scratch *scratch)
{
    free(scratch->memory);
    scratch->memory = NULL;
}
