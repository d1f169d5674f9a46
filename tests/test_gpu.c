/* The OpenCL kernel against the scalar one. Each formula costs a build, so there are few. */
#include "support/bench.h"

#include <pthread.h>
#include <stdio.h>

enum { CAPACITY = 4096 };

/* Without shortcuts and with them. The tests share these, and so also switch between programs as a
 * zoom video does. */
static struct bench devices[2];

struct trial {
    struct samples expected, found;
    bool is_deep;
};

static void require_device(void)
{
    needs_library("OPENCL", devices[0].engine);
}

static void require_deep_views(void)
{
    require_device();
    needs_library("MPFR", precise_library());
}

/* Covers the image with runs of random lengths, some finer than the pixels. */
static void add_samples(struct trial *trial, const struct bench *cpu)
{
    const struct plane_map *map = &plan_facts(cpu->plan)->map;
    assert_true(map->width * map->height <= CAPACITY);
    for (uint32_t y = 0; y < map->height; y++) {
        for (uint32_t x = 0, length; x < map->width; x += length) {
            length = 1 + random_below(map->width - x);
            const double step = random_below(4) ? 1 : 1.0 / 3;
            const struct sample_run run = {.x = x + 0.5, .x_step = step, .y = y + 0.5};
            samples_append(&trial->expected, run, length);
            samples_append(&trial->found, run, length);
        }
    }
}

static void open_trial(struct trial *trial, const char *options, bool shortcuts,
                       bool wants_derivative)
{
    const struct scene scene = job_from("%s", options).scene;
    struct bench cpu = bench_open(kernel_named("portable"), shortcuts, CAPACITY);
    struct bench *device = &devices[shortcuts];
    bench_plan(&cpu, &scene, wants_derivative);
    bench_plan(device, &scene, wants_derivative);
    trial->is_deep = plan_facts(cpu.plan)->reference_length > 0;
    assert_true(samples_allocate(&trial->expected, CAPACITY, ENGINE_CHANNELS));
    assert_true(samples_allocate(&trial->found, CAPACITY, ENGINE_CHANNELS));
    add_samples(trial, &cpu);
    bench_sample(&cpu, &trial->expected);
    bench_sample(device, &trial->found);
    bench_close(&cpu);
}

static void close_trial(struct trial *trial)
{
    samples_free(&trial->expected);
    samples_free(&trial->found);
}

#define assert_same(a, b, field, i) assert_memory_equal(&(a)->field[i], &(b)->field[i], 8)

static void assert_same_bits(const struct samples *a, const struct samples *b, bool has_gradients)
{
    for (size_t i = 0; i < a->length; i++) {
        assert_int_equal(sample_count(a, i), sample_count(b, i));
        if (!sample_escapes(a, i))
            continue;
        assert_same(a, b, z_re, i);
        assert_same(a, b, z_im, i);
        if (has_gradients) {
            assert_same(a, b, gradient_re, i);
            assert_same(a, b, gradient_im, i);
        }
    }
}

/* In a deep view the two round differently, which may decide a few unsettled samples. */
static void assert_nearly_same(const struct samples *a, const struct samples *b, bool has_gradients)
{
    size_t differing = 0;
    for (size_t i = 0; i < a->length; i++) {
        bool is_same = sample_count(a, i) == sample_count(b, i);
        if (is_same && sample_escapes(a, i)) {
            is_same = hypot(a->z_re[i] - b->z_re[i], a->z_im[i] - b->z_im[i]) <=
                      1e-3 * hypot(a->z_re[i], a->z_im[i]);
            is_same &= !has_gradients || hypot(a->gradient_re[i] - b->gradient_re[i],
                                               a->gradient_im[i] - b->gradient_im[i]) <=
                                             1e-3 * hypot(a->gradient_re[i], a->gradient_im[i]);
        }
        differing += !is_same;
    }
    assert_in_range(differing, 0, a->length / 100);
}

static void check_view(const char *options, bool wants_derivative)
{
    for (int shortcuts = 0; shortcuts < 2; shortcuts++) {
        struct trial trial;
        open_trial(&trial, options, shortcuts, wants_derivative);
        (trial.is_deep ? assert_nearly_same : assert_same_bits)(&trial.expected, &trial.found,
                                                                wants_derivative);
        close_trial(&trial);
    }
}

static void the_mandelbrot_set_is_the_same_bit_for_bit(void **state)
{
    require_device();
    check_view("-s 61x47 -i 700 --rotate 33 --flip", false);
    check_view("-s 1x1 -c 1e40,0 -i 9", false);
    check_view("-s 33x21 -i 300 --bailout 1e100", false);
    check_view("-s 65x3 -c -2,0 -z 2e12 -i 200 --bailout 2", false);
    check_view("--view spiral -s 31x23 -z 1e9 -i 20000", false);
}

