#include <stdio.h>
#include <string.h>

static unsigned crc(const char *text) {
    unsigned sum = ~0u;
    for (; *text; text++) {
        sum ^= (unsigned char)*text;
        for (int bit = 0; bit < 8; bit++) sum = sum >> 1 ^ (sum & 1 ? 0xedb88320u : 0);
    }
    return ~sum;
}

void sort(int *items, int count) {
    for (int i = 1; i < count; i++) {
        int item = items[i], j = i;
        for (; j > 0 && items[j - 1] > item; j--) items[j] = items[j - 1];
        items[j] = item;
    }
}

int distance(const char *a, const char *b) {
    int row[32], n = (int)strlen(b);
    for (int j = 0; j <= n; j++) row[j] = j;
    for (int i = 0; a[i]; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= n; j++) {
            int best = diagonal + (a[i] != b[j - 1]);
            diagonal = row[j];
            if (row[j] + 1 < best) best = row[j] + 1;
            row[j] = row[j - 1] + 1 < best ? row[j - 1] + 1 : best;
        }
    }
    return row[n];
}

int main(void) {
    int items[64];
    double mean = 0;
    for (int i = 0; i < 64; i++) items[i] = i * 37 % 101;
    sort(items, 64);
    for (int i = 0; i < 64; i++) mean += items[i] / 64.0;
    printf("%08x %d %d %.2f\n", crc("123456789"), distance("kitten", "sitting"), items[63], mean);
    return 0;
}
