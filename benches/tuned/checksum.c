/* A table-driven CRC, a sum of sums, and a block cipher's rounds, over one buffer. */
#include "random.h"

enum { SIZE = 1 << 16 };
static uint8_t buffer[SIZE];
static uint32_t table[256];

static uint32_t crc(const uint8_t *bytes, int size) {
    uint32_t rest = ~0u;
    while (size--) rest = table[(rest ^ *bytes++) & 255] ^ rest >> 8;
    return ~rest;
}

static uint32_t sums(const uint8_t *bytes, int size) {
    uint32_t low = 1, high = 0;
    for (int at = 0; at < size; at++) {
        low += bytes[at], high += low;
        if (at % 4096 == 4095) low %= 65521, high %= 65521;
    }
    return high << 16 | low;
}

static uint32_t rotate(uint32_t word, int bits) { return word << bits | word >> (32 - bits); }

static void quarter(uint32_t *state, int a, int b, int c, int d) {
    static const int bits[4] = {15, 11, 9, 6};
    for (int half = 0; half < 4; half += 2) {
        state[a] += state[b], state[d] = rotate(state[d] ^ state[a], bits[half]);
        state[c] += state[d], state[b] = rotate(state[b] ^ state[c], bits[half + 1]);
    }
}

static void scramble(uint8_t *bytes, int size, uint32_t key) {
    for (int block = 0; block < size; block += 64) {
        uint32_t state[16];
        for (int at = 0; at < 16; at++) state[at] = key * at + block;
        for (int round = 0; round < 20; round++)
            for (int at = 0, slant = round % 2; at < 4; at++)
                quarter(state, at, 4 + (at + slant) % 4, 8 + (at + 2 * slant) % 4, 12 + (at + 3 * slant) % 4);
        for (int at = 0; at < 64; at++) bytes[block + at] ^= state[at / 4] >> at % 4 * 8;
    }
}

int main(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t rest = byte;
        for (int bit = 0; bit < 8; bit++) rest = rest & 1 ? 0xedb88320 ^ rest >> 1 : rest >> 1;
        table[byte] = rest;
    }
    for (int at = 0; at < SIZE; at++) buffer[at] = below(256);
    uint32_t key = 1;
    for (int round = 0; round < 110; round++) scramble(buffer, SIZE, key), key = crc(buffer, SIZE) + sums(buffer, SIZE);
    printf("%u\n", key);
}
