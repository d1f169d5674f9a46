/* Each terminal's way to take a picture. */
#include <stdlib.h>

#include "terminal.h"

enum {
    PROMPT_ROWS = 2,   /* left free below the picture */
    KITTY_CHUNK = 3072 /* bytes, which make the protocol's limit of 4096 characters */
};

static uint32_t scaled(uint32_t pixels, double scale, double least)
{
    return (uint32_t)fmax(least, floor(pixels * scale + 1e-9));
}

struct scene terminal_fit_scene(const struct terminal *terminal, const struct scene *scene)
{
    const struct region region = scene_region(scene);
    double width = (double)terminal->columns * terminal->cell_width;
    double height = fmax(1, terminal->rows - PROMPT_ROWS) * terminal->cell_height;
    if (terminal->graphics == GRAPHICS_SIXEL) {
        width = fmin(width, LARGEST_SIXEL);
        height = fmin(height, LARGEST_SIXEL);
    }
    const double scale = fmin(1, fmin(width / region.width, height / region.height));
    struct scene fitted = *scene;
    struct view *view = &fitted.view;
    view->width = scaled(view->width, scale, 1);
    view->height = scaled(view->height, scale, 1);
    /* Shrinking is no reason for more noise, nor for samples closer than the full image's. */
    enum { MOST_ANTIALIAS = 3 }; /* the cost goes as its square, and more would hardly show */
    view->antialias = (uint32_t)fmin(MOST_ANTIALIAS, view->antialias / scale);
    fitted.crop = (struct region){.width = scaled(region.width, scale, 1),
                                  .height = scaled(region.height, scale, 1),
                                  .x = scaled(region.x, scale, 0),
                                  .y = scaled(region.y, scale, 0)};
    fitted.is_16_bit = fitted.look.is_inside_transparent = false;
    return fitted;
}

static void print_base64(FILE *stream, const uint8_t *bytes, size_t length)
{
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < length; at += 3) {
        size_t count = length - at < 3 ? length - at : 3;
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < count ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            putc_unlocked(i <= count ? DIGITS[group >> (18 - 6 * i) & 63] : '=', stream);
    }
}

static void print_kitty(FILE *stream, const struct drawing *drawing, const uint8_t *png,
                        size_t length)
{
    /* Transmit and display a PNG, with no reply for the shell to read as typing. */
    fputs("\033_Ga=T,f=100,q=2,", stream);
    if (drawing->columns) /* C=1 leaves the cursor where it is, so that nothing scrolls */
        fprintf(stream, "i=%u,c=%d,r=%d,C=1,", drawing->kitty_image, drawing->columns,
                drawing->rows);
    for (size_t at = 0; at < length; at += KITTY_CHUNK) {
        bool has_more = length - at > KITTY_CHUNK;
        fprintf(stream, "%sm=%d;", at ? "\033_G" : "", has_more);
        print_base64(stream, png + at, has_more ? KITTY_CHUNK : length - at);
        fputs("\033\\", stream);
    }
}

static void print_iterm2(FILE *stream, const struct drawing *drawing, const uint8_t *png,
                         size_t length)
{
    fputs("\033]1337;File=inline=1;", stream);
    if (drawing->columns)
        fprintf(stream, "width=%d;height=%d;preserveAspectRatio=0;", drawing->columns,
                drawing->rows);
    fprintf(stream, "size=%zu:", length);
    print_base64(stream, png, length);
    putc('\a', stream);
}

/* Of the 256 colours, those from 16 are a cube with these levels, and those from 232 are greys. The
 * first 16 are the user's to change. */
static const int CUBE_LEVELS[] = {0, 95, 135, 175, 215, 255};
enum { FIRST_OF_CUBE = 16, FIRST_GREY = 232, GREYS = 24, DARKEST_GREY = 8, GREY_STEP = 10 };

static int nearest_of_256(const uint8_t rgb[3])
{
    const double mean = (rgb[0] + rgb[1] + rgb[2]) / 3.0;
    const int grey = (int)fmin(fmax(round((mean - DARKEST_GREY) / GREY_STEP), 0), GREYS - 1);
    const int levels = COUNT_OF(CUBE_LEVELS);
    int cube = 0, cube_error = 0, grey_error = 0;
    for (int c = 0; c < 3; c++) {
        int level = 0;
        while (level + 1 < levels && 2 * rgb[c] > CUBE_LEVELS[level] + CUBE_LEVELS[level + 1])
            level++;
        cube = cube * levels + level;
        const int off_cube = rgb[c] - CUBE_LEVELS[level];
        const int off_grey = rgb[c] - (DARKEST_GREY + GREY_STEP * grey);
        cube_error += off_cube * off_cube;
        grey_error += off_grey * off_grey;
    }
    return grey_error < cube_error ? FIRST_GREY + grey : FIRST_OF_CUBE + cube;
}

void print_color(const struct terminal *terminal, enum layer layer, const uint8_t rgb[3],
                 FILE *stream)
{
    if (terminal->has_256_colors)
        fprintf(stream, "\033[%d;5;%dm", (int)layer, nearest_of_256(rgb));
    else
        fprintf(stream, "\033[%d;2;%d;%d;%dm", (int)layer, rgb[0], rgb[1], rgb[2]);
}

/* A cell holds two pixels: an upper half block in one colour on a background of the other. */
static void print_blocks(const struct terminal *terminal, const struct picture *picture,
                         FILE *stream)
{
    const size_t width = picture->width, height = picture->height;
    for (size_t y = 0; y < height; y += 2) {
        for (size_t x = 0; x < width; x++) {
            const uint8_t *upper = picture->pixels + 3 * (y * width + x);
            print_color(terminal, FOREGROUND, upper, stream);
            if (y + 1 < height)
                print_color(terminal, BACKGROUND, upper + 3 * width, stream);
            fputs(UPPER_HALF_BLOCK, stream);
        }
        fputs(y + 2 < height ? "\033[0m\n" : "\033[0m", stream);
    }
}

static bool print_as_png(enum graphics graphics, const struct picture *picture,
                         const struct drawing *drawing, FILE *stream, struct error *error)
{
    struct output png;
    output_open_memory(&png);
    const bool ok = write_picture(picture, &format_png, &png, error);
    if (ok && graphics == GRAPHICS_KITTY)
        print_kitty(stream, drawing, png.memory, png.length);
    else if (ok)
        print_iterm2(stream, drawing, png.memory, png.length);
    free(png.memory);
    return ok;
}

bool terminal_draw(const struct terminal *terminal, const struct picture *picture,
                   const struct drawing *drawing, FILE *stream, struct error *error)
{
    assert(picture->content == CONTENT_RGB);
    if (terminal->graphics == GRAPHICS_BLOCKS)
        print_blocks(terminal, picture, stream);
    else if (terminal->graphics != GRAPHICS_SIXEL)
        return print_as_png(terminal->graphics, picture, drawing, stream, error);
    else if (!sixel_print(stream, picture, terminal->sixel_colors, drawing->is_hurried))
        return FAIL(error, "libsixel could not encode the picture");
    return true;
}
