#include "explorer/refine.h"

#include <stdlib.h>

#include "render.h"

enum {
    /* Each pass is so many times finer than the one before. The drafts together then add only
     * 1/9 + 1/81 + ... = 1/8 to the work of the last. */
    STEP = 3,
    /* A reference orbit is made to last so many. Each costs it a bit of precision; with fewer,
     * zooming in would more often wait for a new one. */
    EXPECTED_DOUBLINGS = 12,
    MOST_FIRST_SAMPLES = 2500,    /* more would delay the first picture; fewer show no shape */
    SMALLEST_BATCH = 256,         /* fewer samples would not repay handing them out */
    BANDS_PER_THREAD = 4,         /* with fewer, one slow band leaves threads idle */
    FIRST_AUTOMATIC_LIMIT = 8192, /* quick in any view, and enough for a shallow one */
    /* However high the limit, a draft goes no further than this or twice the last view's counts. */
    LONGEST_UNSURVEYED_DRAFT = 1 << 20
};

/* A pass is not shown if the next is due within this time of the last picture. It would last for a
 * frame or two, and only flicker. */
static const double UNNOTICED_SECONDS = 0.025;

/* One call of refine(). */
struct run {
    struct refiner *refiner;
    const struct refinement *request;
    struct surveyor surveyor;
    double quiet_since;  /* the start, or the last delivery */
    int64_t shown_limit; /* of that delivery, or 0 */
    bool has_final_colors;
};

bool refiner_open(struct refiner *refiner, const struct method *method, struct error *error)
{
    *refiner = (struct refiner){.engine = engine_for(method, error), .method = *method};
    return refiner->engine != NULL;
}

void refiner_close(struct refiner *refiner)
{
    for (size_t i = 0; i < MOST_PASSES; i++)
        store_free(&refiner->stores[i]);
    frame_close(&refiner->frame);
    engine_close(refiner->engine);
}

static size_t samples_in(struct resolution pass)
{
    return (size_t)pass.width * pass.height * pass.antialias * pass.antialias;
}

static struct resolution coarser(struct resolution pass)
{
    return (struct resolution){.width = (pass.width * pass.antialias + STEP - 1) / STEP,
                               .height = (pass.height * pass.antialias + STEP - 1) / STEP,
                               .antialias = 1};
}

static void list_passes(struct refiner *refiner, struct resolution finest)
{
    size_t count = 2;
    for (struct resolution pass = coarser(finest);
         samples_in(pass) > MOST_FIRST_SAMPLES && count < MOST_PASSES; pass = coarser(pass))
        count++;
    refiner->pass_count = count;
    refiner->passes[count - 1] = finest;
    for (size_t i = count - 1; i > 0; i--)
        refiner->passes[i - 1] = coarser(refiner->passes[i]);
}

static bool has_samples_for(const struct refiner *refiner, const struct refinement *request)
{
    return refiner->pass_count > 0 && refiner->place == request->place &&
           memcmp(&refiner->passes[refiner->pass_count - 1], &request->finest,
                  sizeof request->finest) == 0;
}

static int64_t limit_for_drafts(const struct refiner *refiner, const struct scene *scene)
{
    if (scene->iterations == AUTO_ITERATIONS)
        return refiner->draft_limit ? refiner->draft_limit : FIRST_AUTOMATIC_LIMIT;
    const int64_t most = refiner->draft_limit > LONGEST_UNSURVEYED_DRAFT ? refiner->draft_limit
                                                                         : LONGEST_UNSURVEYED_DRAFT;
    return scene->iterations < most ? scene->iterations : most;
}

static bool start_place(struct refiner *refiner, const struct refinement *request,
                        struct error *error)
{
    list_passes(refiner, request->finest);
    refiner->place = request->place;
    refiner->passes_done = 0;
    refiner->limit = limit_for_drafts(refiner, request->scene);
    refiner->is_limit_final = refiner->is_surveyed = false;
    for (size_t i = 0; i < refiner->pass_count; i++) {
        const struct resolution pass = refiner->passes[i];
        if (!store_reset(&refiner->stores[i], pass.width * pass.antialias,
                         pass.height * pass.antialias, error))
            return false;
    }
    return true;
}

