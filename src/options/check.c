/* Refuses a job that its format cannot hold, or that its kernel cannot draw. */
#include <inttypes.h>

#include "options.h"

/* ffmpeg refuses a picture whose bytes, at 8 a pixel and with margins, would overflow an int. */
static bool is_too_large_for_ffmpeg(const struct image_spec *spec)
{
    return (8 * (uint64_t)spec->width + 1024) * (spec->height + 128) >= INT32_MAX;
}

static bool check_format(const struct job *job, struct error *error)
{
    const struct image_spec spec = job_image_spec(job);
    const struct image_format *format = job->format;
    const char *option = job->scene.crop.width ? "--crop" : "--size";
    char size[40];
    snprintf(size, sizeof size, "%s %" PRIu32 "x%" PRIu32, option, spec.width, spec.height);
    if (format->lack)
        return refuse_lacking_format(format, job->path, error);
    if (has_alpha(spec.content) && !format->holds_alpha)
        return REFUSE(error, "--inside transparent does not fit %s; use png or exr, or a colour",
                      format->name);
    if (has_16_bits(spec.content) && !format->holds_16_bits)
        return REFUSE(error, "--depth 16 does not fit %s; use png or ppm, or --depth 8",
                      format->name);
    if (format->holds_samples && job->video.frames)
        return REFUSE(error, "%s holds a still; for a video's frames use png", format->name);
    if (format->holds_samples &&
        (uint64_t)spec.width * sample_layers(spec.antialias) > MOST_SAMPLES_IN_A_ROW)
        return REFUSE(error,
                      "%s at --antialias %" PRIu32
                      " is too large for %s, which holds %d samples in a row",
                      size, spec.antialias, format->name, MOST_SAMPLES_IN_A_ROW);
    if (format->largest_file && format->file_size(&spec) > format->largest_file)
        return REFUSE(error, "%s is too large for %s, which holds %.0f GiB; use png or ppm", size,
                      format->name, (double)format->largest_file / (1 << 30));
    if (format->largest_side && larger(spec.width, spec.height) > format->largest_side)
        return REFUSE(error, "%s: %s needs sides of at most %" PRIu32, size, format->name,
                      format->largest_side);
    if (format->ffmpeg_encoder && is_too_large_for_ffmpeg(&spec))
        return REFUSE(
            error,
            "%s is too large for ffmpeg, which takes about 16256x16255; use numbered images or y4m",
            size);
    if (format->needs_even_sides && (spec.width % 2 || spec.height % 2))
        return REFUSE(error, "%s: %s needs even sides", size, format->name);
    if (format->fastest_rate && spec.rate.frames > format->fastest_rate * spec.rate.seconds)
        return REFUSE(error, "--fps %g: %s plays at most %" PRIu32 " frames a second",
                      (double)spec.rate.frames / spec.rate.seconds, format->name,
                      format->fastest_rate);
    return true;
}

static bool check_view(const struct job *job, const struct view *view, const char *zoom,
                       struct error *error)
{
    const struct method *method = &job->method;
    switch (engine_obstacle(method->kernel, view, &job->scene.formula)) {
    case OBSTACLE_NONE:
        break;
    case OBSTACLE_KERNEL_TOO_SHALLOW:
        if (!view_is_deep(view))
            return REFUSE(error,
                          "--kernel %s cannot draw this view of a Julia set, which needs more than "
                          "doubles; use another",
                          method->kernel->name);
        return REFUSE(error, "%s is too deep: --kernel %s goes to %.2g at this size; use another",
                      zoom, method->kernel->name, view_deepest_plain_zoom(view));
    case OBSTACLE_NO_MPFR:
        return REFUSE(error,
                      "%s is too deep for this build, which lacks GMP and MPFR; install "
                      "libmpfr-dev (apt) or mpfr-devel (dnf), as `make deps` does, and build again",
                      view_is_deep(view) ? zoom : "this view of --julia");
    }
    return true;
}

bool job_check(const struct job *job, struct error *error)
{
    const struct scene deepest = deepest_scene(job);
    const bool zooms_out = floatexp_is_less(job->scene.view.zoom, deepest.view.zoom);
    const char *zoom = zooms_out ? "--zoom-from" : "--zoom";
    if (!check_format(job, error))
        return false;
    if (!check_view(job, &deepest.view, zoom, error))
        return false;
    const bool has_keyframes = job->video.frames && !job->video.renders_every_frame;
    if (has_keyframes && keyframe_obstacle(job) != OBSTACLE_NONE)
        return REFUSE(
            error, "%s is too deep for keyframes, which are finer than frames; use --every-frame",
            zoom);
    return true;
}
