/* Cuts a job into parts for the ranks: runs of bands for a still, and runs of frames for a video.
 */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "job/ranks/ranks.h"
#include "job/running.h"
#include "render.h"

/* ---- A still's part is its bands' pieces, joined into one. */

/* With fewer parts the others wait long for the last one, and with more they wait for orders. */
enum {
    STILL_PARTS_PER_RANK = 32,
    LEAST_PART_BANDS = 4, /* for each thread, which would otherwise mostly wait for its team */
    LARGEST_STILL_PART = 8 << 20, /* bytes of pixels for each thread, which rank 0 must hold */
};

static uint32_t most_bands_in_a_part(const struct bands *bands)
{
    const size_t threads = (size_t)bands->threads;
    const size_t fair = larger(bands->count / (STILL_PARTS_PER_RANK * (size_t)ranks_count()),
                               LEAST_PART_BANDS * threads);
    const size_t affordable = LARGEST_STILL_PART * threads / bands_size_of_one(bands);
    return (uint32_t)larger(threads, smaller(fair, affordable));
}

static bool join_piece(void *whole, const struct piece *piece, struct error *error)
{
    return check_memory(piece_append(whole, piece), error);
}

static bool make_bands(void *context, struct assignment part, struct piece *piece,
                       struct error *error)
{
    const struct still *still = context;
    struct bands bands = still->bands;
    bands.first += part.first;
    bands.count = part.span;
    bands.sink.in_order = (struct piece_sink){.write = join_piece, .context = piece};
    return bands_run(&bands, &(struct control){0}, &still->run->stats->bands, error);
}

/* Only rank 0 knows which bands an earlier run has left to draw, and how many it can hold. */
static bool deal_bands(struct still *still, struct rank_stats *work, struct error *error)
{
    struct bands *bands = &still->bands;
    uint32_t most = most_bands_in_a_part(bands);
    ranks_broadcast(&most, sizeof most);
    ranks_broadcast(&bands->first, sizeof bands->first);
    const struct parts parts = {
        .count = bands->count,
        .least_span = (uint32_t)smaller(LEAST_PART_BANDS * (size_t)bands->threads, most),
        .most_span = most,
        .make = make_bands,
        .context = still,
        .sink = bands->sink.in_order};
    return deal_parts(&parts, &still->control, work, error);
}

static bool share_still(struct running_job *run, struct rank_stats *work, struct error *error)
{
    const bool writes = own_rank() == 0;
    struct still still;
    still_plan(&still, run, &run->job, frame_painter(&run->frame), run->output);
    bool ok = writes ? still_begin(&still, error) : true;
    ok = ranks_agree(ok, error);
    if (ok)
        ok = deal_bands(&still, work, error);
    if (ok && writes)
        ok = writer_finish(&still.writer, error);
    writer_free(&still.writer);
    return ok;
}

/* ---- A video's part is its frames' files, and then the offset at which each ends. Short parts
 * waste work, since two ranks both render the keyframes between theirs. Long ones fill rank 0's
 * memory as they wait, and let a slow rank keep the others waiting. */

enum { LONGEST_PART = 128, LARGEST_VIDEO_PART = 256 << 20, VIDEO_PARTS_PER_RANK = 3 };

struct shared_video {
    struct running_job *run;
    uint32_t written;
};

static uint32_t frames_in_a_part(const struct job *job)
{
    if (ranks_count() == 1 || job->video.renders_every_frame)
        return 1;
    const struct image_spec spec = job_image_spec(job);
    const size_t affordable = LARGEST_VIDEO_PART / (image_row_size(&spec) * spec.height);
    const size_t fair =
        (job_frame_count(job) - 1) / (VIDEO_PARTS_PER_RANK * (size_t)ranks_count()) + 1;
    return (uint32_t)larger(1, smaller(smaller(affordable, fair), LONGEST_PART));
}

static bool make_frame(struct running_job *run, uint32_t index, struct output *output,
                       struct error *error)
{
    struct painter painter;
    if (!prepare_frame(run, index, &painter, error))
        return false;
    return draw_frame(run, index, painter, output, error);
}

static bool make_frames(void *context, struct assignment part, struct piece *piece,
                        struct error *error)
{
    struct shared_video *video = context;
    const uint32_t first = part.first, count = part.span;
    uint64_t ends[LONGEST_PART];
    struct output output;
    output_open_memory(&output);
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        const uint32_t index = video->run->job.video.first + first + i;
        if (!video->run->is_finished[first + i])
            ok = make_frame(video->run, index, &output, error);
        ends[i] = output.length;
    }
    if (ok)
        ok = output_write(&output, ends, count * sizeof *ends, error);
    piece->bytes = output.memory;
    piece->length = output.length;
    return ok;
}

