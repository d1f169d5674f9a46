/* Bounds on floats, in a form that vectorises. */
#ifndef NUMERIC_CLAMP_H
#define NUMERIC_CLAMP_H

#include "system.h"

/* fminf and fmaxf are calls, because of their rules for NaN. These give `limit` for one. */
ALWAYS_INLINE float at_most(float value, float limit)
{
    return value < limit ? value : limit;
}

ALWAYS_INLINE float at_least(float value, float limit)
{
    return value > limit ? value : limit;
}

#endif
