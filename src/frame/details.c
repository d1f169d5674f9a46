/* A texture, and a coloured inside. Both need a second pass over some orbits.
 *
 * A texture fades where it would be finer than the pixels. The distance estimate would tell where,
 * but costs as much again as the picture. The *steepness* of the counts from one pixel to the next
 * is inversely proportional to it, and costs next to nothing. */
#include "frame/canvas.h"
#include "numeric/clamp.h"

/* Stands for an infinite steepness, beside the inside and in a margin. */
static const float EDGE_STEEPNESS = 1e30F;

ALWAYS_INLINE float step_between(const struct samples *samples, size_t a, size_t b)
{
    const double count = samples->count[a], other = samples->count[b];
    const float step = (float)(count - other) + (samples->fraction[a] - samples->fraction[b]);
    const bool is_inside = (float)count < 0, is_other_inside = (float)other < 0;
    return is_inside != is_other_inside ? EDGE_STEEPNESS : is_inside ? 0 : fabsf(step);
}

/* `steps` are to the neighbours on the left, on the right, above and below; 0 where there is none.
 */
VECTORISED static void measure_steepness(const struct samples *samples, size_t first, size_t end,
                                         const size_t steps[4], float *steepness)
{
    KEEP_FRAME();
    const struct samples own = *samples;
    const size_t left = steps[0], right = steps[1], up = steps[2], down = steps[3];
#pragma omp simd
    for (size_t i = first; i < end; i++) {
        const float across =
            at_least(step_between(&own, i, i - left), step_between(&own, i, i + right));
        const float along =
            at_least(step_between(&own, i, i - up), step_between(&own, i, i + down));
        steepness[i] = at_most(sqrtf(across * across + along * along), EDGE_STEEPNESS);
    }
}

/* Without a margin, the pixels at a tile's edge make do with the neighbours that they have. */
static void measure_row(const struct canvas *canvas, uint32_t row)
{
    const struct tile *tile = &canvas->tile;
    const struct samples *samples = &canvas->sampler.samples;
    const size_t first = tile_row_start(tile, row), last = first + tile->columns - 1;
    const size_t up = tile->margin || row > 0 ? tile_stride(tile) : 0;
    const size_t down = tile->margin || row + 1 < tile->rows ? tile_stride(tile) : 0;
    const size_t inwards = tile->margin || tile->columns > 1;
    measure_steepness(samples, first, first + 1, (size_t[]){tile->margin, inwards, up, down},
                      canvas->steepness);
    measure_steepness(samples, first + 1, last, (size_t[]){1, 1, up, down}, canvas->steepness);
    measure_steepness(samples, last, last + 1, (size_t[]){inwards, tile->margin, up, down},
                      canvas->steepness);
}

static void measure_centres(const struct canvas *canvas)
{
    const struct samples *samples = &canvas->sampler.samples;
    for (size_t i = 0; i < samples->length; i++)
        canvas->steepness[i] = EDGE_STEEPNESS;
    for (uint32_t row = 0; row < canvas->tile.rows; row++)
        measure_row(canvas, row);
    memcpy(samples->steepness, canvas->steepness, samples->length * sizeof *samples->steepness);
}

/* Cells and rays follow the angle of the last z. At one steepness, that turns from pixel to pixel
 * in proportion to log(power) log|z|, where |z| is up to bailout^power. This says how many times as
 * fast that is as at a power of 2 and a bailout of 256. Recipes rely on it. */
static float relative_fineness(const struct scene *scene)
{
    if (texture_needs_tail(scene->look.texture))
        return 1;
    double power = 2;
    for (int phase = 0; phase < formula_cycle_length(&scene->formula); phase++)
        power = fmax(power, formula_degree(&scene->formula, phase));
    const double usual = 2 * 8;
    return (float)fmax(precise_log2(power) * power * precise_log2(scene->bailout) / usual, 1);
}

/* A keyframe's pixels are not those of the frames that are made from it. */
static float faded_steepness(const struct frame *frame)
{
    const struct scene *scene = &frame->scene;
    return texture_faded_steepness(scene->look.texture, scene->view.antialias) /
           (frame->lighting.pixel * relative_fineness(scene));
}

float rough_steepness(const struct frame *frame)
{
    const struct scene *scene = &frame->scene;
    if (scene->look.texture.kind == TEXTURE_NONE)
        return EDGE_STEEPNESS / 2;
    return texture_smooth_steepness(scene->look.texture) / relative_fineness(scene);
}

bool find_details(struct canvas *canvas, struct band_worker *worker)
{
    const struct frame *frame = canvas->frame;
    struct sampler *sampler = &canvas->sampler;
    if (frame->content == CONTENT_TEXTURE)
        derive_channels(&frame->colormap.smoothing, &sampler->samples);
    if (canvas->steepness && canvas->batch_pixels == 0)
        measure_centres(canvas);
    if (frame->source.kind != SOURCE_ENGINE)
        return true;
    /* A file gets every tail, so that it holds the texture itself. */
    const float steepest = has_samples(frame->content) ? HUGE_VALF : faded_steepness(frame);
    return engine_revisit(sampler->engine_worker, frame->plan, &sampler->samples, steepest,
                          &worker->control, &worker->error);
}

void lay_details(const struct canvas *canvas, size_t first, size_t end, struct light *colors)
{
    const struct frame *frame = canvas->frame;
    const struct look *look = &frame->scene.look;
    const struct samples samples = samples_slice(&canvas->sampler.samples, first, end - first);
    if (look->texture.kind != TEXTURE_NONE)
        texture_apply(look, &frame->scene.formula, faded_steepness(frame), &samples,
                      colors + first);
    if (look->interior != INTERIOR_FLAT)
        interior_apply(look->interior, frame->colormap.table, frame->colormap.offset, &samples,
                       colors + first);
}
