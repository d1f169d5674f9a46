/* The explorer's passes from coarse to fine, and what they reuse. */
#include "explorer/refine.h"
#include "support/support.h"

enum { WIDTH = 192, HEIGHT = 108 };

struct viewer {
    struct refiner refiner;
    struct picture last;
    int64_t first_limit, last_limit;
    size_t pictures;
    bool stops_after_one;
    atomic_bool cancel;
    size_t reference_reports;
};

static void take(void *context, const struct delivery *delivery)
{
    struct viewer *viewer = context;
    const struct picture picture = delivery->picture;
    const int64_t limit = delivery->limit;
    assert_int_equal(delivery->is_last, picture.width == WIDTH);
    free(viewer->last.pixels);
    viewer->last = picture;
    viewer->first_limit = viewer->pictures == 0 ? limit : viewer->first_limit;
    viewer->last_limit = limit;
    viewer->pictures++;
    viewer->cancel = viewer->stops_after_one;
}

static void count_references(void *context, const char *task, double share_done)
{
    struct viewer *viewer = context;
    viewer->reference_reports += strcmp(task, "reference orbit") == 0;
}

static bool view(struct viewer *viewer, const struct job *job, uint64_t place)
{
    struct error error;
    if (!viewer->refiner.engine)
        assert_true(refiner_open(&viewer->refiner, &job->method, &error));
    const struct refinement request = {.scene = &job->scene,
                                       .finest = {.width = WIDTH, .height = HEIGHT, .antialias = 1},
                                       .place = place,
                                       .deliver = take,
                                       .context = viewer};
    const struct control control = {
        .report = count_references, .context = viewer, .cancel = &viewer->cancel};
    viewer->pictures = viewer->reference_reports = 0;
    viewer->cancel = false;
    return refine(&viewer->refiner, &request, &control, &error);
}

static void close_viewer(struct viewer *viewer)
{
    refiner_close(&viewer->refiner);
    free(viewer->last.pixels);
}

/* Rounding may place a stored sample a little aside, and so change a pixel that is not settled. */
static void assert_shows(const struct viewer *viewer, const struct job *job)
{
    uint8_t *expected = render_rgb(*job);
    size_t different = 0;
    for (size_t i = 0; i < 3 * pixels_in(job); i++)
        different += abs(expected[i] - viewer->last.pixels[i]) > 1;
    assert_in_range(different, 0, 3 * pixels_in(job) / 100);
    free(expected);
}

static void a_new_palette_iterates_nothing(void **state)
{
    static const char *const LOOKS[] = {"", "--coloring histogram", "--shade relief"};
    for (size_t i = 0; i < COUNT_OF(LOOKS); i++) {
        struct viewer viewer = {0};
        struct job job = job_from("-s 192x108 -c -0.75,0.15 -z 40 %s", LOOKS[i]);
        assert_true(view(&viewer, &job, 1));
        assert_shows(&viewer, &job);
        const uint64_t iterations = viewer.refiner.iterations;
        assert_true(iterations > 0);

        job = job_from("-s 192x108 -c -0.75,0.15 -z 40 -p #001133,#ffaa00 %s", LOOKS[i]);
        assert_true(view(&viewer, &job, 1));
        assert_int_equal(viewer.refiner.iterations, iterations);
        assert_int_equal(viewer.pictures, 1);
        assert_shows(&viewer, &job);
        close_viewer(&viewer);
    }
}

static void a_look_iterates_only_if_it_needs_more(void **state)
{
    static const struct {
        const char *look;
        bool iterates;
    } STEPS[] = {{"", true},
                 {"--color-offset 0.3 --color-density 2", false},
                 {"--texture cells", false},
                 {"--shade outline", true},
                 {"--shade relief --light-angle 30 --texture rays", false},
                 {"--texture stripes", true},
                 {"--texture trap", true},
                 {"--interior period", true},
                 {"--interior glow", false},
                 {"", false}};
    struct viewer viewer = {0};
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        const struct job job = job_from("-s 192x108 -c -0.75,0.15 -z 20 -i 200 %s", STEPS[i].look);
        const uint64_t before = viewer.refiner.iterations;
        assert_true(view(&viewer, &job, 1));
        assert_int_equal(viewer.refiner.iterations > before, STEPS[i].iterates);
        assert_true(STEPS[i].iterates || viewer.pictures == 1);
        assert_shows(&viewer, &job);
    }
    close_viewer(&viewer);
}

static void a_draft_comes_before_the_limit_and_the_rest_follows(void **state)
{
    struct viewer viewer = {0};
    const struct job whole = job_from("-s 192x108 -c 0,0 -z 0.2");
    assert_true(view(&viewer, &whole, 1));
    const int64_t old_limit = viewer.last_limit;

    const struct job valley = job_from("-s 192x108 -c -0.7453,0.1127 -z 3000");
    viewer.stops_after_one = true;
    assert_false(view(&viewer, &valley, 2));
    assert_int_equal(viewer.first_limit, old_limit);
    assert_in_range(viewer.last.width, 1, WIDTH / 3);

    viewer.stops_after_one = false;
    assert_true(view(&viewer, &valley, 2));
    assert_true(viewer.last_limit > old_limit);
    assert_shows(&viewer, &valley);
    close_viewer(&viewer);
}

static void small_moves_reuse_the_reference(void **state)
{
    needs_library("MPFR", precise_library());
    struct viewer viewer = {.stops_after_one = true};
    struct job job = job_from("-s 192x108 --view rosette -i 20000");
    struct scene scene;
    struct error error;
    scene = scene_copy(&job.scene);
    view(&viewer, &job, 0);
    assert_true(viewer.reference_reports > 0);
    for (uint64_t step = 1; step <= 19; step++) {
        /* In, and then aside. The first view's own orbit lasts 4 doublings, and the next longer. */
        const double aside = step > 17 ? HEIGHT / 4.0 : 0;
        const struct floatexp factor = floatexp_make(step > 17 ? 1 : 2, 0);
        assert_true(move_to(&scene, WIDTH / 2.0 + aside, HEIGHT / 2.0, factor, &error));
        job.scene = scene;
        view(&viewer, &job, step);
        assert_int_equal(viewer.pictures, 1);
        assert_int_equal(viewer.reference_reports > 0, step == 5);
    }
    scene_free(&scene);
    close_viewer(&viewer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_palette_iterates_nothing),
        cmocka_unit_test(a_look_iterates_only_if_it_needs_more),
        cmocka_unit_test(a_draft_comes_before_the_limit_and_the_rest_follows),
        cmocka_unit_test(small_moves_reuse_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
