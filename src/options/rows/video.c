#include <inttypes.h>
#include <stdlib.h>

#include "options/row.h"

/* Of --frames, --seconds and --zoom-rate, the last one counts. For the other two, `frames` only
 * says that this is a video, until they can be worked out. */
static bool set_length(struct settings *settings, const struct value *value)
{
    settings->length_option = value->row->id;
    if (value->row->id != OPTION_FRAMES)
        settings->job.video.frames = 1;
    return true;
}

static bool set_fps(struct settings *settings, const struct value *value)
{
    struct frame_rate *rate = &settings->job.video.rate;
    uint32_t ratio[2] = {0};
    double number;
    if (scan_wholes(value->plain, "/", ratio) && ratio[0] > 0 && ratio[0] <= 1000 * ratio[1]) {
        *rate = (struct frame_rate){.frames = ratio[0], .seconds = ratio[1]};
        return true;
    }
    if (!scan_number(value->plain, 0.001, 1000, false, &number))
        return REFUSE_VALUE(value, "a number from 0.001 to 1000, or a ratio such as 30000/1001");
    *rate = (struct frame_rate){.frames = (uint32_t)lround(number * 1000), .seconds = 1000};
    for (; rate->seconds > 1 && rate->frames % 10 == 0; rate->seconds /= 10)
        rate->frames /= 10;
    return true;
}

static void write_fps(const struct job *job, FILE *stream)
{
    if (job->video.frames)
        fprintf(stream, "%" PRIu32 "/%" PRIu32, job->video.rate.frames, job->video.rate.seconds);
}

static bool set_zoom_from(struct settings *settings, const struct value *value)
{
    if (!value_zoom(value, &settings->job.video.zoom_from))
        return false;
    job_set_zoom_from_text(&settings->job, value->plain);
    return true;
}

static bool are_stops(const char *text)
{
    struct pace_stop stop = {.seconds = -1};
    do {
        const double earlier = stop.seconds;
        text = scan_pace_stop(text, &stop);
        if (!text || stop.seconds < 0 || stop.seconds <= earlier)
            return false;
    } while (*text);
    return true;
}

static bool set_pace(struct settings *settings, const struct value *value)
{
    const enum video_pace pace = value_is(value, "even")   ? PACE_EVEN
                                 : value_is(value, "auto") ? PACE_AUTO
                                                           : PACE_STATED;
    if (pace == PACE_STATED && !are_stops(value->plain))
        return REFUSE_VALUE(value,
                            "even, auto, or SECONDS:ZOOM at rising times, as 20:1e27,26:4e27");
    settings->job.video.pace = pace;
    job_set_pace_text(&settings->job, pace == PACE_STATED ? value->plain : NULL);
    return true;
}

static void write_pace(const struct job *job, FILE *stream)
{
    const struct video *video = &job->video;
    fputs(video->pace == PACE_STATED ? video->pace_text
          : video->pace == PACE_AUTO ? "auto"
                                     : "even",
          stream);
}

static bool set_novelty(struct settings *settings, const struct value *value)
{
    struct novelty *novelty = &settings->job.video.novelty;
    char *end;
    const unsigned long stamp = strtoul(value->text, &end, 10);
    const char *grades = skip_blanks(end);
    const size_t count = strspn(grades, "abcdefghijklmnopqrstuvwxyz");
    if (stamp < 1 || stamp > INT32_MAX || grades[count] || count > MOST_STRETCHES)
        return REFUSE_VALUE(value, "a whole number, and up to 1000 small letters");
    *novelty = (struct novelty){.stamp = (uint32_t)stamp};
    memcpy(novelty->grades, grades, count);
    return true;
}

static void write_novelty(const struct job *job, FILE *stream)
{
    const struct novelty *novelty = &job->video.novelty;
    if (job->video.pace == PACE_AUTO && novelty->stamp && novelty->grades[0])
        fprintf(stream, "%" PRIu32 " %s", novelty->stamp, novelty->grades);
}

static bool set_julia_from(struct settings *settings, const struct value *value)
{
    struct decimal re, im;
    job_set_julia_from_text(&settings->job, NULL);
    if (value_is(value, "none"))
        return true;
    if (!value_complex(value, &re, &im))
        return false;
    char *text = format_text("%.*s,%.*s", (int)re.length, re.text, (int)im.length, im.text);
    job_set_julia_from_text(&settings->job, text);
    free(text);
    return true;
}

static void write_julia_from(const struct job *job, FILE *stream)
{
    fputs(job->video.julia_from_text ? job->video.julia_from_text : "none", stream);
}

static bool set_frame_range(struct settings *settings, const struct value *value)
{
    settings->has_frame_range = !value_is(value, "all");
    if (!settings->has_frame_range)
        return true;
    uint32_t ends[2];
    if (!scan_wholes(value->plain, "-", ends) || ends[1] < ends[0])
        return REFUSE_VALUE(value, "FIRST-LAST, counted from 0, as 0-299; or all");
    settings->job.video.first = ends[0];
    settings->job.video.last = ends[1];
    return true;
}

static void write_frame_range(const struct job *job, FILE *stream)
{
    if (job_frame_count(job) < job->video.length)
        fprintf(stream, "%" PRIu32 "-%" PRIu32, job->video.first, job->video.last);
    else
        fputs("all", stream);
}

