/* What any program needs of the machine: errors, time, memory, threads, signals and files. */
#ifndef SYSTEM_H
#define SYSTEM_H

#include <assert.h>
#include <limits.h> /* for __GLIBC__ */
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* ---- The compiler extensions that the project uses, by what they are for. */

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

/* Without optimisation, inlining would only make huge frames and hide names from a profile. */
#ifdef __OPTIMIZE__
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE static inline
#endif

/* One rounding for a * b + c. Unlike fma(), this is an instruction even at -O0. As in that
 * expression, floats stay floats. */
#define FMA(a, b, c)                                                       \
    _Generic((a) * (b) + (c), float                                        \
             : __builtin_fmaf((float)(a), (float)(b), (float)(c)), default \
             : __builtin_fma((double)(a), (double)(b), (double)(c)))

/* Baseline x86-64 has neither FMA nor wide vectors, so these compile a function more than once and
 * let the loader choose. Every copy gives the same results. clang 14 needs the function static.
 * ThreadSanitizer is not yet running when the loader chooses, so its build has one copy. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(MANDELBROT_ONE_COPY)
#define USES_FMA __attribute__((target_clones("fma", "default")))
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define USES_FMA
#define VECTORISED
#endif

enum { CACHE_LINE = 64 };

/* An optimised leaf function gets no frame even with -fno-omit-frame-pointer, which hides its
 * caller from a profiler. Asking for the frame's address brings it back. */
#ifdef MANDELBROT_KEEP_FRAMES
#define KEEP_FRAME() __asm__ volatile("" : : "r"(__builtin_frame_address(0)))
#else
#define KEEP_FRAME() ((void)0)
#endif

/* ---- Fallible functions return false and fill one of these. Only the command line prints. */

/* The first two are the program's exit statuses. */
enum error_kind { ERROR_RUNTIME = 1, ERROR_USAGE = 2, ERROR_CANCELLED };

/* What might help. The command line words it, so that the layers below need not know its flags. */
enum remedy {
    REMEDY_NONE,
    REMEDY_FEWER_THREADS,
    REMEDY_FEWER_ITERATIONS,
    REMEDY_DYNAMIC_SCHEDULE,
    REMEDY_ANOTHER_DEVICE,
    REMEDY_LIGHTER_DEVICE_LOAD,
    REMEDY_NO_KEYFRAMES,
    REMEDY_ANOTHER_OUTPUT,
    REMEDY_NAMED_OUTPUT,
    REMEDY_RESUME_OR_ANOTHER_OUTPUT,
    REMEDY_COUNT
};

struct error {
    enum error_kind kind;
    enum remedy remedy;
    char message[768]; /* one line, with no control characters */
};

