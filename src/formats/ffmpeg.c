/* The formats that ffmpeg writes, and the process that it runs in. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats.h"

/* libx264 takes no longer side. A GIF's sides have 16 bits, and browsers slow down its frames if
 * they last under 2/100 s. */
enum { LARGEST_SIDE = 16384, LARGEST_GIF_SIDE = 65535, FASTEST_GIF = 50 };
enum { COMMAND_SIZE = 800, MOST_WORDS = 48 }; /* our longest command fits in both */

/* 4:2:0 with the BT.709 matrix is what every player expects of HD video. From version 7.1, ffmpeg
 * takes the tags from the frames rather than from its options, hence setparams. */
#define TO_YUV                                                                          \
    "-vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp," \
    "format=yuv420p,"                                                                   \
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv "

struct ffmpeg_encoder {
    const char *name, *options;
    const struct ffmpeg_encoder *substitute; /* for an ffmpeg that lacks this one; or NULL */
};

/* Builds under the LGPL, such as Fedora's, have only this for H.264. By default it aims at 2 Mbit/s
 * whatever the size, so it is held to a quantiser that looks as good as libx264's pictures. */
static const struct ffmpeg_encoder OPENH264 = {
    .name = "libopenh264",
    .options = TO_YUV "-qmin 22 -qmax 22 -profile:v high -coder cabac -movflags +faststart"};

static const struct ffmpeg_encoder X264 = {
    .name = "libx264", .options = TO_YUV "-crf 18 -movflags +faststart", .substitute = &OPENH264};

static const struct ffmpeg_encoder VP9 = {.name = "libvpx-vp9",
                                          .options = TO_YUV "-crf 28 -b:v 0 -row-mt 1 -cpu-used 4"};

/* A palette for each frame, since one for all would make ffmpeg hold the whole video in memory. */
static const struct ffmpeg_encoder GIF = {
    .name = "gif",
    .options = "-filter_complex "
               "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none"};

const struct image_format format_mp4 = {
    .name = "mp4",
    .is_movie = true,
    .largest_side = LARGEST_SIDE,
    .needs_even_sides = true,
    .ffmpeg_encoder = &X264,
};

const struct image_format format_webm = {
    .name = "webm",
    .is_movie = true,
    .largest_side = LARGEST_SIDE,
    .needs_even_sides = true,
    .ffmpeg_encoder = &VP9,
};

const struct image_format format_gif = {
    .name = "gif",
    .is_movie = true,
    .largest_side = LARGEST_GIF_SIDE,
    .cannot_go_on = true, /* frames rely on their file's first palette, so files cannot be joined */
    .fastest_rate = FASTEST_GIF,
    .ffmpeg_encoder = &GIF,
};

/* Runs a command of our own, cut up at its blanks, with these as its descriptors from 0 on.
 * Returns 0 or an error number. */
