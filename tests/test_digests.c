/* Pictures that must be the same with every kernel, compiler and processor. If one differs on some
 * machine only, some arithmetic is not portable. They are small, to be quick under an emulator. */
#include "support/support.h"

static uint64_t digest(const uint8_t *bytes, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ bytes[i]) * 0x100000001b3;
    return hash;
}

static void check_digest(const char *options, uint64_t expected)
{
    for (size_t i = 0; exact_kernel_at(i); i++) {
        struct job job = job_from("%s", options);
        job.method.kernel = exact_kernel_at(i);
        struct bytes file = render_file(job, job.format);
        assert_int_equal(digest(file.data, file.length), expected);
        free(file.data);
    }
}

static void colours_are_the_same_everywhere(void **state)
{
    check_digest("-s 48x27 --format ppm", 0xd62656aa4b3241d9);
    check_digest("--view spiral -s 48x27 -i 3000 --format ppm", 0xa1b508d6c2fa88c0);
    check_digest("--view seahorse -s 96x54 --rotate 33 -i 400 --coloring smooth --format ppm",
                 0xf832ad40ed0ba295);
    check_digest("--fractal burning-ship --power 3 -s 48x27 -i 30 -a 2 --shade relief --depth 16 "
                 "--sampling grid --surface glossy --coloring smooth --format ppm",
                 0xa24d306809a5eadc);
}

static void numbers_are_the_same_everywhere(void **state)
{
    check_digest("--julia -0.8,0.156 -s 48x27 -i 200 --data smooth --format npy",
                 0x8dd292d249627576);
    check_digest("-s 48x27 -i 200 --data distance --format npy", 0xfabb5409133d783f);
}

static void deep_views_are_the_same_everywhere(void **state)
{
    needs_library("MPFR", precise_library());
    check_digest("--view rosette -s 24x14 -i 4000 --data smooth --format npy", 0x40df8c807349df22);
    check_digest("--view compass -s 24x14 -i 9000 --format ppm", 0x865421f3c310be05);
    check_digest("--view island -s 16x9 -i 200000 --data distance --format npy",
                 0x1a4ba0829fe190bb);
    check_digest("-c 0,1 -z 1e400 -s 9x5 -i 1200 --no-shortcuts --format npy", 0x62b16292f6b647ef);
}

/* Recipes rely on these too. */
static void textures_and_interiors_are_the_same_everywhere(void **state)
{
    check_digest("-s 32x18 -i 60 --color-period 9 --format ppm --texture stripes --interior glow",
                 0x5c72dfdbcd44849d);
    check_digest(
        "-s 32x18 -i 60 --color-period 9 --format ppm --texture triangle --interior period",
        0x9fd096a7d3bea461);
    check_digest("-s 32x18 -i 60 --color-period 9 --format ppm --texture cells -a 2",
                 0x1f5f1de08805ca8e);
    check_digest("-s 32x18 -i 60 --color-period 9 --format ppm --texture rays", 0x01496c9d5cb27b9d);
    check_digest("-s 32x18 -i 60 --color-period 9 --format ppm --texture trap", 0xd5107df30a682d89);
    needs_library("MPFR", precise_library());
    check_digest("-c 0,1 -z 1e30 -s 16x9 -i 200 --texture stripes --data texture --format npy",
                 0xbf1930fde5c94ed1);
    check_digest("--view island -s 8x6 -i 200000 --data period --format npy", 0x7dfbe6455d15dd48);
}

/* A frame between two keyframes, so the resampling is pinned too. */
static void video_frames_are_the_same_everywhere(void **state)
{
    check_digest("--view seahorse -s 48x28 -i 300 --frames 9 --frame-range 6-6 --format y4m",
                 0xf5f8a77a056f396d);
    check_digest("--view seahorse -s 48x28 -i 300 --frames 60 --frame-range 25-25 --format y4m "
                 "--coloring smooth",
                 0x559c45cb0a015537);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_are_the_same_everywhere),
        cmocka_unit_test(numbers_are_the_same_everywhere),
        cmocka_unit_test(deep_views_are_the_same_everywhere),
        cmocka_unit_test(textures_and_interiors_are_the_same_everywhere),
        cmocka_unit_test(video_frames_are_the_same_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
