#include "render.h"

#include "frame/canvas.h"

static void color_samples(void *state, size_t first, size_t end, struct band_worker *worker)
{
    (void)worker;
    const struct canvas *canvas = state;
    struct samples samples = samples_slice(&canvas->sampler.samples, first, end - first);
    colormap_apply(&canvas->frame->colormap, &samples, canvas->indices + first);
}

/* Every picture is made here, a band of rows at a time, on any number of threads. */
static bool render_band(void *state, struct band_worker *worker)
{
    struct canvas *canvas = state;
    const struct frame *frame = canvas->frame;
    struct sampler *sampler = &canvas->sampler;
    if (!canvas_start_band(canvas, worker))
        return false;

    for (size_t tile = 0; tile < tile_count(frame, &worker->band); tile++) {
        /* Points: a tile's first batch of samples is the centre of each pixel. */
        place_centres(canvas, &worker->band, tile);
        for (bool has_batch = true; has_batch;) {
            /* Kernel: src/mandelbrot.c, or a faster one that equals it. A file or the explorer may
             * have the samples already. */
            bool ok;
            if (frame->source.kind == SOURCE_ENGINE)
                ok = engine_sample(sampler->engine_worker, frame->plan, &sampler->samples,
                                   &worker->control, &worker->error);
            else
                ok = sampler_fill(sampler, &worker->control, &worker->error);
            if (!ok)
                return false;

            /* Colormap: src/colormap.c. Idle threads help with a device's large batches. */
            if (is_color(frame->content))
                loop_share(worker, sampler->samples.length, SAMPLES_IN_A_CHUNK, color_samples,
                           canvas);
            /* A texture or a coloured inside takes some of the orbits a second time. */
            if (!find_details(canvas, worker))
                return false;
            gather_batch(canvas, worker);

            /* Antialiasing: further batches are grids of samples in the pixels that need them. */
            has_batch = place_next_grids(canvas, worker);
        }
        store_pixels(canvas, worker);
    }
    /* Writer: src/writer.c, unless the picture stays in memory. */
    return send_to_sink(worker);
}

struct painter frame_painter(const struct frame *frame)
{
    return (struct painter){.context = frame,
                            .width = frame->region.width,
                            .height = frame->region.height,
                            .content = frame->content,
                            .sample_layers = sample_layers(frame->scene.view.antialias),
                            .band_pixels = pixels_in_a_band(frame),
                            .open = canvas_open,
                            .paint = render_band,
                            .close = canvas_close};
}

bool render_picture(const struct frame *frame, const struct method *method,
                    const struct control *control, struct picture *picture,
                    struct band_stats *stats, struct error *error)
{
    *picture = (struct picture){
        .width = frame->region.width, .height = frame->region.height, .content = frame->content};
    if (!picture_allocate(picture, error))
        return false;
    const struct bands bands = bands_plan(frame_painter(frame), picture_sink(picture), method);
    return bands_run(&bands, control, stats, error);
}
