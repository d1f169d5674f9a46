/* What --loop asks of the other options, and what it chooses round a spiral. */
#include <stdlib.h>

#include "options/settings.h"

/* The speed of an endless zoom, and its doublings where a --zoom-rate leaves its length open. */
static const double OCTAVES_A_SECOND = 0.8, USUAL_OCTAVES = 3;

/* A cycle of the palette lasts at least as long as the counts take to rise in the four doublings
 * that a frame spans. Lace would be noise unless it is also some times the counts' mean height
 * above their lowest, and a bare filament unless it is some iterations long. */
static const double OCTAVES_IN_A_CYCLE = 4, HEIGHTS_IN_A_CYCLE = 2.5, SHORTEST_CYCLE = 16;

bool loops_round_spiral(const struct settings *settings)
{
    return settings->job.video.frames && settings->job.video.loops &&
           settings_given(settings, OPTION_FIND) && settings->moves.target == FIND_SPIRAL;
}

bool check_loop(const struct settings *settings, struct error *error)
{
    const struct job *job = &settings->job;
    const struct video *video = &job->video;
    if (!video->loops)
        return true;
    if (video->hold_seconds > 0)
        return REFUSE(error, "--hold would stop a --loop; --ease slows it at the join");
    if (loops_round_spiral(settings) && video->julia_from_text)
        return REFUSE(error, "--julia-from would move the spiral that --loop is to zoom into");
    if (loops_round_spiral(settings) && job->scene.look.coloring == COLORING_HISTOGRAM)
        return REFUSE(error, "--coloring histogram does not repeat with a spiral; use another");
    const bool drifts = set_by_flag(settings, OPTION_COLOR_DRIFT) && job->scene.look.drift != 0;
    if (loops_round_spiral(settings) && drifts)
        return REFUSE(error, "--color-drift does not repeat with a spiral; try --color-cycle 1");
    const bool moves = video->spin != 0 || video->color_cycles != 0 || video->julia_from_text ||
                       is_users_choice(settings, OPTION_ZOOM_FROM) || loops_round_spiral(settings);
    if (!moves)
        return REFUSE(error,
                      "--loop needs something that comes round: --color-cycle 1, --spin 360, "
                      "--julia-from C or --find spiral");
    return true;
}

/* An endless zoom's recipe holds numbers that were chosen to match each other. */
static bool overrides_spiral_loop(const struct settings *settings)
{
    static const enum option_id MATCHED[] = {OPTION_CENTER,    OPTION_ZOOM,        OPTION_STRETCH,
                                             OPTION_ZOOM_FROM, OPTION_GOTO,        OPTION_ZOOM_BY,
                                             OPTION_SPIN,      OPTION_COLOR_PERIOD};
    for (size_t i = 0; i < COUNT_OF(MATCHED); i++) {
        if (set_by_flag(settings, MATCHED[i]))
            return true;
    }
    return false;
}

void warn_of_open_loop(struct settings *settings)
{
    const struct job *job = &settings->job;
    const struct video *video = &job->video;
    const struct view *view = &job->scene.view;
    if (!video->frames || !video->loops || loops_round_spiral(settings))
        return;
    const bool is_about_zero = view->centre_re.value == 0 && view->centre_im.value == 0;
    if (video_octaves(job) != 0) {
        if (!job_zooms_endlessly(job) || overrides_spiral_loop(settings))
            add_warning(settings, "a --loop that zooms will not join, except with --find spiral");
    } else if (video->color_cycles != round(video->color_cycles)) {
        add_warning(settings, "the --loop will not join, since --color-cycle is no whole number");
    } else if (remainder(video->spin, 360) != 0 && !is_about_zero) { /* which may be symmetric */
        add_warning(settings, "the --loop will not join, since --spin is no multiple of 360");
    }
}

/* ---- Round a spiral. */

static double wanted_octaves(const struct settings *settings)
{
    const struct job *job = &settings->job;
    if (set_by_flag(settings, OPTION_ZOOM_FROM))
        return fabs(video_octaves(job));
    if (settings->length_option == OPTION_ZOOM_RATE)
        return USUAL_OCTAVES;
    return OCTAVES_A_SECOND * job->video.frames / frames_a_second(&job->video);
}

