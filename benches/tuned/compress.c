/* LZSS with hash chains, there and back. */
#include "random.h"

enum { SIZE = 900000, WINDOW = 4096, LONGEST = 18 };
static uint8_t text[SIZE + LONGEST], packed[2 * SIZE], unpacked[SIZE + LONGEST];
static int heads[8192], earlier[WINDOW];

static void remember(int at) {
    int *head = &heads[(text[at] * 961 + text[at + 1] * 31 + text[at + 2]) % 8192];
    earlier[at % WINDOW] = *head;
    *head = at;
}

static int longest(int at, int *distance) {
    int best = 0, from = earlier[at % WINDOW];
    for (int tries = 12; tries && from > 0 && at - from < WINDOW; tries--, from = earlier[from % WINDOW]) {
        int same = 0;
        while (same < LONGEST && text[from + same] == text[at + same]) same++;
        if (same > best) best = same, *distance = at - from;
    }
    return best;
}

static int pack(void) {
    int out = 0, kinds = 0, distance = 0;
    for (int at = 0, item = 0; at < SIZE; item++) {
        if (item % 8 == 0) packed[kinds = out++] = 0;
        remember(at);
        int same = longest(at, &distance);
        if (same < 3) {
            packed[out++] = text[at++];
            continue;
        }
        packed[kinds] |= 1 << item % 8;
        packed[out++] = distance >> 4;
        packed[out++] = distance << 4 | (same - 3);
        for (at++; --same; at++) if (at < SIZE) remember(at);
    }
    return out;
}

static void unpack(int size) {
    for (int in = 0, at = 0; in < size;)
        for (int kinds = packed[in++] | 256; kinds > 1 && in < size; kinds >>= 1) {
            if (!(kinds & 1)) {
                unpacked[at++] = packed[in++];
                continue;
            }
            int distance = packed[in] << 4 | packed[in + 1] >> 4;
            for (int left = (packed[in + 1] & 15) + 3; left--; at++) unpacked[at] = unpacked[at - distance];
            in += 2;
        }
}

int main(void) {
    static char words[300][10];
    for (int word = 0; word < 300; word++)
        for (int letter = 2 + below(7); letter--;) words[word][letter] = 'a' + below(1 + below(26));
    for (int at = 0; at < SIZE - 10; text[at++] = ' ')
        for (const char *letter = words[below(1 + below(300))]; *letter;) text[at++] = *letter++;
    int size = 0;
    for (int round = 0; round < 3; round++) {
        memset(heads, 0, sizeof heads);
        unpack(size = pack());
    }
    printf("%d %d\n", size, !memcmp(text, unpacked, SIZE));
}
