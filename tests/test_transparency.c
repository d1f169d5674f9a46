#include <png.h>
#include <zlib.h>

#include "support/support.h"

/* Four channels a pixel, from 0 to 1, just as the file has them. */
static double *render_rgba(struct job job)
{
    struct bytes file = render_file(job, &format_png);
    FILE *stream = fmemopen(file.data, file.length, "rb");
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_read_png(png, info, PNG_TRANSFORM_EXPAND_16, NULL);
    assert_int_equal(png_get_color_type(png, info), PNG_COLOR_TYPE_RGBA);
    const size_t row = 4 * (size_t)job.scene.view.width;
    double *channels = malloc(4 * pixels_in(&job) * sizeof *channels);
    for (size_t i = 0; i < 4 * pixels_in(&job); i++)
        channels[i] = png_get_uint_16(png_get_rows(png, info)[i / row] + 2 * (i % row)) / 65535.0;
    png_destroy_read_struct(&png, &info, NULL);
    fclose(stream);
    free(file.data);
    return channels;
}

static void only_the_inside_changes(void **state)
{
    static const char *const FINISHES[] = {"", "--dither", "--shade relief"};
    for (size_t f = 0; f < COUNT_OF(FINISHES); f++) {
        const struct job opaque = job_from("-s 600x20 -z 20 -i 100 %s", FINISHES[f]);
        double *rgba =
            render_rgba(job_from("-s 600x20 -z 20 -i 100 --inside transparent %s", FINISHES[f]));
        uint8_t *rgb = render_rgb(opaque);
        int64_t *counts = render_counts(opaque);
        for (size_t i = 0; i < pixels_in(&opaque); i++) {
            assert_true(rgba[4 * i + 3] == (counts[i] < 0 ? 0 : 1));
            for (size_t c = 0; c < 3; c++)
                assert_int_equal(lround(255 * rgba[4 * i + c]), rgb[3 * i + c]);
        }
        free(rgba);
        free(rgb);
        free(counts);
    }
}

/* A dark fringe would show as a difference, and so would an edge that was not antialiased. */
static void laid_on_white_it_equals_a_white_inside(void **state)
{
    static const char *const LOOKS[] = {"--antialias-all", "--antialias-all --shade outline,relief",
                                        "-p #000,#000"};
    for (size_t l = 0; l < COUNT_OF(LOOKS); l++) {
        const struct job white =
            job_from("-s 64x48 -i 60 -a 3 --depth 16 --inside white %s", LOOKS[l]);
        double *rgba = render_rgba(
            job_from("-s 64x48 -i 60 -a 3 --depth 16 --inside transparent %s", LOOKS[l]));
        uint8_t *levels = render_rgb(white);
        size_t edges = 0;
        for (size_t i = 0; i < pixels_in(&white); i++) {
            const double alpha = rgba[4 * i + 3];
            edges += alpha > 0 && alpha < 1;
            for (size_t c = 0; c < 3; c++)
                assert_near(alpha * srgb_to_linear(rgba[4 * i + c]) + 1 - alpha,
                            srgb_to_linear(png_get_uint_16(levels + 6 * i + 2 * c) / 65535.0),
                            1e-3);
        }
        assert_true(edges > 50);
        free(rgba);
        free(levels);
    }
}

/* Of an EXR of one row, whose chunk ends the file and follows its own length. */
static uint16_t *unpack_only_row(struct bytes file)
{
    uint32_t packed = 1;
    while (memcmp(file.data + file.length - packed - sizeof packed, &packed, sizeof packed) != 0)
        packed++;
    uLongf length = 1 << 16;
    uint8_t *filtered = malloc(length), *row = malloc(length);
    assert_int_equal(uncompress(filtered, &length, file.data + file.length - packed, packed), Z_OK);
    for (size_t i = 1; i < length; i++)
        filtered[i] += filtered[i - 1] - 128;
    for (size_t i = 0; i < length; i++)
        row[i] = filtered[i / 2 + i % 2 * length / 2];
    free(filtered);
    return (uint16_t *)row;
}

static double from_half(uint16_t half)
{
    return half >> 10 ? ldexp(1024 + (half & 1023), (half >> 10) - 25) : ldexp(half, -24);
}

/* Its first two channels are alpha and blue. */
static void an_exr_multiplies_its_colours_by_alpha(void **state)
{
    needs_library("OPENEXR", openexr_library());
    const struct job job = job_from("-s 64x48 --crop 64x1+0+17 -i 60 -a 3 --depth 16 "
                                    "--inside transparent");
    double *rgba = render_rgba(job);
    struct bytes file = render_file(job, &format_exr);
    uint16_t *halves = unpack_only_row(file);
    size_t edges = 0;
    for (size_t x = 0; x < 64; x++) {
        const double alpha = rgba[4 * x + 3];
        edges += alpha > 0 && alpha < 1;
        assert_near(from_half(halves[x]), alpha, 1e-3);
        assert_near(from_half(halves[64 + x]), alpha * srgb_to_linear(rgba[4 * x + 2]), 1e-3);
    }
    assert_true(edges > 0);
    free(halves);
    free(file.data);
    free(rgba);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_inside_changes),
        cmocka_unit_test(laid_on_white_it_equals_a_white_inside),
        cmocka_unit_test(an_exr_multiplies_its_colours_by_alpha),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
