/* The explorer's keys and pictures. */
#include <unistd.h>
#include <wordexp.h>

#include "explorer.h"
#include "support/session.h"
#include "support/support.h"

/* The recipe that a shell would get from the command, to be freed. */
static char *recipe_of(const char *command)
{
    wordexp_t words;
    struct settings settings;
    struct error error;
    assert_int_equal(wordexp(command, &words, WRDE_NOCMD), 0);
    assert_true(settings_from_arguments(&settings, (int)words.we_wordc, words.we_wordv, &error));
    assert_true(settings_apply_moves(&settings, &(struct control){0}, &error));
    char *recipe = recipe_text(&settings.job);
    settings_free(&settings);
    wordfree(&words);
    return recipe;
}

static void assert_same_view(const char *command, const char *expected)
{
    char *ours = recipe_of(command), *theirs = recipe_of(expected);
    assert_string_equal(ours, theirs);
    free(ours);
    free(theirs);
}

static void keys_move_zoom_and_undo(void **state)
{
    const char *view = SMALL "-c 0,0 -z 1";
    assert_view_near(command_after(view, "\033[C\033[A\033OA++-q"), 1, 2, 2);
    assert_view_near(command_after(view, "+\033[D\033[B+pxuuq"), -0.5, -0.5, 2);
    assert_view_near(command_after(view, "+uuuq"), 0, 0, 1);
}

static void a_key_goes_to_the_julia_set_and_back(void **state)
{
    const char *view = SMALL "--formula celtic;tricorn -c -0.5,0.25 -z 9";
    assert_same_view(command_after(view, "Jq"),
                     "mandelbrot " SMALL "--formula 'celtic;tricorn' -c -0.5,0.25 --julia here");
    assert_same_view(command_after(view, "J+\033[CJq"),
                     "mandelbrot " SMALL "--formula 'celtic;tricorn' -c -0.5,0.25 -z 9");
    const char *command = command_after(SMALL "--julia -0.5,0.25", "Jq");
    assert_contains(command, "--center=-0.5,0.25");
    assert_null(strstr(command, "julia"));
}

static void a_click_centres_and_the_wheel_keeps_its_point(void **state)
{
    /* Column 61 and row 3 are at 2.1 + 1i. The margin is not the picture. */
    const char *view = SMALL "-c 0,0 -z 1";
    assert_view_near(command_after(view, "\033[<0;61;3M\033[<0;61;3mq"), 2.1, 1, 1);
    assert_view_near(command_after(view, "\033[<64;61;3Mq"), 1.05, 0.5, 2);
    assert_view_near(command_after(view, "\033[<65;61;3Mq"), -2.1, -1, 0.5);
    assert_view_near(command_after(view, "\033[<0;5;3Mq"), 0, 0, 1);
}

static void every_encoding_of_keys_and_the_mouse_is_read(void **state)
{
    const char *view = SMALL "-c 0,0 -z 1";
    assert_view_near(command_after(view, "\033[1;5C\033[1;2A\033OA\033+q"), 1, 2, 2);
    /* Column 61 and row 3 again: as bytes, with a release; and with Ctrl held. */
    assert_view_near(command_after(view, "\033[M ]#\033[M#]#q"), 2.1, 1, 1);
    assert_view_near(command_after(view, "\033[<80;61;3Mq"), 1.05, 0.5, 2);
}

static void no_part_of_a_sequence_is_taken_for_a_key(void **state)
{
    /* F1 and F5, late replies, a sideways wheel, two that are cut short, and text that is not
     * ASCII. */
    const char *keys = "\033OP\033O2P\033[15~\033[?62;4c\033[6;16;8t\033[<66;61;3M"
                       "\033[<0;61M\033[<0;6\033[2p\u00e9\u012b+q";
    assert_string_equal(command_after("", keys), "mandelbrot --center=-0.75,0 --zoom=3.2");
}