/* The whole image, made larger if need be, since a plan is only as precise as its pixels need. */
static struct scene scene_to_plan(const struct run *run)
{
    const struct resolution finest = run->request->finest;
    struct scene scene = *run->request->scene;
    const uint32_t height = scene.view.height;
    const uint32_t wanted = (finest.height * finest.antialias + height - 1) / height;
    const uint32_t factor = (uint32_t)smaller(wanted, MAX_SIDE / scene.view.width);
    scene.view.width *= factor;
    scene.view.height *= factor;
    scene.crop = (struct region){0};
    scene.is_16_bit = scene.look.is_inside_transparent = false;
    scene.iterations = run->refiner->limit;
    return scene;
}

static bool aim(const struct run *run, struct error *error)
{
    const struct scene scene = scene_to_plan(run);
    return frame_aim(&run->refiner->frame, &run->surveyor, &scene, CONTENT_RGB, error);
}

/* A look that needs more of each orbit empties the stores, and the coarsest pass then comes first.
 */
static void suit_stores_to_look(struct refiner *refiner)
{
    for (size_t i = 0; i < refiner->pass_count; i++) {
        if (!store_suit_plan(&refiner->stores[i], refiner->frame.plan))
            refiner->passes_done = 0;
    }
}

/* Opens the frame anew. Unless the scene has its colours already, the surveyor fits them. */
static bool reopen_frame(const struct run *run, const struct surveyor *surveyor,
                         struct error *error)
{
    struct frame fitted;
    const struct scene scene = scene_to_plan(run);
    if (!frame_open(&fitted, surveyor, &scene, CONTENT_RGB, error)) {
        frame_close(&fitted);
        return false;
    }
    frame_close(&run->refiner->frame);
    run->refiner->frame = fitted;
    return true;
}

/* Free the picture's pixels even if this fails. */
static bool render_pass(const struct run *run, size_t index, enum content content,
                        struct picture *picture, struct error *error)
{
    struct refiner *refiner = run->refiner;
    const struct resolution pass = refiner->passes[index];
    struct frame *frame = &refiner->frame;
    frame_use_store(frame, &refiner->stores[index], pass, content);
    /* Even a small pass should keep every thread busy. */
    const size_t bands = BANDS_PER_THREAD * (size_t)refiner->method.threads;
    const size_t batch = larger((size_t)pass.width * pass.height / bands, SMALLEST_BATCH);
    frame->source.batch_size = smaller(frame->source.batch_size, batch);

    struct band_stats stats = {0};
    const double start = clock_now();
    const bool ok =
        render_picture(frame, &refiner->method, run->surveyor.control, picture, &stats, error);
    refiner->iterations += stats.tally.iterations;
    if (ok && index >= refiner->passes_done) {
        refiner->passes_done = index + 1;
        refiner->pass_seconds = clock_now() - start;
    }
    return ok;
}

/* Would the next pass replace this one before it could be seen? */
static bool is_overtaken(const struct run *run, size_t index)
{
    const struct refiner *refiner = run->refiner;
    const size_t passes = refiner->is_surveyed ? refiner->pass_count : refiner->pass_count - 1;
    if (index + 1 == passes || store_highest_count(&refiner->stores[index]) < 0)
        return false;
    const double next_seconds = STEP * STEP * refiner->pass_seconds;
    return clock_now() + next_seconds < run->quiet_since + UNNOTICED_SECONDS;
}

static bool show_pass(struct run *run, size_t index, struct error *error)
{
    const struct refiner *refiner = run->refiner;
    struct picture picture;
    const bool ok = render_pass(run, index, CONTENT_RGB, &picture, error);
    if (!ok || is_overtaken(run, index)) {
        free(picture.pixels);
        return ok;
    }
    struct delivery delivery = {
        .picture = picture, .is_last = index + 1 == refiner->pass_count, .limit = refiner->limit};
    if (run->has_final_colors) {
        delivery.search = refiner->search;
        delivery.fit = refiner->frame.scene.fit;
    }
    run->request->deliver(run->request->context, &delivery);
    run->quiet_since = clock_now();
    run->shown_limit = refiner->limit;
    return true;
}

static size_t finest_pass_done(const struct refiner *refiner)
{
    return refiner->passes_done > 0 ? refiner->passes_done - 1 : 0;
}