// clang-format off
const struct option_row video_rows[] = {
    {.heading = "Zoom videos",
     .id = OPTION_FRAMES, .name = "frames", .argument = "N",
     INTEGER(job.video.frames, 1, MAX_FRAMES), .set = set_length, .recipe = RECIPE_ALWAYS,
     .changes = CHANGES_COUNTS,
     .help = "make a video that ends at --zoom, as .mp4, .webm, .gif, .y4m or images such as "
             "f%05d.png"},
    {.id = OPTION_SECONDS, .name = "seconds", .argument = "S", REAL(seconds, 1e-3, 1e6),
     .set = set_length, .changes = CHANGES_COUNTS, .help = "its length, instead of --frames"},
    {.id = OPTION_ZOOM_RATE, .name = "zoom-rate", .argument = "R", REAL(zoom_rate, 1e-3, 1e6),
     .set = set_length, .unit = "doublings a second", .changes = CHANGES_COUNTS,
     .help = "or its speed, in doublings of the zoom a second, such as 1.5"},
    {.id = OPTION_FPS, .name = "fps", .argument = "N", .initial = "30", .set = set_fps,
     .write = write_fps, .recipe = RECIPE_ALWAYS, .changes = CHANGES_SAMPLES,
     .help = "frames a second, such as 60, 29.97 or 30000/1001"},
    {.id = OPTION_ZOOM_FROM, .name = "zoom-from", .argument = "Z", .set = set_zoom_from,
     TEXT(job.video.zoom_from_text), .is_for_video = true, .recipe = RECIPE_ALWAYS,
     .changes = CHANGES_COUNTS, .help = "the first frame's zoom (default: the whole set in view)"},
    {.id = OPTION_PACE, .name = "pace", .argument = "HOW", .initial = "even", .set = set_pace,
     .write = write_pace, .choices = NAMES("even", "auto"), .is_open = true, .is_for_video = true,
     .recipe = RECIPE_UNLESS_DEFAULT, .since = 3, .changes = CHANGES_SAMPLES,
     .help = "auto lingers where the picture is new; or the zooms to pass at some seconds, as "
             "20:1e27,26:4e27"},
    {.id = OPTION_EASE, .name = "ease", SWITCH(job.video.eases), .is_for_video = true,
     .recipe = RECIPE_UNLESS_DEFAULT, .since = 2, .changes = CHANGES_COUNTS,
     .help = "start and stop gently, and drift from the middle of the whole set to the view"},
    {.id = OPTION_HOLD, .name = "hold", .argument = "S", .initial = "0",
     REAL(job.video.hold_seconds, 0, 1e6), .unit = "seconds", .is_for_video = true,
     .recipe = RECIPE_UNLESS_DEFAULT, .since = 2, .changes = CHANGES_SAMPLES,
     .help = "rest on the last frame for S more seconds"},
    {.id = OPTION_SPIN, .name = "spin", .argument = "DEGREES", .initial = "0",
     REAL(job.video.spin, -1e6, 1e6), .unit = "degrees", .is_for_video = true,
     .recipe = RECIPE_UNLESS_DEFAULT, .since = 2, .changes = CHANGES_COUNTS,
     .help = "turn by this much on the way, ending at --rotate"},
    {.id = OPTION_COLOR_CYCLE, .name = "color-cycle", .alias = "colour-cycle", .argument = "N",
     .initial = "0", REAL(job.video.color_cycles, -1e4, 1e4), .unit = "cycles",
     .is_for_video = true, .recipe = RECIPE_UNLESS_DEFAULT, .since = 2, .changes = CHANGES_SAMPLES,
     .help = "shift the palette by N cycles on the way, ending at --color-offset"},
    {.id = OPTION_JULIA_FROM, .name = "julia-from", .argument = "RE,IM", .initial = "none",
     .set = set_julia_from, .write = write_julia_from, .is_for_video = true,
     .recipe = RECIPE_UNLESS_DEFAULT, .since = 3, .changes = CHANGES_PLACE,
     .help = "move the Julia set's c from here to --julia"},
    {.id = OPTION_LOOP, .name = "loop", SWITCH(job.video.loops), .is_for_video = true,
     .recipe = RECIPE_UNLESS_DEFAULT, .since = 3, .changes = CHANGES_COUNTS,
     .help = "make the last frame lead to the first; with --find spiral, an endless zoom"},
    {.id = OPTION_EVERY_FRAME, .name = "every-frame", SWITCH(job.video.renders_every_frame),
     .is_for_video = true, .recipe = RECIPE_ALWAYS, .changes = CHANGES_SAMPLES,
     .help = "render each frame in full, rather than from keyframes"},
    {.id = OPTION_FRAME_RANGE, .name = "frame-range", .argument = "A-B", .initial = "all",
     .set = set_frame_range, .write = write_frame_range, .is_for_video = true,
     .recipe = RECIPE_UNLESS_DEFAULT, .changes = CHANGES_SAMPLES,
     .help = "only these frames, counted from 0"},
    {.id = OPTION_UNSTRETCH, .name = "opens-unstretched", SWITCH(job.video.unstretches),
     .is_hidden = true, .is_for_video = true, .recipe = RECIPE_UNLESS_DEFAULT, .since = 3,
     .help = "the stretch grows on the way, though the camera does not drift"},
    {.id = OPTION_NOVELTY, .name = "novelty", .argument = "GRADES", .set = set_novelty,
     .write = write_novelty, .is_hidden = true, .is_for_video = true, .recipe = RECIPE_ALWAYS,
     .since = 3, .help = "what the survey for an automatic pace found"},
    {0}};
// clang-format on