static void a_burst_of_reports_keeps_its_order(void **state)
{
    char keys[3000] = "";
    FILE *stream = fmemopen(keys, sizeof keys, "w");
    for (int column = 1; column < 100; column++)
        fprintf(stream, "\033[<35;%d;3M", column);
    fputs("\033[<64;61;3M\033[<0;61;3Mq", stream);
    fclose(stream);
    assert_view_near(command_after(SMALL "-c 0,0 -z 1", keys), 2.1, 1, 2);
}

static void the_command_gives_the_same_view(void **state)
{
    assert_same_view(command_after(SMALL "--julia -0.8,0.156 --rotate 30 --flip -i 99 "
                                         "-p #102030,#ffffff --inside white -a 2",
                                   "+q"),
                     "mandelbrot -s 80x40 --julia -0.8,0.156 --rotate 30 --flip -i 99 "
                     "-p '#102030,#ffffff' --inside white -a 2 --zoom-by 2");
    assert_string_equal(command_after("", "q"), "mandelbrot --center=-0.75,0 --zoom=1.6");
}

static void finding_is_as_on_the_command_line(void **state)
{
    needs_library("MPFR", precise_library());
    struct session session = session_start(SMALL "-c -1.77,0.003 -z 300");
    pty_type(&session.pty, "m");
    session_await(&session, "period ");
    assert_same_view(session_quit(&session),
                     "mandelbrot " SMALL "-c -1.77,0.003 -z 300 --find minibrot");
    assert_same_view(command_after(SMALL "-c -1.94,0 -z 60", "jq"),
                     "mandelbrot " SMALL "-c -1.94,0 -z 60 --find julia");
}

static void finding_the_same_place_is_no_step(void **state)
{
    needs_library("MPFR", precise_library());
    struct session session = session_start(SMALL "-c -1.77,0.003 -z 300");
    pty_type(&session.pty, "mm");
    session_await(&session, "already there");
    pty_type(&session.pty, "u");
    assert_view_near(session_quit(&session), -1.77, 0.003, 300);
}

static void a_julia_set_is_searched_for_spirals(void **state)
{
    needs_library("MPFR", precise_library());
    struct session session = session_start(SMALL "--julia -0.8,0.156 -c 0.4,0.1 -z 20");
    pty_type(&session.pty, "m");
    session_await(&session, "period ");
    session_quit(&session);
}

static void finding_looks_at_the_pointer(void **state)
{
    /* The whole view holds the main cardioid, but column 35 is by the minibrot of period 3. */
    needs_library("MPFR", precise_library());
    static const char *const KEYS[] = {"\033[<35;35;6Mm", "\033[<2;35;6M"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        struct session session = session_start(SMALL "-c -0.98,0.05 -z 4");
        pty_type(&session.pty, KEYS[i]);
        session_await(&session, "period 3 ");
        session_quit(&session);
    }
    /* Nothing is close to row 2, so the search must widen. */
    const char *widened = command_after(SMALL "-c -0.98,0.05 -z 4", "\033[<2;35;2Mq");
    assert_null(strstr(widened, "--center=-0.98,0.05"));
    /* --goto points in the same way. */
    assert_same_view(command_after("-s 40x20 -c -0.98,0.05 -z 4", "\033[<35;35;6Mjq"),
                     "mandelbrot -s 40x20 -c -0.98,0.05 -z 4 --goto 4,10.5 --find julia");
    /* 7 is the top left. */
    const char *command = command_after(SMALL "-c 0.4,0.6 -z 3", "7q");
    const struct view view = job_from("%s", command + strlen("mandelbrot ")).scene.view;
    assert_near(view.centre_re.value, 0.4 - 2.0 / 3, 0.2);
    assert_near(view.centre_im.value, 0.6 + 4.0 / 9, 0.2);
}

