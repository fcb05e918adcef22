// Compiled with -O3 -ffast-math.

#include "loops.h"

// Streams.
LOOP(daxpy, f64, f64) { EACH a[i] = c[i] + 1.5 * b[i]; }
LOOP(clamp, f32, f32) { EACH a[i] = b[i] < 0.5f ? 0.5f : b[i] > 1.5f ? 1.5f : b[i]; }
LOOP(polynomial, f32, f32) { EACH { f32 x = b[i]; a[i] = 1 + x * (2 + x * (3 + x * (4 + x * (5 + x * (6 + x * 7))))); } }
LOOP(select_larger, i32, i32) { EACH a[i] = b[i] > c[i] ? b[i] - c[i] : b[i] + 3; }

// Reductions.
LOOP(vector_sum, f64, f64) { f64 s = 0; EACH s += b[i]; *a = s; }
LOOP(norm, f32, f32) { f32 s = 0; EACH s += (b[i] - c[i]) * (b[i] - c[i]); *a = s; }
LOOP(byte_distance, i32, u8) { i32 s = 0; EACH s += __builtin_abs(b[i] - c[i]); *a = s; }
LOOP(short_dot, i32, i16) { i32 s = 0; EACH s += b[i] * c[i]; *a = s; }
LOOP(integer_product, u32, u32) { u32 p = 1; EACH p *= b[i] | 1; *a = p; }

// Stencils.
LOOP(five_points, f64, f64) { EACH a[i] = 0.2 * (b[i] + b[i + 8] + b[i + 16] + c[i] + c[i + 16]); }
LOOP(fir, f32, f32) { EACH a[i] = 0.1f * b[i] + 0.4f * b[i + 1] + 0.3f * b[i + 2] + 0.2f * b[i + 3]; }

// Integers.
LOOP(finalise_hash, u32, u32) { EACH { u32 x = b[i]; x = (x ^ x >> 16) * 0x7feb352d; x = (x ^ x >> 15) * 0x846ca68b; a[i] = x ^ x >> 16; } }
LOOP(long_product, u64, u64) { EACH a[i] = b[i] * c[i]; }
LOOP(alpha_blend, u8, u8) { EACH a[i] = (b[i] * 77 + c[i] * 179) >> 8; }

// Division and roots.
LOOP(vector_quotient, f64, f64) { EACH a[i] = b[i] / c[i]; }
LOOP(vector_hypot, f64, f64) { EACH a[i] = __builtin_sqrt(b[i] * b[i] + c[i] * c[i]); }
LOOP(inverse_root, f32, f32) { EACH a[i] = 1 / __builtin_sqrtf(b[i]); }

// Conversions.
LOOP(widen, f64, f32) { EACH a[i] = (f64)b[i] + c[i]; }
LOOP(narrow, i32, f64) { EACH a[i] = b[i] * 1000; }
LOOP(bytes_to_float, f32, u8) { EACH a[i] = b[i] * (1.0f / 255); }

// Shuffles.
LOOP(reverse, i32, i32) { EACH a[i] = b[n - 1 - i]; }
LOOP(interleave, f32, f32) { for (long i = 0; i < n / 2; i++) { a[2 * i] = b[i]; a[2 * i + 1] = c[i]; } }
LOOP(pair_sums, f32, f32) { for (long i = 0; i < n / 2; i++) a[i] = b[2 * i] + b[2 * i + 1]; }
LOOP(complex_product, f32, f32) {
    for (long i = 0; i < n / 2; i++) {
        a[2 * i] = b[2 * i] * c[2 * i] - b[2 * i + 1] * c[2 * i + 1];
        a[2 * i + 1] = b[2 * i] * c[2 * i + 1] + b[2 * i + 1] * c[2 * i];
    }
}
LOOP(byte_swap, u32, u32) { EACH a[i] = __builtin_bswap32(b[i]); }
LOOP(grey, u8, u8) { for (long i = 0; i < n / 2; i++) a[i] = (b[3 * i] + 2 * b[3 * i + 1] + b[3 * i + 2]) / 4; }
