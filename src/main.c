/* The driver: read the options, run the job that they describe, and report on it. To follow a
 * picture from here, read render_band() in src/render.c. */
#include <stdlib.h>

#include "cli.h"

/* Does all that the arguments ask for, except to render the output file. */
static bool read_settings_and_act(struct settings *settings, int argc, char **argv,
                                  struct error *error)
{
    if (!settings_from_arguments(settings, argc, argv, error))
        return false;
    return run_action(settings, error);
}

int main(int argc, char **argv)
{
    struct settings settings = {0};
    struct job_stats *stats = allocate_zeroed(sizeof *stats);
    struct error error;
    bool is_first;
    reserve_standard_descriptors();
    cleanup_install();

    /* Without MPI there is one rank, and the ranks_*() calls do nothing. With it, only the first
     * reads the arguments and prints. */
    bool ok = ranks_start(&is_first, &error);
    if (ok && is_first)
        ok = read_settings_and_act(&settings, argc, argv, &error);
    else
        settings.job.describer = &JOB_DESCRIBER;
    bool renders = settings.action == ACTION_RENDER && settings.writes_file;
    ok = ranks_share_job(&settings.job, &renders, ok, &error);

    if (ok && renders) {
        struct progress_bar bar;
        const struct control control = progress_bar_start(&bar, is_first && !settings.is_quiet);
        if (ranks_use_mpi())
            ok = ranks_run_job(&settings.job, &control, stats, &error);
        else
            ok = job_run(&settings.job, &control, stats, &error);
        progress_bar_stop(&bar);
        if (ok && is_first)
            print_report(&settings, stats);
    }

    const int status = is_first ? conclude(ok, &error) : EXIT_SUCCESS;
    free(stats->ranks);
    free(stats);
    settings_free(&settings);
    ranks_stop();
    return status;
}
