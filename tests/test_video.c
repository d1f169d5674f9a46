#include "job/video/keyframes.h"
#include "support/support.h"

static struct view view_of_frame(const struct job *job, uint32_t index)
{
    struct shot shot;
    camera_shot(job, camera_position(job, index), &shot);
    shot.scene.view.centre_re.text = shot.scene.view.centre_im.text =
        NULL; /* they were the shot's */
    return shot.scene.view;
}

static void steps_are_geometric_and_both_ends_exact(void **state)
{
    struct job job = job_from("--zoom-from 3 -z 3e1000 --frames 101");
    const struct floatexp first = view_of_frame(&job, 0).zoom, last = view_of_frame(&job, 100).zoom;
    assert_true(floatexp_to_double(first) == 3);
    assert_memory_equal(&last, &job.scene.view.zoom, sizeof last);
    for (uint32_t i = 0; i <= 100; i++)
        assert_near(floatexp_log10(view_of_frame(&job, i).zoom), log10(3) + 10 * i, 1e-10);
}

static double octaves_at(const struct job *job, uint32_t index)
{
    return floatexp_log10(view_of_frame(job, index).zoom) / log10(2);
}

static void an_eased_video_opens_on_the_whole_set_and_glides(void **state)
{
    struct job job = job_from("-c -0.1,0.9 -z 1e9 --frames 400 --ease --spin 90 --rotate 10");
    const struct view first = view_of_frame(&job, 0), last = view_of_frame(&job, 399);
    assert_true(first.centre_re.value == -0.75 && first.centre_im.value == 0);
    assert_true(floatexp_to_double(first.zoom) == 1.3 && first.rotation == -80);
    assert_true(last.centre_re.value == -0.1 && last.centre_im.value == 0.9 && last.rotation == 10);

    const double cruising = octaves_at(&job, 201) - octaves_at(&job, 200);
    double speed = 0, distance = 0.365; /* of the target from the middle, in heights */
    for (uint32_t i = 1; i < 400; i++) {
        const double next_speed = octaves_at(&job, i) - octaves_at(&job, i - 1);
        const struct view view = view_of_frame(&job, i);
        const double next_distance = hypot(view.centre_re.value + 0.1, view.centre_im.value - 0.9) *
                                     floatexp_to_double(view.zoom) / 4;
        assert_true(next_speed > 0 && next_distance <= distance);
        assert_near(next_speed, speed, cruising / 50);
        assert_near(next_distance, distance, 0.012);
        speed = next_speed;
        distance = next_distance;
    }
    assert_near(speed, 0, cruising / 1000);
}

static void the_opening_holds_the_whole_set_at_any_angle(void **state)
{
    for (int degrees = 0; degrees < 360; degrees += 15) {
        struct job job =
            job_from("-c 0.3,0.1 -z 99 -i 40 -s %s --frames 9 %s --rotate %d",
                     degrees % 2 ? "80x45" : "45x80", degrees < 180 ? "--ease" : "", degrees);
        const struct scene borrowed = job.scene;
        job.scene = scene_copy(&borrowed);
        job_move_to_first_frame(&job);
        job.video.frames = 0;
        const struct view *view = &job.scene.view;
        int64_t *counts = render_counts(job);
        for (size_t i = 0; i < pixels_in(&job); i++) {
            const size_t x = i % view->width, y = i / view->width;
            const bool is_edge = x % (view->width - 1) == 0 || y % (view->height - 1) == 0;
            assert_true(!is_edge || counts[i] >= 0);
        }
        free(counts);
        scene_free(&job.scene);
    }
}

static void only_a_video_from_the_whole_set_drifts(void **state)
{
    assert_true(job_from("-c 0,1 -z 99 --frames 9 --ease --zoom-from 1").video.drifts);
    assert_false(job_from("-c 0,1 -z 99 --frames 9").video.drifts);
    assert_false(job_from("-c 0,1 -z 1e40 --frames 9 --ease --zoom-from 1e30").video.drifts);
    assert_false(job_from("-c 0,1 -z 1 --frames 9 --ease --zoom-from 3").video.drifts);
    assert_false(job_from("-c 1e6,0 -z 99 --frames 9 --ease").video.drifts);
}