static int spawn(char *command, const int *descriptors, size_t count, pid_t *process)
{
    char *words[MOST_WORDS] = {NULL};
    for (size_t i = 0; command && i + 1 < MOST_WORDS; i++)
        words[i] = strsep(&command, " ");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (size_t i = 0; i < count; i++)
        posix_spawn_file_actions_adddup2(&actions, descriptors[i], (int)i);
    const int failure = posix_spawnp(process, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* Waits for it to end. Returns whether it succeeded. */
static bool run_command(char *command, FILE *input, FILE *output, FILE *log)
{
    const int descriptors[] = {fileno(input), fileno(output), fileno(log)};
    pid_t process;
    int status = -1;
    if (spawn(command, descriptors, COUNT_OF(descriptors), &process) == 0)
        waitpid(process, &status, 0);
    return status == 0;
}

static bool is_listed(FILE *list, const char *encoder)
{
    char line[200], name[64];
    rewind(list);
    while (fgets(line, sizeof line, list)) {
        if (sscanf(line, "%*s %63s", name) == 1 && strcmp(name, encoder) == 0)
            return true;
    }
    return false;
}

/* The format's encoder or its substitute; NULL if the list has neither. */
static const struct ffmpeg_encoder *listed_encoder(FILE *list, const struct image_format *format)
{
    const struct ffmpeg_encoder *best = format->ffmpeg_encoder;
    if (is_listed(list, best->name))
        return best;
    return best->substitute && is_listed(list, best->substitute->name) ? best->substitute : NULL;
}

/* The movie is named by its descriptor, so no text of the user's reaches ffmpeg, and a file that we
 * remove is not made again. Without -xerror, it exits with 0 when the end of the file won't fit. */
static void make_command(const struct image_spec *spec, const struct ffmpeg_encoder *encoder,
                         const struct output *movie, char command[COMMAND_SIZE])
{
    snprintf(
        command, COMMAND_SIZE,
        "ffmpeg -loglevel error -xerror -y -f rawvideo -pixel_format rgb24 -video_size %" PRIu32
        "x%" PRIu32 " -framerate %" PRIu32 "/%" PRIu32 " -i pipe:0 -c:v %s %s -f %s %s",
        spec->width, spec->height, spec->rate.frames, spec->rate.seconds, encoder->name,
        encoder->options, spec->format->name,
        movie->kind == OUTPUT_STREAMED ? "pipe:1" : "/dev/fd/1");
}

/* What it printed, on one line, as far as there is room. */
static void collect_remark(struct ffmpeg *ffmpeg)
{
    rewind(ffmpeg->log);
    size_t length = fread(ffmpeg->remark, 1, sizeof ffmpeg->remark - 1, ffmpeg->log);
    for (size_t i = 0; i < length; i++) {
        if (strchr("\r\n", ffmpeg->remark[i]))
            ffmpeg->remark[i] = ' ';
    }
    while (length > 0 && ffmpeg->remark[length - 1] == ' ')
        length--;
    ffmpeg->remark[length] = '\0';
    make_printable(ffmpeg->remark);
}

/* Tries one black frame. libopenh264 takes fewer sizes than the format does, and Fedora may have
 * only a stub under its name. */
static bool can_encode(struct ffmpeg *ffmpeg, const struct image_spec *spec,
                       const struct ffmpeg_encoder *encoder)
{
    char command[COMMAND_SIZE];
    make_command(spec, encoder, ffmpeg->movie, command);
    FILE *frame = tmpfile(), *movie = tmpfile();
    bool ok = frame && movie;
    if (ok)
        ok = ftruncate(fileno(frame), (off_t)(image_row_size(spec) * spec->height)) == 0;
    if (ok)
        ok = run_command(command, frame, movie, ffmpeg->log);
    if (frame)
        fclose(frame);
    if (movie)
        fclose(movie);
    /* The real run will repeat any harmless remark. */
    if (ok && ftruncate(fileno(ffmpeg->log), 0) == 0)
        rewind(ffmpeg->log);
    return ok;
}

/* ffmpeg itself would complain only after the first frame, which may take long. If it gives no
 * list of its encoders, it is left to speak for itself. */
static bool choose_encoder(struct ffmpeg *ffmpeg, const struct image_spec *spec,
                           const struct ffmpeg_encoder **chosen, struct error *error)
{
    const struct image_format *format = spec->format;
    const struct ffmpeg_encoder *best = format->ffmpeg_encoder;
    char command[] = "ffmpeg -hide_banner -encoders";
    FILE *list = tmpfile();
    if (!list)
        return FAIL(error, "cannot start ffmpeg: %s", strerror(errno));
    run_command(command, list, list, list);
    const bool has_list = is_listed(list, "rawvideo");
    *chosen = has_list ? listed_encoder(list, format) : best;
    const struct image_format *other = format == &format_webm ? &format_mp4 : &format_webm;
    if (!listed_encoder(list, other))
        other = &format_y4m;
    fclose(list);
    if (!has_list)
        return true;
    if (!*chosen)
        return FAIL(error, "%s needs the encoder %s, which this ffmpeg lacks; .%s works",
                    format->name, best->name, other->name);
    if (*chosen == best || can_encode(ffmpeg, spec, *chosen))
        return true;
    collect_remark(ffmpeg);
    return FAIL(error,
                "%s needs the encoder %s, which this ffmpeg lacks; .%s works. Its %s fails at "
                "%" PRIu32 "x%" PRIu32 ": %s",
                format->name, best->name, other->name, (*chosen)->name, spec->width, spec->height,
                ffmpeg->remark);
}

bool ffmpeg_start(struct ffmpeg *ffmpeg, const struct image_spec *spec, struct output *movie,
                  struct error *error)
{
    *ffmpeg = (struct ffmpeg){
        .frames.name = "to ffmpeg", .movie = movie, .encoder = ffmpeg->encoder, .log = tmpfile()};
    if (!ffmpeg->log)
        return FAIL(error, "cannot start ffmpeg: %s", strerror(errno));
    if (!ffmpeg->encoder && !choose_encoder(ffmpeg, spec, &ffmpeg->encoder, error))
        return false;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, "cannot start ffmpeg: %s", strerror(errno));
    char command[COMMAND_SIZE];
    make_command(spec, ffmpeg->encoder, movie, command);
    const int descriptors[] = {ends[0], fileno(movie->stream), fileno(ffmpeg->log)};
    const int failure = spawn(command, descriptors, COUNT_OF(descriptors), &ffmpeg->process);
    close(ends[0]);
    ffmpeg->frames.stream = fdopen(ends[1], "wb");
    if (failure) {
        ffmpeg->process = 0;
        return FAIL(error,
                    "%s needs ffmpeg, which cannot be started (%s); install it, or write .y4m or "
                    "numbered images",
                    spec->format->name, strerror(failure));
    }
    return check_memory(ffmpeg->frames.stream, error);
}

/* What it prints proves nothing, since its libraries and the loader print harmless lines too. */
static bool check_ending(const struct ffmpeg *ffmpeg, int status, bool has_hung_up,
                         struct error *error)
{
    struct output *movie = ffmpeg->movie;
    if (movie->kind != OUTPUT_STREAMED)
        movie->length = (uint64_t)lseek(fileno(movie->stream), 0, SEEK_END);
    const bool is_empty = movie->kind != OUTPUT_STREAMED && movie->length == 0;
    if (status == 0 && !has_hung_up && !is_empty)
        return true;
    if (ffmpeg->remark[0])
        return FAIL(error, "ffmpeg failed: %s", ffmpeg->remark);
    if (WIFSIGNALED(status))
        return FAIL(error, "ffmpeg failed: signal %d", WTERMSIG(status));
    if (status != 0)
        return FAIL(error, "ffmpeg failed: exit status %d", WEXITSTATUS(status));
    return FAIL(error, "ffmpeg failed: it ended without writing the video");
}

bool ffmpeg_stop(struct ffmpeg *ffmpeg, bool ok, struct error *error)
{
    const bool has_hung_up = ffmpeg->frames.stream && ferror(ffmpeg->frames.stream);
    const bool is_our_failure = !ok && !has_hung_up;
    if (ffmpeg->process && is_our_failure)
        kill(ffmpeg->process, SIGKILL);
    output_discard(&ffmpeg->frames);
    int status = 0;
    if (ffmpeg->process)
        waitpid(ffmpeg->process, &status, 0);
    if (!is_our_failure) {
        collect_remark(ffmpeg);
        ok = check_ending(ffmpeg, status, has_hung_up, error);
    }
    if (ffmpeg->log)
        fclose(ffmpeg->log);
    ffmpeg->log = NULL;
    ffmpeg->process = 0;
    return ok;
}

/* ---- Joining segments. ffmpeg reads their list from its standard input, and their file as its
 * descriptor 3. */

/* If it gives no list of its filters, it is left to speak for itself. */
bool ffmpeg_can_join(void)
{
    char command[] = "ffmpeg -hide_banner -bsfs", line[200];
    FILE *list = tmpfile();
    if (!list)
        return true;
    run_command(command, list, list, list);
    rewind(list);
    bool has_list = false, has_setts = false;
    while (fgets(line, sizeof line, list)) {
        has_list |= strcmp(line, "null\n") == 0;
        has_setts |= strcmp(line, "setts\n") == 0;
    }
    fclose(list);
    return has_setts || !has_list;
}

static int64_t microseconds_of(uint32_t frames, struct frame_rate rate)
{
    return llround(1e6 * frames * rate.seconds / rate.frames);
}

static bool write_list(FILE *list, struct segment_list segments, struct frame_rate rate)
{
    uint32_t frames = 0;
    for (size_t i = 0; i < segments.count; i++) {
        const struct movie_segment *segment = &segments.items[i];
        const int64_t start = microseconds_of(frames, rate);
        frames += segment->frames;
        fprintf(list,
                "file 'subfile,,start,%" PRIu64 ",end,%" PRIu64 ",,:/dev/fd/3'\nduration %" PRId64
                "us\n",
                segment->bytes.start, segment->bytes.end, microseconds_of(frames, rate) - start);
    }
    return fseek(list, 0, SEEK_SET) == 0;
}

/* setts gives frame N the times that it would have in one video. WebM would round them twice. H.264
 * is decoded two frames before it is shown, but not in a segment too short to reorder its frames.
 */
static void make_join_command(const struct image_spec *spec, char command[COMMAND_SIZE])
{
    const bool is_mp4 = spec->format == &format_mp4;
    snprintf(command, COMMAND_SIZE,
             "ffmpeg -loglevel error -xerror -y -f concat -safe 0 -protocol_whitelist "
             "pipe,subfile,file -i pipe:0 -c copy -bsf:v setts=%s*%" PRIu32 "/%" PRIu32
             "/TB %s-f %s /dev/fd/1",
             is_mp4 ? "pts=PTS:dts=(N-2)" : "ts=N", spec->rate.seconds, spec->rate.frames,
             is_mp4 ? "-movflags +faststart " : "", spec->format->name);
}

/* The file is opened afresh, so that an ffmpeg that outlives us does not hold its lock. */
static int start_joining(struct ffmpeg *ffmpeg, const struct image_spec *spec, FILE *list,
                         const struct output *file)
{
    char command[COMMAND_SIZE];
    make_join_command(spec, command);
    char *path = format_text("/dev/fd/%d", fileno(file->stream));
    const int segments = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    if (segments < 0)
        return errno;
    const int descriptors[] = {fileno(list), fileno(ffmpeg->movie->stream), fileno(ffmpeg->log),
                               segments};
    const int failure = spawn(command, descriptors, COUNT_OF(descriptors), &ffmpeg->process);
    close(segments);
    return failure;
}

bool ffmpeg_join(struct ffmpeg *ffmpeg, const struct image_spec *spec, struct segment_list segments,
                 struct error *error)
{
    FILE *list = tmpfile();
    ffmpeg->log = tmpfile();
    const bool has_list = list && ffmpeg->log ? write_list(list, segments, spec->rate) : false;
    const int failure = has_list ? start_joining(ffmpeg, spec, list, segments.file) : errno;
    if (list)
        fclose(list);
    if (failure) {
        ffmpeg->process = 0;
        error_set(error, ERROR_RUNTIME, "cannot start ffmpeg: %s", strerror(failure));
    }
    return ffmpeg_stop(ffmpeg, !failure, error);
}
