/* What depends on several options. */
#include <inttypes.h>
#include <strings.h>

#include "options/settings.h"

/* What printers usually ask for. */
enum { DEFAULT_DPI = 300 };

/* The last z may reach bailout^power, and a double ends at 1.8e308. */
enum { LARGEST_POWER_OF_TEN = 300 };

static bool size_for_print(struct settings *settings, struct error *error)
{
    struct job *job = &settings->job;
    uint32_t *sides[] = {&job->scene.view.width, &job->scene.view.height};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (settings->inches[i] == 0)
            continue;
        job->dpi = job->dpi > 0 ? job->dpi : DEFAULT_DPI;
        double pixels = round(settings->inches[i] * job->dpi);
        if (pixels < 1 || pixels > MAX_SIDE)
            return REFUSE(
                error, "--size at --dpi %g comes to %.0f pixels a side; 1 to 1000000 are accepted",
                job->dpi, pixels);
        *sides[i] = (uint32_t)pixels;
    }
    return true;
}

static bool check_crop(const struct scene *scene, struct error *error)
{
    const struct region crop = scene_region(scene);
    if (crop.x + crop.width <= scene->view.width && crop.y + crop.height <= scene->view.height)
        return true;
    return REFUSE(error,
                  "--crop %" PRIu32 "x%" PRIu32 "+%" PRIu32 "+%" PRIu32
                  " must lie within the image's %" PRIu32 "x%" PRIu32,
                  crop.width, crop.height, crop.x, crop.y, scene->view.width, scene->view.height);
}

/* Two options of the same standing that contradict each other. Other programs' files give the power
 * apart, so that it can serve a fractal that a flag names. */
static bool clashes_with_formula(const struct settings *settings, enum option_id id)
{
    const enum origin origin = settings->provenance[OPTION_FORMULA].origin;
    return settings->provenance[id].origin == origin &&
           (origin == ORIGIN_FLAG || (origin == ORIGIN_FILE && settings->recipe_version > 0));
}

static bool check_formula(const struct settings *settings, struct error *error)
{
    const struct scene *scene = &settings->job.scene;
    const struct formula *formula = &scene->formula;
    if (clashes_with_formula(settings, OPTION_FRACTAL))
        return REFUSE(error, "--fractal and --formula both say what to draw; give one of them");
    if (clashes_with_formula(settings, OPTION_POWER) ||
        (formula->cycle && set_by_flag(settings, OPTION_POWER)))
        return REFUSE(error,
                      "--power is for --fractal NAME; a --formula has its own, as in z^3 + c");
    for (int phase = 0; phase < formula_cycle_length(formula); phase++) {
        const int degree = formula_degree(formula, phase);
        const double room = LARGEST_POWER_OF_TEN - fmax(0, log10(formula_gain(formula, phase)));
        const int most_digits = (int)(room / degree);
        if (log10(scene->bailout) > most_digits + 1e-9)
            return REFUSE(error, "--bailout %g would overflow at %s %d; at most 1e%d is accepted",
                          scene->bailout, formula->cycle ? "this formula's power of" : "--power",
                          degree, most_digits);
    }
    return true;
}

/* What does not depend on the output's format. Doing it again changes nothing. */
static bool finish_scene_and_video(struct settings *settings, struct error *error)
{
    struct job *job = &settings->job;
    if (!size_for_print(settings, error))
        return false;
    if (!check_crop(&job->scene, error))
        return false;
    if (!check_formula(settings, error))
        return false;
    const struct home whole = formula_home(&job->scene.formula);
    settings_suggest(settings, OPTION_CENTER, whole.center);
    settings_suggest(settings, OPTION_ZOOM, whole.zoom);
    return settings_finish_video(settings, &whole, error);
}

bool settings_finish_picture(struct settings *settings, struct error *error)
{
    struct job *job = &settings->job;
    job->has_chosen_threads = settings_given(settings, OPTION_THREADS);
    job->wants_checksum = settings->report != REPORT_NONE;
    if (job->method.device != ANY_GPU_DEVICE && !job->method.kernel->is_device)
        return REFUSE(error, "--device is for --kernel opencl, not %s", job->method.kernel->name);
    if (job->format->holds_numbers)
        job->scene.view.antialias = 1; /* counts cannot be averaged, nor resampled */
    const bool fits_keyframes = !job->format->holds_numbers &&
                                !job->scene.look.is_inside_transparent &&
                                !job->video.julia_from_text;
    if (job->video.frames == 1 || (job->video.frames && !fits_keyframes))
        job->video.renders_every_frame = true;
    return finish_scene_and_video(settings, error);
}

