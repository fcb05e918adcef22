// Compiled with -O2 -fno-tree-vectorize.

#include "loops.h"

// Streams.
LOOP(scalar_scale, f64, f64) { EACH a[i] = 3.5 * b[i]; }
LOOP(scalar_triad, f64, f64) { EACH a[i] = b[i] + 0.5 * c[i]; }
LOOP(scalar_distance, f32, f32) { EACH { f32 d = b[i] - c[i]; a[i] = d * d + b[i] * c[i]; } }

// Reductions.
LOOP(scalar_sum, f32, f32) { f32 s = 0; EACH s += b[i]; *a = s; }
LOOP(scalar_dot, f64, f64) { f64 s = 0; EACH s += b[i] * c[i]; *a = s; }
LOOP(scalar_maximum, i64, i64) { i64 m = 0; EACH m = b[i] > m ? b[i] : m; *a = m; }
LOOP(bit_count, u64, u64) { u64 s = 0; EACH s += __builtin_popcountll(b[i] ^ c[i]); *a = s; }
LOOP(running_variance, f64, f64) {
    f64 mean = 0, m2 = 0;
    EACH { f64 d = b[i] - mean; mean += d * 0.01; m2 += d * (b[i] - mean); }
    a[0] = mean, a[1] = m2;
}

// Stencils.
LOOP(scalar_blur, f64, f64) { EACH a[i] = 0.25 * (b[i] + 2 * b[i + 1] + b[i + 2]); }

// Recurrences, in registers and through memory.
LOOP(prefix_sum, i64, i64) { i64 s = 0; EACH a[i] = s += b[i]; }
LOOP(biquad, f32, f32) { f32 y1 = 0, y2 = 0; EACH { f32 y = b[i] + 0.5f * y1 - 0.25f * y2; y2 = y1; a[i] = y1 = y; } }
LOOP(logistic_map, f64, f64) { f64 x = 0.3; EACH a[i] = x = 3.7 * x * (1 - x); }
LOOP(congruential, u64, u64) { u64 x = *b; EACH a[i] = x = x * 6364136223846793005 + 1442695040888963407; }
LOOP(xorshift, u64, u64) { u64 x = *b; EACH { x ^= x << 13; x ^= x >> 7; x ^= x << 17; a[i] = x; } }
LOOP(stored_float, f64, f64) { volatile f64 *v = a; *v = 1; EACH v[i + 1] = v[i] * 0.5 + b[i]; }
LOOP(stored_integer, u64, u64) { volatile u64 *v = a; EACH v[i + 1] = v[i] * b[i] + 1; }
LOOP(lagged_float, f32, f32) { volatile f32 *v = a; v[0] = v[1] = 1; EACH v[i + 2] = (v[i] + b[i]) * 0.5f; }
LOOP(stored_total, i64, i64) { volatile i64 *v = a; EACH *v += b[i]; }
LOOP(table_walk, u32, u32) { u32 at = 0; EACH at = b[at]; *a = at; }

// Integers.
LOOP(string_hash, u32, u8) { u32 h = 5381; EACH h = h * 33 + b[i]; *a = h; }
LOOP(table_checksum, u32, u32) { u32 s = ~0u; EACH s = c[(s ^ b[i]) & 255] ^ s >> 8; *a = s; }
LOOP(rotate_mix, u64, u64) { u64 h = 1; EACH h = ((h << 5 | h >> 59) ^ b[i]) * 0x517cc1b727220a95; *a = h; }
LOOP(wide_product, u64, u64) { EACH { __uint128_t p = (__uint128_t)b[i] * c[i]; a[i] = (u64)p ^ (u64)(p >> 64); } }
LOOP(bit_length, u32, u32) { EACH a[i] = (32 - __builtin_clz(b[i])) + __builtin_ctz(c[i]); }
LOOP(spread_bits, u32, u32) {
    EACH { u32 x = b[i]; x = (x | x << 8) & 0xff00ff; x = (x | x << 4) & 0xf0f0f0f; x = (x | x << 2) & 0x33333333; a[i] = x; }
}

// Division and roots.
LOOP(quotient_u32, u32, u32) { EACH a[i] = (b[i] + 0x20000000) / c[i]; }
LOOP(remainder_u64, u64, u64) { EACH a[i] = (b[i] << 22) % c[i]; }
LOOP(remainder_chain, i32, i32) { i32 x = 1; EACH x = (x + 0x1234567) % b[i]; *a = x; }
LOOP(by_constant, u32, u32) { EACH a[i] = b[i] / 1000 + b[i] % 7; }
LOOP(continued_fraction, f64, f64) { f64 x = 1; EACH x = b[i] + c[i] / x; *a = x; }
LOOP(scalar_root, f64, f64) { EACH a[i] = __builtin_sqrt(b[i]); }

// Conversions.
LOOP(scalar_to_float, f64, i64) { EACH a[i] = b[i]; }
LOOP(scalar_truncate, i64, f64) { i64 s = 0; EACH s += (i64)(b[i] * 100); *a = s; }
LOOP(round_trip, i64, f64) { i64 x = 1000; EACH x = x * b[i] + 1; *a = x & 0xffff; }
