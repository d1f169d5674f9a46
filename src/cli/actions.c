/* All that the settings can ask for, but to render the output file. */
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/actions.h"
#include "terminal.h"

static void print_found(const struct job *job)
{
    static const char *const NAMES[] = {[FIND_MINIBROT] = "a minibrot",
                                        [FIND_JULIA] = "a Julia pattern round a minibrot",
                                        [FIND_SPIRAL] = "a spiral"};
    const struct found *found = &job->found;
    char zoom[DECIMAL_TEXT_SIZE];
    decimal_print(job->scene.view.zoom, FOUND_DIGITS, zoom);
    fprintf(stderr, "found %s of period %" PRId64, NAMES[found->target], found->period);
    if (found->target == FIND_SPIRAL)
        fprintf(stderr, " and preperiod %" PRId64, found->preperiod);
    fprintf(stderr, ", at zoom %s\n", zoom);
}

/* Prints the warnings that the settings have gathered, and forgets them. */
static void flush_warnings(struct settings *settings)
{
    for (size_t i = 0; !settings->is_quiet && settings_warning(settings, i); i++)
        print_warning("%s", settings_warning(settings, i));
    settings->warning_count = 0;
}

/* --goto, --zoom-by, --find and --discover. It says what was found. */
static bool apply_moves(struct settings *settings, struct error *error)
{
    const struct job *job = &settings->job;
    struct progress_bar bar;
    const struct control control = progress_bar_start(&bar, !settings->is_quiet);
    bool ok = settings_apply_moves(settings, &control, error);
    if (ok)
        ok = settings_take_colors(settings, &control, error);
    progress_bar_stop(&bar);
    flush_warnings(settings);
    if (!ok || job->found.period == 0)
        return ok;

    /* A script that reads JSON from standard error should find nothing else there. */
    const bool wants_json = settings->report == REPORT_JSON;
    const bool image_has_stdout = settings->writes_file && output_is_stdout(job->path);
    if (!settings->is_quiet && !(wants_json && (image_has_stdout || settings->shows)))
        print_found(job);
    /* Where only a recipe is saved, no later report will hold it. */
    const bool only_saves =
        settings->action == ACTION_RENDER && !settings->writes_file && !settings->shows;
    if (wants_json && only_saves) {
        FILE *stream =
            settings->save_path && output_is_stdout(settings->save_path) ? stderr : stdout;
        fputc('{', stream);
        print_found_json(stream, job, "}\n");
    }
    return true;
}

