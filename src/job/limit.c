/* The automatic iteration limit of a whole job. A video has one limit for all its frames, and the
 * deepest need not be the one that calls for most: it may lie inside the set, or beyond a minibrot
 * that the zoom has passed. */
#include "job/running.h"

/* A minibrot stays in view for some octaves, so frames this far apart cannot miss it. */
static const double OCTAVES_BETWEEN_STOPS = 4;

/* Each stop costs a search, so with more a very long zoom would spend longer on them than on its
 * frames. With fewer, the stops of a usual video would be too far apart to see every minibrot. */
enum { MOST_EVEN_STOPS = 48 };

static bool search_frame(const struct surveyor *surveyor, const struct job *job,
                         uint32_t frames_out, struct limit_search *search, struct error *error)
{
    struct shot shot;
    camera_shot(job, camera_zooms_out(job) ? frames_out : camera_end(job) - frames_out, &shot);
    struct limit_search own = {.limit = search->limit, .grid_limit = search->grid_limit};
    if (!search_for_limit(surveyor, &shot.scene, &own, error))
        return false;
    if (own.undecided_share > search->undecided_share)
        *search = own;
    search->limit = own.limit;
    search->grid_limit = own.grid_limit;
    return true;
}

/* The stops start close together, since counts change fastest near the end, and double their
 * distance until it is that of the even ones. They do not depend on the job's range of frames. */
static bool search_along_video(const struct surveyor *surveyor, const struct job *job,
                               struct limit_search *search, struct error *error)
{
    const uint32_t last = (uint32_t)camera_end(job);
    const double octaves = fmax(camera_octaves(job), 1);
    /* On a Julia set's path any frame may call for most. */
    const double shortest =
        job->video.julia_from_text ? 1 : fmax(1, last * OCTAVES_BETWEEN_STOPS / octaves);
    const double longest = fmax(shortest, (double)last / MOST_EVEN_STOPS);
    double stride = fmax(1, shortest / OCTAVES_BETWEEN_STOPS);
    for (uint32_t frames_out = 0; frames_out < last;) {
        frames_out = (uint32_t)fmin(frames_out + stride, last);
        stride = fmin(2 * stride, longest);
        if (!search_frame(surveyor, job, frames_out, search, error))
            return false;
    }
    return true;
}

bool resolve_limit(const struct surveyor *surveyor, struct job *job, struct limit_search *search,
                   struct error *error)
{
    if (job->scene.iterations != AUTO_ITERATIONS)
        return true;
    const struct scene deepest = deepest_scene(job);
    if (!search_for_limit(surveyor, &deepest, search, error))
        return false;
    if (camera_end(job) > 0 && !search_along_video(surveyor, job, search, error))
        return false;
    job->scene.iterations = search->limit;
    return true;
}

bool job_resolve_limit(struct job *job, const struct control *control, struct limit_search *search,
                       struct error *error)
{
    *search = (struct limit_search){0};
    if (job->scene.iterations != AUTO_ITERATIONS)
        return true;
    const struct surveyor surveyor = {
        .engine = engine_for(&job->method, error), .method = &job->method, .control = control};
    if (!surveyor.engine)
        return false;
    const bool ok = resolve_limit(&surveyor, job, search, error);
    engine_close(surveyor.engine);
    return ok;
}
