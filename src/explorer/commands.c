/* What each key does. */
#include <inttypes.h>
#include <stdlib.h>

#include "explorer/state.h"
#include "explorer/tuning.h"

/* With longer steps too little of the old picture would stay in view to keep one's bearings;
 * shorter ones would need more keys. The first is in heights of the view. */
static const double ARROW_STEP = 0.25, ZOOM_STEP = 2;

/* The old picture, moved, is shown unless a new one comes within this time: under a frame at 60 Hz.
 */
static const double STAND_IN_SECONDS = 0.012;

/* A key so soon after the start of a search was typed ahead, and is not meant to stop it. */
static const double TYPE_AHEAD_SECONDS = 0.05;

static bool is_keypad(long character)
{
    return character >= '1' && character <= '9';
}

#define SHOW_NOTICE(explorer, ...) error_set(&(explorer)->notice, ERROR_RUNTIME, __VA_ARGS__)

/* A step that fails is no reason to leave, so here and below its error is only shown. */
static void start_task(struct explorer *explorer, struct task *task)
{
    task->scene = trail_end(&explorer->trail)->scene;
    worker_start(explorer->worker, task);
    explorer->task = task->kind;
    explorer->task_start = clock_now();
    explorer->activity = NULL;
    explorer->must_refine = task->kind != TASK_REFINE && explorer->quality != QUALITY_SHARP;
}

static void start_refining(struct explorer *explorer)
{
    struct task task = {.kind = TASK_REFINE,
                        .refinement = {.finest = explorer->screen.sharp,
                                       .place = trail_end(&explorer->trail)->place,
                                       .is_nearby = !explorer->has_jumped}};
    start_task(explorer, &task);
}

/* The view has changed by this step, and lies so within the one before. */
static void follow(struct explorer *explorer, enum step step, struct placement placement)
{
    explorer->must_refine = true;
    explorer->quality = QUALITY_STALE;
    explorer->placement = placement_within(explorer->placement, placement);
    if (step == STEP_MOVE)
        explorer->picture_due = fmin(explorer->picture_due, clock_now() + STAND_IN_SECONDS);
    else
        explorer->has_jumped = true;
    if (step != STEP_RECOLOR)
        explorer->has_pointer = false;
}

static void follow_trail(struct explorer *explorer)
{
    const struct stop *stop = trail_end(&explorer->trail);
    follow(explorer, stop->step, stop->placement);
}

static void move(struct explorer *explorer, double x, double y, double size)
{
    if (trail_move(&explorer->trail, (struct placement){x, y, size}, &explorer->notice))
        follow_trail(explorer);
}

static void tune(struct explorer *explorer, long character)
{
    if (trail_tune(&explorer->trail, character, &explorer->notice))
        follow_trail(explorer);
}

static void switch_julia_set(struct explorer *explorer)
{
    if (trail_switch_julia_set(&explorer->trail, &explorer->notice))
        follow_trail(explorer);
}

static void undo(struct explorer *explorer)
{
    if (explorer->trail.length == 1) {
        SHOW_NOTICE(explorer, "nothing to undo");
        return;
    }
    const struct stop *stop = trail_end(&explorer->trail);
    follow(explorer, stop->step, placement_reversed(stop->placement));
    trail_undo(&explorer->trail);
}

static void find(struct explorer *explorer, enum find_target target)
{
    const struct scene *scene = &trail_end(&explorer->trail)->scene;
    const struct view *view = &scene->view;
    if (starts_at_pixel(&scene->formula))
        target = FIND_SPIRAL; /* a Julia set has no minibrots */
    const struct placement at = explorer->has_pointer ? explorer->pointer : SAME_PLACEMENT;
    struct task task = {
        .kind = TASK_FIND,
        .find = {.target = target,
                 .x = (0.5 + at.x) * view->width,
                 .y = (0.5 + at.y) * view->height,
                 .radius = explorer->has_pointer ? POINTER_REACH * view->height : 0}};
    start_task(explorer, &task);
}

/* For a keyboard alone: the digits lie over the picture as they do on a keypad. */
static void find_by_keypad(struct explorer *explorer, long digit)
{
    const long column = (digit - 1) % 3 - 1, row = 1 - (digit - 1) / 3;
    explorer->has_pointer = true;
    explorer->pointer =
        (struct placement){.x = (double)column / 4, .y = (double)row / 3, .size = 1};
    find(explorer, FIND_JULIA);
    explorer->has_pointer = false;
}

static void save(struct explorer *explorer)
{
    struct task task = {.kind = TASK_SAVE};
    output_free_name(task.path, sizeof task.path, "png", explorer->trail.job->path);
    memcpy(explorer->saved_name, task.path, sizeof task.path);
    start_task(explorer, &task);
}

static void handle_character(struct explorer *explorer, long character)
{
    if (is_keypad(character))
        find_by_keypad(explorer, character - '0');
    else if (character == '+' || character == '=' || character == '-')
        move(explorer, 0, 0, character == '-' ? ZOOM_STEP : 1 / ZOOM_STEP);
    else if (character == 'm' || character == 'j')
        find(explorer, character == 'm' ? FIND_MINIBROT : FIND_JULIA);
    else if (character == 'J')
        switch_julia_set(explorer);
    else if (character == 'u')
        undo(explorer);
    else if (character == 's')
        save(explorer);
    else if (character == 'q')
        explorer->must_quit = true;
    else
        tune(explorer, character);
}

