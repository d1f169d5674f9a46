/* Antialiasing, distance, shading, depth, dither, crops and printed sizes. */
#include <png.h>

#include "support/support.h"

static void antialiasing_averages_in_linear_light(void **state)
{
    /* At this limit the left half of the pixel escapes, to black, and the right is inside. */
    uint8_t *rgb =
        render_rgb(job_from("-s 1x1 -c -2,0 -z 400 -i 1 --bailout 2 -a 2 --antialias-all "
                            "-p gray --coloring bands --color-period 1 --inside white"));
    assert_int_equal(rgb[0], 188);
    free(rgb);
}

static void adaptive_antialiasing_is_close_to_full(void **state)
{
    struct job job = job_from("-s 320x180 -a 4");
    uint8_t *adaptive = render_rgb(job);
    uint64_t samples = render_stats(job).bands.tally.samples;
    job.scene.antialias_all = true;
    uint8_t *full = render_rgb(job);
    double squares = 0;
    for (size_t i = 0; i < 3 * pixels_in(&job); i++)
        squares += pow(adaptive[i] - full[i], 2);
    assert_true(10 * log10(255.0 * 255 * 3 * pixels_in(&job) / squares) > 45);
    assert_true(samples < 5 * pixels_in(&job));
    free(adaptive);
    free(full);
}

static void check_crops(const char *options)
{
    struct job whole = job_from("-s 170x110 -j 1 %s", options);
    const size_t pixel_size = whole.scene.is_16_bit ? 6 : 3;
    uint8_t *expected = render_rgb(whole);
    for (int round = 0; round < 3; round++) {
        int x = random_below(170), y = random_below(110);
        int width = 1 + random_below(170 - x), height = 1 + random_below(110 - y);
        uint8_t *part = render_rgb(
            job_from("-s 170x110 -j 3 %s --crop %dx%d+%d+%d", options, width, height, x, y));
        for (int row = 0; row < height; row++)
            assert_memory_equal(part + row * width * pixel_size,
                                expected + ((y + row) * 170 + x) * pixel_size, width * pixel_size);
        free(part);
    }
    free(expected);
}

static void crops_are_parts_of_the_whole(void **state)
{
    check_crops("--rotate 20 --coloring histogram");
    check_crops("--coloring bands -a 3 --dither");
    check_crops("--fractal burning-ship -i 50 --flip --shade relief --depth 16");
    check_crops("--texture stripes --interior glow --color-drift 0.4 -i 60 -a 2");
    check_crops("--texture cells -i 60");
    if (precise_library()) {
        check_crops("-c -2,0 -z 1e30 -i 200 --texture trap");
        check_crops("-c 0,1 -z 1e400 -a 2 --shade outline");
        check_crops("--view rosette -i 4000");
    }
}

static void the_fine_way_agrees_with_the_direct_one(void **state)
{
    struct job job = job_from("-s 100x60 --view seahorse -i 500");
    uint8_t *direct = render_rgb(job);
    job.scene.is_16_bit = true;
    uint8_t *deep = render_rgb(job);
    int finer = 0;
    for (size_t i = 0; i < 3 * pixels_in(&job); i++) {
        assert_near((deep[2 * i] << 8 | deep[2 * i + 1]) / 257.0, direct[i], 0.7);
        finer += deep[2 * i] != deep[2 * i + 1];
    }
    assert_true(finer > (int)pixels_in(&job) * 2);
    free(direct);
    free(deep);
}

static void dither_keeps_the_mean_and_pure_black(void **state)
{
    struct job job = job_from("-s 64x64 -c 1,1 -z 1e9 --color-period 20 --depth 16");
    uint8_t *deep = render_rgb(job);
    job.scene.is_16_bit = false;
    job.scene.dither = true;
    uint8_t *dithered = render_rgb(job);
    for (int c = 0; c < 3; c++) {
        double sum = 0;
        for (size_t i = 0; i < pixels_in(&job); i++)
            sum += dithered[3 * i + c];
        assert_near(sum / pixels_in(&job), (deep[2 * c] << 8 | deep[2 * c + 1]) / 257.0, 0.02);
    }
    uint8_t *black = render_rgb(job_from("-s 16x16 -c 0,0 -z 100 -i 9 --dither"));
    assert_memory_equal(black, (uint8_t[768]){0}, 768);
    free(deep);
    free(dithered);
    free(black);
}