static void a_zoom_rate_is_the_full_speed(void **state)
{
    const char *cameras[] = {"-z 1e30", "-z 1e30 --ease", "-z 99 --ease", "-z 1e-9 --fps 24"};
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        struct job job = job_from("--frames 5 --zoom-from 1 --zoom-rate 1.5 %s", cameras[i]);
        const uint32_t middle = job.video.frames / 2;
        const double step = fabs(octaves_at(&job, middle + 1) - octaves_at(&job, middle));
        assert_near(step * frames_a_second(&job.video), 1.5, 0.01);
    }
    assert_int_equal(job_from("--zoom-rate 1.5 --frames 5").video.frames, 5);
    assert_int_equal(job_from("--zoom-rate 1.5 --seconds 2").video.frames, 60);
}

static struct job frame_of(struct job job, uint32_t index)
{
    job.video.first = job.video.last = index;
    return job;
}

static void every_frame_equals_its_still(void **state)
{
    needs_library("MPFR", precise_library());
    /* From plain doubles, through perturbation, to the extended exponent. */
    struct job video =
        job_from("-s 32x18 -c 0,1 --zoom-from 1 -z 1e320 -i 2000 --frames 33 --every-frame");
    for (uint32_t i = 0; i <= 32; i += i < 2 ? 1 : 5) {
        int64_t *frame = render_counts(frame_of(video, i));
        int64_t *still = render_counts(job_from("-s 32x18 -c 0,1 -z 1e%d -i 2000", 10 * i));
        int differing = 0;
        for (size_t at = 0; at < pixels_in(&video); at++)
            differing += frame[at] != still[at];
        assert_in_range(differing, 0, 3);
        free(frame);
        free(still);
    }
}

/* Between two pictures, as the root of the mean square. */
static double difference(const uint8_t *a, const uint8_t *b, size_t pixels)
{
    double squares = 0;
    for (size_t i = 0; i < 3 * pixels; i++)
        squares += pow(a[i] - b[i], 2);
    return sqrt(squares / (3.0 * pixels));
}

/* The same between the means of 4 x 4 pixels, which forgives another filter but not a shift. */
static double coarse_difference(const uint8_t *a, const uint8_t *b, size_t width, size_t height)
{
    double squares = 0, blocks = 0;
    for (size_t top = 0; top + 4 <= height; top++) {
        for (size_t left = 0; left + 12 <= 3 * width; left++, blocks++) {
            double sum = 0;
            for (size_t i = 0; i < 16; i++) {
                const size_t at = (top + i / 4) * 3 * width + left + 3 * (i % 4);
                sum += a[at] - b[at];
            }
            squares += pow(sum / 16, 2);
        }
    }
    return sqrt(squares / blocks);
}

static const char *const CAMERAS[] = {
    "--zoom-from 4 -z 20",
    "--zoom-from 20 -z 4 --spin 100 --flip",
    "--zoom-from 9 -z 9 --spin -400",
    "-z 20 --ease --spin 70",
    "-z 3 --ease --flip --stretch 3,70",
    "--zoom-from 4 -z 9 --spin 50 --stretch 2,30",
    "--zoom-from 4 -z 20 --color-cycle 0.7",
    "-z 9 --stretch 3,70 --spin 40 --pace 1:2,2:7",
};

static void resampled_frames_are_close_to_full_ones(void **state)
{
    for (size_t camera = 0; camera < COUNT_OF(CAMERAS); camera++) {
        struct job video =
            job_from("-s 97x60 -c -0.1,0.9 -i 40 -a 2 --color-period 50 --frames 97 --rotate 20 "
                     "--sampling grid %s",
                     CAMERAS[camera]);
        for (uint32_t i = 0; i < 97; i += i ? 47 : 3) {
            struct job frame = frame_of(video, i);
            uint8_t *resampled = render_rgb(frame);
            frame.video.renders_every_frame = true;
            uint8_t *full = render_rgb(frame);
            assert_near(coarse_difference(resampled, full, 97, 60), 0, 6);
            free(resampled);
            free(full);
        }
    }
}

