#include <unistd.h>

#include "render.h"
#include "support/support.h"

static void threads_and_schedules_give_the_same_file(void **state)
{
    const char *view = "--view valley -i 200 -s 501x203 --coloring histogram";
    struct bytes expected = render_file(job_from("%s -j 1", view), &format_png);
    const char *methods[] = {"-j 2",
                             "-j 7",
                             "-j 64",
                             "-j 3 --schedule static",
                             "-j 40 --schedule static",
                             "-k scalar --no-shortcuts"};
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        struct bytes actual = render_file(job_from("%s %s", view, methods[i]), &format_png);
        assert_int_equal(actual.length, expected.length);
        assert_memory_equal(actual.data, expected.data, expected.length);
        free(actual.data);
    }
    free(expected.data);
}

static void the_checksum_notices_a_changed_count(void **state)
{
    uint64_t plain = render_stats(job_from("-s 64x36 -c -0.7,0.1 -i 50")).bands.tally.checksum;
    const char *changes[] = {"-i 51", "--flip", "--bailout 255"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        struct job job = job_from("-s 64x36 -c -0.7,0.1 -i 50 %s", changes[i]);
        assert_int_not_equal(render_stats(job).bands.tally.checksum, plain);
    }
}

/* A source that replays the samples of an earlier render. */
struct recording {
    struct sample_source live;
    struct samples kept;
};

static bool record(void *state, const void *context, struct samples *samples,
                   const struct control *control, struct error *error)
{
    const struct recording *recording = context;
    const size_t size = samples->length * sizeof(double);
    assert_true(recording->live.fill(state, recording->live.context, samples, control, error));
    memcpy(recording->kept.count, samples->count, size);
    memcpy(recording->kept.z_re, samples->z_re, size);
    memcpy(recording->kept.z_im, samples->z_im, size);
    return true;
}

static bool replay(void *state, const void *context, struct samples *samples,
                   const struct control *control, struct error *error)
{
    const struct recording *recording = context;
    const size_t size = samples->length * sizeof(double);
    memcpy(samples->count, recording->kept.count, size);
    memcpy(samples->z_re, recording->kept.z_re, size);
    memcpy(samples->z_im, recording->kept.z_im, size);
    return true;
}

static void another_source_feeds_the_same_spine(void **state)
{
    const struct job job = job_from("--view seahorse -s 64x36 -i 400 --coloring smooth");
    const struct control control = {0};
    struct error error;
    const struct surveyor surveyor = {engine_for(&job.method, &error), &job.method, &control};
    struct frame frame;
    assert_true(frame_open(&frame, &surveyor, &job.scene, CONTENT_RGB, &error));
    struct recording recording = {.live = frame.source};
    assert_true(samples_allocate(&recording.kept, frame.source.batch_size));
    frame.source.context = &recording;
    uint8_t *expected = render_rgb(job);
    for (int pass = 0; pass < 2; pass++) {
        struct band_stats stats = {0};
        struct picture picture;
        frame.source.fill = pass ? replay : record;
        assert_true(render_picture(&frame, &job.method, &control, &picture, &stats, &error));
        assert_memory_equal(picture.pixels, expected, 3 * pixels_in(&job));
        assert_int_equal(stats.tally.iterations == 0, pass);
        free(picture.pixels);
    }
    free(expected);
    samples_free(&recording.kept);
    frame_close(&frame);
    engine_close(surveyor.engine);
}

static void cancel_when_rendering(void *cancel, const char *task, double share_done)
{
    if (share_done > 0 && strcmp(task, "rendering") == 0)
        atomic_store((atomic_bool *)cancel, true);
}

static void a_cancelled_job_leaves_no_file(void **state)
{
    const char *jobs[] = {"-s 640x360 -j 3 --format png", "-s 64x36 --frames 9 --format y4m"};
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        atomic_bool cancel = false;
        const struct control control = {cancel_when_rendering, &cancel, &cancel};
        const struct job job = job_from("%s -o %s", jobs[i], scratch_path("cancelled"));
        struct job_stats stats;
        struct error error;
        assert_false(job_run(&job, &control, &stats, &error));
        assert_int_equal(error.kind, ERROR_CANCELLED);
        assert_int_equal(access(job.path, F_OK), -1);
    }
}

static void a_1080p_image_has_work_for_64_threads(void **state)
{
    assert_true(render_stats(job_from("-c 9,9 -i 5000")).bands.bands >= 4 * 64);
    assert_true(render_stats(job_from("-c 9,9 -i 5000 -s 2560x1440")).bands.bands >= 4 * 64);
    /* At a low limit no band can be slow, so fewer balance as well. */
    assert_true(render_stats(job_from("-i 1")).bands.bands >= 2 * 64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_schedules_give_the_same_file),
        cmocka_unit_test(the_checksum_notices_a_changed_count),
        cmocka_unit_test(another_source_feeds_the_same_spine),
        cmocka_unit_test(a_cancelled_job_leaves_no_file),
        cmocka_unit_test(a_1080p_image_has_work_for_64_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