void error_set(struct error *error, enum error_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Shows control characters as '?', so that a user's text cannot break a line. */
void make_printable(char *text);

/* How much of a user's text a message quotes. It never cuts a UTF-8 character in two. */
size_t quoted_length(const char *text);

/* For `return FAIL(...)`. */
#define FAIL(error, ...) (error_set(error, ERROR_RUNTIME, __VA_ARGS__), false)
#define REFUSE(error, ...) (error_set(error, ERROR_USAGE, __VA_ARGS__), false)
#define FAIL_WITH_REMEDY(error, advice, ...) \
    (error_set(error, ERROR_RUNTIME, __VA_ARGS__), (error)->remedy = (advice), false)

/* ---- Clock. */

/* Seconds on a clock that never goes back. */
double clock_now(void);

/* The seconds since *mark, which moves to the present. */
double clock_lap(double *mark);

/* ---- How a caller watches long work and stops it. All zeros is no watching at all. */
struct control {
    void (*report)(void *context, const char *task, double share_done);
    void *context;
    const atomic_bool *cancel;                     /* any thread may set it */
    void (*warn)(void *context, const char *text); /* of what cannot wait until the work is over */
};

void control_report(const struct control *control, const char *task, double share_done);
void control_warn(const struct control *control, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same control with no reports, for a part of some work that reports as a whole. */
struct control control_silenced(const struct control *control);

/* For polling between rounds of work, never in a hot loop. */
bool control_is_cancelled(const struct control *control);

/* Fails with ERROR_CANCELLED if it is. */
bool control_check(const struct control *control, struct error *error);

/* ---- Memory. What is small whatever the user asks for cannot fail: the program ends instead. */

/* Removes any unfinished file, prints "out of memory" and exits with status 1, from any thread. It
 * relies on cleanup_install(). MPI's launcher then ends the other ranks. */
_Noreturn void exit_out_of_memory(void);

void *allocate_zeroed(size_t size);
void *reallocate(void *memory, size_t size);
void *copy_bytes(const void *bytes, size_t size);

/* ---- What grows with a picture, a file, an orbit or the threads can fail, and says what helps. */

/* For `return check_memory(pointer, error)`: fails unless the allocation succeeded. */
static inline bool check_memory(bool is_allocated, struct error *error)
{
    return is_allocated ? true : FAIL(error, "out of memory");
}

/* Allocates `count` arrays of `length` doubles as one block, and points each *arrays[i] at its own.
 * Returns the block, to be freed, or NULL. The arrays start at zero and are aligned for vectors. */
void *allocate_arrays(double **const arrays[], size_t count, size_t length);

/* The most that one job should take. Linux would promise more, and then kill the process. */
size_t memory_allowance(void);

size_t memory_to_spare(void); /* of that, beside what it holds already */

/* NULL rather than more than the allowance. */
void *allocate_large(size_t count, size_t size);

/* One that grows. It starts with only its `size` set, and its `items` are to be freed. */
struct array {
    void *items;
    size_t size; /* of an item */
    size_t length, capacity;
};

/* Makes room for so many more items. Returns false, with nothing lost, if memory runs out. */
bool array_reserve(struct array *array, size_t more);

/* The place of one more item, for which there must be room. */
#define ARRAY_APPEND(array, type) (((type *)(array).items)[(array).length++])

/* ---- A folder of results that took long. It may be damaged, full or shared, at the cost of time.
 */

struct cache {
    const char *folder;   /* NULL for no cache; it is made when first written to */
    double least_seconds; /* quicker work is not kept */
    size_t most_bytes;    /* in all; the files that were used longest ago go first */
};

/* Ours within the user's, as XDG has it. To be freed; NULL if the user has none. */
char *user_cache_folder(void);

/* At the start of what was stored under exactly this key, to be closed; or NULL. More may follow.
 */
FILE *cache_open(const struct cache *cache, const char *key);

/* Stores what `write` puts in the stream, unless it returns false. */
void cache_write(const struct cache *cache, const char *key,
                 bool (*write)(const void *context, FILE *stream), const void *context);

/* The most memory that the process has held, in bytes. */
size_t peak_memory(void);

/* ---- Text. Each result is to be freed. */

char *copy_text(const char *text); /* NULL for NULL */
char *format_text(const char *format, ...) PRINTF_LIKE(1, 2);

/* Frees *owned, and points it and *field at a copy of the text, which may be NULL or *field. */
void keep_text(char **owned, const char **field, const char *text);

/* A string that grows as it is written. */
struct text {
    FILE *stream;
    char *bytes;
    size_t length;
};

void text_open(struct text *text);
char *text_close(struct text *text);

/* ---- A team of threads: OpenMP's, or the calling thread alone in a build without OpenMP. */

enum { MAX_THREADS = 1024 }; /* as many cores as a cpu_set_t holds */

typedef void thread_work(void *context, int thread, int team_size);

bool threads_supported(void);

/* The tightest limit that the process's control groups put on its CPU time. */
struct cpu_quota {
    int cores;      /* rounded up; MAX_THREADS if there is no limit */
    uint64_t group; /* the same for all the processes of a machine that share that limit */
};

/* `root` goes before /proc and /sys, and is "" but in a test. */
struct cpu_quota cpu_quota(const char *root);

double memory_quota(const char *root); /* likewise, in bytes; HUGE_VAL if there is no limit */

/* OMP_NUM_THREADS, else the cores that the process may use, within its quota. */
int threads_default(void);

/* Runs `work` on up to `wanted` threads, and returns how many there were once all are done. */
int threads_run(int wanted, thread_work *work, void *context);

/* ---- Removes unfinished files if the program is ended by a signal or by a library's exit(). */

/* Also turns a closed pipe and a file size limit from signals into errors of write(). */
void cleanup_install(void);

/* An OpenCL driver's compiler installs handlers of its own. This puts ours back, if installed. */
void cleanup_reclaim_signals(void);

/* Between these calls a signal is only noted; it takes effect at the second. They may nest. */
void cleanup_hold_signals(void);
void cleanup_release_signals(void);

/* Gives those signals to this handler instead, until it is NULL again. */
void cleanup_divert_signals(void (*handler)(int));

/* The files to remove, of which there may be two. The caller keeps the text alive. */
void cleanup_add_file(const char *path);
void cleanup_forget_file(const char *path);

/* The program's last line on standard error, however it ends; NULL for none. The text is copied. */
enum { NOTICE_SIZE = 600 };
void cleanup_set_notice(const char *text);

/* ---- Files and their paths. */

/* `name` in the folder of `path`, unless it is absolute. To be freed. */
char *path_beside(const char *path, const char *name);

/* Unlike realpath(), this also follows a link to a file that does not exist yet. To be freed. */
char *follow_links(const char *path);

/* Opens a regular file to read and write, with these further flags, and locks it if its file system
 * has locks. Returns its descriptor, or -1. errno is then EWOULDBLOCK if it is claimed already. */
int file_claim(const char *path, int flags);

/* Does the path still name this open file? Anyone may have removed or replaced it. */
bool file_is_named(int descriptor, const char *path);

/* All the bytes, or false with errno set. */
bool file_write_at(int descriptor, uint64_t offset, const void *bytes, size_t length);

/* Some bytes of a file, up to but not including `end`. */
struct extent {
    uint64_t start, end;
};

/* ---- Where the bytes go. A regular file appears whole or not at all, even if a signal ends the
 * program. A pipe, a device or a link's target is written to, never replaced. */

struct output {
    const char *name; /* for messages */
    FILE *stream;
    enum {
        OUTPUT_STREAMED, /* straight to its reader */
        OUTPUT_MEMORY,
        OUTPUT_RENAMED, /* to a temporary file, which then takes the target's name */
        OUTPUT_COPIED   /* to a temporary file, which is then copied into the target */
    } kind;
    char *target;
    char *temporary; /* that file's hidden name, if it has one */
    char *buffer;
    uint64_t length;
    struct extent gap; /* which is filled in last */
    uint8_t *memory;   /* for OUTPUT_MEMORY; its user frees it, and need not close the output */
    size_t capacity;

    /* For the output of long work. */
    bool is_durable;     /* it is synced before it replaces the target, and then the notice ends */
    const char *kept_as; /* the name under which the temporary file outlasts the run, or NULL */
    /* If not NULL, this is called before the bytes up to `end` are written. */
    bool (*make_room)(void *keeper, uint64_t end, struct error *error);
    void *keeper;
};

/* A file that we open would take the place of a closed standard descriptor, and be mistaken for it
 * here and in ffmpeg. Call this first. */
void reserve_standard_descriptors(void);

/* Is this "-", or another name for whatever standard output is? */
bool output_is_stdout(const char *path);

/* Is it that, or a pipe or a device? */
bool output_is_stream(const char *path);

/* Do the paths lead to one file or pipe, by whatever spelling and links? It need not exist yet. A
 * device such as /dev/null keeps nothing, and does not count. */
bool outputs_collide(const char *path, const char *other);

/* The first of mandelbrot-1.EXTENSION, mandelbrot-2.EXTENSION and so on that does not exist, and
 * that the `reserved` output will not replace. */
void output_free_name(char *name, size_t size, const char *extension, const char *reserved);

/* Finds out now whether the path can be written. Two outputs may be open at a time. */
bool output_open(struct output *output, const char *path, struct error *error);
void output_open_memory(struct output *output);
bool output_write(struct output *output, const void *bytes, size_t length, struct error *error);

/* Any thread may call these. The last two are only for a regular file, and what was flushed. */
bool output_flush(const struct output *output, struct error *error);
bool output_read(const struct output *output, uint64_t offset, void *bytes, size_t length,
                 struct error *error);
bool output_sync(const struct output *output, struct error *error);

/* For a table that precedes what it lists. A regular file may have one such gap. */
bool output_leave_gap(struct output *output, size_t length, struct error *error);
bool output_fill_gap(struct output *output, const void *bytes, struct error *error);

/* Gives the temporary file this name, which it keeps if the output is discarded. It fails as
 * file_claim() does. Hold signals, and keep the text alive. */
bool output_keep_as(struct output *output, const char *path);

/* Makes an output that is still empty go on after the first `length` bytes of a file that was kept
 * so, and which the caller has claimed. */
bool output_go_on_in(struct output *output, int descriptor, const char *path, uint64_t length,
                     struct error *error);

/* Each of these closes the output. Discarding a closed one does nothing. */
bool output_commit(struct output *output, struct error *error);
void output_discard(struct output *output);

/* Could the path be written? For an output that is made only after long work. */
bool output_check(const char *path, struct error *error);

/* Opens, writes and commits. */
bool output_whole_file(const char *path, const void *bytes, size_t length, struct error *error);

#endif
