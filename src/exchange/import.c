/* Opens a file and hands it to the reader of its format. */

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "exchange/formats.h"
#include "formats/jpeg.h"
#include "formats/sample_file.h"

static const char PNG_SIGNATURE[] = "\x89PNG\r\n\x1a\n", OPENEXR_SIGNATURE[] = "v/1\1";

typedef bool stream_reader(struct reader *reader, FILE *stream);

/* A file that was copied from a web page may have no-break spaces, and Markdown's fences round it.
 */
static void blank_page_marks(char *text)
{
    for (char *at = text; *at; at++) {
        const bool starts_line = at == text || at[-1] == '\n';
        if (starts_line && starts_with(at, "```"))
            memset(at, ' ', 3 + strspn(at + 3, "`abcdefghijklmnopqrstuvwxyz"));
        else if (at[0] == '\xc2' && at[1] == '\xa0')
            memset(at, ' ', 2);
    }
}

static bool load_text(struct reader *reader, FILE *stream, const void *head, size_t length)
{
    if (!reader_load(reader, stream, head, length))
        return false;
    blank_page_marks(reader->at);
    const char *unread = recognise_unread_format(reader->at);
    if (unread)
        return REFUSE_LINE(reader, 0, "this is %s; that format is not read", unread);
    return true;
}

static bool read_sample_header(struct reader *reader, const struct sample_file_facts *facts)
{
    const struct entry header = {0};
    format_reader *format = facts->location ? recognise_location(facts->location) : NULL;
    reader->lacks_distances = !facts->has_distances;
    if (format) {
        if (!reader_copy(reader, facts->location) || !format(reader))
            return false;
    } else if (facts->is_ours) {
        return REFUSE_LINE(reader, 0, "the location in the OpenEXR file is damaged");
    } else {
        begin_parts(reader, PART_CENTER | PART_ZOOM);
        complain(reader, 0, "it does not say where it lies");
        begin_parts(reader, NO_PART);
    }
    if (facts->is_ours)
        return true;
    emit_format(reader, &header, OPTION_SIZE, "%ux%u", (unsigned)facts->width,
                (unsigned)facts->height);
    emit_real(reader, &header, OPTION_ANTIALIAS, facts->antialias);
    if (facts->iteration_limit > 0)
        emit_real(reader, &header, OPTION_ITERATIONS, (double)facts->iteration_limit);
    return !reader->has_failed;
}

/* Only its location. Its samples are read later, as the picture is made. */
static bool read_sample_file(struct reader *reader, FILE *stream)
{
    struct stat status;
    if (stream == stdin || fstat(fileno(stream), &status) != 0 || !S_ISREG(status.st_mode))
        return REFUSE_LINE(reader, 0, "OpenEXR is read out of order, so name a regular file");
    struct sample_file *file = sample_file_open(reader->name, reader->error);
    if (!file)
        return false;
    const bool ok = read_sample_header(reader, sample_file_facts(file));
    sample_file_close(file);
    return ok;
}

static bool read_location_stream(struct reader *reader, FILE *stream)
{
    char head[PNG_SIGNATURE_LENGTH + 1] = "";
    const size_t length = fread(head, 1, PNG_SIGNATURE_LENGTH, stream);
    if (length == PNG_SIGNATURE_LENGTH && starts_with(head, OPENEXR_SIGNATURE)) {
        report_opened(reader, INPUT_SAMPLES, stream);
        return read_sample_file(reader, stream);
    }
    /* Of all videos, only this kind can pass for text. */
    if (starts_with(head, "YUV4MPEG"))
        return refuse_binary(reader);
    const enum input_kind kind = starts_with(head, PNG_SIGNATURE)    ? INPUT_PNG
                                 : starts_with(head, JPEG_SIGNATURE) ? INPUT_JPEG
                                                                     : INPUT_TEXT;
    report_opened(reader, kind, stream);
    if (kind == INPUT_TEXT && !load_text(reader, stream, head, length))
        return false;
    format_reader *format = kind == INPUT_TEXT ? recognise_location(reader->at) : NULL;
    if (reader->wanted && format != read_fractint)
        return REFUSE_LINE(reader, 0, "no entry '%.60s': only a Fractint .par has entries",
                           reader->wanted);
    if (kind == INPUT_PNG)
        return read_png(reader, stream);
    if (kind == INPUT_JPEG)
        return read_jpeg(reader, stream, head, length);
    return format ? format(reader) : read_pasted(reader);
}

static bool read_palette_stream(struct reader *reader, FILE *stream)
{
    report_opened(reader, INPUT_COLORS, stream);
    if (!load_text(reader, stream, "", 0))
        return false;
    return read_palette(reader);
}

static bool import_file(struct reader *reader, stream_reader *read_stream)
{
    bool is_standard_input = strcmp(reader->name, "-") == 0;
    FILE *stream = is_standard_input ? stdin : fopen(reader->name, "rb");
    if (!stream)
        return FAIL_WITH_ERRNO(reader);
    if (is_standard_input)
        reader->name = "standard input";
    bool is_read = read_stream(reader, stream);
    if (!is_standard_input)
        fclose(stream);
    return reader_close(reader, is_read);
}

/* Ends `path` at its first part that is not a folder, and returns what followed, or NULL. */
static const char *cut_entry_name(char *path)
{
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        struct stat status;
        *slash = '\0';
        if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISDIR(status.st_mode)))
            return slash[1] ? slash + 1 : NULL;
        *slash = '/';
    }
    return NULL;
}

/* Browsers often show a link without its scheme. */
static bool is_link(const char *name)
{
    const char *query = strchr(name, '?');
    return (strstr(name, "://") || (query && strchr(query, '='))) && access(name, F_OK) != 0;
}

bool import_location(const char *name, const struct import_sink *sink, struct error *error)
{
    struct reader reader = {
        .name = name, .sought = "recipe or location", .sink = sink, .error = error};
    if (is_link(name)) { /* only its own text is read; nothing is fetched */
        reader.name = "the link";
        const bool is_read = reader_copy(&reader, name) ? read_pasted(&reader) : false;
        return reader_close(&reader, is_read);
    }
    char *path = copy_text(name);
    reader.name = path;
    reader.wanted = cut_entry_name(path);
    bool is_read = import_file(&reader, read_location_stream);
    free(path);
    return is_read;
}

bool import_palette(const char *path, const struct import_sink *sink, struct error *error)
{
    struct reader reader = {.name = path, .sought = "palette", .sink = sink, .error = error};
    return import_file(&reader, read_palette_stream);
}
