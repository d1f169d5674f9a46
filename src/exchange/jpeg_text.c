/* Finds the location among the comments in a JPEG's head. That takes no library. */
#include <stdlib.h>

#include "exchange/formats.h"
#include "formats/jpeg.h"

/* The file's bytes: first those that were taken to recognise it, and then the stream's. */
struct source {
    const uint8_t *head, *head_end;
    FILE *stream;
};

static int next_byte(struct source *source)
{
    return source->head < source->head_end ? *source->head++ : getc(source->stream);
}

static bool refuse_damage(struct reader *reader, const struct source *source)
{
    if (ferror(source->stream))
        return FAIL_WITH_ERRNO(reader);
    return REFUSE_LINE(reader, 0, "unusable JPEG: %s",
                       feof(source->stream) ? "the file is cut short" : "its head is damaged");
}

/* Reads up to a segment's content. Returns false if there is none here. */
static bool begin_segment(struct source *source, int *marker, int *length)
{
    if (next_byte(source) != MARKER_PREFIX)
        return false;
    do { /* any marker may be padded with more prefixes */
        *marker = next_byte(source);
    } while (*marker == MARKER_PREFIX);
    const int high = next_byte(source), low = next_byte(source);
    *length = 256 * high + low - 2;
    return low != EOF && *length >= 0;
}

/* Writes each comment with a zero byte after it. */
static bool collect_comments(struct reader *reader, struct source *source, FILE *comments)
{
    for (int marker = 0, length = 0; marker != MARKER_SCAN;) {
        if (!begin_segment(source, &marker, &length))
            return refuse_damage(reader, source);
        for (int i = 0; i < length; i++) {
            const int byte = next_byte(source);
            if (byte == EOF)
                return refuse_damage(reader, source);
            if (marker == MARKER_COMMENT)
                fputc(byte, comments);
        }
        if (marker == MARKER_COMMENT && length < JPEG_SEGMENT_ROOM)
            fputc('\0', comments);
        if (ftell(comments) > MAX_TEXT)
            return REFUSE_LINE(reader, 0, "unusable JPEG: more than 16 MiB of text");
    }
    return true;
}

/* Our own recipe wins over another program's location. */
static bool read_comments(struct reader *reader, const char *comments, size_t length)
{
    format_reader *format = NULL;
    const char *text = "";
    for (const char *at = comments; at < comments + length; at += strlen(at) + 1) {
        format_reader *found = recognise_location(at);
        if (found && (!format || (found == read_recipe && format != read_recipe))) {
            format = found;
            text = at;
        }
    }
    if (!format)
        return refuse_bare_picture(reader, "JPEG", "");
    return read_embedded_text(reader, text, format);
}

bool read_jpeg(struct reader *reader, FILE *stream, const void *head, size_t head_length)
{
    assert(head_length >= MARKER_SIZE);
    struct source source = {.head = (const uint8_t *)head + MARKER_SIZE,
                            .head_end = (const uint8_t *)head + head_length,
                            .stream = stream};
    struct text text;
    text_open(&text);
    bool ok = collect_comments(reader, &source, text.stream);
    const size_t length = (size_t)ftell(text.stream);
    char *comments = text_close(&text);
    if (ok)
        ok = read_comments(reader, comments, length);
    free(comments);
    return ok;
}
