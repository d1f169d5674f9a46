#include "color.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "system.h"

#define STOPS(...)                                          \
    .length = COUNT_OF(((const hex_color[]){__VA_ARGS__})), \
    .stops = ((const hex_color[]){__VA_ARGS__})

/* Recipes hold these by name, so their colours must never change. The explorer steps through them
 * in this order, so the plain ones come last. */
static const struct palette PALETTES[] = {
    {"dusk", "midnight blue, sea, ivory, amber and wine", true,
     STOPS(0x070b26, 0x12306b, 0x1f74b0, 0x7cc7e0, 0xfbf5df, 0xf9b843, 0xd9552b, 0x6b1648)},
    {"ember", "coals and flame", false,
     STOPS(0x08030c, 0x400b2c, 0x9c1c22, 0xe8611a, 0xfcb93c, 0xfff6d8)},
    {"glacier", "deep water to ice", false,
     STOPS(0x030914, 0x0d2c55, 0x1b669c, 0x4fb0cf, 0xb4e6ea, 0xffffff)},
    {"aurora", "green and violet on a night sky", true,
     STOPS(0x050a1c, 0x0b3d4d, 0x12946f, 0x8fe88a, 0xf4fbe0, 0xe79ad8, 0x8a46c4, 0x2d1a6e)},
    {"orchid", "plum, rose and peach", false,
     STOPS(0x0d0620, 0x3d1468, 0x92278f, 0xe2578b, 0xfca98c, 0xfff3e2)},
    {"patina", "copper and verdigris", true,
     STOPS(0x0c1214, 0x124447, 0x2a9187, 0xa5dbc6, 0xfaf0d7, 0xe0a15e, 0xa34e25, 0x451c14)},
    {"lapis", "sea blue and gold", true,
     STOPS(0x040c1a, 0x12306b, 0x1f74b0, 0x7cc7e0, 0xfbf5df, 0xf6d45c, 0xb87c14, 0x4a2c08)},
    {"reef", "teal and coral", true,
     STOPS(0x030f11, 0x0c3c46, 0x138a8a, 0x86dcc8, 0xfff3e2, 0xfcb496, 0xd0546a, 0x4c1830)},
    {"kingfisher", "electric blue and flame", true,
     STOPS(0x010c1f, 0x06307c, 0x0a8ce6, 0x62ecf2, 0xffffff, 0xffd024, 0xee6a0a, 0x5c1c04)},
    {"amethyst", "violet and gold", true,
     STOPS(0x0d0417, 0x34125e, 0x7c3cb8, 0xcfa4ec, 0xfff3e2, 0xf6d45c, 0xb87c14, 0x4a2c08)},
    {"garnet", "slate and crimson", true,
     STOPS(0x070a0d, 0x1c2836, 0x4c657e, 0xa9c0d0, 0xfff3e2, 0xfa8a5c, 0xc41e28, 0x500a14)},
    {"jade", "forest green and gold", true,
     STOPS(0x030e09, 0x0f3a26, 0x1f8a4c, 0x9fdc84, 0xfbf5df, 0xf6d45c, 0xb87c14, 0x4a2c08)},
    {"iris", "indigo and coral", true,
     STOPS(0x08061b, 0x231a6e, 0x4f52cf, 0xa9b6f7, 0xfff3e2, 0xfcb496, 0xd0546a, 0x4c1830)},
    {"gilt", "silver and gold", true,
     STOPS(0x060608, 0x1a1a22, 0x50505c, 0xb0b0b8, 0xfbf5df, 0xf6d45c, 0xb87c14, 0x4a2c08)},
    {"neon", "electric blue and magenta", true,
     STOPS(0x010c1f, 0x06307c, 0x0a8ce6, 0x62ecf2, 0xffffff, 0xfa9cbc, 0xc42a86, 0x520e46)},
    {"canyon", "slate and copper", true,
     STOPS(0x070a0d, 0x1c2836, 0x4c657e, 0xa9c0d0, 0xfbf5df, 0xe6aa6e, 0xa34e25, 0x451c14)},
    {"peacock", "teal and violet", true,
     STOPS(0x030f11, 0x0c3c46, 0x138a8a, 0x86dcc8, 0xf2faf4, 0xcfa4ec, 0x7c3cb8, 0x34125e)},
    {"sunset", "indigo, amber and wine", true,
     STOPS(0x08061b, 0x231a6e, 0x4f52cf, 0xa9b6f7, 0xfff3e2, 0xf9b843, 0xd9552b, 0x6b1648)},
    {"blossom", "silver and magenta", true,
     STOPS(0x060608, 0x1a1a22, 0x50505c, 0xb0b0b8, 0xffffff, 0xfa9cbc, 0xc42a86, 0x520e46)},
    {"tropic", "teal and flame", true,
     STOPS(0x030f11, 0x0c3c46, 0x138a8a, 0x86dcc8, 0xfbf5df, 0xffd024, 0xee6a0a, 0x5c1c04)},
    {"prism", "every hue", true,
     STOPS(0x2b2a8f, 0x1f7fd6, 0x22c4c0, 0x7fdc5a, 0xf8e24a, 0xf98f2e, 0xe23a55, 0x8f2296)},
    {"beacon", "navy to yellow; safe for colour-blind viewers", false,
     STOPS(0x04112e, 0x173d7a, 0x4a6fa5, 0x9aa3ad, 0xe3cb6a, 0xfff7b8)},
    {"gray", "black to white", false, STOPS(0x000000, 0x3a3a3a, 0x777777, 0xb9b9b9, 0xffffff)},
    {"red", "black to red", false, STOPS(0x0a0000, 0x5c0606, 0xb31212, 0xff3b30, 0xffd9cf)},
    {"green", "black to green", false, STOPS(0x000a02, 0x06451a, 0x0f8a2c, 0x3ddc4a, 0xdcffd2)},
    {"blue", "black to blue", false, STOPS(0x00020d, 0x081f6b, 0x1549cc, 0x4b90ff, 0xd6eaff)},
};

