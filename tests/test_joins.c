/* Loops, the paths of Julia sets, and clips that follow each other. */
#include "job/camera.h"
#include "support/support.h"

enum { WIDTH = 48, HEIGHT = 27, FRAME_BYTES = 3 * WIDTH * HEIGHT };

/* After any finding. To be freed. */
static struct job video_from(const char *options)
{
    struct settings settings;
    struct error error;
    char *all = format_text("-s %dx%d -j 1 %s", WIDTH, HEIGHT, options);
    if (!try_options(&settings, &error, all) ||
        !settings_apply_moves(&settings, &(struct control){0}, &error))
        fail_msg("%s", error.message);
    const struct job job = job_copy(&settings.job);
    settings_free(&settings);
    free(all);
    return job;
}

/* As the root of the mean square. */
static double difference(const uint8_t *a, const uint8_t *b)
{
    double squares = 0;
    for (size_t i = 0; i < FRAME_BYTES; i++)
        squares += (a[i] - b[i]) * (a[i] - b[i]);
    return sqrt(squares / FRAME_BYTES);
}

static const uint8_t *frame_in(struct bytes y4m, const struct job *job, uint32_t index)
{
    const size_t later = job->video.frames - 1 - index % job->video.frames;
    return y4m.data + y4m.length - FRAME_BYTES - later * (strlen("FRAME\n") + FRAME_BYTES);
}

/* The step from the last frame to the first is neither a jump nor a stutter. */
static void check_join(const char *options)
{
    struct job job = video_from(options);
    struct bytes file = render_file(job, &format_y4m);
    double least = INFINITY, most = 0, step = 0;
    for (uint32_t i = 0; i < job.video.frames; i++) {
        least = i ? fmin(least, step) : least;
        most = fmax(most, step);
        step = difference(frame_in(file, &job, i), frame_in(file, &job, i + 1));
    }
    if (step > 1.1 * most || step < 0.9 * least || least == 0)
        fail_msg("%s: the join differs by %g, and the others by %g to %g", options, step, least,
                 most);
    free(file.data);
    job_free(&job);
}

static void loops_join(void **state)
{
    check_join("-i 50 --loop --frames 32 --color-cycle 1");
    check_join("-i 50 --loop --frames 48 --spin -360 --every-frame");
    check_join("-i 50 --loop --frames 24 --julia -0.4,0.6 --julia-from -0.8,0.156");
}

static const char *const SPIRALS[] = {
    "-c 0,1 -z 1000",
    "-c 0,1 -z 1000 --zoom-from 1e5 --color-period 7 --spin 360 --flip",
    "-c 0,1 -z 1000 --texture stripes --texture-strength 3",
    "-c 0.4,0.35 -z 50 --coloring distance --stretch 2,10",
    "--julia -0.1,0.9 -c 0.5,-0.1 -z 3 --shade relief",
    "--fractal tricorn -c -1.2,0.08 -z 50 --rotate 30",
    "--fractal tricorn -c 0.7,1.1 -z 30 --flip",
    "--formula z^2+c;conj(z)^3+c -c -0.2,0.9 -z 5"};

/* The frame after the last, drawn where it lies, is the first, but for unsettled pixels. */
static void a_spiral_repeats(void **state)
{
    needs_library("MPFR", precise_library());
    for (size_t i = 0; i < COUNT_OF(SPIRALS); i++) {
        char *options = format_text("%s --find spiral --loop --frames 60", SPIRALS[i]);
        struct job job = video_from(options);
        assert_true(camera_octaves(&job) > 1);
        job.video.loops = false;
        job.video.renders_every_frame = true;
        job.video.frames = job.video.length = 2;
        job.video.last = 1;
        struct bytes file = render_file(job, &format_y4m);
        int differing = 0;
        for (size_t at = 0; at < FRAME_BYTES; at++)
            differing += abs(frame_in(file, &job, 0)[at] - frame_in(file, &job, 1)[at]) > 1;
        if (differing > FRAME_BYTES / 100)
            fail_msg("%s: the ends differ in %d bytes", options, differing);
        free(file.data);
        free(options);
        job_free(&job);
    }
}

/* The ship's noise is different at every depth. */
static void an_endless_zoom_joins(void **state)
{
    needs_library("MPFR", precise_library());
    check_join("-c 0,1 -z 1000 --find spiral --loop --frames 40");
    check_join("-c 0,1 -z 1000 --find spiral --loop --frames 40 --zoom-from 4000");
    struct job job = video_from("--view ship --find spiral --loop --frames 100000 --fps 1000 "
                                "--zoom-from 10");
    job.video.last = 0;
    uint8_t *first = render_rgb(job);
    job.video.first = job.video.last = 99999;
    uint8_t *last = render_rgb(job);
    assert_near(difference(first, last), 0, 1);
    free(first);
    free(last);
    job_free(&job);
}

/* Each frame is the still of its c, with the colours and the limit of all the others. */
static void a_julia_path_has_steady_colours(void **state)
{
    static const char *const CONSTANTS[] = {"-0.75,0.125", "-0.25,0.625", "0.25,1.125"};
    struct job video = video_from("--julia 0.25,1.125 --julia-from -0.75+0.125i --frames 3 -z 1.5");
    struct error error;
    assert_true(job_settle(&video, &(struct control){0}, &(struct limit_search){0}, &error));
    for (uint32_t i = 0; i < 3; i++) {
        struct job still = job_from("-s 48x27 -z 1.5 --julia %s", CONSTANTS[i]);
        assert_true(render_stats(still).limit <= video.scene.iterations);
        still.scene.iterations = video.scene.iterations;
        still.scene.fit.text = video.scene.fit.text;
        still.scene.fit.place = job_place_stamp(&still);
        video.video.first = video.video.last = i;
        uint8_t *frame = render_rgb(video), *expected = render_rgb(still);
        assert_memory_equal(frame, expected, FRAME_BYTES);
        free(frame);
        free(expected);
    }
    job_free(&video);
}

static void a_julia_path_keeps_its_digits(void **state)
{
    needs_library("MPFR", precise_library());
    const struct job job = job_from("--frames 5 --julia 0.1,1 --julia-from 0.1%039d4,1", 0);
    struct shot shot;
    camera_shot(&job, 3, &shot);
    assert_contains(shot.scene.formula.julia_re.text,
                    "0.1000000000000000000000000000000000000000100");
}

static void clips_that_share_a_fit_join(void **state)
{
    const char *place = "-s 48x27 -c -0.7436438870,0.1318259042 -i 3000 --shade relief";
    const char *path = scratch_path("deepest.png");
    struct bytes deepest = render_file(job_from("%s -z 1e7", place), &format_png);
    write_file(path, deepest.data, deepest.length);
    uint8_t *end = render_rgb(
        job_from("%s -z 3000 --frames 90 --frame-range 89-89 --color-fit %s", place, path));
    uint8_t *start = render_rgb(job_from(
        "%s --zoom-from 3000 -z 1e6 --frames 50 --frame-range 0-0 --color-fit %s", place, path));
    assert_near(difference(end, start), 0, 0.1);
    free(deepest.data);
    free(end);
    free(start);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_join),
        cmocka_unit_test(a_spiral_repeats),
        cmocka_unit_test(an_endless_zoom_joins),
        cmocka_unit_test(a_julia_path_has_steady_colours),
        cmocka_unit_test(a_julia_path_keeps_its_digits),
        cmocka_unit_test(clips_that_share_a_fit_join),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