/* Plays the output as a terminal would, as far as blocks need. */
static void play_blocks(const char *at, uint8_t rgb[HEIGHT][WIDTH][3])
{
    uint8_t colors[2][3] = {{0}};
    long row = 0, column = 0;
    while (*at) {
        if (*at == '\033') {
            long numbers[5] = {0};
            char *end = strchr(at, '[') + (at[2] == '?');
            for (size_t i = 0; i == 0 || *end == ';'; i++)
                numbers[i] = strtol(end + 1, &end, 10);
            if (*end == 'H') {
                row = numbers[0] - 1;
                column = numbers[1] - 1;
            }
            for (int c = 0; *end == 'm' && c < 3; c++)
                colors[numbers[0] == 48][c] = (uint8_t)numbers[2 + c];
            at = end + 1;
            continue;
        }
        const bool is_block = strncmp(at, "\u2580", 3) == 0;
        if (row < HEIGHT / 2 && column >= LEFT && column < LEFT + WIDTH) {
            memcpy(rgb[2 * row][column - LEFT], colors[!is_block], 3);
            memcpy(rgb[2 * row + 1][column - LEFT], colors[1], 3);
        }
        column++;
        at += is_block ? 3 : 1;
    }
}

static void check_sharp_picture(const char *options)
{
    struct session session = session_start(options);
    session_await(&session, "sharp");
    pty_type(&session.pty, "+p");
    session_await(&session, "zoom 4 ");
    session_await(&session, "sharp");
    uint8_t shown[HEIGHT][WIDTH][3] = {{{0}}};
    session.pty.output[session.pty.seen - 1] = '\0';
    play_blocks(session.pty.output, shown);
    session.pty.output[session.pty.seen - 1] = 'p';
    uint8_t *expected = render_rgb(job_from("%s -s 40x20 -j 1 -a 3 --antialias-all --sampling grid",
                                            session_quit(&session) + 11));
    double difference = 0;
    for (size_t i = 0; i < sizeof shown; i++)
        difference += abs(((uint8_t *)shown)[i] - expected[i]);
    assert_near(difference / sizeof shown, 0, 3);
    free(expected);
}

static void the_sharp_picture_is_the_ordinary_one(void **state)
{
    check_sharp_picture("-s 40x20 -c -0.5,0.5 -z 2");
    /* These looks have lengths that are shares of the height. */
    check_sharp_picture("-s 4000x2000 -c -0.5,0.5 -z 2 -i 200 --shade relief");
    check_sharp_picture("-s 4000x2000 -c -0.5,0.5 -z 2 -i 200 --coloring distance");
}

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (text = strstr(text, part); text; text = strstr(text + 1, part))
        count++;
    return count;
}

static void kitty_images_do_not_pile_up(void **state)
{
    struct session session = session_start(SMALL "--show=kitty");
    session_await(&session, "sharp");
    pty_type(&session.pty, "+");
    session_await(&session, "zoom 3.2");
    session_await(&session, "sharp");
    pty_type(&session.pty, "q");
    session_await(&session, LEFT_SCREEN);
    const char *output = session.pty.output;
    assert_in_range(count_of(output, "c=40,r=10"), 2, 100);
    assert_int_equal(count_of(output, "a=T"), count_of(output, "a=d,d=I"));
    assert_int_equal(count_of(output, "\033[2J"), 2);
    session_finish(&session, 0);
}

static void iterm2_and_sixel_fill_the_same_cells(void **state)
{
    struct session session = session_start(SMALL "--show=iterm2");
    session_await(&session, "\033[1;31H\033]1337;File=inline=1;width=40;height=10;");
    session_quit(&session);
    needs_library("SIXEL", sixel_is_available());
    if (pty_fork(&session.pty, COLUMNS, ROWS, &session.job))
        run_explorer(SMALL "--show=sixel");
    session.pty.attributes = "+\033[?62;4c"; /* a key before the reply is not lost */
    session_await(&session, "\033[5n");
    session.pty.seen = 0;
    session_await(&session, "\033[1;31H\033Pq\"1;1;320;156");
    assert_view_near(session_quit(&session), -0.75, 0, 3.2);
}

