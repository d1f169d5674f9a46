/* Jobs that are killed go on from their parts. Each runs in a child, which is slowed down by
 * sleeps. This process starts no team of threads, since a child could not use it. */
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "job/part/part.h"
#include "support/support.h"

static const char LONG_JOB_SECONDS[] = "MANDELBROT_TEST_LONG_JOB_SECONDS";
static const char STILL[] = "-c -0.7436,0.1318 -z 300 -s 96x1500 -i 60";
static const char VIDEO[] = "-c -0.7436,0.1318 -z 30 -s 48x28 -i 60 --frames 30";

/* What is to happen to a run, and what became of it. */
struct run {
    struct job job;
    double kill_at;      /* the share of the work after which it is killed; 0 for never */
    int microseconds;    /* after that */
    bool waits_for_part; /* before that, until it holds some of the work */
    bool stops_instead;  /* with SIGSTOP */
    rlim_t largest_file; /* likewise from then on, unless it is 0 */
    bool ok, is_doomed;
    struct error error;
    struct job_stats stats;
    char warning[NOTICE_SIZE];
};

static struct run *run; /* shared with the child */
static char output[256], part[256 + 8];

/* Without /proc, temporary files have names, as they do on NFS. */
static bool hides_proc;

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*) */
int __real_access(const char *path, int mode);
int __wrap_access(const char *path, int mode)
{
    return hides_proc && strncmp(path, "/proc/", 6) == 0 ? -1 : __real_access(path, mode);
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */

static void interfere(void *context, const char *task, double share)
{
    if (run->kill_at == 0 || strcmp(task, "rendering") != 0)
        return;
    usleep(500);
    if (share < run->kill_at || run->is_doomed)
        return;
    run->is_doomed = true;
    for (int tries = 0; run->waits_for_part && job_kept_share(&run->job) == 0; tries++) {
        if (tries > 20000)
            _exit(EXIT_FAILURE);
        usleep(1000);
    }
    if (run->largest_file)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){run->largest_file, run->largest_file});
    else if (run->microseconds) /* with no handler, this is as sudden as SIGKILL */
        ualarm((useconds_t)run->microseconds, 0);
    else
        raise(run->stops_instead ? SIGSTOP : SIGKILL);
}

static void note_warning(void *context, const char *text)
{
    snprintf(run->warning, sizeof run->warning, "%s", text);
}

/* Returns once the child has ended or stopped. */
static pid_t attempt(struct run plan)
{
    *run = plan;
    run->job.keeps_part = true;
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        const struct control control = {.report = interfere, .warn = note_warning};
        signal(SIGXFSZ, SIG_IGN);
        run->ok = job_run(&run->job, &control, &run->stats, &run->error);
        _exit(EXIT_SUCCESS);
    }
    int status;
    assert_int_equal(waitpid(child, &status, WUNTRACED), child);
    assert_true(status == 0 || WIFSTOPPED(status) || WTERMSIG(status) == SIGKILL ||
                WTERMSIG(status) == SIGALRM);
    return child;
}

static void leave_part(struct job job)
{
    attempt((struct run){.job = job, .kill_at = 0.5, .waits_for_part = true});
    assert_false(run->ok);
    assert_true(job_kept_share(&job) > 0);
}

static struct job job_to(const char *format, const char *view, const char *more)
{
    mkdir(scratch_path("parts"), 0777);
    unlink(output);
    snprintf(output, sizeof output, "%s/a.%s", scratch_path("parts"), format);
    snprintf(part, sizeof part, "%s.part", output);
    return job_from("%s -j 1 %s -o %s", view, more, output);
}

static size_t files_in_folder(void)
{
    DIR *folder = opendir(scratch_path("parts"));
    size_t count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count - 2;
}

static bool output_is(const void *bytes, size_t length)
{
    const struct bytes file = read_file(output);
    const bool is_same = file.length == length && memcmp(file.data, bytes, length) == 0;
    free(file.data);
    return is_same;
}

