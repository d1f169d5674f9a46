#include "engine/cpu/revisit.h"

#include <stdlib.h>

bool revisit_scratch_reserve(struct revisit_scratch *scratch, size_t capacity)
{
    if (scratch->trail)
        return true;
    revisit_scratch_free(scratch);
    struct orbit_list *orbits = &scratch->orbits, *chosen = &scratch->chosen;
    double **const arrays[] = {&orbits->x,     &orbits->y,      &orbits->c_re,  &orbits->c_im,
                               &orbits->count, &orbits->sample, &chosen->x,     &chosen->y,
                               &chosen->c_re,  &chosen->c_im,   &chosen->count, &chosen->sample};
    scratch->memory = allocate_arrays(arrays, COUNT_OF(arrays), capacity + SAMPLE_PADDING);
    if (!scratch->memory ||
        !samples_allocate(&scratch->ends, capacity, ENGINE_CHANNELS & ~CHANNELS_POINT))
        return false;
    if (!deep_scratch_reserve(&scratch->deep, capacity))
        return false;
    scratch->trail = aligned_alloc(CACHE_LINE, sizeof *scratch->trail);
    if (scratch->trail)
        memset(scratch->trail, 0, sizeof *scratch->trail); /* its spare lanes are read too */
    return scratch->trail != NULL;
}

void revisit_scratch_free(struct revisit_scratch *scratch)
{
    free(scratch->memory);
    samples_free(&scratch->ends);
    free(scratch->deep.memory);
    free(scratch->trail);
    *scratch = (struct revisit_scratch){0};
}
