/* Parse the arguments, do what they ask, and turn an error into an exit status. */
#include <errno.h>
#include <string.h>

#include "cli/benchmark.h"
#include "cli/dry_run.h"
#include "cli/help.h"
#include "cli/progress_bar.h"
#include "cli/setters.h"
#include "cli/show.h"
#include "cli/stats.h"
#include "system/cleanup.h"

static void report(const struct settings *settings, const struct job *job,
                   const struct job_stats *stats)
{
    /* A script that reads JSON from standard error should find nothing else there. */
    bool image_has_stdout = job->format != &format_none && output_is_stdout(job->path);
    if (!settings->is_quiet && !(image_has_stdout && settings->report == REPORT_JSON))
        print_summary(job, stats);
    print_stats(image_has_stdout ? stderr : stdout, settings->report, job, stats);
}

static bool render(const struct settings *settings, struct error *error)
{
    struct job_stats stats;
    struct progress_bar bar;
    const struct progress progress = progress_bar_start(&bar, !settings->is_quiet);
    bool done = job_run(&settings->job, &progress, &stats, error);
    progress_bar_erase(&bar);
    if (done)
        report(settings, &settings->job, &stats);
    return done;
}

static bool save(struct settings *settings, struct error *error)
{
    struct progress_bar bar;
    const struct progress progress = progress_bar_start(&bar, !settings->is_quiet);
    bool done = recipe_save(&settings->job, settings->save_path, &progress, error);
    progress_bar_erase(&bar);
    return done;
}

static bool run(struct settings *settings, struct error *error)
{
    static void (*const GENERATORS[])(void) = {[GENERATE_MAN] = print_man_page,
                                               [GENERATE_BASH] = print_bash_completions,
                                               [GENERATE_ZSH] = print_zsh_completions,
                                               [GENERATE_FISH] = print_fish_completions};
    switch (settings->action) {
    case ACTION_RENDER:
        return (!settings->save_path || save(settings, error)) &&
               (!settings->shows || show_in_terminal(settings, error)) &&
               (!settings->writes_file || render(settings, error));
    case ACTION_DRY_RUN:
        return print_estimate(settings, error);
    case ACTION_BENCHMARK:
        return run_benchmark(settings, error);
    case ACTION_HELP:
        print_help();
        break;
    case ACTION_VERSION:
        print_version();
        break;
    case ACTION_LIST:
        print_list(settings->topic);
        break;
    case ACTION_GENERATE:
        GENERATORS[settings->topic]();
        break;
    }
    return true;
}

static bool flush_stdout(struct error *error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           FAIL(error, "cannot write standard output: %s", strerror(errno));
}

int main(int argc, char **argv)
{
    struct settings settings;
    struct error error;
    cleanup_install();
    bool done = settings_from_arguments(&settings, argc, argv, &error) && run(&settings, &error) &&
                flush_stdout(&error);
    settings_free(&settings);
    if (done)
        return 0;
    fprintf(stderr, "mandelbrot: %s\n", error.message);
    return (int)error.kind;
}
