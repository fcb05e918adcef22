/* A sum, a jump table, and a chain through a global. */
double sum(const double *a, long n) {
    double s = 0;
    for (long i = 0; i < n; i++)
        s += a[i];
    return s;
}

long run(const unsigned char *p, long x) {
    for (;;) switch (*p++) {
        case 0: return x;
        case 1: x += 3; break;
        case 2: x *= 77; break;
        case 3: x ^= x >> 3; break;
        case 4: x -= p[1]; break;
        case 5: x <<= 2; break;
        case 6: x = ~x; break;
        case 7: x /= 9; break;
        case 8: x |= 5; break;
        case 9: x &= 1234; break;
        case 10: x += p[3]; break;
        default: __builtin_trap();
    }
}

__attribute__((visibility("hidden"))) volatile int state;

void stir(int n) {
    for (int i = 0; i < n; i++)
        state = state * 77 + i;
}