static bool fit_colors_to_draft(const struct run *run, struct error *error)
{
    const size_t index = finest_pass_done(run->refiner);
    struct picture counts;
    const bool ok = render_pass(run, index, CONTENT_COUNT, &counts, error);
    free(counts.pixels);
    if (!ok)
        return false;
    struct store *store = &run->refiner->stores[index];
    struct surveyor surveyor = run->surveyor;
    surveyor.store = store;
    if (!reopen_frame(run, &surveyor, error))
        return false;
    /* A fit to no counts at all would serve no other view. */
    run->refiner->has_colors = store_highest_count(store) >= 0;
    return true;
}

static bool show_drafts(struct run *run, struct error *error)
{
    struct refiner *refiner = run->refiner;
    if (!refiner->has_colors && !fit_colors_to_draft(run, error))
        return false;
    for (size_t i = finest_pass_done(refiner); i + 1 < refiner->pass_count; i++) {
        if (!show_pass(run, i, error))
            return false;
        if (store_highest_count(&refiner->stores[i]) < 0)
            break; /* the limit is probably too low, and a finer draft would be as dark */
    }
    return true;
}

static bool settle_limit(const struct run *run, struct error *error)
{
    struct refiner *refiner = run->refiner;
    const struct scene *scene = run->request->scene;
    struct limit_search search = {.limit = scene->iterations};
    if (scene->iterations == AUTO_ITERATIONS) {
        if (!search_for_limit(&run->surveyor, scene, &search, error))
            return false;
        refiner->draft_limit = search.limit;
    }
    for (size_t i = 0; i < refiner->pass_count; i++)
        store_change_limit(&refiner->stores[i], refiner->limit, search.limit);
    refiner->limit = search.limit;
    refiner->search = search;
    refiner->is_limit_final = true;
    return aim(run, error);
}

/* -1 if no probe escapes. */
static int64_t highest_count_in(const struct survey *survey)
{
    double highest = -1;
    for (size_t i = 0; i < SURVEY_SIZE; i++)
        highest = fmax(highest, survey->counts[i]);
    return (int64_t)highest;
}

static bool fit_final_colors(struct run *run, struct error *error)
{
    struct refiner *refiner = run->refiner;
    struct surveyor surveyor = run->surveyor;
    surveyor.color_limit = refiner->search.grid_limit;
    if (!reopen_frame(run, &surveyor, error))
        return false;
    const struct survey *survey = refiner->frame.extras.survey;
    refiner->is_surveyed = run->has_final_colors = true;
    refiner->has_colors = !survey || highest_count_in(survey) >= 0;
    if (survey && run->request->scene->iterations != AUTO_ITERATIONS)
        refiner->draft_limit = 2 * (highest_count_in(survey) + 1);
    return true;
}

static bool show_final_passes(struct run *run, struct error *error)
{
    struct refiner *refiner = run->refiner;
    if (!fit_final_colors(run, error))
        return false;
    /* A draft that has just been shown is worth sending again only for a higher limit. */
    const bool repeats_draft = refiner->limit > run->shown_limit;
    const size_t first = repeats_draft ? finest_pass_done(refiner) : refiner->passes_done;
    for (size_t i = first; i < refiner->pass_count; i++) {
        if (!show_pass(run, i, error))
            return false;
    }
    return true;
}

bool refine(struct refiner *refiner, const struct refinement *request,
            const struct control *control, struct error *error)
{
    struct run run = {
        .refiner = refiner,
        .request = request,
        .surveyor = {.engine = refiner->engine, .method = &refiner->method, .control = control},
        .quiet_since = clock_now()};
    /* The first view has the reference orbit that its picture has, which the cache may hold. */
    if (refiner->pass_count > 0)
        engine_expect_zoom(refiner->engine, EXPECTED_DOUBLINGS);
    if (!request->is_nearby)
        refiner->has_colors = false;
    if (!has_samples_for(refiner, request) && !start_place(refiner, request, error)) {
        refiner->pass_count = 0;
        return false;
    }
    if (!aim(&run, error))
        return false;
    suit_stores_to_look(refiner);
    if (!refiner->is_surveyed && !show_drafts(&run, error))
        return false;
    if (!refiner->is_limit_final && !settle_limit(&run, error))
        return false;
    return show_final_passes(&run, error);
}
