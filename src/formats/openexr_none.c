/* OpenEXR, in a build without its library. */
#include "formats.h"

const struct image_format format_exr = {
    .name = "exr",
    .lack = "OpenEXR; install libopenexr-dev (apt) or openexr-devel (dnf)",
};

const char *openexr_library(void)
{
    return NULL;
}

struct sample_file *sample_file_open(const char *path, struct error *error)
{
    refuse_lacking_format(&format_exr, path, error);
    return NULL;
}

/* No file opens, so the rest have nothing to do. */

const struct sample_file_facts *sample_file_facts(const struct sample_file *file)
{
    (void)file;
    return NULL;
}

void sample_file_close(struct sample_file *file)
{
    (void)file;
}

struct sample_reader *sample_reader_open(const struct sample_file *file, uint32_t rows_in_use,
                                         struct error *error)
{
    (void)file, (void)rows_in_use, (void)error;
    return NULL;
}

bool sample_reader_read(struct sample_reader *reader, struct sample_place first,
                        struct samples *samples, size_t at, size_t length, struct error *error)
{
    (void)reader, (void)first, (void)samples, (void)at, (void)length, (void)error;
    return false;
}

void sample_reader_close(struct sample_reader *reader)
{
    (void)reader;
}
