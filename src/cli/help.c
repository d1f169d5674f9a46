#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/actions.h"
#include "explorer.h"

/* Nearly every synopsis ends before that column. A description is a help, choices and a default. */
enum { HELP_COLUMN = 27, LINE_WIDTH = 80, TEXT_SIZE = 3 * OPTION_TEXT_SIZE };

static const char PURPOSE[] = "draw the Mandelbrot set, fast and exactly";

static const struct {
    const char *arguments, *purpose;
} EXAMPLES[] = {
    {"", "the whole set, as a 1080p PNG"},
    {" --view spiral -s 4k -a 3 -o a.png", "a wallpaper"},
    {" --julia -0.8,0.156 --show", "a Julia set, in the terminal"},
    {" --formula 'absx(z^3) + c'", "a formula of your own"},
    {" -c -0.7453,0.1127 -z 3000 -p ember", "your own place and colours"},
    {" -c 0,1 -z 1e1000", "any depth, exactly"},
    {" -s 40000x30000 -o poster.png", "a poster, in little memory"},
    {" old.png -s 8k -o new.png", "the same picture, larger"},
    {" --view rosette --seconds 20", "a zoom video"},
    {" -i 1000 -o counts.npy", "raw counts for NumPy"},
    {" --benchmark", "what each speed-up is worth"},
};

/* What most people need, in words that are shorter than each row's own. */
static const struct {
    enum option_id id;
    const char *purpose;
} MOST_USED[] = {
    {OPTION_EXPLORE, "move about live in the terminal; ? lists the keys"},
    {OPTION_DISCOVER, "a new place and look for each whole number"},
    {OPTION_VIEW, "a built-in view, from --list views"},
    {OPTION_CENTER, "where to look, with any number of digits"},
    {OPTION_ZOOM, "how closely, such as 3000 or 1e1000"},
    {OPTION_FRACTAL, "from --list fractals"},
    {OPTION_JULIA, "the Julia set of this c"},
    {OPTION_PALETTE, "from --list palettes"},
    {OPTION_TEXTURE, "stripes, triangle, cells, rays or trap"},
    {OPTION_SHADE, "relief or outline"},
    {OPTION_ANTIALIAS, "smooth the edges; 2 or 3 is enough"},
    {OPTION_SIZE, "also 1080p, 4k or 24x36in"},
    {OPTION_SECONDS, "make a video that zooms to the view"},
    {OPTION_OUTPUT, ".png, .jpg, .exr, .npy, .mp4, .gif and more"},
    {OPTION_STATS, "where the time went, and checksums"},
};

static const char ABOUT_FILE[] =
    "FILE, or - for standard input, is a recipe, a PNG or JPEG that holds one,\n"
    "pasted coordinates, or a location from Kalles Fraktaler, Fraktaler 3,\n"
    "rust-fractal or Fractint (file.par/entry). Options win over it.";

static const char EXIT_STATUS[] = "0 on success, 1 for a failure at run time, 2 for wrong usage.";

/* Such as "-z, --zoom Z". */
static const char *synopsis_of(const struct option_row *row, char text[TEXT_SIZE])
{
    const char letter[] = {'-', row->letter, ',', ' ', '\0'};
    const char *opening = row->is_optional ? "[=" : " ";
    snprintf(text, TEXT_SIZE, "%s--%s%s%s%s", row->letter ? letter : "", row->name,
             row->argument ? opening : "", row->argument ? row->argument : "",
             row->is_optional ? "]" : "");
    return text;
}

/* The help, the choices or the range, and the default. */
static const char *description_of(const struct option_row *row, char text[TEXT_SIZE])
{
    const bool is_switch = row->type == TYPE_SWITCH;
    char accepted[OPTION_TEXT_SIZE], initial[OPTION_TEXT_SIZE] = "";
    if (row->initial && !is_switch)
        snprintf(initial, sizeof initial, " (default: %s)", row->initial);
    if (row->shows_range)
        snprintf(text, TEXT_SIZE, "%s, %s%s", row->help, option_range(row, accepted), initial);
    else if (option_choice(row, 0) && !is_switch && !row->is_open)
        snprintf(text, TEXT_SIZE, "%s: %s%s", row->help,
                 option_choices(row, row_separator(row), accepted), initial);
    else
        snprintf(text, TEXT_SIZE, "%s%s", row->help, initial);
    return text;
}