static void nothing_pops_where_keyframes_change(void **state)
{
    for (size_t camera = 0; camera < COUNT_OF(CAMERAS); camera++) {
        struct job video =
            job_from("-s 96x54 -c -0.1,0.9 -i 100 --shade relief --color-period 30 --frames 1e6 %s",
                     CAMERAS[camera]);
        uint32_t after = 333333;
        const double leg = floor(legs_travelled(&video, after));
        while (floor(legs_travelled(&video, after)) == leg && after < 999996)
            after++;
        uint8_t *one = render_rgb(frame_of(video, after - 3));
        uint8_t *other = render_rgb(frame_of(video, after + 3));
        assert_near(difference(one, other, pixels_in(&video)), 0, 0.5);
        free(one);
        free(other);
    }
}

/* The largest change from one pixel to the next, in what resampling adds to a smooth frame. */
static int steepest_edge(struct job frame)
{
    uint8_t *resampled = render_rgb(frame);
    frame.video.renders_every_frame = true;
    uint8_t *full = render_rgb(frame);
    const size_t row = 3 * frame.scene.view.width, length = 3 * pixels_in(&frame);
    int steepest = 0;
    for (size_t at = 0; at + 2 * row < length; at++) {
        const size_t below = at + 2 * row;
        const int step = abs(resampled[at] - full[at] - (resampled[below] - full[below]));
        steepest = step > steepest ? step : steepest;
    }
    free(resampled);
    free(full);
    return steepest;
}

/* The view lies outside the set, but near enough to be shaded. */
static void the_inner_keyframe_has_no_edge(void **state)
{
    const char *looks[] = {"--shade relief --light-strength 4", "--shade relief --surface glossy",
                           "--shade outline --outline-width 1000",
                           "--coloring distance -p gray --color-offset 0.2"};
    const char *cameras[] = {"--zoom-from 4 -z 8", "--zoom-from 8 -z 4 --spin -15 --flip",
                             "--zoom-from 3 -z 6 --spin 15 --rotate 20"};
    for (size_t i = 0; i < COUNT_OF(looks) * COUNT_OF(cameras); i++) {
        const char *look = looks[i % COUNT_OF(looks)], *camera = cameras[i / COUNT_OF(looks)];
        const struct job video = job_from(
            "-s 48x64 -c 1.1,0 -i 50 -p #808080,#808080 --color-period 99 --frames 11 %s %s", look,
            camera);
        for (uint32_t frame = 4; frame <= 6; frame += 2)
            assert_in_range(steepest_edge(frame_of(video, frame)), 0, 2);
    }
}

/* The outer keyframe must be lit as the inner one is, though that is turned further. */
static void the_light_turns_with_the_camera(void **state)
{
    for (int spin = -15; spin <= 15; spin += 30) {
        struct job frame = frame_of(
            job_from("-s 48x64 -c 1.1,0 -i 50 -p #808080,#808080 --color-period 99 --shade relief "
                     "--light-strength 4 --zoom-from 4 -z 4 --spin %d --frames 11",
                     spin),
            5);
        uint8_t *resampled = render_rgb(frame);
        frame.video.renders_every_frame = true;
        uint8_t *full = render_rgb(frame);
        for (size_t at = 0; at < 3 * pixels_in(&frame); at++)
            assert_near(resampled[at], full[at], 2);
        free(resampled);
        free(full);
    }
}