static void handle_mouse(struct explorer *explorer, const struct event *event)
{
    explorer->has_pointer = screen_locate(&explorer->screen, event->cell, &explorer->pointer);
    const struct placement at = explorer->pointer;
    if (!explorer->has_pointer || event->kind == EVENT_POINTER)
        return;
    if (event->kind == EVENT_RIGHT_CLICK) {
        find(explorer, FIND_MINIBROT);
    } else if (event->kind == EVENT_CLICK) {
        move(explorer, at.x, at.y, 1);
    } else { /* the point under the pointer stays there */
        const double size = event->kind == EVENT_WHEEL_UP ? 1 / ZOOM_STEP : ZOOM_STEP;
        move(explorer, at.x * (1 - size), at.y * (1 - size), size);
        explorer->has_pointer = true;
    }
}

static void handle_event(struct explorer *explorer, const struct event *event)
{
    const struct view *view = &trail_end(&explorer->trail)->scene.view;
    const double across = ARROW_STEP * view->height / view->width;
    if (event->kind != EVENT_POINTER) {
        explorer->notice.message[0] = '\0';
        const bool shows_help = event->character == '?' && !explorer->shows_help;
        if (shows_help != explorer->shows_help) {
            explorer->shows_help = shows_help;
            explorer->screen.must_clear = true;
            explorer->picture_due = 0;
        }
    }
    if (event->kind == EVENT_CHARACTER)
        handle_character(explorer, event->character);
    else if (event->kind == EVENT_LEFT || event->kind == EVENT_RIGHT)
        move(explorer, event->kind == EVENT_LEFT ? -across : across, 0, 1);
    else if (event->kind == EVENT_UP || event->kind == EVENT_DOWN)
        move(explorer, 0, event->kind == EVENT_UP ? -ARROW_STEP : ARROW_STEP, 1);
    else if (event->kind != EVENT_ESCAPE)
        handle_mouse(explorer, event);
}

/* Only Escape stops a save. A search is also stopped by any key but those that build on it. */
static bool interrupts(const struct explorer *explorer, const struct event *event)
{
    if (!is_busy(explorer) || event->kind == EVENT_ESCAPE)
        return is_busy(explorer);
    const long character = event->character;
    const bool builds_on_it = character == 'm' || character == 'j' || character == 'J' ||
                              character == 's' || is_keypad(character);
    return explorer->task == TASK_FIND && !builds_on_it &&
           clock_now() > explorer->task_start + TYPE_AHEAD_SECONDS;
}

void queue_event(struct explorer *explorer, const struct event *event)
{
    if (event->kind == EVENT_POINTER && is_busy(explorer))
        return; /* it points at a view that is about to go */
    if (interrupts(explorer, event)) {
        explorer->events_done = explorer->event_count = 0;
        start_refining(explorer);
        /* Stopping was all that these keys asked for. */
        if (event->kind == EVENT_ESCAPE || event->character == 'u') {
            SHOW_NOTICE(explorer, "stopped");
            return;
        }
    }
    explorer->events = reallocate(explorer->events, (explorer->event_count + 1) * sizeof *event);
    explorer->events[explorer->event_count++] = *event;
}

static void take_picture(struct explorer *explorer, const struct delivery *delivery)
{
    free(explorer->picture.pixels);
    explorer->picture = delivery->picture;
    explorer->placement = SAME_PLACEMENT;
    explorer->quality = delivery->is_last ? QUALITY_SHARP : QUALITY_DRAFT;
    explorer->limit = delivery->limit;
    explorer->has_jumped = false;
    explorer->picture_due = 0;
    trail_keep_fit(&explorer->trail, delivery->fit);
    if (limit_is_in_doubt(&delivery->search) && !explorer->notice.message[0])
        SHOW_NOTICE(explorer,
                    "%.0f%% had not escaped in %" PRId64 " iterations, and is not proved inside",
                    100 * delivery->search.undecided_share, delivery->search.tried);
}

static bool is_present_view(const struct explorer *explorer, const struct view *view)
{
    const struct view *present = &trail_end(&explorer->trail)->scene.view;
    return strcmp(view->zoom_text, present->zoom_text) == 0 &&
           strcmp(view->centre_re.text, present->centre_re.text) == 0 &&
           strcmp(view->centre_im.text, present->centre_im.text) == 0;
}

static void take_result(struct explorer *explorer, const struct task_report *report)
{
    const enum task_kind task = explorer->task;
    explorer->task = TASK_NONE;
    if (!report->ok) {
        explorer->notice = report->error;
    } else if (task == TASK_SAVE) {
        SHOW_NOTICE(explorer, "saved %s", explorer->saved_name);
    } else if (task == TASK_FIND && is_present_view(explorer, &report->found_scene.view)) {
        SHOW_NOTICE(explorer, "already there; try another part");
    } else if (task == TASK_FIND) {
        struct scene scene = report->found_scene;
        if (!explorer->fixes_limit)
            scene.iterations = AUTO_ITERATIONS;
        if (trail_jump(&explorer->trail, &scene, report->found.period, &explorer->notice))
            follow_trail(explorer);
    }
}

void run_commands(struct explorer *explorer)
{
    struct task_report report = worker_report(explorer->worker);
    explorer->activity = report.activity;
    explorer->share_done = report.share_done;
    if (report.newest.picture.pixels)
        take_picture(explorer, &report.newest);
    free(report.fit_text);
    if (report.is_over)
        take_result(explorer, &report);
    scene_free(&report.found_scene);

    while (explorer->events_done < explorer->event_count) {
        if (is_busy(explorer) || explorer->must_quit)
            return;
        handle_event(explorer, &explorer->events[explorer->events_done++]);
    }
    explorer->events_done = explorer->event_count = 0;
    if (explorer->must_refine && !is_busy(explorer) && !explorer->must_quit)
        start_refining(explorer);
}