/* The smooth count's gradient is 1 / (distance * ln power), wherever it is nearly straight. */
static void check_distance(struct job job)
{
    const ptrdiff_t width = job.scene.view.width, height = job.scene.view.height;
    double *smooth = render_numbers(job, CONTENT_SMOOTH),
           *distance = render_numbers(job, CONTENT_DISTANCE);
    int checked = 0, wrong = 0;
    for (ptrdiff_t i = width; i < width * (height - 1); i++) {
        assert_int_equal(isnan(smooth[i]), isnan(distance[i]));
        if (i % width == 0 || i % width == width - 1 || !(distance[i] > 4))
            continue;
        double slope =
            hypot(smooth[i + 1] - smooth[i - 1], smooth[i + width] - smooth[i - width]) / 2;
        wrong += fabs(slope * distance[i] * log(job.scene.formula.power) - 1) > 0.05;
        checked++;
    }
    assert_true(checked > 100);
    assert_true(wrong <= checked / 20); /* folds leave creases */
    free(smooth);
    free(distance);
}

static void distance_matches_the_smooth_count_s_slope(void **state)
{
    const char *views[] = {"--rotate 30",
                           "--julia -0.123,0.745",
                           "--power 5",
                           "--fractal tricorn",
                           "--fractal burning-ship --power 3",
                           "--bailout 1e100"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        for (size_t k = 0; exact_kernel_at(k); k++) {
            struct job job = job_from("-s 64x48 -i 60 %s", views[i]);
            job.method.kernel = exact_kernel_at(k);
            check_distance(job);
        }
    }
}

static void distance_matches_at_depth(void **state)
{
    needs_library("MPFR", precise_library());
    const char *views[] = {"-c 0,1 -z 1e30 -i 200", "-c 0,1 -z 1e400 -i 1200 --no-shortcuts",
                           "-c -2,0 -z 1e1000 -i 2000 --rotate 40",
                           "--view abyss -i 40000 -s 96x64 -z 1e1002"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        for (size_t k = 0; exact_kernel_at(k); k++) {
            struct job job = job_from("-s 64x48 %s", views[i]);
            job.method.kernel = exact_kernel_at(k);
            check_distance(job);
        }
    }
}

static void relief_is_lit_from_the_upper_left_however_the_view_turns(void **state)
{
    const char *turns[] = {"", "--rotate 100", "--flip --rotate 200"};
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        uint8_t *rgb = render_rgb(job_from("-s 41x41 --julia 0,0 -z 1 -p gray --color-period 1e9 "
                                           "--color-offset 0.25 --shade relief %s",
                                           turns[i]));
        assert_true(rgb[3 * (12 * 41 + 12)] > rgb[3 * (28 * 41 + 28)] + 30);
        free(rgb);
    }
}

static void outlines_show_filaments_that_no_sample_hits(void **state)
{
    /* The real axis runs a twentieth of a pixel from the middle row. */
    const char *view =
        "-s 9x9 -c -1.9,0.0000222 -z 1000 -p gray --color-period 1e9 --color-offset 0.5";
    uint8_t *plain = render_rgb(job_from("%s", view)),
            *outlined = render_rgb(job_from("%s --shade outline", view));
    assert_int_equal(plain[3 * 40], 255);
    assert_in_range(outlined[3 * 40], 0, 160);
    assert_int_equal(outlined[3 * 4], 255);
    free(plain);
    free(outlined);
}

static void printed_sizes_follow_the_dpi(void **state)
{
    struct job job = job_from("-s 594x841mm");
    assert_true(job.scene.view.width == 7016 && job.scene.view.height == 9933 && job.dpi == 300);
    job = job_from("-s 0.5x0.25in --dpi 254 --depth 16");
    assert_true(job.scene.view.width == 127 && job.scene.view.height == 64);

    struct bytes file = render_file(job, &format_png);
    FILE *stream = fmemopen(file.data, file.length, "rb");
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_read_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    assert_int_equal(png_get_pixels_per_meter(png, info), 10000);
    assert_int_equal(png_get_bit_depth(png, info), 16);
    uint8_t *rgb = render_rgb(job);
    for (size_t y = 0; y < 64; y++)
        assert_memory_equal(png_get_rows(png, info)[y], rgb + y * 127 * 6, 127 * 6);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(stream);
    free(file.data);
    free(rgb);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(antialiasing_averages_in_linear_light),
        cmocka_unit_test(adaptive_antialiasing_is_close_to_full),
        cmocka_unit_test(crops_are_parts_of_the_whole),
        cmocka_unit_test(the_fine_way_agrees_with_the_direct_one),
        cmocka_unit_test(dither_keeps_the_mean_and_pure_black),
        cmocka_unit_test(distance_matches_the_smooth_count_s_slope),
        cmocka_unit_test(distance_matches_at_depth),
        cmocka_unit_test(relief_is_lit_from_the_upper_left_however_the_view_turns),
        cmocka_unit_test(outlines_show_filaments_that_no_sample_hits),
        cmocka_unit_test(printed_sizes_follow_the_dpi),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