/* A keyframe that did not reach some corner would leave it unpainted. */
static void keyframes_cover_every_frame(void **state)
{
    for (int trial = 0; trial < 200; trial++) {
        struct job job = job_from(
            "-s %dx%d -c %f,%f -z %g --spin %f --rotate %f --frames 50 --ease=%s --flip=%s",
            1 + random_below(4000), 1 + random_below(4000), random_between(-2, 1),
            random_between(-1, 1), exp2(random_between(-3, 12)), random_between(-900, 900),
            random_between(0, 360), random_below(4) ? "yes" : "no", random_below(2) ? "yes" : "no");
        const uint32_t index = (uint32_t)random_below(50);
        const struct key_layout layout = key_layout(&job, (uint32_t)legs_travelled(&job, index));
        const struct affine map = key_map(&job, &layout, index);
        const struct view *view = &job.scene.view;
        for (uint32_t corner = 0; corner < 4; corner++) {
            const struct frame_point point = affine_apply(&map, (corner & 1) * (view->width - 1),
                                                          (corner >> 1) * (view->height - 1));
            assert_near(point.x + 0.5, layout.width / 2.0, layout.width / 2.0 - KEYFRAME_MARGIN);
            assert_near(point.y + 0.5, layout.height / 2.0, layout.height / 2.0 - KEYFRAME_MARGIN);
        }
    }
}

static void a_crop_is_those_pixels_of_the_frame(void **state)
{
    for (size_t camera = 0; camera < COUNT_OF(CAMERAS); camera++) {
        struct job frame = job_from(
            "-s 64x36 -c -0.1,0.9 -i 50 --color-period 30 --frames 99 --frame-range 62-62 %s",
            CAMERAS[camera]);
        uint8_t *whole = render_rgb(frame);
        frame.scene.crop = (struct region){.width = 21, .height = 9, .x = 37, .y = 5};
        uint8_t *crop = render_rgb(frame);
        for (size_t y = 0; y < 9; y++)
            assert_memory_equal(crop + 3 * 21 * y, whole + 3 * (64 * (y + 5) + 37), 3 * 21);
        free(whole);
        free(crop);
    }
}

static void a_hold_repeats_the_last_frame(void **state)
{
    for (int in_full = 0; in_full < 2; in_full++) {
        struct job video = job_from("-s 32x18 -z 9 -i 50 --frames 5 --fps 10 --every-frame=%s",
                                    in_full ? "yes" : "no");
        struct job held = job_from("-s 32x18 -z 9 -i 50 --frames 5 --fps 10 --every-frame=%s "
                                   "--hold 0.3",
                                   in_full ? "yes" : "no");
        struct bytes plain = render_file(video, &format_y4m), more = render_file(held, &format_y4m);
        const size_t frame = 6 + 3 * pixels_in(&video);
        assert_int_equal(more.length, plain.length + 3 * frame);
        assert_memory_equal(more.data, plain.data, plain.length);
        assert_memory_equal(more.data + plain.length, more.data + plain.length - frame, 3 * frame);
        assert_int_equal(render_stats(held).bands.tally.samples,
                         render_stats(video).bands.tally.samples);
        free(plain.data);
        free(more.data);
    }
}

static void cycling_colours_end_at_the_offset(void **state)
{
    const char *common = "-s 32x18 -i 50 --frames 5 --zoom-from 1 --every-frame";
    for (uint32_t i = 0; i < 5; i++) {
        struct job cycling = job_from("%s --color-offset 0.5 --color-cycle 0.5", common);
        struct job fixed = job_from("%s --color-offset %g", common, i / 8.0);
        uint8_t *one = render_rgb(frame_of(cycling, i)), *other = render_rgb(frame_of(fixed, i));
        assert_memory_equal(one, other, 3 * pixels_in(&fixed));
        free(one);
        free(other);
    }
}

static void a_range_equals_those_frames_of_the_whole(void **state)
{
    const char *zooms[] = {"--zoom-from 1 -z 500", "--zoom-from 500 -z 1 --crop 20x9+3+4 --dither",
                           "-z 500 --ease --spin 200 --color-cycle 0.3"};
    for (size_t i = 0; i < COUNT_OF(zooms); i++) {
        struct job video = job_from("-s 32x18 -c -0.745,0.11 --frames 30 %s", zooms[i]);
        struct bytes whole = render_file(video, &format_y4m);
        video.video.first = 17;
        struct bytes part = render_file(video, &format_y4m);
        const size_t length = 13 * (6 + 3 * pixels_in(&video));
        assert_int_equal(whole.length - part.length, length / 13 * 17);
        assert_memory_equal(whole.data + whole.length - length, part.data + part.length - length,
                            length);
        free(whole.data);
        free(part.data);
    }
}

