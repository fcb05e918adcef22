/* Each function has one innermost loop, unless its name starts with `no_`. */
typedef __SIZE_TYPE__ size;
void handle_error(int), on_failure(void), abort(void);

double sum(const double *a, size n) {
    double total = 0;
    for (size i = 0; i < n; i++) total += a[i];
    return total;
}

void nested(float *restrict out, const float *restrict a, size rows, size columns) {
    for (size i = 0; i < rows; i++)
        for (size j = 0; j < columns; j++) out[i * columns + j] = a[j] * 3;
}

void recurrence(volatile double *a, size n) {
    for (size i = 4; i < n; i++) a[i] = a[i - 4] * 3;
}

void calls(const int *a, size n) {
    for (size i = 0; i < n; i++) handle_error(a[i]), on_failure();
}

long checked(const long *a, const size *at, size n, size limit) {
    long total = 0;
    for (size i = 0; i < n; i++) {
        if (at[i] >= limit) abort();
        total += a[at[i]];
    }
    return total;
}

#define SWITCH(code) switch (code) { \
    case 0: x += 3; break; case 1: x *= x; break; case 2: x ^= x >> 7; break; case 3: x = 1000 / x; break; \
    case 4: x <<= 2; break; case 5: x = ~x; break; case 6: x -= y; break; case 7: x &= y; break; \
    case 8: x |= 77; break; case 9: x %= y; break; case 10: x *= y; break; case 11: x >>= y; break; }

long interpret(const unsigned char *code, size n, long x, long y) {
    for (size i = 0; i < n; i++) SWITCH(code[i])
    return x;
}

long no_loop_in_two_switches(int first, int second, long x, long y) {
    SWITCH(first)
    SWITCH(second)
    return x;
}

void no_loop_in_a_tail_call(int x) {
    if (x) on_failure();
}
