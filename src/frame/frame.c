/* Makes a scene ready to render. */
#include <stdlib.h>

#include "frame/canvas.h"
#include "frame/survey.h"

unsigned channels_for_content(const struct look *look, enum content content)
{
    if (is_color(content))
        return look_channels(look) | (has_samples(content) ? FILE_CHANNELS : 0U);
    if (content == CONTENT_TEXTURE)
        return texture_channels(look->texture);
    return content == CONTENT_PERIOD ? CHANNELS_CYCLE : 0;
}

static bool needs_derivative(const struct scene *scene, enum content content)
{
    return content == CONTENT_DISTANCE ||
           channels_for_content(&scene->look, content) & CHANNELS_AWAY;
}

bool file_serves_look(const struct sample_file_facts *facts, const struct look *look,
                      enum content content)
{
    const unsigned wanted = channels_for_content(look, content);
    const unsigned for_texture = wanted & texture_channels(look->texture);
    if ((wanted & CHANNELS_TAIL) && !texture_serves(facts->texture, look->texture))
        return false;
    return !(((wanted & CHANNELS_CYCLE) | (for_texture & CHANNELS_TURNS)) & ~facts->channels);
}

/* Where sample `index` of the border lies, in the region. */
static struct point border_pixel(const struct region *region, size_t index)
{
    const size_t row = (size_t)region->width + 2;
    if (index < 2 * row)
        return point_at((double)(index % row) - 1, index < row ? -1.0 : region->height);
    const size_t y = (index - 2 * row) / 2;
    return point_at(index % 2 ? region->width : -1.0, (double)y);
}

/* A file of samples also holds the centres of the pixels just outside, if its source has those. */
static bool sample_border(struct frame *frame, const struct surveyor *surveyor, struct error *error)
{
    if (!has_samples(frame->content) || !source_has_margin(&frame->source) ||
        surveyor->omits_extras)
        return true;
    const struct region *region = &frame->region;
    const size_t length = border_length(region->width, region->height);
    const size_t batch_size = frame->source.batch_size;
    frame->extras.border = calloc(length, sizeof *frame->extras.border);
    if (!check_memory(frame->extras.border, error))
        return false;
    struct sampler sampler;
    struct samples *samples = &sampler.samples;
    bool ok = sampler_open(&sampler, &frame->source, batch_size, FILE_CHANNELS, error);
    for (size_t first = 0; ok && first < length; first += batch_size) {
        samples_clear(samples);
        for (size_t i = first; i < smaller(first + batch_size, length); i++) {
            const struct point pixel = border_pixel(region, i);
            const struct sample_run centre = {.x = region->x + pixel.re + 0.5,
                                              .y = region->y + pixel.im + 0.5};
            samples_append(samples, centre, 1);
        }
        ok = sampler_fill(&sampler, surveyor->control, error);
        if (!ok)
            break;
        derive_channels(&frame->colormap.smoothing, samples);
        for (size_t i = 0; i < samples->length; i++)
            frame->extras.border[first + i] = file_sample_of(samples, i);
    }
    sampler_close(&sampler);
    return ok;
}

static void take_scene(struct frame *frame, const struct scene *scene, enum content content)
{
    scene_assign(&frame->scene, scene);
    frame->region = scene_region(scene);
    frame->content = content;
    frame_scale_look(frame);
}

void frame_use_store(struct frame *frame, struct store *store, struct resolution resolution,
                     enum content content)
{
    struct scene *scene = &frame->scene;
    scene->view.width = resolution.width;
    scene->view.height = resolution.height;
    scene->view.antialias = resolution.antialias;
    scene->antialias_all = true; /* which pixels need it must not depend on the palette */
    scene->crop = (struct region){0};
    frame->region = scene_region(scene);
    frame->content = content;
    frame_scale_look(frame);
    store_suit_plan(store, frame->plan);
    frame->source = store_source(store, frame->source.engine, frame->plan, &scene->view);
}

static bool plan_frame(struct frame *frame, const struct surveyor *surveyor, struct error *error)
{
    const struct scene *scene = &frame->scene;
    plan_free(frame->plan);
    struct plan_request request = request_for_scene(scene);
    request.wants_derivative = needs_derivative(scene, frame->content);
    const unsigned channels = channels_for_content(&scene->look, frame->content);
    request.wants_cycles = channels & CHANNELS_CYCLE;
    if (channels & CHANNELS_TAIL)
        request.texture = scene->look.texture;
    frame->plan = engine_plan(surveyor->engine, &request, surveyor->control, error);
    if (!frame->plan)
        return false;
    frame->source = engine_source(surveyor->engine, frame->plan);
    frame->source.batch_size = grown_batch_size(frame, frame->source.batch_size);
    return true;
}

bool frame_open(struct frame *frame, const struct surveyor *surveyor, const struct scene *scene,
                enum content content, struct error *error)
{
    *frame = (struct frame){0};
    take_scene(frame, scene, content);
    if (!frame_settle_colors(frame, surveyor, error))
        return false;
    if (!plan_frame(frame, surveyor, error))
        return false;
    return sample_border(frame, surveyor, error);
}

static bool check_file(const struct frame *frame, const char *path, struct error *error)
{
    const struct sample_file_facts *facts = sample_file_facts(frame->file);
    const struct scene *scene = &frame->scene;
    if (facts->width != frame->region.width || facts->height != frame->region.height ||
        (is_color(frame->content) && facts->antialias != scene->view.antialias))
        return REFUSE(error, "%.400s: its samples are not those that its recipe describes", path);
    if (needs_derivative(scene, frame->content) && !facts->has_distances)
        return REFUSE(error, "%.400s holds no distances (channels DEX and DEY), which this needs",
                      path);
    return true;
}

bool frame_open_file(struct frame *frame, const struct surveyor *surveyor, const char *path,
                     const struct scene *scene, enum content content, struct error *error)
{
    *frame = (struct frame){.file = sample_file_open(path, error)};
    if (!frame->file)
        return false;
    take_scene(frame, scene, content);
    if (!check_file(frame, path, error))
        return false;
    frame->source = file_source(frame->file, frame->region);
    if (!frame_settle_colors(frame, surveyor, error))
        return false;
    return sample_border(frame, surveyor, error);
}

bool frame_aim(struct frame *frame, const struct surveyor *surveyor, const struct scene *scene,
               enum content content, struct error *error)
{
    take_scene(frame, scene, content);
    return plan_frame(frame, surveyor, error);
}

void frame_close(struct frame *frame)
{
    plan_free(frame->plan);
    sample_file_close(frame->file);
    free(frame->extras.survey);
    free(frame->extras.border);
    colormap_free(&frame->colormap);
    scene_free(&frame->scene);
    *frame = (struct frame){0};
}