/* The host takes the second pass, from the device's counts. */
static void textures_and_periods_are_the_hosts(void **state)
{
    require_deep_views();
    static const char *const VIEWS[] = {"-i 90", "--view island -i 90000"};
    for (size_t i = 0; i < COUNT_OF(VIEWS); i++) {
        const char *look = "-s 40x30 --texture stripes --interior glow --color-period 99";
        uint8_t *expected = render_rgb(job_from("%s %s", VIEWS[i], look));
        uint8_t *found = render_rgb(job_from("%s %s --kernel opencl", VIEWS[i], look));
        size_t differing = 0;
        for (size_t at = 0; at < (size_t)3 * 40 * 30; at++)
            differing += abs(found[at] - expected[at]) > 1;
        assert_in_range(differing, 0, i * 30);
        free(expected);
        free(found);
    }
}

static void every_limit_is_exact(void **state)
{
    require_device();
    for (int limit = 1; limit < 300; limit += limit < 34 || limit > 250 ? 1 : 31) {
        char options[80];
        snprintf(options, sizeof options, "-s 25x15 -c -0.75,0.1 -z 30 -i %d", limit);
        check_view(options, false);
    }
}

static void other_formulas_and_their_gradients_are_the_same_bit_for_bit(void **state)
{
    require_device();
    check_view("-s 45x31 --julia -0.8,0.156 -c 0,0 -z 1 -i 3000", true);
    check_view("-s 45x31 --julia -0.8,0.156 -c 0,0 -z 0.5 -i 50 --bailout 2", true);
    /* Orbits that leave come back in. */
    check_view("-s 201x1 --julia -6,0 -c 0,0 -z 150 -i 50 --bailout 2.5", true);
    check_view("-s 45x31 --fractal burning-ship --power 5 -c 0,0 -i 900", true);
    check_view("-s 45x31 --fractal tricorn -i 900", true);
}

static bool any_escapes(const struct samples *samples)
{
    struct counts_seen seen = {0};
    counts_see_samples(&seen, samples);
    return seen.any_escape;
}

static void only_shortcuts_skip_iterations(void **state)
{
    require_device();
    struct trial trial;
    open_trial(&trial, "-s 9x5 -c -0.2,0 -z 50 -i 300001", false, false);
    assert_int_equal(trial.found.iterations, 9 * 5 * 300001);
    close_trial(&trial);

    open_trial(&trial, "-s 9x5 -c -0.2,0 -z 50 -i 1e15", true, false);
    assert_int_equal(trial.found.iterations, 0);
    close_trial(&trial);

    open_trial(&trial, "-s 9x5 -c -0.12,0.75 -z 200 -i 1e15", true, false);
    assert_false(any_escapes(&trial.found));
    assert_in_range(trial.found.iterations, 1, 9 * 5 * 10000);
    close_trial(&trial);
}

/* By the cusp, orbits take hundreds of thousands of steps, and end in different launches. */
static void long_orbits_resume(void **state)
{
    require_device();
    check_view("-s 19x1 -c 0.2500000001,0 -z 2e11 -i 1e6", false);
    check_view("-s 19x1 --julia 0.2500000001,0 -c 0,0 -z 40 -i 1e6", true);
}

static void deep_views_match_the_cpu(void **state)
{
    require_deep_views();
    check_view("--view rosette -s 24x18 --rotate -75 -i 9000", false);
    check_view("--view spiral -s 24x18 -z 3e14 -i 6000", false);
    check_view("-s 23x17 -c 0,1 -z 1e250 -i 3000", false);
    check_view("-s 23x17 -c 0,1 -z 1e100 -i 269", false);
    check_view("--view rosette -s 24x18 -i 9000", true);
    check_view("-s 13x9 -c -2.00000000000000000001,0 -z 1e20 -i 300", false);
    check_view("-s 9x9 -c 0.5,0.5 -z 1e50 -i 100", false);
}

static void views_beyond_a_double_s_range_match_the_cpu(void **state)
{
    require_deep_views();
    check_view("-s 23x17 -c 0,1 -z 1e272 -i 3000 --rotate 20", true);
    check_view("-s 23x17 -c 0,-1 -z 1e700 -i 3000 --bailout 2", true);
    check_view("-s 12x8 -c -2,0 -z 1e400 -i 1500", true);
}

static void no_bla_step_passes_over_the_centre_s_escape(void **state)
{
    require_deep_views();
    /* |z(5)| is 3.55, and the reference goes on beyond it. */
    const char *views[] = {"-s 3x3 -c 0.5,0.5 -z 1e100 -i 99 --bailout 2",
                           "-s 3x3 -c 0.5,0.5 -z 1e500 -i 99 --bailout 2"};
    for (size_t run = 0; run < 2 * COUNT_OF(views); run++) {
        struct trial trial;
        open_trial(&trial, views[run / 2], run % 2, run / 2);
        for (size_t i = 0; i < trial.found.length; i++)
            assert_int_equal((int64_t)trial.found.count[i], 5);
        close_trial(&trial);
    }
}