static void print_wrapped(const char *text, int column)
{
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length > LINE_WIDTH)
            column = printf("\n%*s", HELP_COLUMN - 1, "") - 1;
        column += printf(" %.*s", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

/* Returns the column that it reaches. */
static int print_synopsis(const struct option_row *row)
{
    char text[TEXT_SIZE];
    const int indent = row->letter ? 2 : 6;
    return printf("%*s%-*s", indent, "", HELP_COLUMN - 1 - indent, synopsis_of(row, text));
}

/* It fits a terminal of 80 by 24, with the prompts before and after it. */
void print_usage(void)
{
    puts("Usage: mandelbrot [OPTION]... [FILE]\n"
         "Draws the Mandelbrot set. FILE is a picture or a recipe to start from.\n");
    for (size_t i = 0; i < COUNT_OF(MOST_USED); i++)
        print_wrapped(MOST_USED[i].purpose, print_synopsis(option_at(MOST_USED[i].id)));
    puts("\nA wallpaper: mandelbrot --discover 7 -s 4k -a 3 -o wall.png\n"
         "Every option, and more examples: mandelbrot --help");
}

void print_help(void)
{
    printf("mandelbrot: %s\n\nExamples:\n", PURPOSE);
    for (size_t i = 0; i < COUNT_OF(EXAMPLES); i++)
        printf("  mandelbrot%-35s  # %s\n", EXAMPLES[i].arguments, EXAMPLES[i].purpose);
    printf("\nUsage: mandelbrot [OPTION]... [FILE]\n\n%s\n", ABOUT_FILE);
    for (size_t i = 0; option_shown_at(i); i++) {
        const struct option_row *row = option_shown_at(i);
        char text[TEXT_SIZE];
        if (row->heading)
            printf("\n%s:\n", row->heading);
        const int column = print_synopsis(row);
        print_wrapped(description_of(row, text), column);
    }
    printf("\nExit status:\n  %s\n", EXIT_STATUS);
}

static void print_roff_line(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    for (; *text; text++) {
        if (*text == '-' || *text == '\'')
            fputs(*text == '-' ? "\\-" : "\\(aq", stdout);
        else
            putchar(*text);
    }
    puts(after);
}

void print_man_page(void)
{
    printf(".TH MANDELBROT 1 \"\" \"mandelbrot %s\" \"User Commands\"\n", MANDELBROT_VERSION);
    printf(".SH NAME\nmandelbrot \\- %s\n", PURPOSE);
    puts(".SH SYNOPSIS\n.B mandelbrot\n[\\fIOPTION\\fR]... [\\fIFILE\\fR]");
    print_roff_line(".SH DESCRIPTION\n", ABOUT_FILE, "\n.SH EXAMPLES");
    for (size_t i = 0; i < COUNT_OF(EXAMPLES); i++) {
        print_roff_line(".TP\n\\fBmandelbrot", EXAMPLES[i].arguments, "\\fR");
        print_roff_line("", EXAMPLES[i].purpose, "");
    }
    puts(".SH OPTIONS");
    for (size_t i = 0; option_shown_at(i); i++) {
        char text[TEXT_SIZE];
        if (option_shown_at(i)->heading)
            print_roff_line(".SS ", option_shown_at(i)->heading, "");
        print_roff_line(".TP\n\\fB", synopsis_of(option_shown_at(i), text), "\\fR");
        print_roff_line("", description_of(option_shown_at(i), text), "");
    }
    printf(".SH \"EXIT STATUS\"\n%s\n", EXIT_STATUS);
    puts(".SH \"SEE ALSO\"\nThe manual, which is installed in share/doc/mandelbrot.");
}

void print_version(void)
{
    printf("mandelbrot %s\n", MANDELBROT_VERSION);
    printf("threads: %s\n", threads_supported() ? "OpenMP" : "none in this build");
    printf("PNG compression: %s\n", deflate_library());
    printf("JPEG: %s\n", format_jpg.lack ? "none in this build" : "libjpeg");
    printf("OpenEXR: %s\n", openexr_library() ? openexr_library() : "none in this build");
    printf("sixel: %s\n", sixel_is_available() ? "libsixel" : "none in this build");
    printf("explorer: %s\n", explorer_is_available() ? "ncurses" : "none in this build");
    printf("GPU: %s\n", gpu_is_built_in() ? "OpenCL, loaded when asked for" : "none in this build");
    if (ranks_use_mpi())
        printf("MPI ranks: %d\n", ranks_count());
    printf("deep zoom: %s\n", precise_library() ? precise_library() : "none in this build");
}

static void print_entry(const char *name, const char *summary)
{
    printf("%-13s %s\n", name, summary);
}

static void print_palette(const struct palette *palette)
{
    enum { SWATCH_WIDTH = 28 }; /* it leaves about half of the line for the summary */
    struct color colors[2 * SWATCH_WIDTH];
    if (!isatty(STDOUT_FILENO) || getenv("NO_COLOR")) {
        print_entry(palette->name, palette->summary);
        return;
    }
    palette_fill(palette, colors, palette->is_ring ? SWATCH_WIDTH : 2 * SWATCH_WIDTH);
    printf("%-8s ", palette->name);
    for (int i = 0; i < SWATCH_WIDTH; i++)
        printf("\033[48;2;%.0f;%.0f;%.0fm ", 255 * colors[i].r, 255 * colors[i].g,
               255 * colors[i].b);
    printf("\033[0m %s\n", palette->summary);
}

static bool print_devices(struct error *error)
{
    struct gpu_device_info devices[MOST_GPU_DEVICES];
    size_t count;
    if (!gpu_list_devices(devices, &count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (devices[i].has_doubles)
            printf("%-3zu %s\n", i, devices[i].name);
    }
    return true;
}

static bool is_usable(const struct kernel *kernel)
{
    struct error ignored;
    struct engine *engine =
        engine_open(&(struct engine_options){.kernel = kernel, .device = ANY_GPU_DEVICE}, &ignored);
    const bool opens = engine != NULL;
    engine_close(engine);
    return opens;
}

bool print_list(size_t topic, struct error *error)
{
    for (size_t i = 0; topic == LIST_KERNELS && kernel_at(i); i++) {
        if (is_usable(kernel_at(i)))
            print_entry(kernel_at(i)->name, kernel_at(i)->summary);
    }
    for (size_t i = 0; topic == LIST_PALETTES && palette_at(i); i++)
        print_palette(palette_at(i));
    for (size_t i = 0; topic == LIST_VIEWS && named_view_at(i); i++)
        print_entry(named_view_at(i)->name, named_view_at(i)->summary);
    for (size_t i = 0; topic == LIST_FRACTALS && named_fractal_at(i); i++)
        printf("%-22s %s\n", named_fractal_at(i)->name, named_fractal_at(i)->summary);
    return topic == LIST_DEVICES ? print_devices(error) : true;
}
