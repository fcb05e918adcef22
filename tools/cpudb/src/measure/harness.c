// Times the functions that `harness.rs` links it with. It reads their numbers from stdin.
//
//   probe:  prints each number, and the signal that calling it raised, or 0.
//   sample: prints each number, the cycles that the canary took, and the cycles that the long
//           variant takes beyond the short one; five lines a function, the quietest of many.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

static void probe(long number) {
    int status = 0;
    pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS);
        functions[number](64, 1);
        _exit(0);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0) abort();
    printf("%ld %d\n", number, WIFSIGNALED(status) ? WTERMSIG(status) : 0);
}

int main(int count, char **arguments) {
    // A fault leaves no core file, and a value that decays takes no slow path.
    prctl(PR_SET_DUMPABLE, 0);
    _mm_setcsr(_mm_getcsr() | 0x8040);
    void (*job)(long) = count > 1 && strcmp(arguments[1], "probe") == 0 ? probe : sample;
    if (job == sample) stretch = 1 + clock_step() / 8;
    for (long number; scanf("%ld", &number) == 1;) {
        alarm(2 * SECONDS);
        job(number);
    }
}
