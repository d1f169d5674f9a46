/* What to show, and when.
 *
 * A slow link would let pictures queue up, and the user would then watch the past. So each update
 * ends with a request for the terminal's status, and the next waits for that receipt. Pictures that
 * are overtaken meanwhile are never sent. */
#include <inttypes.h>
#include <stdlib.h>

#include "explorer/state.h"
#include "explorer/tty.h"

static const char ASK_FOR_RECEIPT[] = "\033[5n";

/* The waits for a receipt. Shorter ones would let pictures queue on a slow link; longer ones
 * would stall after a lost receipt, and delay leaving a terminal that sends none. */
static const double RECEIPT_SECONDS = 3, FIRST_RECEIPT_SECONDS = 0.5;

static const double PROGRESS_SECONDS = 0.25; /* a faster figure blurs; a slower one seems stuck */

static const char *const HELP[] = {
    "  arrows, + -   move; zoom in or out by 2",
    "  click, wheel  centre on that point; zoom at the pointer",
    "  m             go to the minibrot of lowest period in view",
    "  j             go part of the way, to its first doubled pattern",
    "                (near the pointer, if that has just moved over the picture)",
    "  1 to 9        as j, in that part of the picture, laid out like a keypad",
    "  right click   go to the minibrot near the pointer",
    "  J             go to the Julia set of the view's centre, or back from it",
    "  p o d         the palette, its offset, its density   (a capital goes back)",
    "  t i           the texture; the colouring of the inside",
    "  h l r         the shading; turn the light; turn the picture",
    "  u, Esc        undo; stop a search or a save",
    "  s             save the view here, as mandelbrot-1.png and so on",
    "  ?, q          close this help; leave, and print the command for the view",
    NULL};

static void print_zoom(FILE *stream, struct floatexp zoom)
{
    const double digits = floatexp_log10(zoom);
    /* From 9.995 up, three digits round to the next power of ten. */
    const double exponent = floor(digits - log10(0.9995));
    if (fabs(exponent) < 3)
        fprintf(stream, "zoom %.3g", floatexp_to_double(zoom));
    else
        fprintf(stream, "zoom %.3ge%.0f", pow(10, digits - exponent), exponent);
}

static const char *state_of(const struct explorer *explorer)
{
    static const char *const QUALITIES[] = {
        [QUALITY_STALE] = "waiting", [QUALITY_DRAFT] = "draft", [QUALITY_SHARP] = "sharp"};
    if (is_busy(explorer))
        return explorer->task == TASK_FIND ? "searching" : "saving";
    return QUALITIES[explorer->quality];
}

static void print_status(const struct explorer *explorer, FILE *stream)
{
    const struct stop *stop = trail_end(&explorer->trail);
    const struct scene *scene = &stop->scene;
    /* First, so that a narrow terminal does not cut it off. */
    if (explorer->notice.message[0])
        fprintf(stream, "%s | ", explorer->notice.message);
    print_zoom(stream, scene->view.zoom);
    const int64_t limit =
        scene->iterations == AUTO_ITERATIONS ? explorer->limit : scene->iterations;
    if (limit)
        fprintf(stream, "  limit %" PRId64, limit);
    if (stop->period)
        fprintf(stream, "  period %" PRId64, stop->period);
    if (scene->look.palette.name)
        fprintf(stream, "  %s", scene->look.palette.name);
    const bool is_slow = clock_now() > explorer->task_start + PROGRESS_SECONDS;
    const bool shows_progress = explorer->task != TASK_NONE && explorer->activity && is_slow;
    const char *state = state_of(explorer);
    if (!shows_progress)
        fprintf(stream, "  %s", state);
    else if (strncmp(explorer->activity, state, strlen(state)) == 0)
        fprintf(stream, "  %s %.0f%%", explorer->activity, floor(100 * explorer->share_done));
    else
        fprintf(stream, "  %s (%s %.0f%%)", state, explorer->activity,
                floor(100 * explorer->share_done));
    fputs(is_busy(explorer) ? "  Esc stops" : "  ? help", stream);
}

/* A terminal that has never answered is asked only once, and no update waits for it. */
static void ask_for_receipt(struct explorer *explorer, FILE *stream)
{
    if (explorer->gives_receipts)
        explorer->receipt_due = clock_now() + RECEIPT_SECONDS;
    else if (explorer->first_receipt_due == 0)
        explorer->first_receipt_due = clock_now() + FIRST_RECEIPT_SECONDS;
    else
        return;
    fputs(ASK_FOR_RECEIPT, stream);
}

static bool print_update(struct explorer *explorer, FILE *stream, struct error *error)
{
    char status[STATUS_SIZE] = "";
    FILE *line = fmemopen(status, sizeof status - 1, "w");
    if (!line)
        exit_out_of_memory();
    print_status(explorer, line);
    fclose(line);

    struct update update = {.placement = explorer->placement,
                            .is_last_picture = explorer->quality == QUALITY_SHARP,
                            .page = explorer->shows_help ? HELP : NULL,
                            .status = status};
    if (clock_now() >= explorer->picture_due) {
        explorer->picture_due = HUGE_VAL;
        if (explorer->picture.pixels && !explorer->shows_help)
            update.picture = &explorer->picture;
    }
    if (!screen_update(&explorer->screen, &update, stream, error))
        return false;
    if (ftell(stream) > 0)
        ask_for_receipt(explorer, stream);
    return true;
}

/* Closes the text, and writes all of it in one piece if all is ok so far. */
static bool write_text(struct text *text, bool ok, struct error *error)
{
    char *bytes = text_close(text);
    if (ok)
        ok = tty_write(bytes, text->length, error);
    free(bytes);
    return ok;
}

double display_deadline(const struct explorer *explorer)
{
    if (explorer->receipt_due > 0)
        return explorer->receipt_due;
    if (explorer->task == TASK_NONE)
        return explorer->picture_due;
    return fmin(explorer->picture_due, explorer->status_due);
}

bool display_update(struct explorer *explorer, struct error *error)
{
    const double now = clock_now();
    if (now < explorer->receipt_due)
        return true;
    explorer->receipt_due = 0;
    explorer->status_due = now + PROGRESS_SECONDS;
    /* The status waits for a picture that is about to come. */
    if (now < explorer->picture_due && isfinite(explorer->picture_due))
        return true;
    struct text text;
    text_open(&text);
    const bool ok = print_update(explorer, text.stream, error);
    return write_text(&text, ok, error);
}

void display_reset(struct explorer *explorer)
{
    const struct resolution before = explorer->screen.sharp;
    screen_lay_out(&explorer->screen, &trail_end(&explorer->trail)->scene.view);
    explorer->picture_due = 0;
    explorer->has_pointer = false;
    if (memcmp(&before, &explorer->screen.sharp, sizeof before) != 0) {
        explorer->quality = QUALITY_STALE;
        explorer->must_refine = true;
    }
}

void display_finish(struct explorer *explorer)
{
    struct text text;
    text_open(&text);
    screen_clear(&explorer->screen, text.stream);
    if (!explorer->gives_receipts)
        explorer->receipt_due = explorer->first_receipt_due;
    else if (explorer->receipt_due == 0)
        ask_for_receipt(explorer, text.stream);
    struct error ignored; /* the terminal may be gone, and the explorer is leaving anyway */
    write_text(&text, true, &ignored);
}