static void print_bytes(const char *label, const char *how, double bytes)
{
    static const char *const UNITS[] = {"bytes", "kB", "MB", "GB", "TB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < COUNT_OF(UNITS); unit++)
        bytes /= 1000;
    printf("%-12s %s %.3g %s\n", label, how, bytes, UNITS[unit]);
}

/* --dry-run: what the render would cost, as JSON if --stats=json was given. */
static bool print_estimate(const struct settings *settings, struct error *error)
{
    const struct job *job = &settings->job;
    if (!job_check(job, error))
        return false;
    struct estimate estimate;
    struct progress_bar bar;
    const struct control control = progress_bar_start(&bar, !settings->is_quiet);
    const bool ok = estimate_job(job, &control, &estimate, error);
    progress_bar_stop(&bar);
    if (!ok)
        return false;
    if (!settings->is_quiet) {
        warn_of_undecided(&estimate.search);
        warn_of_strobing(job);
        if (job->format->cannot_go_on)
            print_warning(CANNOT_GO_ON, job->format->name);
        if (estimate.memory_bytes > (double)memory_allowance())
            print_warning("only %.3g GB of memory can be spared, so the job may be refused",
                          (double)memory_allowance() / 1e9);
    }

    const struct region region = scene_region(&job->scene);
    if (settings->report == REPORT_JSON) {
        printf("{\"width\": %" PRIu32 ", \"height\": %" PRIu32 ", \"iteration_limit\": %" PRId64
               ", \"estimated_seconds\": %.4g, \"estimated_memory_bytes\": %.0f, "
               "\"estimated_file_bytes\": %.0f, \"is_upper_bound\": %s, \"kept_share\": %.4f}\n",
               region.width, region.height, estimate.limit, estimate.seconds, estimate.memory_bytes,
               estimate.file_bytes, estimate.is_upper_bound ? "true" : "false",
               estimate.kept_share);
        return true;
    }
    char duration[DURATION_SIZE];
    printf("image        %" PRIu32 "x%" PRIu32 " %s, %" PRId64 " iterations\n", region.width,
           region.height, job->format->name, estimate.limit);
    const char *how = estimate.is_upper_bound ? "up to" : "about";
    if (estimate.reference_length > 0)
        printf("reference    %s %.3g iterations; the pixels that follow it could not be tried\n",
               how, (double)estimate.reference_length);
    if (estimate.kept_share > 0)
        printf("kept         %.0f%% by an earlier run; the time is for the rest\n",
               floor(100 * estimate.kept_share));
    printf("time         %s %s\n", how, format_duration(estimate.seconds, duration));
    print_bytes("memory", estimate.reference_length > 0 ? how : "about", estimate.memory_bytes);
    if (estimate.file_bytes == UNKNOWN_SIZE)
        puts("file size    up to ffmpeg, whose time and memory are not counted");
    else
        print_bytes("file size", estimate.reference_length > 0 ? "up to" : "about",
                    estimate.file_bytes);
    return true;
}

static bool draw_whole(const struct terminal *terminal, const struct picture *picture,
                       struct error *error)
{
    /* A terminal that is left in the middle of a picture swallows what follows. */
    cleanup_hold_signals();
    const bool ok = terminal_draw(terminal, picture, &(struct drawing){0}, stdout, error);
    putchar('\n');
    fflush(stdout);
    cleanup_release_signals();
    return ok;
}

/* --show: the picture, scaled down to fit the terminal. */
static bool show_in_terminal(const struct settings *settings, struct error *error)
{
    struct terminal terminal;
    if (!terminal_examine(&terminal, settings->graphics, error))
        return false;
    const struct job preview = {.scene = terminal_fit_scene(&terminal, &settings->job.scene),
                                .method = settings->job.method,
                                .format = &format_none,
                                .wants_checksum = settings->job.wants_checksum};
    if (!job_check(&preview, error))
        return false;
    struct job_stats stats;
    struct picture picture;
    struct progress_bar bar;
    const struct control control = progress_bar_start(&bar, !settings->is_quiet);
    bool ok = job_run_to_picture(&preview, &control, &picture, &stats, error);
    progress_bar_stop(&bar);
    if (ok)
        ok = draw_whole(&terminal, &picture, error);
    free(picture.pixels);
    if (!ok || settings->writes_file)
        return ok;
    if (!settings->is_quiet)
        print_warnings(&preview, &stats);
    print_stats(stderr, settings->report, &preview, &stats);
    return true;
}

static bool save_recipe(struct settings *settings, struct error *error)
{
    struct progress_bar bar;
    const struct control control = progress_bar_start(&bar, !settings->is_quiet);
    struct job *job = &settings->job;
    struct limit_search search;
    const bool ok = settings->export_format ? job_resolve_limit(job, &control, &search, error)
                                            : job_settle(job, &control, &search, error);
    progress_bar_stop(&bar);
    if (!ok)
        return false;
    if (!settings->is_quiet)
        warn_of_undecided(&search);
    return recipe_save(job, settings->save_path, error);
}

/* What goes before the render, or takes its place. */
static bool save_and_show(struct settings *settings, struct error *error)
{
    if (settings->explores && !explore_in_terminal(settings, error))
        return false;
    flush_warnings(settings);
    settings->job.keeps_part = true;
    if (settings->writes_file && !job_check(&settings->job, error))
        return false;
    if (settings->writes_file && !settings->is_quiet && ranks_lose_cores_by_binding(&settings->job))
        print_warning("rank 0 is bound to %d of this machine's cores, and others may stay idle; "
                      "with Open MPI, add --bind-to none to mpiexec",
                      threads_default());
    if (settings->writes_file && !settings->is_quiet && isatty(STDERR_FILENO))
        warn_of_strobing(&settings->job);
    if (settings->save_path && !save_recipe(settings, error))
        return false;
    if (settings->shows && !settings->explores)
        return show_in_terminal(settings, error);
    return true;
}

bool run_action(struct settings *settings, struct error *error)
{
    static void (*const GENERATORS[])(void) = {[GENERATE_MAN] = print_man_page,
                                               [GENERATE_BASH] = print_bash_completions,
                                               [GENERATE_ZSH] = print_zsh_completions,
                                               [GENERATE_FISH] = print_fish_completions};
    flush_warnings(settings);
    if (settings->action <= ACTION_DRY_RUN && !apply_moves(settings, error))
        return false;
    switch (settings->action) {
    case ACTION_RENDER:
        return save_and_show(settings, error);
    case ACTION_DRY_RUN:
        return print_estimate(settings, error);
    case ACTION_BENCHMARK:
        return run_benchmark(settings, error);
    case ACTION_LIST:
        return print_list(settings->topic, error);
    case ACTION_USAGE:
        print_usage();
        break;
    case ACTION_HELP:
        print_help();
        break;
    case ACTION_VERSION:
        print_version();
        break;
    case ACTION_GENERATE:
        GENERATORS[settings->topic]();
        break;
    }
    return true;
}