static void early_frames_of_a_deep_zoom_have_colour(void **state)
{
    needs_library("MPFR", precise_library());
    struct job video = job_from("--view rosette -s 48x27 -p gray --frames 6 --every-frame");
    for (uint32_t i = 0; i < 6; i++) {
        uint8_t *rgb = render_rgb(frame_of(video, i));
        bool seen[256] = {false};
        int levels = 0;
        for (size_t at = 0; at < pixels_in(&video); at++) {
            levels += !seen[rgb[3 * at]];
            seen[rgb[3 * at]] = true;
        }
        assert_in_range(levels, 40, 256);
        free(rgb);
    }
}

static double contrast(struct job job)
{
    uint8_t *rgb = render_rgb(job);
    double sum = 0, squares = 0;
    const double pixels = (double)pixels_in(&job);
    for (size_t at = 0; at < pixels_in(&job); at++) {
        sum += rgb[3 * at];
        squares += pow(rgb[3 * at], 2);
    }
    free(rgb);
    return sqrt(squares / pixels - pow(sum / pixels, 2));
}

/* Frame `digits` of a video from zoom 1 to 10^`last`, against its still. */
static void check_contrast(const char *place, int last, int digits)
{
    const struct job still = job_from("-s 48x27 -p gray %s -z 1e%d", place, digits);
    const struct job video = job_from("-s 48x27 -p gray %s --zoom-from 1 -z 1e%d --frames %d "
                                      "--every-frame",
                                      place, last, last + 1);
    assert_in_range(100 * contrast(frame_of(video, (uint32_t)digits)) / contrast(still), 70, 400);
}

static void frames_just_past_a_minibrot_have_contrast(void **state)
{
    needs_library("MPFR", precise_library());
    check_contrast("-c -0.04947002906310409375,-0.67478757584467536401 -i 9000", 15, 12);
}

static void a_video_that_ends_inside_has_contrast_on_the_way(void **state)
{
    needs_library("MPFR", precise_library());
    check_contrast(
        "-c 0.00000000000040868430802549174079,0.99999999999877724896381398540727 -i 1000", 30, 20);
}

static void a_video_that_ends_inside_needs_a_short_reference(void **state)
{
    needs_library("MPFR", precise_library());
    struct job video = job_from("-s 8x8 -c -0.1,0.1 --zoom-from 1e10 -z 1e30 -i 1e12 --frames 5");
    assert_in_range(render_stats(video).reference_length, 1, 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_are_geometric_and_both_ends_exact),
        cmocka_unit_test(an_eased_video_opens_on_the_whole_set_and_glides),
        cmocka_unit_test(the_opening_holds_the_whole_set_at_any_angle),
        cmocka_unit_test(only_a_video_from_the_whole_set_drifts),
        cmocka_unit_test(a_zoom_rate_is_the_full_speed),
        cmocka_unit_test(keyframes_cover_every_frame),
        cmocka_unit_test(a_crop_is_those_pixels_of_the_frame),
        cmocka_unit_test(a_hold_repeats_the_last_frame),
        cmocka_unit_test(cycling_colours_end_at_the_offset),
        cmocka_unit_test(every_frame_equals_its_still),
        cmocka_unit_test(resampled_frames_are_close_to_full_ones),
        cmocka_unit_test(the_inner_keyframe_has_no_edge),
        cmocka_unit_test(the_light_turns_with_the_camera),
        cmocka_unit_test(nothing_pops_where_keyframes_change),
        cmocka_unit_test(a_range_equals_those_frames_of_the_whole),
        cmocka_unit_test(a_video_that_ends_inside_needs_a_short_reference),
        cmocka_unit_test(frames_just_past_a_minibrot_have_contrast),
        cmocka_unit_test(a_video_that_ends_inside_has_contrast_on_the_way),
        cmocka_unit_test(early_frames_of_a_deep_zoom_have_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
