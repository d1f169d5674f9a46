#include <inttypes.h>
#include <math.h>
#include <unistd.h>

#include "cli/actions.h"

static const char *const STAGE_NAMES[STAGE_COUNT] = {"reference", "prepare", "iterate",
                                                     "color",     "encode",  "write"};

static double idle_seconds(const struct job_stats *stats)
{
    double idle = stats->total_seconds;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        idle -= stats->seconds[stage];
    return fmax(idle, 0);
}

static uint64_t pixels_of(const struct job *job)
{
    return (uint64_t)scene_region(&job->scene).width * scene_region(&job->scene).height *
           job_frame_count(job);
}

static bool took_shortcuts(const struct job *job, const struct job_stats *stats)
{
    return job->method.shortcuts && (job->method.kernel->has_shortcuts || stats->reference_length);
}

static const char *state_of_shortcuts(const struct job *job, const struct job_stats *stats)
{
    if (took_shortcuts(job, stats))
        return "on";
    return job->method.shortcuts ? "off, since this kernel has none" : "off";
}

static void print_lanes_json(FILE *stream, struct lane_steps lanes)
{
    fprintf(stream, "\"lane_steps\": %" PRIu64 ", \"useful_lane_steps\": %" PRIu64 ", ",
            lanes.steps, lanes.useful);
    if (lanes.steps)
        fprintf(stream, "\"useful_lanes\": %.4f, ", (double)lanes.useful / (double)lanes.steps);
    else
        fprintf(stream, "\"useful_lanes\": null, ");
}

static void print_lanes_text(FILE *stream, struct lane_steps lanes)
{
    if (lanes.steps)
        fprintf(stream, "lanes         %.1f%% useful: %" PRIu64 " of %" PRIu64 " steps\n",
                100 * (double)lanes.useful / (double)lanes.steps, lanes.useful, lanes.steps);
    else
        fprintf(stream,
                "lanes         not counted; that takes a CPU's vector kernel and a shallow view\n");
}

static void print_ranks_json(FILE *stream, const struct job_stats *stats)
{
    fprintf(stream, "\"ranks\": [");
    for (int i = 0; i < stats->rank_count; i++) {
        const struct rank_stats *rank = &stats->ranks[i];
        fprintf(
            stream,
            "%s{\"rank\": %d, \"rank_threads\": %d, \"parts\": %" PRIu32 ", \"bytes\": %" PRIu64
            ", \"working_seconds\": %.6f, \"waiting_seconds\": %.6f, \"writing_seconds\": %.6f}",
            i ? ", " : "", i, rank->threads, rank->parts, rank->bytes, rank->working_seconds,
            rank->waiting_seconds, rank->sink_seconds);
    }
    fprintf(stream, "], ");
}

static void print_ranks_text(FILE *stream, const struct job_stats *stats)
{
    fprintf(stream, "ranks         threads  parts        MB    working    waiting\n");
    for (int i = 0; i < stats->rank_count; i++) {
        const struct rank_stats *rank = &stats->ranks[i];
        fprintf(stream, "  rank %-6d %7d %6" PRIu32 " %9.1f %8.3f s %8.3f s\n", i, rank->threads,
                rank->parts, (double)rank->bytes / 1e6, rank->working_seconds,
                rank->waiting_seconds);
    }
    fprintf(stream, "  rank 0 spent %.3f s receiving and writing\n", stats->ranks[0].sink_seconds);
}

void print_found_json(FILE *stream, const struct job *job, const char *after)
{
    const struct found *found = &job->found;
    char text[DECIMAL_TEXT_SIZE];
    if (found->period == 0)
        return;
    fprintf(stream, "\"found\": {\"period\": %" PRId64 ", \"preperiod\": %" PRId64 ", ",
            found->period, found->preperiod);
    /* These two are strings because a JSON reader's numbers end at 1e308. */
    if (found->size.mantissa > 0) {
        decimal_print(found->size, FOUND_DIGITS, text);
        fprintf(stream, "\"size\": \"%s\", ", text);
    }
    fprintf(stream, "\"zoom\": \"%s\", \"bit_steps\": %" PRIu64 "}%s", job->scene.view.zoom_text,
            found->bit_steps, after);
}

