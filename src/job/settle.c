/* Settles a job's limit and colours ahead of its render, for a recipe or for another job. */
#include <stdlib.h>

#include "job/running.h"

bool job_has_fit(const struct job *job)
{
    const struct scene deepest = deepest_scene(job);
    if (!scene_has_fit(&deepest))
        return false;
    return !needs_zoom_colors(job) || fit_covers_zoom(&deepest.fit, widest_zoom(job));
}

/* Prepares the job as for a render, with no output and on the quickest kernel. */
static bool fit_colors(struct job *job, const struct control *control, struct limit_search *search,
                       struct error *error)
{
    struct job least = *job;
    least.format = &format_none;
    least.video.renders_every_frame = true;
    least.method.kernel = kernel_fastest();
    least.method.shortcuts = true;
    struct running_job run;
    struct job_stats *stats = allocate_zeroed(sizeof *stats);
    job_open(&run, &least, control, stats);
    bool ok = job_prepare(&run, error);
    if (ok) {
        scene_set_fit(&job->scene, run.job.scene.fit);
        job->scene.iterations = stats->limit;
        job->video.novelty = run.job.video.novelty;
        *search = stats->search;
    }
    ok = job_close(&run, ok, error);
    free(stats);
    return ok;
}

/* A build without deep zoom can still save a deep view's recipe, whose colours are fitted later. */
static bool can_survey(const struct job *job)
{
    const struct scene deepest = deepest_scene(job);
    return job->samples_path ||
           engine_obstacle(kernel_fastest(), &deepest.view, &deepest.formula) == OBSTACLE_NONE;
}

bool job_settle(struct job *job, const struct control *control, struct limit_search *search,
                struct error *error)
{
    const bool needs_fit = colormap_needs_fit(&job->scene.look);
    const bool needs_surveys = (needs_fit && !job_has_fit(job)) || job_lacks_novelty(job);
    if (needs_surveys && can_survey(job))
        return fit_colors(job, control, search, error);
    if (!needs_fit || !job_has_fit(job))
        scene_drop_fit(&job->scene, job_place_stamp(job));
    return job_resolve_limit(job, control, search, error);
}

bool job_survey(const struct job *job, const struct control *control, struct survey *survey,
                struct error *error)
{
    struct method method = job->method;
    method.kernel = kernel_fastest();
    method.shortcuts = true;
    const struct surveyor surveyor = {
        .engine = engine_for(&method, error), .method = &method, .control = control};
    if (!surveyor.engine)
        return false;
    struct limit_search search = {0};
    struct scene scene = job->scene;
    scene.iterations = AUTO_ITERATIONS;
    bool ok = search_for_limit(&surveyor, &scene, &search, error);
    scene.iterations = search.grid_limit;
    if (ok)
        ok = survey_view(&surveyor, &scene, survey, error);
    engine_close(surveyor.engine);
    return ok;
}
