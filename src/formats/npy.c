/* NumPy's format, version 1.0. */
#include <inttypes.h>
#include <string.h>

#include "formats.h"

/* The whole header is padded with blanks to a multiple of 64 bytes, and ends in a newline. */
enum { PREAMBLE_SIZE = 10, HEADER_SIZE = 128 };

static bool npy_begin(struct writer *writer, struct error *error)
{
    const struct image_spec *spec = &writer->spec;
    char header[HEADER_SIZE] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_SIZE - PREAMBLE_SIZE};
    char *text = header + PREAMBLE_SIZE;
    int length =
        snprintf(text, HEADER_SIZE - PREAMBLE_SIZE,
                 "{'descr': '<%c8', 'fortran_order': False, 'shape': (%" PRIu32 ", %" PRIu32 "), }",
                 is_whole_number(spec->content) ? 'i' : 'f', spec->height, spec->width);
    memset(text + length, ' ', (size_t)(HEADER_SIZE - PREAMBLE_SIZE - length));
    header[HEADER_SIZE - 1] = '\n';
    return output_write(writer->output, header, sizeof header, error);
}

static uint64_t npy_file_size(const struct image_spec *spec)
{
    return HEADER_SIZE + (uint64_t)image_row_size(spec) * spec->height;
}

const struct image_format format_npy = {
    .name = "npy",
    .holds_numbers = true,
    .begin = npy_begin,
    .file_size = npy_file_size,
};
