// Calls the loops for the timing harness, or with -DCOUNT, prints how many more iterations each
// long call has than a short one. `list.h` has `X(name, Out, In)` for each loop.

#include <stdio.h>
#include <x86intrin.h>

#include "loops.h"

// 8 KiB of the widest array, so that all three stay in the first-level cache.
#define ELEMENTS(Out, In) (8192 / (sizeof(Out) > sizeof(In) ? sizeof(Out) : sizeof(In)))

// A store and a load at the same place in two pages would look alike to the core.
static _Alignas(4096) char memory[3 * 32768];
#define A (void *)memory
#define B (void *)(memory + 32768 + 1024)
#define C (void *)(memory + 65536 + 2048)

static const char *filled;

#define FILL(In) \
    if (filled != #In) { \
        filled = #In; \
        for (u32 i = 0; i < 28672 / sizeof(In); i++) { \
            u32 first = 1 + i * 2654435761u % 255, second = 1 + i * 40503u % 251; \
            ((In *)B)[i] = (In)0.5 ? 1 + (first - 128.0) / 7919 : first; \
            ((In *)C)[i] = (In)0.5 ? 1 + (second - 128.0) / 7907 : second; \
        } \
    }

#define X(name, Out, In) \
    void name(long n, Out *, In *, In *); \
    static void call_##name(long repeats, long is_long) { \
        FILL(In) \
        while (repeats--) { \
            name(ELEMENTS(Out, In) / (is_long ? 1 : 2), A, B, C); \
            _mm_lfence(); \
        } \
    }
#include "list.h"
#undef X

void (*const functions[])(long, long) = {
#define X(name, Out, In) call_##name,
#include "list.h"
};

#ifdef COUNT
long iterations;

int main(void) {
    for (unsigned at = 0; at < sizeof functions / sizeof *functions; at++) {
        iterations = 0;
        functions[at](1, 0);
        iterations = -iterations;
        functions[at](1, 1);
        printf("%ld\n", iterations);
    }
}
#endif