const struct palette *palette_at(size_t index)
{
    return index < COUNT_OF(PALETTES) ? &PALETTES[index] : NULL;
}

const struct palette *palette_named(const char *name)
{
    for (size_t i = 0; palette_at(i); i++) {
        if (strcasecmp(name, palette_at(i)->name) == 0)
            return palette_at(i);
    }
    return NULL;
}

/* A cycle passes so many stops: a ring's once each, and a ramp's there and back. */
static size_t palette_cycle_length(const struct palette *palette)
{
    return palette->is_ring || palette->length == 1 ? palette->length : 2 * palette->length - 2;
}

static hex_color palette_stop_in_cycle(const struct palette *palette, size_t index)
{
    return palette->stops[index < palette->length ? index : palette_cycle_length(palette) - index];
}

struct color color_from_hex(hex_color hex)
{
    return (struct color){(hex >> 16) / 255.0, (hex >> 8 & 255) / 255.0, (hex & 255) / 255.0};
}

double srgb_to_linear(double channel)
{
    return channel <= 0.04045 ? channel / 12.92 : pow((channel + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double channel)
{
    channel = fmin(1, fmax(0, channel));
    return channel <= 0.0031308 ? channel * 12.92 : 1.055 * pow(channel, 1 / 2.4) - 0.055;
}

/* Equal steps in OKLab look equal, so blends in it have no dark or grey middle. It is a linear map
 * of the cube roots of the cone responses below (Ottosson, 2020), and interpolation commutes with a
 * linear map: blending these three numbers is blending in OKLab. */
struct cones {
    double l, m, s;
};

static struct cones to_cones(hex_color hex)
{
    struct color color = color_from_hex(hex);
    double r = srgb_to_linear(color.r), g = srgb_to_linear(color.g), b = srgb_to_linear(color.b);
    return (struct cones){cbrt(0.4122214708 * r + 0.5363325363 * g + 0.0514459929 * b),
                          cbrt(0.2119034982 * r + 0.6806995451 * g + 0.1073969566 * b),
                          cbrt(0.0883024619 * r + 0.2817188376 * g + 0.6299787005 * b)};
}

static struct color from_cones(struct cones root)
{
    double l = root.l * root.l * root.l, m = root.m * root.m * root.m, s = root.s * root.s * root.s;
    return (struct color){linear_to_srgb(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
                          linear_to_srgb(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
                          linear_to_srgb(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s)};
}

/* The Catmull-Rom curve from b to c. Straight lines would leave a visible crease at each stop. */
static double curve(double a, double b, double c, double d, double t)
{
    return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

/* Straight blends, as in a gradient editor. A curve would overshoot beside stops that are close. */
static struct color color_at_position(const struct palette *palette, double position)
{
    const size_t last = palette->length + palette->is_ring - 1;
    size_t stop = 0;
    while (stop + 1 < last && palette->positions[stop + 1] <= position)
        stop++;
    const double from = palette->positions[stop], to = palette->positions[stop + 1];
    const double t = position >= to ? 1 : position <= from ? 0 : (position - from) / (to - from);
    const struct cones a = to_cones(palette->stops[stop]);
    const struct cones b = to_cones(palette->stops[(stop + 1) % palette->length]);
    return from_cones((struct cones){
        .l = a.l + t * (b.l - a.l), .m = a.m + t * (b.m - a.m), .s = a.s + t * (b.s - a.s)});
}

static void fill_by_positions(const struct palette *palette, struct color *table, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        const double cycles = (double)i / (double)length;
        table[i] = color_at_position(palette, palette->is_ring ? cycles : 1 - fabs(1 - 2 * cycles));
    }
}

void palette_fill(const struct palette *palette, struct color *table, size_t length)
{
    if (palette->positions) {
        fill_by_positions(palette, table, length);
        return;
    }
    const size_t cycle = palette_cycle_length(palette);
    assert(cycle > 0);
    struct cones *ring = allocate_zeroed(cycle * sizeof *ring);
    for (size_t i = 0; i < cycle; i++)
        ring[i] = to_cones(palette_stop_in_cycle(palette, i));

    for (size_t i = 0; i < length; i++) {
        size_t stop = i * cycle / length;
        double t = (double)(i * cycle % length) / (double)length;
        struct cones a = ring[(stop + cycle - 1) % cycle], b = ring[stop];
        struct cones c = ring[(stop + 1) % cycle], d = ring[(stop + 2) % cycle];
        table[i] =
            from_cones((struct cones){curve(a.l, b.l, c.l, d.l, t), curve(a.m, b.m, c.m, d.m, t),
                                      curve(a.s, b.s, c.s, d.s, t)});
    }
    free(ring);
}

/* With no blending: each entry is the nearest stop. */
static void fill_steps(const struct palette *palette, struct color *table, size_t length)
{
    const size_t cycle = palette_cycle_length(palette);
    for (size_t i = 0; i < length; i++) {
        const size_t nearest = (2 * i * cycle + length) / (2 * length) % cycle;
        table[i] = color_from_hex(palette_stop_in_cycle(palette, nearest));
    }
}

static void reverse(const struct palette *palette, struct color *table, size_t length)
{
    /* A ring runs backwards from its first stop. A ramp starts from its far end, half a cycle on.
     */
    for (size_t i = palette->is_ring ? 1 : 0; i < length / 2; i++) {
        const size_t other = palette->is_ring ? length - i : i + length / 2;
        const struct color color = table[i];
        table[i] = table[other];
        table[other] = color;
    }
}

void look_colors(const struct look *look, struct color *table, size_t length)
{
    /* Fractint's bands are the palette's own colours. */
    if (look->indexing.first_band && look->coloring == COLORING_BANDS)
        fill_steps(&look->palette, table, length);
    else
        palette_fill(&look->palette, table, length);
    if (look->is_reversed)
        reverse(&look->palette, table, length);
}

float palette_span(const struct palette *palette)
{
    return palette->is_ring ? 0.875F : 0.5F; /* the last of a ring of eight stops; one way */
}