static void finish(struct job job)
{
    attempt((struct run){.job = job});
    if (!run->ok)
        fail_msg("%s", run->error.message);
    assert_int_equal(files_in_folder(), 1);
}

static void finish_as_one_run_would(struct job job)
{
    finish(job);
    job.method.threads = 1;
    const struct bytes expected = render_file(job, job.format);
    assert_true(output_is(expected.data, expected.length));
    free(expected.data);
}

static bool has_gone_on(void)
{
    return run->stats.kept_share > 0 || run->stats.frames_kept > 0;
}

/* The byte is given as a share of the work in the part, or from the part's end if negative. */
static void spoil_byte(double where)
{
    const int descriptor = open(part, O_RDWR);
    struct ledger ledger = ledger_empty();
    ledger_read(&ledger, descriptor);
    const off_t offset = where < 0 ? lseek(descriptor, 0, SEEK_END) + (off_t)where
                                   : (off_t)(where * (double)ledger_last(&ledger).length);
    uint8_t byte = 0;
    if (pread(descriptor, &byte, 1, offset) == 1)
        assert_int_equal(pwrite(descriptor, &(uint8_t){byte ^ 0x10}, 1, offset), 1);
    ledger_free(&ledger);
    close(descriptor);
}

static void damage_at_random(void)
{
    struct stat status;
    const int kind = random_below(8);
    const double share = random_between(0, 1);
    if (stat(part, &status) != 0)
        return;
    if (kind == 0)
        assert_int_equal(truncate(part, (off_t)(share * (double)status.st_size)), 0);
    else if (kind == 1)
        spoil_byte(-1 - 500 * share);
    else if (kind < 4)
        spoil_byte(share);
}

static void kill_at_random(struct job job, int times)
{
    const struct bytes expected = render_file(job, job.format);
    write_file(output, "old", 3);
    for (int i = 0; i < times; i++) {
        const double share = random_between(0.01, 1);
        job.method.threads = 1 + random_below(2);
        attempt((struct run){.job = job,
                             .kill_at = share,
                             .waits_for_part = job.method.threads == 1 && share > 0.3,
                             .microseconds = 1 + random_below(4000)});
        assert_string_equal(run->error.message, "");
        assert_true(output_is("old", 3) || output_is(expected.data, expected.length));
        damage_at_random();
    }
    finish(job);
    assert_true(output_is(expected.data, expected.length));
    free(expected.data);
}

static const char *const STILL_FORMATS[] = {"png", "ppm", "bmp", "npy",
#ifndef WITHOUT_JPEG
                                            "jpg",
#endif
#ifndef WITHOUT_OPENEXR
                                            "exr"
#endif
};

static void every_still_goes_on_with_other_threads(void **state)
{
    for (size_t i = 0; i < COUNT_OF(STILL_FORMATS); i++) {
        struct job job = job_to(STILL_FORMATS[i], STILL, i % 2 ? "-a 2 -W 48" : "");
        leave_part(job);
        job.method.threads = 3;
        finish_as_one_run_would(job);
        assert_true(has_gone_on());
        assert_string_equal(run->warning, "");
    }
}

static void a_still_survives_random_kills_and_damage(void **state)
{
    for (size_t i = 0; i < COUNT_OF(STILL_FORMATS); i++)
        kill_at_random(job_to(STILL_FORMATS[i], STILL, ""), 8);
}

static void hidden_files_of_killed_runs_are_removed(void **state)
{
    const struct job job = job_to("png", STILL, "");
    hides_proc = true;
    setenv(LONG_JOB_SECONDS, "1000", 1);
    for (int i = 0; i < 2; i++) {
        attempt((struct run){.job = job, .kill_at = 0.5});
        assert_int_equal(files_in_folder(), 1);
    }
    setenv(LONG_JOB_SECONDS, "0.001", 1);
    leave_part(job);
    assert_int_equal(files_in_folder(), 1);
    kill_at_random(job, 8);
    hides_proc = false;
}

