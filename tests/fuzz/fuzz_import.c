/* A libFuzzer target for the parser that FUZZ_PARSER names. Each input goes to that parser alone,
 * and, if it is well formed, then the way that a user's file goes, through the real setters. */
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "exchange/formats.h"
#include "options.h"

static void check_line(void *context, const char *message)
{
    for (; *message; message++) {
        if (iscntrl((unsigned char)*message))
            abort();
    }
}

/* Refuses now and then, so that the way back from a refusal is covered too. */
static bool accept_most(void *context, const char *option, const char *value, struct error *error)
{
    return !strchr(value, '!') || REFUSE(error, "--%s '%s'", option, value);
}

static bool accept_by_id(void *context, enum option_id id, const char *value, struct error *error)
{
    return accept_most(context, option_at(id)->name, value, error);
}

/* Without this, libpng would discard nearly every mutated chunk. */
static void mend_checksums(uint8_t *png, size_t size)
{
    for (size_t at = PNG_SIGNATURE_LENGTH; at + 12 <= size;) {
        size_t length = 0;
        for (int i = 0; i < 4; i++)
            length = length << 8 | png[at++];
        if (length + 8 > size - at)
            return;
        uLong checksum = crc32(0, png + at, (uInt)length + 4);
        at += length + 4;
        for (int shift = 24; shift >= 0; shift -= 8)
            png[at++] = (uint8_t)(checksum >> shift);
    }
}

static bool parse_png(struct reader *reader, uint8_t *data, size_t size)
{
    if (size <= PNG_SIGNATURE_LENGTH)
        return true;
    mend_checksums(data, size);
    FILE *stream = fmemopen(data + PNG_SIGNATURE_LENGTH, size - PNG_SIGNATURE_LENGTH, "rb");
    bool is_read = read_png(reader, stream);
    fclose(stream);
    return is_read;
}

static bool parse_jpeg(struct reader *reader, uint8_t *data, size_t size)
{
    if (size <= PNG_SIGNATURE_LENGTH)
        return true;
    FILE *stream = fmemopen(data + PNG_SIGNATURE_LENGTH, size - PNG_SIGNATURE_LENGTH, "rb");
    bool is_read = read_jpeg(reader, stream, data, PNG_SIGNATURE_LENGTH);
    fclose(stream);
    return is_read;
}

static bool parse_text(struct reader *reader, const char *parser, const char *text)
{
    static const struct {
        const char *name;
        format_reader *format;
    } PARSERS[] = {{"recipe", read_recipe}, {"kalles", read_kalles}, {"toml", read_toml_location},
                   {"par", read_fractint},  {"pasted", read_pasted}, {"palette", read_palette}};
    recognise_location(text);
    recognise_unread_format(text);
    for (size_t i = 0; i < COUNT_OF(PARSERS); i++) {
        if (strcmp(parser, PARSERS[i].name) == 0)
            return reader_copy(reader, text) && PARSERS[i].format(reader);
    }
    abort();
}

static bool run_parser(const char *parser, char *data, size_t size)
{
    struct error error = {0};
    const struct import_sink sink = {
        .set = accept_by_id, .set_by_name = accept_most, .warn = check_line};
    struct reader reader = {.name = "tests/data/import/fuzzed",
                            .wanted = size % 4 ? NULL : "turned",
                            .sought = "location",
                            .sink = &sink,
                            .error = &error};
    bool ok;
    if (strcmp(parser, "png") == 0)
        ok = parse_png(&reader, (uint8_t *)data, size);
    else if (strcmp(parser, "jpeg") == 0)
        ok = parse_jpeg(&reader, (uint8_t *)data, size);
    else
        ok = parse_text(&reader, parser, data);
    if (!ok && !error.message[0])
        abort();
    check_line(NULL, error.message);
    return reader_close(&reader, ok);
}

/* Making the settings renders nothing and writes nothing. */
static void apply_arguments(int count, char **words)
{
    struct settings settings;
    struct error error = {0};
    if (!settings_from_arguments(&settings, count, words, &error) && !error.message[0])
        abort();
    check_line(NULL, error.message);
    settings_free(&settings);
}

static void apply_words(char *text)
{
    char *words[64] = {"mandelbrot"};
    size_t count = 1;
    for (char *word = strtok(text, " \n"); word && count + 1 < COUNT_OF(words);
         word = strtok(NULL, " \n"))
        words[count++] = word;
    apply_arguments((int)count, words);
}

/* Returns the descriptor of a file in memory, which has this path while it is open. */
static int make_file(const char *data, size_t size, char path[32])
{
    const int file = memfd_create("fuzzed", 0);
    if (file < 0 || write(file, data, size) != (ssize_t)size)
        abort();
    snprintf(path, 32, "/proc/self/fd/%d", file);
    return file;
}

static void apply_file(const char *data, size_t size, bool is_palette)
{
    char path[32];
    const int file = make_file(data, size, path);
    char *words[] = {"mandelbrot", is_palette ? "--palette" : "--", path, NULL};
    apply_arguments(3, words);
    close(file);
}

/* An OpenEXR file's samples are read only as they are coloured, so a small one is coloured too. */
static void color_samples(const char *data, size_t size)
{
    enum { MOST_PIXELS = 1 << 14 };
    char path[32];
    const int file = make_file(data, size, path);
    char *shade = size % 2 ? "--shade=relief" : "--shade=none";
    char *words[] = {"mandelbrot", "--threads=1", "--format=none", shade, path, NULL};
    struct settings settings;
    struct error error = {0};
    static struct job_stats stats;
    bool ok = settings_from_arguments(&settings, COUNT_OF(words) - 1, words, &error);
    if (ok)
        ok = job_check(&settings.job, &error);
    const struct view *view = &settings.job.scene.view;
    if (ok && settings.job.samples_path && (uint64_t)view->width * view->height <= MOST_PIXELS)
        ok = job_run(&settings.job, &(struct control){0}, &stats, &error);
    if (!ok && !error.message[0])
        abort();
    check_line(NULL, error.message);
    settings_free(&settings);
    close(file);
}

/* What is accepted must be written so that it reads back the same. */
static void read_and_write_formula(const char *text)
{
    struct cycle cycle, again;
    struct error error = {0};
    if (!cycle_parse(text, &cycle, &error)) {
        if (!strstr(error.message, "expected"))
            abort();
        check_line(NULL, error.message);
        return;
    }
    struct text written;
    text_open(&written);
    cycle_write(written.stream, &cycle);
    char *words[] = {"mandelbrot", "--formula", text_close(&written), NULL};
    if (!cycle_parse(words[2], &again, &error))
        abort();
    if (!formulas_are_equal(&(struct formula){.cycle = &cycle}, &(struct formula){.cycle = &again}))
        abort();
    apply_arguments(3, words);
    free(words[2]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *parser = getenv("FUZZ_PARSER");
    char *copy = calloc(size + 1, 1);
    if (!parser || !copy)
        abort();
    memcpy(copy, data, size);
    if (strcmp(parser, "arguments") == 0) {
        apply_words(copy);
    } else if (strcmp(parser, "formula") == 0) {
        read_and_write_formula(copy);
    } else if (strcmp(parser, "exr") == 0) {
        color_samples(copy, size);
    } else if (run_parser(parser, copy, size)) {
        apply_file(copy, size, strcmp(parser, "palette") == 0);
    }
    free(copy);
    return 0;
}
