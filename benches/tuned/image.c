/* Blurs a picture, finds its edges, takes medians, and stretches its histogram. */
#include "random.h"

enum { WIDTH = 400, HEIGHT = 300 };
typedef uint8_t Picture[HEIGHT][WIDTH];
static Picture picture, blurred, edged;

static int clamp(int value) { return value < 0 ? 0 : value > 255 ? 255 : value; }

static void convolve(Picture to, Picture from, const int weights[3][3], int divisor) {
    for (int y = 1; y < HEIGHT - 1; y++)
        for (int x = 1; x < WIDTH - 1; x++) {
            int sum = 0;
            for (int down = 0; down < 3; down++)
                for (int across = 0; across < 3; across++) sum += weights[down][across] * from[y + down - 1][x + across - 1];
            to[y][x] = clamp(sum / divisor);
        }
}

static void median(Picture to, Picture from) {
    for (int y = 1; y < HEIGHT - 1; y++)
        for (int x = 1; x < WIDTH - 1; x++) {
            int cross[5] = {from[y][x], from[y - 1][x], from[y + 1][x], from[y][x - 1], from[y][x + 1]};
            for (int i = 0; i < 3; i++)
                for (int j = i + 1; j < 5; j++)
                    if (cross[j] < cross[i]) {
                        int kept = cross[i];
                        cross[i] = cross[j], cross[j] = kept;
                    }
            to[y][x] = cross[2];
        }
}

static unsigned stretch(Picture own) {
    unsigned counts[256] = {0}, sum = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) counts[own[y][x]]++;
    for (int shade = 1; shade < 256; shade++) counts[shade] += counts[shade - 1];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) sum += own[y][x] = counts[own[y][x]] * 255 / (WIDTH * HEIGHT);
    return sum;
}

int main(void) {
    static const int blur[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}}, edge[3][3] = {{0, -1, 0}, {-1, 5, -1}, {0, -1, 0}};
    unsigned sum = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) picture[y][x] = (x * y / 64 + below(60)) % 256;
    for (int round = 0; round < 18; round++) {
        convolve(blurred, picture, blur, 16), convolve(edged, blurred, edge, 1), median(picture, edged);
        sum = sum * 31 + stretch(picture);
    }
    printf("%u\n", sum);
}
