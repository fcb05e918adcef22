// Each loop runs over `n` elements, a multiple of 64, so that it needs no remainder loop.
// The three arrays hold numbers near 1 if they are floating point, and 1 to 255 if not.

#include <stdint.h>

#define LOOP(name, Out, In)                                                                  \
    static inline void name##_body(long n, Out *restrict a, In *restrict b, In *restrict c); \
    void name(long n, Out *restrict a, In *restrict b, In *restrict c) {                     \
        name##_body(n & -64, a, b, c);                                                       \
    }                                                                                        \
    static inline void name##_body(long n, Out *restrict a, In *restrict b, In *restrict c)

#define EACH for (long i = 0; i < n; i++)

typedef float f32;
typedef double f64;
typedef uint8_t u8;
typedef int16_t i16;
typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;