static void the_terminals_own_cell_size_wins(void **state)
{
    /* The window's pixels say 8 x 16. In cells of 10 x 30, the picture is 60 columns wide. */
    struct session session;
    needs_library("TERMKEY", explorer_is_available());
    if (pty_fork(&session.pty, COLUMNS, ROWS, &session.job))
        run_explorer(SMALL "--show=kitty");
    session.pty.attributes = "\033[6;30;10t\033[?62c";
    session_await(&session, "c=60,r=10");
    pty_resize(&session.pty, COLUMNS, 6);
    session_await(&session, "c=30,r=5");
    session_quit(&session);
}

static void a_slow_terminal_is_sent_no_backlog(void **state)
{
    struct session session = session_start(SMALL);
    pty_type(&session.pty, "?");
    session_await(&session, "zoom in or out");
    session_await(&session, "\033[5n");
    session.pty.gives_receipts = false;
    pty_type(&session.pty, "x");
    session_await(&session, "\033[5n");
    const size_t before = session.pty.seen;
    pty_type(&session.pty, "+s");
    while (access(scratch_path("mandelbrot-1.png"), F_OK) != 0)
        usleep(1000);
    session.pty.gives_receipts = true;
    pty_type(&session.pty, "+\033[0n");
    session_await(&session, "zoom 6.4");
    assert_null(strstr(session.pty.output + before, "saving"));
    session_quit(&session);
    unlink(scratch_path("mandelbrot-1.png"));
}

static void saving_keeps_the_view_and_replaces_nothing(void **state)
{
    write_file(scratch_path("mandelbrot-1.png"), "mine", 4);
    command_after(SMALL "-i 50 --save last.txt -o ./mandelbrot-2.png", "+s+q");
    const struct job saved = job_from("%s", scratch_path("mandelbrot-3.png"));
    assert_near(floatexp_to_double(saved.scene.view.zoom), 3.2, 1e-9);
    const struct job last = job_from("%s", scratch_path("last.txt"));
    assert_near(floatexp_to_double(last.scene.view.zoom), 6.4, 1e-9);
    const struct bytes mine = read_file(scratch_path("mandelbrot-1.png"));
    assert_int_equal(mine.length, 4);
    free(mine.data);
}

static void a_key_interrupts_what_would_never_end(void **state)
{
    struct session session = session_start(ENDLESS);
    pty_type(&session.pty, "+");
    session_await(&session, "zoom 200");
    pty_type(&session.pty, "s");
    session_await(&session, "saving");
    pty_type(&session.pty, "\033");
    session_await(&session, "stopped");
    assert_view_near(session_quit(&session), -0.1, 0, 200);
}

static void a_refused_move_is_told_and_not_made(void **state)
{
    struct session session = session_start(SMALL "-k naive -c 1,1 -z 1.6e12");
    pty_type(&session.pty, "+");
    session_await(&session, "too deep");
    assert_view_near(session_quit(&session), 1, 1, 1.6e12);
}

static void it_follows_a_resize(void **state)
{
    struct session session = session_start(SMALL "--show=kitty");
    session_await(&session, "sharp");
    pty_resize(&session.pty, 60, 30);
    session_await(&session, "c=60,r=15");
    session_await(&session, "\033[30;1H");
    session_await(&session, "sharp");
    session_quit(&session);
    session = session_start(SMALL);
    pty_resize(&session.pty, 1, 1);
    session_quit(&session);
}

/* The explorer reuses an earlier view's reference orbit, so its survey rounds in its own way. */
static void what_is_saved_has_the_colours_that_were_shown(void **state)
{
    needs_library("MPFR", precise_library());
    remove(scratch_path("mandelbrot-1.png"));
    struct session session = session_start(SMALL "--view compass -i 9000 --save shown.txt");
    session_await(&session, "sharp");
    pty_type(&session.pty, "\033[C+");
    session_await(&session, "e36 ");
    session_await(&session, "sharp");
    pty_type(&session.pty, "s");
    session_await(&session, "saved mandelbrot-1.png");
    session_quit(&session);
    const struct job shown = job_from("%s", scratch_path("mandelbrot-1.png"));
    free(render_file(job_from("%s -s 18x24 -j 1", scratch_path("shown.txt")), &format_png).data);
    assert_string_equal(job_from("%s", scratch_path("image")).scene.fit.text, shown.scene.fit.text);
}

