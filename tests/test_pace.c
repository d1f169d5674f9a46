#include "job/camera.h"
#include "support/support.h"

static double octaves_at(const struct job *job, uint32_t index)
{
    struct shot shot;
    camera_shot(job, camera_position(job, index), &shot);
    return floatexp_log10(shot.scene.view.zoom) / log10(2);
}

/* The largest change of speed from one frame to the next, in doublings a second. It fails if the
 * camera ever turns back. */
static double largest_jolt(const struct job *job)
{
    const double inward = camera_zooms_out(job) ? -1 : 1, rate = frames_a_second(&job->video);
    double largest = 0, speed = NAN;
    for (uint32_t i = 1; i < job->video.frames; i++) {
        const double next = inward * rate * (octaves_at(job, i) - octaves_at(job, i - 1));
        assert_true(next > -1e-9);
        largest = fmax(largest, fabs(next - speed));
        speed = next;
    }
    return largest;
}

/* If the speed is continuous, then with ten times the frames it changes a tenth as much in one. */
static void stated_zooms_are_met_at_a_continuous_speed(void **state)
{
    for (int trial = 0; trial < 12; trial++) {
        const int inward = trial % 3 ? 1 : -1;
        int seconds[4] = {0}, digits[4] = {inward > 0 ? 0 : 200};
        for (int i = 1; i < 4; i++) {
            seconds[i] = seconds[i - 1] + 1 + random_below(3);
            digits[i] = digits[i - 1] + inward * random_below(random_below(2) ? 3 : 60);
        }
        double jolts[2];
        for (int fine = 0; fine < 2; fine++) {
            const int rate = fine ? 200 : 20;
            const struct job job =
                job_from("--zoom-from 1e%d -z 1e%d --seconds 11 --fps %d --spin 99 --ease=%s "
                         "--pace %d:1e%d,%d:1e%d,%d:1e%d",
                         digits[0], 200 - digits[0], rate, trial % 2 ? "yes" : "no", seconds[1],
                         digits[1], seconds[2], digits[2], seconds[3], digits[3]);
            for (int i = 0; i < 4; i++)
                assert_near(octaves_at(&job, seconds[i] * rate), digits[i] * log2(10), 1e-9);
            assert_near(octaves_at(&job, job.video.frames - 1), (200 - digits[0]) * log2(10), 1e-9);
            jolts[fine] = largest_jolt(&job);
        }
        assert_true(jolts[1] < jolts[0] / 6);
    }
}

/* From the end of a filament, past the pattern's doubling at 1e12 and its fourfold form at 1e18. */
static const char PLACE[] =
    "-c 0.00000000000040868430802549174079,0.99999999999877724896381398540727 "
    "--zoom-from 1 -z 1e20 -i 1000 -s 32x18";

static struct job settled(struct job borrowed)
{
    struct job job = job_copy(&borrowed);
    struct error error;
    assert_true(job_settle(&job, &(struct control){0}, &(struct limit_search){0}, &error));
    return job;
}

/* In doublings a frame, as the camera passes that zoom. */
static double speed_at_zoom(const struct job *job, double zoom)
{
    uint32_t i = 0;
    while (octaves_at(job, i + 1) < log2(zoom))
        i++;
    return octaves_at(job, i + 1) - octaves_at(job, i);
}

static void an_automatic_pace_lingers_where_the_pattern_doubles(void **state)
{
    needs_library("MPFR", precise_library());
    struct job job = settled(job_from("%s --frames 900 --pace auto", PLACE));
    assert_true(speed_at_zoom(&job, 1e7) > 3 * speed_at_zoom(&job, 3e12));
    assert_true(speed_at_zoom(&job, 1e7) > 3 * speed_at_zoom(&job, 9e19));
    assert_near(octaves_at(&job, 0), 0, 1e-9);
    assert_near(octaves_at(&job, 899), log2(1e20), 1e-9);
    assert_true(largest_jolt(&job) < speed_at_zoom(&job, 1e7) * 30 / 10);

    /* The survey serves for any length. This one is smooth only if it does not hurry much. */
    job.video.frames = (uint32_t)job_smooth_frames(&job);
    assert_near(speed_at_zoom(&job, 1e7), 0.24, 0.011);
    job_free(&job);
}

static void an_automatic_pace_is_surveyed_again_for_another_path(void **state)
{
    needs_library("MPFR", precise_library());
    struct job job = settled(job_from("%s --frames 900 --pace auto", PLACE));
    struct job wider = settled(job_from("%s --frames 9 --pace auto -s 90x9 -j 3", PLACE));
    assert_memory_equal(&job.video.novelty, &wider.video.novelty, sizeof job.video.novelty);
    job.video.zoom_from = floatexp_make(1e10, 0);
    struct job shorter = settled(job);
    assert_int_equal(strlen(shorter.video.novelty.grades), 33);
    job_free(&job);
    job_free(&wider);
    job_free(&shorter);
}

static void a_stretch_grows_from_the_whole_set(void **state)
{
    struct shot shot;
    struct job job = job_from("--view wreck --frames 9");
    camera_shot(&job, 0, &shot);
    assert_near(view_distortion(&shot.scene.view), 1, 1e-9);
    job = job_from("--view wreck --frames 9 --zoom-from 1e20");
    camera_shot(&job, 0, &shot);
    assert_true(shot.scene.view.stretch == job.scene.view.stretch);

    /* A frame that was stored with its stretch keeps it. */
    const char recipe[] = "mandelbrot-recipe = 3\nzoom = 99\nstretch = 3,0\nframes = 9\n"
                          "zoom-from = 1\nend = recipe\n";
    const char *path = scratch_path("stretched");
    write_file(path, recipe, strlen(recipe));
    job = job_from("%s", path);
    camera_shot(&job, 0, &shot);
    assert_true(shot.scene.view.stretch == 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stated_zooms_are_met_at_a_continuous_speed),
        cmocka_unit_test(an_automatic_pace_lingers_where_the_pattern_doubles),
        cmocka_unit_test(an_automatic_pace_is_surveyed_again_for_another_path),
        cmocka_unit_test(a_stretch_grows_from_the_whole_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
