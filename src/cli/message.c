#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/actions.h"

/* What goes before and after an error's message. */
static const char *const ADVICE[][2] = {
    [REMEDY_NONE] = {"", ""},
    [REMEDY_FEWER_THREADS] = {"", "; try fewer --threads"},
    [REMEDY_FEWER_ITERATIONS] = {"", "; lower --iterations"},
    [REMEDY_DYNAMIC_SCHEDULE] = {"", "; try fewer --threads, and the dynamic --schedule"},
    [REMEDY_ANOTHER_DEVICE] = {"", "; see --list devices for --device, or use --kernel auto"},
    [REMEDY_LIGHTER_DEVICE_LOAD] = {"", "; lower --threads or --iterations, or use --kernel auto"},
    [REMEDY_NO_KEYFRAMES] = {"", "; lower --size, or use --every-frame"},
    [REMEDY_ANOTHER_OUTPUT] = {"--output: ", "; name a file, use a pipe, or try --show"},
    [REMEDY_NAMED_OUTPUT] = {"--output: ", "; name a file, or a pipe made with mkfifo"},
    [REMEDY_RESUME_OR_ANOTHER_OUTPUT] = {
        "", " as the FILE with --frame-range all, or else choose another --output"}};
_Static_assert(COUNT_OF(ADVICE) == REMEDY_COUNT, "each remedy needs its words");

int conclude(bool ok, struct error *error)
{
    const bool is_flushed = fflush(stdout) == 0 && !ferror(stdout);
    if (ok && is_flushed)
        return EXIT_SUCCESS;
    if (ok)
        error_set(error, ERROR_RUNTIME, "cannot write standard output: %s", strerror(errno));
    const char *const *advice = ADVICE[error->remedy];
    fprintf(stderr, "mandelbrot: %s%s%s\n", advice[0], error->message, advice[1]);
    return error->kind == ERROR_USAGE ? ERROR_USAGE : ERROR_RUNTIME;
}

void print_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("mandelbrot: warning: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void warn_of_undecided(const struct limit_search *search)
{
    if (limit_is_in_doubt(search))
        print_warning("%.0f%% of the view is not proved to be inside the set, but had not escaped "
                      "in a search up to %" PRId64 " iterations; more --iterations may show more",
                      100 * search->undecided_share, search->tried);
}

void warn_of_strobing(const struct job *job)
{
    if (job->video.frames < 2 || job_frame_count(job) == 1)
        return;
    const double frames = job_smooth_frames(job);
    if (job->video.frames >= frames && job_has_strobing_stops(job))
        print_warning("a part of the --pace is so fast that it will strobe; give it more time");
    if (job->video.frames >= frames)
        return;
    print_warning(
        "the zoom is so fast that it will strobe; a smooth one takes about %.0f --frames, "
        "or %.3g --seconds",
        frames, frames / frames_a_second(&job->video));
}

const char *format_duration(double seconds, char text[DURATION_SIZE])
{
    if (seconds < 0.9995)
        snprintf(text, DURATION_SIZE, "%.0f ms", seconds * 1000);
    else if (seconds < 60)
        snprintf(text, DURATION_SIZE, "%.*f s", seconds < 10 ? 1 : 0, seconds);
    else if (seconds < 3600)
        snprintf(text, DURATION_SIZE, "%.0f min %02.0f s", floor(seconds / 60),
                 floor(fmod(seconds, 60)));
    else
        snprintf(text, DURATION_SIZE, "%.0f h %02.0f min", floor(seconds / 3600),
                 floor(fmod(seconds / 60, 60)));
    return text;
}