static void print_json(FILE *stream, const struct job *job, const struct job_stats *stats)
{
    const struct band_stats *bands = &stats->bands;
    const double rate = stats_iterations_per_second(stats);
    fprintf(stream,
            "{\"kernel\": \"%s\", \"shortcuts\": %s, \"threads\": %d, \"schedule\": \"%s\", ",
            job->method.kernel->name, took_shortcuts(job, stats) ? "true" : "false", bands->threads,
            schedule_names(job->method.schedule));
    fprintf(stream, "\"pixels\": %" PRIu64 ", \"iteration_limit\": %" PRId64 ", ", pixels_of(job),
            stats->limit);
    fprintf(stream, "\"reference_length\": %" PRId64 ", ", stats->reference_length);
    fprintf(stream, "\"iterations\": %" PRIu64 ", \"seconds\": {", bands->tally.iterations);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        fprintf(stream, "\"%s\": %.6f, ", STAGE_NAMES[stage], stats->seconds[stage]);
    if (job->method.kernel->is_device)
        fprintf(stream, "\"build\": %.6f, \"kernel\": %.6f, \"transfer\": %.6f, ",
                stats->engine.build_seconds, stats->engine.kernel_seconds,
                stats->engine.transfer_seconds);
    fprintf(stream, "\"idle\": %.6f, \"total\": %.6f}, \"thread_busy_seconds\": [",
            idle_seconds(stats), stats->total_seconds);
    for (int thread = 0; thread < bands->threads; thread++)
        fprintf(stream, "%s%.6f", thread ? ", " : "", bands->busy_seconds[thread]);
    fprintf(stream, "], \"bands\": %" PRIu64 ", \"longest_band_seconds\": %.6f, ", bands->bands,
            bands->longest_band_seconds);
    fprintf(stream, "\"iterations_per_second\": %.0f, \"gflops\": %.4g, ", rate,
            rate * FLOPS_PER_ITERATION / 1e9);
    fprintf(
        stream,
        "\"arithmetic_intensity\": %.4g, \"flops_per_iteration\": %d, \"bytes_per_sample\": %d, ",
        stats_flops_per_byte(stats), FLOPS_PER_ITERATION, BYTES_PER_SAMPLE);
    print_lanes_json(stream, bands->tally.lanes);
    fprintf(stream, "\"peak_memory_bytes\": %zu, \"file_bytes\": %" PRIu64 ", ", peak_memory(),
            stats->file_size);
    if (stats->ranks)
        print_ranks_json(stream, stats);
    print_found_json(stream, job, ", ");
    fprintf(stream, "\"frames\": %" PRIu32 ", ", job_frame_count(job));
    fprintf(stream, "\"image_checksum\": \"%016" PRIx64 "\", ", bands->tally.image_checksum);
    fprintf(stream, "\"checksum\": \"%016" PRIx64 "\"}\n", bands->tally.checksum);
}

static void print_stage(FILE *stream, const char *name, double seconds, double total)
{
    fprintf(stream, "  %-12s%9.4f s %5.1f%%\n", name, seconds, 100 * seconds / total);
}

static void print_text(FILE *stream, const struct job *job, const struct job_stats *stats)
{
    const struct band_stats *bands = &stats->bands;
    const double rate = stats_iterations_per_second(stats), total = stats->total_seconds;
    fprintf(stream, "kernel        %s, shortcuts %s\n", job->method.kernel->name,
            state_of_shortcuts(job, stats));
    fprintf(stream, "threads       %d, %s schedule, %" PRIu64 " bands\n", bands->threads,
            schedule_names(job->method.schedule), bands->bands);
    fprintf(stream, "pixels        %" PRIu64 "\n", pixels_of(job));
    fprintf(stream, "iterations    %" PRIu64 " executed, limit %" PRId64 "\n",
            bands->tally.iterations, stats->limit);
    if (stats->reference_length)
        fprintf(stream, "reference     %" PRId64 " iterations\n", stats->reference_length);
    fprintf(stream, "time          %9.4f s\n", total);
    for (int stage = stats->reference_length ? 0 : STAGE_PREPARE; stage < STAGE_COUNT; stage++)
        print_stage(stream, STAGE_NAMES[stage], stats->seconds[stage], total);
    print_stage(stream, "idle", idle_seconds(stats), total);
    if (job->method.kernel->is_device) {
        fprintf(stream, "device\n");
        print_stage(stream, "build", stats->engine.build_seconds, total);
        print_stage(stream, "kernel", stats->engine.kernel_seconds, total);
        print_stage(stream, "transfer", stats->engine.transfer_seconds, total);
    }
    fprintf(stream, "busy\n");
    for (int thread = 0; thread < bands->threads; thread++) {
        char name[24];
        snprintf(name, sizeof name, "thread %d", thread);
        print_stage(stream, name, bands->busy_seconds[thread], total);
    }
    if (stats->ranks)
        print_ranks_text(stream, stats);
    fprintf(stream, "rate          %.3f G iterations/s, %.2f GFLOP/s while iterating\n", rate / 1e9,
            rate * FLOPS_PER_ITERATION / 1e9);
    fprintf(
        stream,
        "intensity     %.1f flop/byte (%d flops an iteration; %d bytes a sample: c, z, count)\n",
        stats_flops_per_byte(stats), FLOPS_PER_ITERATION, BYTES_PER_SAMPLE);
    print_lanes_text(stream, bands->tally.lanes);
    fprintf(stream, "peak memory   %.1f MB\n", (double)peak_memory() / 1e6);
    fprintf(stream, "checksum      %016" PRIx64 "\n", bands->tally.checksum);
    fprintf(stream, "image_checksum %016" PRIx64 "\n", bands->tally.image_checksum);
}

void print_stats(FILE *stream, enum report form, const struct job *job,
                 const struct job_stats *stats)
{
    if (form == REPORT_JSON)
        print_json(stream, job, stats);
    else if (form == REPORT_TEXT)
        print_text(stream, job, stats);
}