static bool write_frame(struct running_job *run, uint32_t index, const uint8_t *bytes,
                        size_t length, struct error *error)
{
    if (length == 0) /* it was there already */
        return true;
    if (!begin_frame(run, index, error))
        return false;
    const bool ok = output_write(run->output, bytes, length, error);
    return end_frame(run, ok, error);
}

static bool write_frames(void *context, const struct piece *piece, struct error *error)
{
    struct shared_video *video = context;
    struct running_job *run = video->run;
    const size_t count = piece->span;
    uint64_t ends[LONGEST_PART], start = 0;
    memcpy(ends, piece->bytes + piece->length - count * sizeof *ends, count * sizeof *ends);
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = run->job.video.first + video->written;
        if (!write_frame(run, index, piece->bytes + start, ends[i] - start, error))
            return false;
        video->written++;
        start = ends[i];
    }
    return true;
}

static bool share_video(struct running_job *run, struct rank_stats *work, struct error *error)
{
    struct shared_video video = {.run = run};
    const uint32_t span = frames_in_a_part(&run->job);
    const struct parts parts = {.count = job_frame_count(&run->job),
                                .least_span = span,
                                .most_span = span,
                                .make = make_frames,
                                .context = &video,
                                .sink = {.write = write_frames, .context = &video}};
    const bool has_begun = begin_video(run, own_rank() == 0, error);
    if (!ranks_agree(has_begun, error))
        return false;
    ranks_broadcast(run->is_finished, parts.count * sizeof(bool));
    return deal_parts(&parts, run->control, work, error);
}

/* ---- The whole job. */

/* A reference orbit does not depend on the colours, so if the limit is known, the other ranks need
 * not wait for rank 0 before they compute theirs. */
static bool compute_reference(struct running_job *run, struct error *error)
{
    const struct scene deepest = deepest_scene(&run->job);
    if (deepest.iterations == AUTO_ITERATIONS || run->job.samples_path ||
        !view_is_deep(&deepest.view))
        return true;
    if (!job_open_engine(run, error))
        return false;
    const struct plan_request request = request_for_scene(&deepest);
    struct plan *plan = engine_plan(run->surveyor.engine, &request, run->control, error);
    const bool ok = plan != NULL;
    plan_free(plan);
    return ok;
}

/* Together. */
static void broadcast_settled(struct running_job *run)
{
    struct settled *settled = job_settled(run);
    size_t size = settled_size(settled);
    ranks_broadcast(&size, sizeof size);
    settled = reallocate(settled, size);
    ranks_broadcast(settled, size);
    job_take_settled(run, settled);
    free(settled);
}

/* Together. Only rank 0 surveys. The first broadcast has any limit from an earlier run's part. */
static bool prepare_ranks(struct running_job *run, struct error *error)
{
    const bool surveys = own_rank() == 0;
    run->surveyor.omits_extras |= !surveys;
    broadcast_settled(run);
    bool ok = surveys ? job_prepare(run, error) : compute_reference(run, error);
    if (!ranks_agree(ok, error))
        return false;
    broadcast_settled(run);
    ok = surveys ? true : job_prepare(run, error);
    return ranks_agree(ok, error);
}

static void gather_stats(struct job_stats *stats, struct rank_stats work)
{
    const size_t count = (size_t)ranks_count();
    work.threads = stats->bands.threads;
    stats->rank_count = ranks_count();
    stats->ranks = allocate_zeroed(count * sizeof work);
    struct tally *tallies = allocate_zeroed(count * sizeof *tallies);
    MPI_Gather(&work, sizeof work, MPI_BYTE, stats->ranks, sizeof work, MPI_BYTE, 0,
               MPI_COMM_WORLD);
    MPI_Gather(&stats->bands.tally, sizeof *tallies, MPI_BYTE, tallies, sizeof *tallies, MPI_BYTE,
               0, MPI_COMM_WORLD);
    for (size_t rank = 1; rank < count; rank++)
        tally_add(&stats->bands.tally, &tallies[rank]);
    free(tallies);
}

bool ranks_run_job(const struct job *job, const struct control *control, struct job_stats *stats,
                   struct error *error)
{
    struct running_job run;
    struct rank_stats work = {0};
    job_open(&run, job, control, stats);
    bool ok = own_rank() == 0 ? job_open_output(&run, error) : true;
    ok = ranks_agree(ok, error);
    if (ok)
        ok = prepare_ranks(&run, error);
    if (ok && job->video.frames)
        ok = share_video(&run, &work, error);
    else if (ok)
        ok = share_still(&run, &work, error);
    ok = job_close(&run, ok, error);
    if (!ranks_agree(ok, error))
        return false;
    gather_stats(stats, work);
    return true;
}
