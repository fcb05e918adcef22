// Times the functions that `harness.rs` links it with. It reads their numbers from stdin.
//
//   probe:  only calls each.
//   sample: prints each number, the cycles that the canary took, and the cycles that the long
//           variant takes beyond the short one; five lines a function, the quietest of many.
//
// For a function that a signal ends, either prints its number, 0 and the signal.
// Each function runs in a process of its own, in which a page is mapped when it is first touched.

#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <x86intrin.h>

typedef void Function(long repeats, long is_long);
extern Function *const functions[];

enum { SECONDS = 5, MIN_TICKS = 6000, SAMPLES = 20, KEPT = 5, CLOCK_LOOPS = 32, CANARY_LOOPS = 48 };

// How many times longer than usual everything runs, for a clock with coarse steps.
static long stretch;

typedef struct { double canary, cycles; } Sample;

#define LOOP(count, body) \
    long left = repeats << is_long; \
    __asm__ volatile(".p2align 6; 1: .rept " #count "; " body "; .endr; dec %0; jnz 1b" : "+r"(left) : : "rax", "cc")

// Each add waits a cycle for the last. An immediate would not do: some cores fold those.
static void chain(long repeats, long is_long) { LOOP(64, "add %0, %%rax"); }

// As fast as the front end allows, which is half as fast while another thread shares the core.
static void canary(long repeats, long is_long) { LOOP(95, "nopl 0x10(%%rax)"); }

// A cycle or so for each repeat, to fall on every tick in turn.
static void spin(long repeats, long is_long) { LOOP(0, ""); }

__attribute__((noinline)) static double ticks(Function *function, long repeats, long is_long) {
    _mm_lfence();
    unsigned long long start = __rdtsc();
    _mm_lfence();
    function(repeats, is_long);
    _mm_lfence();
    return __rdtsc() - start;
}

// Intel's clock moves a tick or two at a time, and AMD's can stand for ten nanoseconds. Its step is
// then the widest gap among the lower readings for loops of growing length.
static long clock_step(void) {
    enum { READINGS = 1024 };
    char is_seen[READINGS] = {0};
    for (long at = 0; at < 4000; at++) {
        unsigned long long taken = ticks(spin, 1 + at % 400, 0);
        if (taken < READINGS) is_seen[taken] = 1;
    }
    long first = 0, step = 1;
    while (first < READINGS / 2 && !is_seen[first]) first++;
    for (long at = first + 1, last = first; at < first + 128; at++)
        if (is_seen[at]) step = at - last > step ? at - last : step, last = at;
    return step;
}

// A vector unit can fall asleep within microseconds.
static double warm_ticks(Function *function, long repeats, long is_long) {
    function(repeats / 2 + 1, is_long);
    return ticks(function, repeats, is_long);
}

static int by_canary(const void *a, const void *b) {
    double first = ((const Sample *)a)->canary, second = ((const Sample *)b)->canary;
    return (first > second) - (first < second);
}

static void sample(long number) {
    Function *function = functions[number];
    long repeats = 1, clocks = stretch * CLOCK_LOOPS, canaries = stretch * CANARY_LOOPS;
    for (int tries = 0; tries < 4; tries++)
        while (ticks(function, repeats, 1) < stretch * MIN_TICKS && repeats < 1 << 16) repeats += repeats / 2 + 1;

    Sample samples[SAMPLES];
    int count = 0;
    for (int at = 0; at < SAMPLES; at++) {
        // The clock is read beside the function, as wide instructions can slow it.
        double before = ticks(canary, canaries, 0), long_clock = ticks(chain, clocks, 1);
        double shorter = warm_ticks(function, repeats, 0), between = ticks(canary, canaries, 0);
        double longer = warm_ticks(function, repeats, 1);
        double short_clock = ticks(chain, clocks, 0), after = ticks(canary, canaries, 0);
        double cycle = (long_clock - short_clock) / (clocks * 64), slowest = before > after ? before : after;
        if (long_clock > 1.85 * short_clock && long_clock < 2.01 * short_clock)
            samples[count++] = (Sample){(between > slowest ? between : slowest) / cycle / (canaries * 96),
                                        (longer - shorter) / cycle / repeats};
    }
    qsort(samples, count, sizeof *samples, by_canary);
    for (int at = 0; at < count && at < KEPT; at++)
        printf("%ld %.5f %.4f\n", number, samples[at].canary, samples[at].cycles);
}

// Long enough that a loop which spoils its own pointers does so here.
static void probe(long number) {
    for (long round = 0; round < 4; round++) functions[number](64, round & 1);
}

enum { PAGE = 4096, MAX_PAGES = 64, TARGETS = 0x20004000 };

// Each word of a new page points at one of 64 lines in two other pages, so that whatever is loaded can
// serve as an address. Following any one word from line to line visits them all. The lines are the
// first two of every four, so that no byte is negative, and comparing one does not overflow.
static long target(long address) {
    long line = address / 256 % 32 * 2 + address / 64 % 2, word = address / 8 % 8;
    long next = (5 * line + 14 * word + 1) % 64;
    return TARGETS + next / 2 * 256 + next % 2 * 64;
}

static void map_page(int number, siginfo_t *fault, void *context) {
    static int pages;
    long *page = (long *)((long)fault->si_addr & -PAGE);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
    if (++pages > MAX_PAGES) raise(SIGXFSZ);
    if (page == NULL || mmap(page, PAGE, PROT_READ | PROT_WRITE, flags, -1, 0) != page) {
        signal(SIGSEGV, SIG_DFL);
        return;
    }
    for (long at = 0; at < PAGE / 8; at++) page[at] = target((long)&page[at]);
}

// Gives the signal that ended `job`, or 0.
static int in_child(void (*job)(long), long number) {
    static char stack[1 << 16];
    int status = 0;
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
        sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = map_page, .sa_flags = SA_SIGINFO | SA_ONSTACK}, NULL);
        alarm(SECONDS);
        job(number);
        fflush(stdout);
        _exit(0);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0) abort();
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

int main(int count, char **arguments) {
    // A fault leaves no core file, and a value that decays takes no slow path.
    prctl(PR_SET_DUMPABLE, 0);
    _mm_setcsr(_mm_getcsr() | 0x8040);
    void (*job)(long) = count > 1 && strcmp(arguments[1], "probe") == 0 ? probe : sample;
    if (job == sample) stretch = 1 + clock_step() / 8;
    for (long number; scanf("%ld", &number) == 1;) {
        int signal = in_child(job, number);
        if (signal != 0) printf("%ld 0 %d\n", number, signal);
    }
}