static void a_deep_interior_takes_no_time(void **state)
{
    require_deep_views();
    /* The reference falls into a cycle in the first, and passes through 0 in the second. */
    const char *views[] = {"-s 8x6 -c -0.1,0.1 -z 1e30 -i 1e15", "-s 8x6 -c -1,0 -z 1e30 -i 1e15"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        struct trial trial;
        open_trial(&trial, views[i], true, false);
        assert_false(any_escapes(&trial.found));
        assert_in_range(trial.found.iterations, 0, 8 * 6 * 1000);
        close_trial(&trial);
    }
}

/* Runs each of its samples alone, on a worker of its own. */
struct loner {
    const struct trial *trial;
    size_t first;
    bool agrees;
};

static void *run_alone(void *argument)
{
    struct loner *loner = argument;
    const struct samples *batch = &loner->trial->found;
    struct error error;
    struct engine_worker *own = engine_worker_open(devices[true].engine, 1, &error);
    loner->agrees = own != NULL;
    for (size_t i = loner->first; loner->agrees && i < batch->run_count; i += 3) {
        struct sample_run run = batch->runs[i];
        const size_t at = run.first;
        run.first = 0;
        double count, z_re, z_im;
        struct samples one = {
            1, .count = &count, .z_re = &z_re, .z_im = &z_im, .runs = &run, .run_count = 1};
        loner->agrees =
            engine_sample(own, devices[true].plan, &one, &(struct control){0}, &error) &&
            count == batch->count[at] && z_re == batch->z_re[at] && z_im == batch->z_im[at];
    }
    engine_worker_close(own);
    return NULL;
}

static void a_pixel_depends_on_neither_its_batch_nor_other_threads(void **state)
{
    require_deep_views();
    struct trial trial;
    open_trial(&trial, "--view rosette -s 24x18 -i 9000", true, false);
    pthread_t threads[3];
    struct loner loners[3];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        loners[i] = (struct loner){&trial, i};
        assert_int_equal(pthread_create(&threads[i], NULL, run_alone, &loners[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_true(loners[i].agrees);
    close_trial(&trial);
}

static void programs_are_kept_and_time_is_counted(void **state)
{
    require_device();
    check_view("-s 9x9 -i 50", false);
    const struct engine_stats before = engine_stats(devices[0].engine);
    check_view("-s 60x60 -z 3 -i 5000", false);
    const struct engine_stats after = engine_stats(devices[0].engine);
    assert_true(before.build_seconds > 0 && after.build_seconds == before.build_seconds);
    assert_true(after.kernel_seconds > before.kernel_seconds &&
                after.transfer_seconds > before.transfer_seconds);

    double rate;
    struct error error;
    assert_true(engine_measure_peak(devices[0].engine, &rate, &error));
    assert_true(rate > 1e6 && rate < 1e15);
}

static void impossible_requests_are_explained(void **state)
{
    require_device();
    struct gpu_device_info listed[MOST_GPU_DEVICES];
    size_t count;
    struct error error;
    assert_true(gpu_list_devices(listed, &count, &error));
    assert_null(engine_open(
        &(struct engine_options){.kernel = kernel_named("opencl"), .device = (int)count}, &error));
    assert_int_equal(error.kind, ERROR_USAGE);
    assert_non_null(strstr(error.message, "from 0 to"));

    assert_null(engine_worker_open(devices[0].engine, (size_t)1 << 50, &error));
    assert_int_equal(error.kind, ERROR_RUNTIME);
    assert_non_null(strstr(error.message, "out of memory"));
}

static int open_device(void **state)
{
    if (!has_opencl_device())
        return 0;
    for (size_t shortcuts = 0; shortcuts < COUNT_OF(devices); shortcuts++)
        devices[shortcuts] = bench_open(kernel_named("opencl"), shortcuts, CAPACITY);
    return 0;
}

static int close_device(void **state)
{
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        bench_close(&devices[i]);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mandelbrot_set_is_the_same_bit_for_bit),
        cmocka_unit_test(textures_and_periods_are_the_hosts),
        cmocka_unit_test(every_limit_is_exact),
        cmocka_unit_test(other_formulas_and_their_gradients_are_the_same_bit_for_bit),
        cmocka_unit_test(deep_views_match_the_cpu),
        cmocka_unit_test(only_shortcuts_skip_iterations),
        cmocka_unit_test(long_orbits_resume),
        cmocka_unit_test(views_beyond_a_double_s_range_match_the_cpu),
        cmocka_unit_test(no_bla_step_passes_over_the_centre_s_escape),
        cmocka_unit_test(a_deep_interior_takes_no_time),
        cmocka_unit_test(a_pixel_depends_on_neither_its_batch_nor_other_threads),
        cmocka_unit_test(programs_are_kept_and_time_is_counted),
        cmocka_unit_test(impossible_requests_are_explained),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
