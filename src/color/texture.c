/* Textures, from their values to light and shade. The engine makes the values of those that need an
 * orbit's tail, and this file the others. Recipes rely on these numbers. */
#include "color.h"
#include "numeric/clamp.h"
#include "numeric/smoothstep.h"
#include "numeric/turns.h"

/* The least share of a cell's width that is bevelled, and half the share of a turn that a ray has.
 */
static const float CELL_BEVEL = 0.08F, RAY_WIDTH = 0.16F;

/* How each texture shows. */
static const struct {
    float waves;    /* for each unit of a sum */
    float neutral;  /* the value that changes no colour */
    float contrast; /* the light for each unit above that, at a strength of 1 */
    float faded;    /* the steepness at which it has faded away, at a density of 1 */
} SHOWN[] = {[TEXTURE_STRIPES] = {.waves = 0.4F, .contrast = 0.55F, .faded = 1.5F},
             [TEXTURE_TRIANGLE] = {.waves = 1.3F, .contrast = 0.5F, .faded = 1.5F},
             [TEXTURE_CELLS] = {.contrast = 0.4F, .faded = 0.6F},
             [TEXTURE_RAYS] = {.neutral = 0.15F, .contrast = -1.2F, .faded = 0.6F},
             [TEXTURE_TRAP] = {.neutral = 0.35F, .contrast = 2, .faded = 1.5F}};

/* A texture is at its full strength up to the first of these shares of that steepness. Up to the
 * second, its finest waves are a dozen pixels long. */
static const float UNFADED_SHARE = 0.15F, SMOOTH_SHARE = 0.04F;

unsigned texture_channels(struct texture texture)
{
    if (texture.kind == TEXTURE_NONE)
        return 0;
    return CHANNELS_FRACTION | (texture_needs_tail(texture) ? CHANNELS_TAIL : CHANNELS_TURNS);
}

ALWAYS_INLINE float ramp(float share)
{
    return smoothstepf(at_most(at_least(share, 0), 1));
}

/* 1 where the last z is above the real axis and -1 below it, but bevelled down to 0 at every edge.
 */
static float cell_at(float fraction, float turns, float pairs, float steepness)
{
    const float angle = within_half_a_turn(turns * pairs);
    const float across = 2 * at_most(fabsf(angle), 0.5F - fabsf(angle));
    const float along = at_most(fraction, 1 - fraction);
    const float value = ramp(across / at_least(2 * pairs * steepness, CELL_BEVEL)) *
                        ramp(along / at_least(steepness, CELL_BEVEL));
    return copysignf(value, angle);
}

static float ray_at(float turns, float rays)
{
    return ramp(1 - fabsf(within_half_a_turn(turns * rays)) / RAY_WIDTH);
}

/* Through a band, the rays of the last z give way to those of the next, which the next band has. */
static float rays_at(const struct formula *formula, const struct samples *samples, size_t i,
                     float rays)
{
    const float turns = samples->turns[i], share = at_most(at_least(samples->fraction[i], 0), 1);
    const struct point direction =
        point_at((double)quick_sine(turns + 0.25F), (double)quick_sine(turns));
    const struct point next = formula_without_c(formula, sample_count(samples, i), direction);
    const float next_turns = quick_argument((float)next.re, (float)next.im);
    return ray_at(turns, rays) * (1 - share) + ray_at(next_turns, rays) * share;
}

/* The pairs of cells, or the rays, in a turn of the last z. */
static float lines_in_a_turn(struct texture texture)
{
    return (float)ceil(texture.density);
}

void texture_values(struct texture texture, const struct formula *formula,
                    const struct samples *samples, float *values)
{
    if (texture_needs_tail(texture)) {
        memcpy(values, samples->tail, samples->length * sizeof *values);
        return;
    }
    const bool is_cells = texture.kind == TEXTURE_CELLS;
    const float in_a_turn = lines_in_a_turn(texture);
    for (size_t i = 0; i < samples->length; i++) {
        const float steepness = samples->steepness ? samples->steepness[i] : 0;
        if (!sample_escapes(samples, i))
            values[i] = 0;
        else if (is_cells)
            values[i] = cell_at(samples->fraction[i], samples->turns[i], in_a_turn, steepness);
        else
            values[i] = rays_at(formula, samples, i, in_a_turn);
    }
}

float texture_smooth_steepness(struct texture texture)
{
    return SMOOTH_SHARE * texture_faded_steepness(texture, 1);
}

/* More samples turn what is too fine into an even tone, but no finer than a pixel can show. */
float texture_faded_steepness(struct texture texture, uint32_t antialias)
{
    const float fineness =
        texture_needs_tail(texture) ? sqrtf((float)texture.density) : lines_in_a_turn(texture);
    return SHOWN[texture.kind].faded * (antialias > 1 ? 2.0F : 1.0F) / fineness;
}

/* A sum has no bound, and where it is large it would be plain black or white. So it is folded into
 * waves, of which it makes so many for each unit. */
VECTORISED static void fold_values(float waves, size_t length, float *values)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < length; i++)
        values[i] = quick_sine(values[i] * waves);
}

/* From values to shares of light, which tend to 1 and -1. */
VECTORISED static void weigh_values(float neutral, float contrast, float faded,
                                    const struct samples *samples, float *values)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < samples->length; i++) {
        const float shown = ramp((1 - samples->steepness[i] / faded) / (1 - UNFADED_SHARE));
        const float light = (values[i] - neutral) * contrast * shown * shown;
        values[i] = (float)samples->count[i] >= 0 ? light / sqrtf(1 + light * light) : 0;
    }
}

void texture_apply(const struct look *look, const struct formula *formula, float faded_steepness,
                   const struct samples *samples, struct light *colors)
{
    struct texture texture = look->texture;
    const float contrast = SHOWN[texture.kind].contrast * (float)look->texture_strength;
    /* The triangle's terms have no fineness of their own. */
    const double density = texture.kind == TEXTURE_TRIANGLE ? texture.density : 1;
    const float waves = SHOWN[texture.kind].waves * (float)density;
    for (size_t first = 0; first < samples->length; first += COLOR_CHUNK) {
        const struct samples chunk =
            samples_slice(samples, first, smaller(samples->length - first, COLOR_CHUNK));
        float values[COLOR_CHUNK];
        texture_values(texture, formula, &chunk, values);
        if (waves > 0)
            fold_values(waves, chunk.length, values);
        weigh_values(SHOWN[texture.kind].neutral, contrast, faded_steepness, &chunk, values);
        lighten(values, chunk.length, colors + first);
    }
}