static void a_video_survives_random_kills_and_damage(void **state)
{
    const struct job job = job_to("y4m", VIDEO, "--frame-range 3-29 --pace auto");
    leave_part(job);
    finish_as_one_run_would(job);
    assert_true(has_gone_on());
    kill_at_random(job, 16);
}

static void a_deep_video_goes_on_without_its_surveys(void **state)
{
#ifdef WITHOUT_MPFR
    needs_library("MPFR", false);
#endif
    const struct job job = job_to("y4m", "-c 0,1 -z 1e20 --zoom-from 1e19 -s 16x10", "--frames 8");
    leave_part(job);
    finish_as_one_run_would(job);
    assert_true(has_gone_on());
}

static void the_limit_and_the_colours_come_from_the_part(void **state)
{
    const struct job job = job_to("png", STILL, "-i auto");
    struct job other = job_from("%s -j 1 -i 77", STILL);
    other = job_copy(&other);
    assert_true(job_settle(&other, &(struct control){0}, &(struct limit_search){0}, &run->error));
    leave_part(job);

    const int descriptor = open(part, O_RDWR);
    struct ledger ledger = ledger_empty();
    assert_true(ledger_read(&ledger, descriptor));
    assert_true(ledger.settled->limit > 77);
    assert_true(strlen(ledger.settled->fit) > 0);
    assert_string_not_equal(ledger.settled->fit, other.scene.fit.text);
    ledger.checkpoints.length = 0;
    ledger.settled->limit = 77;
    ledger.settled =
        reallocate(ledger.settled, sizeof *ledger.settled + strlen(other.scene.fit.text) + 1);
    memcpy(ledger.settled->fit, other.scene.fit.text, strlen(other.scene.fit.text) + 1);
    assert_true(ledger_write(&ledger, ledger_next_place(&ledger, 1 << 22), descriptor));
    close(descriptor);

    finish(job);
    other.scene.is_limit_automatic = true;
    const struct bytes expected = render_file(other, &format_png);
    assert_true(output_is(expected.data, expected.length));
    free(expected.data);
    ledger_free(&ledger);
    job_free(&other);
}

static void a_lost_end_costs_nothing_and_a_bad_byte_is_found(void **state)
{
    const struct job job = job_to("ppm", STILL, "");
    struct stat status;
    leave_part(job);
    stat(part, &status);
    assert_int_equal(truncate(part, status.st_size - 100), 0);
    finish_as_one_run_would(job);
    assert_true(has_gone_on());

    leave_part(job);
    spoil_byte(0.9999);
    finish_as_one_run_would(job);
    assert_contains(run->warning, "is damaged");
}

static void a_part_for_other_bytes_is_replaced(void **state)
{
    static const char *const CHANGES[] = {"-p ember", "--compression small", "--kernel naive"};
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        leave_part(job_to("png", STILL, ""));
        finish_as_one_run_would(job_to("png", STILL, CHANGES[i]));
        assert_contains(run->warning, "another recipe");
    }
    struct job job = job_to("npy", STILL, "--data smooth");
    leave_part(job);
    job.data = CONTENT_COUNT;
    finish_as_one_run_would(job);

    struct job_describer older = *job.describer;
    older.version = "0.0.1";
    struct job old_job = job;
    old_job.describer = &older;
    leave_part(old_job);
    leave_part(job);
    assert_contains(run->warning, "another version");
    finish_as_one_run_would(job);
}

static pid_t stop_half_way(struct job job)
{
    return attempt(
        (struct run){.job = job, .kill_at = 0.5, .waits_for_part = true, .stops_instead = true});
}

static void a_second_run_keeps_off(void **state)
{
    const struct job job = job_to("png", STILL, "");
    const pid_t first = stop_half_way(job);
    attempt((struct run){.job = job});
    kill(first, SIGKILL);
    waitpid(first, NULL, 0);
    assert_false(run->ok);
    assert_contains(run->error.message, "another run is writing");
    finish_as_one_run_would(job);
    assert_true(has_gone_on());
}