static void warn_of_dark_pixels(const struct job *job, const struct job_stats *stats)
{
    /* A set with a chaotic interior, as the Burning Ship has, always leaves a few undecided. */
    static const double MANY_UNDECIDED = 0.1;
    const struct limit_search *search = &stats->search;
    const struct tally *tally = &stats->bands.tally;
    const bool is_all_dark = tally->samples && !tally->seen.any_escape;
    const double pixels =
        (double)scene_region(&job->scene).width * scene_region(&job->scene).height;
    const bool is_limit_stale = job->inherits_limit && !job->scene.is_limit_automatic &&
                                !job->video.frames && job->method.shortcuts;
    if (limit_is_in_doubt(search))
        warn_of_undecided(search);
    else if (is_limit_stale && (double)tally->ran_out >= MANY_UNDECIDED * pixels)
        print_warning("%.0f%% of the view had not escaped in %" PRId64 " iterations, a limit that "
                      "was chosen for another view; try --iterations auto",
                      100 * (double)tally->ran_out / pixels, stats->limit);
    else if (is_all_dark && search->limit && !tally->ran_out)
        print_warning("no pixel escapes; the view is inside the set");
    else if (is_all_dark)
        print_warning("no pixel escapes in %" PRId64 " iterations; the view is inside the set, or "
                      "needs more --iterations",
                      stats->limit);
}

static const char *likely_cause_of_flatness(const struct job *job)
{
    const struct scene *scene = &job->scene;
    if (starts_at_pixel(&scene->formula))
        return "a Julia set's detail does not lie where the Mandelbrot set's does, so try "
               "--center 0,0 --zoom 1.4";
    if (formula_has_creases(&scene->formula))
        return "some programs give this fractal's imaginary part the other sign; if not that, the "
               "centre may lack digits, or be meant for another fractal";
    return "the centre may lack digits for this zoom, or be meant for another fractal";
}

/* A crop may well be flat, and a picture of a few pixels may miss what there is. */
static void warn_of_flatness(const struct job *job, const struct counts_seen *seen)
{
    enum { FEWEST_PIXELS = 256 }; /* 16 x 16, the smallest icon */
    const struct view *view = &job->scene.view;
    if (job->scene.crop.width || (uint64_t)view->width * view->height < FEWEST_PIXELS)
        return;
    if (!seen->any_escape || counts_show_detail(seen))
        return;
    print_warning("the view holds no detail: every pixel escapes after about %.0f iterations; %s",
                  seen->most, likely_cause_of_flatness(job));
}

void print_warnings(const struct job *job, const struct job_stats *stats)
{
    const struct look *look = &job->scene.look;
    if (stats->kept_share > 0 || stats->frames_kept) { /* this run has not seen every pixel */
        warn_of_undecided(&stats->search);
    } else {
        warn_of_dark_pixels(job, stats);
        warn_of_flatness(job, &stats->bands.tally.seen);
    }
    if (!isatty(STDERR_FILENO)) /* someone who is watching was told before the render */
        warn_of_strobing(job);
    if (look->coloring == COLORING_HISTOGRAM && look->period != 0)
        print_warning("--color-period has no effect on histogram colouring");
    if (job->method.threads > 1 && !threads_supported())
        print_warning("this build has no OpenMP, so it ran on one thread");
    if (stats->remark[0])
        print_warning("%s", stats->remark);
}

static void print_summary(const struct job *job, const struct job_stats *stats)
{
    char name[1024], duration[DURATION_SIZE];
    snprintf(name, sizeof name, "%s", output_is_stdout(job->path) ? "standard output" : job->path);
    make_printable(name);
    print_warnings(job, stats);
    fprintf(stderr, "%s: %" PRIu32 "x%" PRIu32 ", ", job->format == &format_none ? "no file" : name,
            scene_region(&job->scene).width, scene_region(&job->scene).height);
    if (job_frame_count(job) > 1)
        fprintf(stderr, "%" PRIu32 " frames, ", job_frame_count(job));
    if (stats->frames_kept)
        fprintf(stderr, "%" PRIu32 " already there, ", stats->frames_kept);
    if (stats->kept_share > 0)
        fprintf(stderr, "%.1f%% already there, ", floor(1000 * stats->kept_share) / 10);
    fprintf(stderr, "%" PRId64 " iterations, %s (%s, ", stats->limit,
            format_duration(stats->total_seconds, duration), job->method.kernel->name);
    if (stats->rank_count > 1)
        fprintf(stderr, "%d ranks, ", stats->rank_count);
    fprintf(stderr, "%d thread%s)\n", stats->bands.threads, stats->bands.threads == 1 ? "" : "s");
}

void print_report(const struct settings *settings, const struct job_stats *stats)
{
    const struct job *job = &settings->job;
    /* A script that reads JSON from standard error should find nothing else there. */
    const bool image_has_stdout = job->format != &format_none && output_is_stdout(job->path);
    if (!settings->is_quiet && !(image_has_stdout && settings->report == REPORT_JSON))
        print_summary(job, stats);
    print_stats(image_has_stdout ? stderr : stdout, settings->report, job, stats);
}
