/* Finds the location among a PNG's text chunks. libpng's longjmp stays in this file. */
#include <png.h>
#include <string.h>
#include <strings.h>

#include "exchange/formats.h"

enum { TEXT_KINDS = 3 };
static const png_byte TEXT_CHUNKS[] = "tEXt\0zTXt\0iTXt";

struct search {
    struct reader *reader;
    FILE *stream;
    png_structp png;
    png_infop info;
    int texts_counted;
    size_t text_length;
    char complaint[200]; /* libpng's latest */
};

static void note_complaint(png_structp png, const char *message)
{
    struct search *search = png_get_error_ptr(png);
    snprintf(search->complaint, sizeof search->complaint, "%s", message);
}

static void give_up(png_structp png, const char *message)
{
    note_complaint(png, message);
    png_longjmp(png, 1);
}

static bool announces_oversized_text(const png_byte header[8])
{
    return png_get_uint_32(header) > MAX_TEXT &&
           memmem(TEXT_CHUNKS, sizeof TEXT_CHUNKS, header + 4, 4);
}

/* libpng limits what one chunk inflates to, but not the sum, and it allocates whatever length a
 * chunk claims. So both are checked as it asks for bytes. */
static void supply_bytes(png_structp png, png_bytep bytes, size_t length)
{
    struct search *search = png_get_io_ptr(png);
    png_textp texts = NULL;
    int count = png_get_text(png, search->info, &texts, NULL);
    for (; search->texts_counted < count; search->texts_counted++)
        search->text_length += strlen(texts[search->texts_counted].text);
    if (search->text_length > MAX_TEXT)
        png_error(png, "more than 16 MiB of text");
    if (fread(bytes, 1, length, search->stream) != length)
        png_error(png, "the file is cut short");
    if ((png_get_io_state(png) & PNG_IO_CHUNK_HDR) && announces_oversized_text(bytes))
        png_error(png, "more than 16 MiB of text");
}

/* Returns the reader for *text, or NULL. Our own recipe wins over a comment. */
static format_reader *find_location(const struct search *search, const char **text)
{
    png_textp texts = NULL;
    int count = png_get_text(search->png, search->info, &texts, NULL);
    format_reader *format = NULL;
    for (int i = 0; i < count && format != read_recipe; i++) {
        bool is_ours = strcasecmp(texts[i].key, "mandelbrot") == 0;
        if (is_ours || (!format && strcasecmp(texts[i].key, "Comment") == 0)) {
            *text = texts[i].text;
            format = is_ours ? read_recipe : recognise_location(*text);
        }
    }
    return format;
}

static void read_past_pixels(const struct search *search)
{
    size_t passes = (size_t)png_set_interlace_handling(search->png);
    png_start_read_image(search->png);
    for (size_t rows = passes * png_get_image_height(search->png, search->info); rows > 0; rows--)
        png_read_row(search->png, NULL, NULL);
    png_read_end(search->png, search->info);
}

static bool collect_texts(struct search *search)
{
    if (setjmp(png_jmpbuf(search->png)))
        return false;
    png_set_read_fn(search->png, search, supply_bytes);
    png_set_sig_bytes(search->png, PNG_SIGNATURE_LENGTH);
    png_set_chunk_malloc_max(search->png, MAX_TEXT);
    /* Every other optional chunk is skipped unread. */
    png_set_keep_unknown_chunks(search->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(search->png, PNG_HANDLE_CHUNK_AS_DEFAULT, TEXT_CHUNKS, TEXT_KINDS);
    png_read_info(search->png, search->info);
    const char *text;
    if (!find_location(search, &text))
        read_past_pixels(search);
    return true;
}

static bool read_found(struct search *search)
{
    struct reader *reader = search->reader;
    if (!collect_texts(search))
        return ferror(search->stream)
                   ? FAIL_WITH_ERRNO(reader)
                   : REFUSE_LINE(reader, 0, "unusable PNG: %s", search->complaint);
    const char *text = "";
    format_reader *format = find_location(search, &text);
    if (!format)
        return refuse_bare_picture(reader, "PNG", search->complaint);
    return read_embedded_text(reader, text, format);
}

bool read_png(struct reader *reader, FILE *stream)
{
    struct search search = {.reader = reader, .stream = stream};
    search.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &search, give_up, note_complaint);
    search.info = png_create_info_struct(search.png);
    bool is_read = search.info ? read_found(&search) : FAIL_WITH_ERRNO(reader);
    png_destroy_read_struct(&search.png, &search.info, NULL);
    return is_read;
}
