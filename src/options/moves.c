/* Moving and finding, once every other option has been applied. */
#include <inttypes.h>
#include <strings.h>

#include "options/settings.h"

/* Puts the option before a message from the layer below. Returns false. */
static bool blame(const struct settings *settings, enum option_id id, struct error *error)
{
    const struct error cause = *error;
    error_set(error, cause.kind, "--%s %.60s: %.600s", option_at(id)->name,
              settings->provenance[id].text, cause.message);
    error->remedy = cause.remedy;
    return false;
}

/* --goto with any --zoom-by, or the latter alone. */
static bool move(struct settings *settings, struct error *error)
{
    const struct moves *moves = &settings->moves;
    struct scene *scene = &settings->job.scene;
    const struct view *view = &scene->view;
    const bool goes = settings_given(settings, OPTION_GOTO),
               zooms = settings_given(settings, OPTION_ZOOM_BY);
    if (!goes && !zooms)
        return true;
    if (moves->x < 0 || moves->x >= view->width || moves->y < 0 || moves->y >= view->height)
        return REFUSE(error, "--goto '%.60s': expected a pixel from 0,0 to %" PRIu32 ",%" PRIu32,
                      settings->provenance[OPTION_GOTO].text, view->width - 1, view->height - 1);
    const bool ok = goes ? move_to(scene, moves->x, moves->y, moves->zoom_factor, error)
                         : move_zoom(scene, moves->zoom_factor, error);
    return ok ? true : blame(settings, zooms ? OPTION_ZOOM_BY : OPTION_GOTO, error);
}

bool settings_fix_limit(const struct settings *settings)
{
    return set_by_flag(settings, OPTION_ITERATIONS);
}

/* A limit from a file or a built-in view suited a place far shallower. */
static void suit_limit(struct settings *settings)
{
    if (!settings_fix_limit(settings))
        settings_impose(settings, OPTION_ITERATIONS, "auto");
}

static bool wants_automatic_stretch(const struct settings *settings)
{
    return strcasecmp(settings->provenance[OPTION_STRETCH].text, "auto") == 0;
}

/* --goto points as the explorer's mouse does. Its pixel is by now the centre, and --zoom-by has
 * magnified the reach round it. */
static double search_radius(const struct settings *settings)
{
    if (!settings_given(settings, OPTION_GOTO))
        return 0;
    const double factor = floatexp_to_double(settings->moves.zoom_factor);
    return POINTER_REACH * settings->job.scene.view.height * fmax(factor, 1);
}

static bool find(struct settings *settings, const struct control *control, struct error *error)
{
    const struct view *view = &settings->job.scene.view;
    const struct find_request request = {.target = settings->moves.target,
                                         .x = view->width / 2.0,
                                         .y = view->height / 2.0,
                                         .radius = search_radius(settings),
                                         .keeps_stretch = set_by_flag(settings, OPTION_STRETCH) &&
                                                          !wants_automatic_stretch(settings),
                                         .keeps_rotation = set_by_flag(settings, OPTION_ROTATE)};
    if (!find_place(&settings->job.scene, &request, control, &settings->job.found, error))
        return blame(settings, OPTION_FIND, error);
    if (loops_round_spiral(settings) && !choose_spiral_loop(settings, control, error))
        return blame(settings, OPTION_FIND, error);
    if (request.target != FIND_SPIRAL || loops_round_spiral(settings))
        suit_limit(settings);
    return true;
}

static bool discover(struct settings *settings, const struct control *control, struct error *error)
{
    struct job *job = &settings->job;
    const struct discover_request request = {.seed = (uint64_t)settings->moves.seed,
                                             .keeps_rotation =
                                                 set_by_flag(settings, OPTION_ROTATE)};
    struct scenery scenery;
    if (!is_users_choice(settings, OPTION_ZOOM))
        settings_impose(settings, OPTION_ZOOM, "1e30");
    if (!find_discover(&job->scene, request, control, &job->found, &scenery, error))
        return blame(settings, OPTION_DISCOVER, error);
    suggest_look(settings, request.seed, &scenery);
    suit_limit(settings);
    return true;
}

/* Is the FILE one frame of a video, whose place the options move, explore or give to another
 * program? Then it is that frame's view that is meant, and not the video's last. */
static bool starts_from_frame(const struct settings *settings)
{
    const struct job *job = &settings->job;
    const bool is_one_frame = job->video.frames && job_frame_count(job) == 1 &&
                              !job->format->is_movie && !job_is_sequence(job) &&
                              settings->provenance[OPTION_FRAME_RANGE].origin == ORIGIN_FILE;
    return is_one_frame &&
           (settings_given(settings, OPTION_GOTO) || settings_given(settings, OPTION_ZOOM_BY) ||
            settings_given(settings, OPTION_FIND) || settings->moves.enters_julia_set ||
            settings->explores || settings->export_format);
}

/* A video's first zoom depends on its centre, unless the user chose it, and its length may depend
 * on its zoom. */
bool settings_follow_centre(struct settings *settings, struct error *error)
{
    settings->moves.are_applied = true;
    if (settings->job.video.frames && !settings_finish_picture(settings, error))
        return false;
    warn_of_export_losses(settings);
    return true;
}

static bool move_and_find(struct settings *settings, const struct control *control,
                          struct error *error)
{
    if (settings_given(settings, OPTION_DISCOVER) && !discover(settings, control, error))
        return false;
    if (!move(settings, error))
        return false;
    if (settings_given(settings, OPTION_FIND) && !find(settings, control, error))
        return false;
    /* Finding a minibrot or a loop has undone its skew already. */
    const bool is_unskewed =
        settings_given(settings, OPTION_FIND) &&
        (settings->moves.target != FIND_SPIRAL || loops_round_spiral(settings));
    if (wants_automatic_stretch(settings) && !is_unskewed) {
        if (!find_stretch(&settings->job.scene, control, error))
            return blame(settings, OPTION_STRETCH, error);
    }
    return true;
}

/* --julia here follows the moves that choose a point. Without those, --zoom-by could not change its
 * c, and so it magnifies the Julia set. */
static bool enter_julia_set(struct settings *settings, const struct control *control,
                            struct error *error)
{
    const bool moves_first = settings_given(settings, OPTION_DISCOVER) ||
                             settings_given(settings, OPTION_GOTO) ||
                             settings_given(settings, OPTION_FIND);
    if (moves_first && !move_and_find(settings, control, error))
        return false;
    scene_enter_julia_set(&settings->job.scene);
    settings->job.found = (struct found){0};
    return moves_first ? true : move(settings, error);
}

bool settings_apply_moves(struct settings *settings, const struct control *control,
                          struct error *error)
{
    if (starts_from_frame(settings)) {
        job_move_to_first_frame(&settings->job);
        settings->job.video.frames = 0;
    }
    const bool ok = settings->moves.enters_julia_set ? enter_julia_set(settings, control, error)
                                                     : move_and_find(settings, control, error);
    if (!ok)
        return false;
    return settings_follow_centre(settings, error);
}