/* A file that does not open is left for the job to complain of. */
static bool file_lacks_details(const struct job *job, const char *path)
{
    struct error ignored;
    struct sample_file *file = sample_file_open(path, &ignored);
    const enum content content =
        job->format && job->format->holds_numbers ? job->data : CONTENT_RGB;
    const bool lacks =
        file && !file_serves_look(sample_file_facts(file), &job->scene.look, content);
    sample_file_close(file);
    return lacks;
}

void choose_samples(struct settings *settings)
{
    const char *path = settings->location_name;
    /* A picture in the terminal has a size and places of its own. */
    if (!path || input_at(settings, path) != INPUT_SAMPLES || settings->shows)
        return;
    if (settings->resampler)
        add_warning(settings, "--%s needs other samples than %.400s holds, so it is drawn anew",
                    settings->resampler->name, path);
    else if (file_lacks_details(&settings->job, path))
        add_warning(
            settings,
            "this texture or interior needs other samples than %.400s holds, so it is drawn anew",
            path);
    else
        job_set_samples_path(&settings->job, path);
}

static void warn_of_idle_flags(struct settings *settings)
{
    const struct look *look = &settings->job.scene.look;
    if (settings->color_fit && !colormap_needs_fit(look))
        add_warning(settings, "--color-fit has no effect with a stated --color-period, or with "
                              "--coloring distance");
    const bool tunes_texture = set_by_flag(settings, OPTION_TEXTURE_STRENGTH) ||
                               set_by_flag(settings, OPTION_TEXTURE_DENSITY);
    const bool look_may_change = settings_given(settings, OPTION_DISCOVER);
    if (tunes_texture && look->texture.kind == TEXTURE_NONE && !look_may_change)
        add_warning(settings,
                    "--texture-strength and --texture-density have no effect without --texture");
    const struct method *method = &settings->job.method;
    if (set_by_flag(settings, OPTION_SHORTCUTS) && method->shortcuts &&
        !method->kernel->has_shortcuts && !view_is_deep(&settings->job.scene.view))
        add_warning(settings,
                    "--shortcuts has no effect with the %s kernel at this zoom; --kernel portable "
                    "is plain C that has them",
                    method->kernel->name);
    for (enum option_id id = 0; id < OPTION_COUNT && !look_may_change; id++) {
        const struct option_row *row = option_at(id);
        if (set_by_flag(settings, id) && (row->needs_shade & ~(unsigned)look->shade))
            add_warning(settings, "--%s has no effect without --shade %s", row->name,
                        option_choice(option_at(OPTION_SHADE), row->needs_shade));
    }
}

/* A file's view stays as it is, and --discover frames its own. */
static void suit_zoom_to_shape(struct settings *settings)
{
    const enum origin origin = settings->provenance[OPTION_ZOOM].origin;
    struct scene *scene = &settings->job.scene;
    if (settings_given(settings, OPTION_DISCOVER))
        return;
    if (origin == ORIGIN_PROGRAM && !settings->location_name)
        scene_suit_tall_picture(scene, scene_home_width(scene));
    for (size_t i = 0; origin == ORIGIN_VIEW && named_view_at(i); i++) {
        if (strcasecmp(named_view_at(i)->name, settings->provenance[OPTION_VIEW].text) == 0)
            scene_suit_tall_picture(scene, named_view_at(i)->subject_width);
    }
}

bool settings_finish(struct settings *settings, struct error *error)
{
    /* The output depends on the number of frames, which may depend on the zoom. */
    if (!finish_scene_and_video(settings, error))
        return false;
    suit_zoom_to_shape(settings);
    if (!choose_destination(settings, error))
        return false;
    choose_samples(settings);
    if (!settings_finish_picture(settings, error))
        return false;
    warn_of_idle_flags(settings);
    warn_of_open_loop(settings);
    if (settings->export_format && !check_export(settings, error))
        return false;
    return check_unread_parts(settings, error);
}
