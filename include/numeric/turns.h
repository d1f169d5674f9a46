/* Angles in whole turns, in single precision. Like logarithm.h, these vectorise, and round alike on
 * every machine. */
#ifndef NUMERIC_TURNS_H
#define NUMERIC_TURNS_H

#include <math.h>

#include "system.h"

/* Less its nearest whole number, for an angle of under a million turns. The sum has no room for a
 * fraction, and so rounds it away. */
ALWAYS_INLINE float within_half_a_turn(float turns)
{
    return turns - ((turns + 0x1.8p23F) - 0x1.8p23F);
}

/* sin(2 pi turns), to 1e-4. The polynomial is a minimax fit over a quarter turn. */
ALWAYS_INLINE float quick_sine(float turns)
{
    const float angle = within_half_a_turn(turns);
    const float x = copysignf(0.25F - fabsf(fabsf(angle) - 0.25F), angle);
    return x * (6.2812800F + x * x * (-41.095242F + x * x * 73.585493F));
}

/* The argument of x + iy, from -1/2 to 1/2, to 2e-5. It is an eighth of a turn more than the arc
 * tangent of (|y| - |x|) / (|y| + |x|), for which the polynomial is a minimax fit. */
ALWAYS_INLINE float quick_argument(float x, float y)
{
    const float t = (fabsf(y) - fabsf(x)) / (fabsf(y) + fabsf(x) + 1e-30F), square = t * t;
    const float to_axis =
        0.125F -
        t * (0.15901205F + square * (-0.05101070F + square * (0.02306260F - square * 0.00606395F)));
    return copysignf(0.25F - copysignf(to_axis, x), y);
}

#endif
