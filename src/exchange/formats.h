/* The reader of each format. All but those of pictures expect the text to be loaded. */
#ifndef EXCHANGE_FORMATS_H
#define EXCHANGE_FORMATS_H

#include "exchange/reader.h"

typedef bool format_reader(struct reader *reader);

format_reader read_recipe, read_kalles, read_toml_location, read_fractint, read_pasted;
format_reader read_palette, read_map, read_gimp_palette, read_kalles_palette, read_gimp_gradient;

/* Makes entries of a TOML document. */
void read_toml_entries(struct reader *reader);

/* NULL if the text is in no program's format that we read, though it may hold pasted coordinates.
 */
format_reader *recognise_location(const char *text);

/* Says whose file this is, as "a XaoS position", if it is one that we know and do not read. */
const char *recognise_unread_format(const char *text);

/* ---- Pictures that hold a location as text. */

bool read_embedded_text(struct reader *reader, const char *text, format_reader *format);
bool refuse_bare_picture(struct reader *reader, const char *kind, const char *libpng_complaint);

enum { PNG_SIGNATURE_LENGTH = 8 };

/* Loads and reads the location in a PNG, whose signature has been taken from the stream. */
bool read_png(struct reader *reader, FILE *stream);

/* The same for a JPEG. `head` is what has been taken from the stream. */
bool read_jpeg(struct reader *reader, FILE *stream, const void *head, size_t head_length);

/* ---- The parts of the reader of Fractint's .par files. */

/* Makes entries of the `key=value` words in the wanted block, or the only one. */
bool read_par_entries(struct reader *reader);

/* `first_band` is the highest of our counts to which Fractint gives colour 1. */
void emit_par_colors(struct reader *reader, int first_band, int iterations);

#endif
