/* The outline of a JPEG file, which its writer and the reader of its comments share. A marker is
 * two bytes. Most begin a segment, whose big-endian length of two bytes counts itself. */
#ifndef FORMATS_JPEG_H
#define FORMATS_JPEG_H

#define JPEG_SIGNATURE "\xff\xd8\xff" /* its first marker, and the start of the next */
#define JPEG_END "\xff\xd9"

enum {
    MARKER_PREFIX = 0xff,
    MARKER_BASELINE_FRAME = 0xc0,
    MARKER_FIRST_RESTART = 0xd0,
    MARKER_SCAN = 0xda, /* the last segment before the pixels */
    MARKER_COMMENT = 0xfe
};

/* A comment that fills its segment goes on in the next. */
enum { MARKER_SIZE = 2, JPEG_SEGMENT_ROOM = 65533 };

#endif