static void an_undecided_limit_is_told(void **state)
{
    struct session session = session_start(SMALL "--julia 0.25,0");
    session_await(&session, "is not proved inside");
    session_quit(&session);
}

static void a_palette_of_the_users_is_in_the_ring(void **state)
{
    const char *own = SMALL "-p #102030,#ffffff";
    char round[200] = "";
    size_t count = 0;
    for (; palette_at(count); count++)
        round[count] = 'p';
    memcpy(round + count, "pq", sizeof "pq");
    const char *const keys[] = {"pPq", "Ppq", "p+P-q", round};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        assert_contains(command_after(own, keys[i]), "#102030,#ffffff");
    assert_null(strstr(command_after(own, "pq"), "#102030"));
    assert_null(strstr(command_after(SMALL, round + 1), "palette"));
}

static void keys_tune_the_look_and_are_undone(void **state)
{
    static const struct {
        const char *start, *keys, *options;
    } CASES[] = {
        {"", "oooOddhrrq", "--color-offset 0.1 --color-density 1.6 --shade outline --rotate 30"},
        {"", "ODHRq",
         "--color-offset 0.95 --color-density 0.79 --shade outline,relief --rotate 345"},
        {"", "lq", "--shade relief --light-angle 165"},
        {"", "tttTiq", "--texture triangle --interior period"},
        {"--color-period 100", "dq", "--color-period 79"},
        {"--color-density 100", "dq", "--color-density 100"},
        {"--stretch 2,30", "rq", "--stretch 2,15 --rotate 15"},
        {"", "odtihlrpuuuuuuuuq", ""},
        {"", "dddoDDDOrRq", ""},
        {"", "JohJq", "--color-offset 0.05 --shade outline"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char start[100], expected[200];
        snprintf(start, sizeof start, SMALL "%s", CASES[i].start);
        snprintf(expected, sizeof expected, "mandelbrot " SMALL "%s", CASES[i].options);
        assert_same_view(command_after(start, CASES[i].keys), expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_move_zoom_and_undo),
        cmocka_unit_test(a_key_goes_to_the_julia_set_and_back),
        cmocka_unit_test(a_click_centres_and_the_wheel_keeps_its_point),
        cmocka_unit_test(the_command_gives_the_same_view),
        cmocka_unit_test(finding_is_as_on_the_command_line),
        cmocka_unit_test(finding_the_same_place_is_no_step),
        cmocka_unit_test(a_julia_set_is_searched_for_spirals),
        cmocka_unit_test(finding_looks_at_the_pointer),
        cmocka_unit_test(the_sharp_picture_is_the_ordinary_one),
        cmocka_unit_test(kitty_images_do_not_pile_up),
        cmocka_unit_test(iterm2_and_sixel_fill_the_same_cells),
        cmocka_unit_test(every_encoding_of_keys_and_the_mouse_is_read),
        cmocka_unit_test(no_part_of_a_sequence_is_taken_for_a_key),
        cmocka_unit_test(a_burst_of_reports_keeps_its_order),
        cmocka_unit_test(the_terminals_own_cell_size_wins),
        cmocka_unit_test(a_slow_terminal_is_sent_no_backlog),
        cmocka_unit_test(saving_keeps_the_view_and_replaces_nothing),
        cmocka_unit_test(a_key_interrupts_what_would_never_end),
        cmocka_unit_test(a_refused_move_is_told_and_not_made),
        cmocka_unit_test(it_follows_a_resize),
        cmocka_unit_test(what_is_saved_has_the_colours_that_were_shown),
        cmocka_unit_test(an_undecided_limit_is_told),
        cmocka_unit_test(a_palette_of_the_users_is_in_the_ring),
        cmocka_unit_test(keys_tune_the_look_and_are_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