/* To twelve digits, which hides the last bits of the C library's trigonometry. */
static void impose_number(struct settings *settings, enum option_id id, double number)
{
    char text[32];
    snprintf(text, sizeof text, "%.12g", number + 0.0); /* the sum turns -0 into 0 */
    settings_impose(settings, id, text);
}

static void impose_zoom(struct settings *settings, enum option_id id, struct floatexp zoom)
{
    enum { ZOOM_DIGITS = 13 };
    char text[DECIMAL_TEXT_SIZE];
    decimal_print(zoom, ZOOM_DIGITS, text);
    settings_impose(settings, id, text);
}

static double mean_height(const struct survey *survey)
{
    double lowest = HUGE_VAL, sum = 0, escaped = 0;
    for (size_t i = 0; i < SURVEY_SIZE; i++) {
        if (isnan(survey->counts[i]))
            continue;
        lowest = fmin(lowest, survey->counts[i]);
        sum += survey->counts[i];
        escaped++;
    }
    return escaped > 0 ? sum / escaped - lowest : 0;
}

/* Fitted colours would not repeat. Where it can, this takes a period that divides the rise of the
 * counts, so that a point keeps its colour. */
static bool choose_color_period(struct settings *settings, const struct repeat *repeat,
                                const struct control *control, struct error *error)
{
    const struct look *look = &settings->job.scene.look;
    if (look->coloring == COLORING_DISTANCE || look->period > 0)
        return true;
    struct survey *survey = allocate_zeroed(sizeof *survey);
    const bool ok = job_survey(&settings->job, control, survey, error);
    const double for_zoom = OCTAVES_IN_A_CYCLE * repeat->iterations / repeat->octaves;
    const double for_lace = fmax(HEIGHTS_IN_A_CYCLE * mean_height(survey), SHORTEST_CYCLE);
    free(survey);
    const double period = fmax(for_zoom, for_lace) / look->density;
    const double cycles = round(repeat->iterations / period);
    impose_number(settings, OPTION_COLOR_PERIOD,
                  cycles > 0 ? repeat->iterations / cycles : ceil(period));
    return ok;
}

/* Of the palette, less any whole ones. */
static double cycles_risen(const struct look *look, const struct repeat *repeat)
{
    if (look->coloring == COLORING_DISTANCE)
        return 0;
    const double cycles = remainder(repeat->iterations / look->period, 1);
    return fabs(cycles) < 1e-6 ? 0 : cycles; /* less is only the period's rounding */
}

/* The nearest to what the user asked for that is still `needed` and a number of whole `turns`. */
static double nearest_that_joins(double asked, double needed, double turn)
{
    return needed + turn * round((asked - needed) / turn);
}

bool choose_spiral_loop(struct settings *settings, const struct control *control,
                        struct error *error)
{
    struct job *job = &settings->job;
    const bool zooms_out = set_by_flag(settings, OPTION_ZOOM_FROM) && video_octaves(job) < 0;
    struct repeat repeat;
    if (!find_repeat(&job->scene, &job->found, wanted_octaves(settings), control, &repeat, error))
        return false;
    settings_impose(settings, OPTION_COLOR_DRIFT, "0"); /* that of a file or a discovery */
    if (!choose_color_period(settings, &repeat, control, error))
        return false;
    const double whole = floor(repeat.octaves), inward = zooms_out ? -1 : 1;
    const struct floatexp deep = job->scene.view.zoom;
    const struct floatexp wide =
        floatexp_divide(deep, floatexp_make(exp2(repeat.octaves - whole), (int64_t)whole));
    impose_zoom(settings, OPTION_ZOOM_FROM, zooms_out ? deep : wide);
    impose_zoom(settings, OPTION_ZOOM, zooms_out ? wide : deep);
    const double cycles = -inward * cycles_risen(&job->scene.look, &repeat);
    impose_number(settings, OPTION_SPIN,
                  nearest_that_joins(job->video.spin, inward * repeat.degrees, 360));
    impose_number(settings, OPTION_COLOR_CYCLE,
                  nearest_that_joins(job->video.color_cycles, cycles, 1));
    return true;
}