static void let_finish(pid_t child)
{
    kill(child, SIGCONT);
    assert_int_equal(waitpid(child, NULL, 0), child);
}

static void only_its_own_part_becomes_the_output(void **state)
{
    const struct job job = job_to("png", STILL, "");
    const struct bytes expected = render_file(job, job.format);
    const pid_t child = stop_half_way(job);
    unlink(part);
    write_file(part, "other", 5);
    let_finish(child);
    assert_true(run->ok && output_is(expected.data, expected.length));
    assert_int_equal(unlink(part), 0);
    assert_int_equal(files_in_folder(), 1);
    free(expected.data);
}

static void a_failed_rename_leaves_the_part(void **state)
{
    const struct job job = job_to("png", STILL, "");
    const pid_t child = stop_half_way(job);
    mkdir(output, 0777);
    let_finish(child);
    assert_false(run->ok);
    rmdir(output);
    finish_as_one_run_would(job);
    assert_true(has_gone_on());
}

static void a_preview_spares_hours_of_work(void **state)
{
    const struct job job = job_to("png", STILL, "");
    leave_part(job);
    const int descriptor = open(part, O_RDWR);
    struct ledger ledger = ledger_empty();
    assert_true(ledger_read(&ledger, descriptor));
    ((struct checkpoint *)ledger.checkpoints.items)[ledger.checkpoints.length - 1].seconds = 36000;
    assert_true(ledger_write(&ledger, ledger_next_place(&ledger, 1 << 22), descriptor));
    ledger_free(&ledger);
    close(descriptor);

    setenv(LONG_JOB_SECONDS, "1000", 1);
    attempt((struct run){.job = job_to("png", STILL, "-s 8x8")});
    setenv(LONG_JOB_SECONDS, "0.001", 1);
    assert_contains(run->warning, "will be replaced if");
    finish_as_one_run_would(job);
    assert_true(has_gone_on());
}

static void a_full_disk_leaves_the_part(void **state)
{
    const struct job job = job_to("ppm", STILL, "");
    attempt(
        (struct run){.job = job, .kill_at = 0.5, .waits_for_part = true, .largest_file = 300000});
    assert_false(run->ok);
    assert_contains(run->error.message, "cannot write");
    finish_as_one_run_would(job);
    assert_true(has_gone_on());
}

static void a_linked_output_is_written_through(void **state)
{
    const struct job job = job_to("png", STILL, "");
    write_file(output, "old", 3);
    assert_int_equal(link(output, scratch_path("link")), 0);
    leave_part(job);
    finish_as_one_run_would(job);
    assert_true(has_gone_on());
    struct stat status;
    stat(output, &status);
    assert_int_equal(status.st_nlink, 2);
}

int main(void)
{
    setenv(LONG_JOB_SECONDS, "0.001", 1);
    run = mmap(NULL, sizeof *run, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_still_goes_on_with_other_threads),
        cmocka_unit_test(a_still_survives_random_kills_and_damage),
        cmocka_unit_test(hidden_files_of_killed_runs_are_removed),
        cmocka_unit_test(a_video_survives_random_kills_and_damage),
        cmocka_unit_test(a_deep_video_goes_on_without_its_surveys),
        cmocka_unit_test(the_limit_and_the_colours_come_from_the_part),
        cmocka_unit_test(a_lost_end_costs_nothing_and_a_bad_byte_is_found),
        cmocka_unit_test(a_part_for_other_bytes_is_replaced),
        cmocka_unit_test(a_second_run_keeps_off),
        cmocka_unit_test(only_its_own_part_becomes_the_output),
        cmocka_unit_test(a_failed_rename_leaves_the_part),
        cmocka_unit_test(a_preview_spares_hours_of_work),
        cmocka_unit_test(a_full_disk_leaves_the_part),
        cmocka_unit_test(a_linked_output_is_written_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
