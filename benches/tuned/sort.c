/* Quicksort, merge sort and heapsort of one list. */
#include "random.h"

enum { COUNT = 180000 };
static int lists[3][COUNT], spare[COUNT];

static void swap(int *a, int *b) {
    int kept = *a;
    *a = *b, *b = kept;
}

static void insertion(int *list, int count) {
    for (int next = 1; next < count; next++) {
        int value = list[next], at = next;
        for (; at && list[at - 1] > value; at--) list[at] = list[at - 1];
        list[at] = value;
    }
}

static void quick(int *list, int count) {
    while (count > 12) {
        int low = 0;
        swap(&list[count / 2], &list[count - 1]);
        for (int at = 0; at < count - 1; at++)
            if (list[at] < list[count - 1]) swap(&list[at], &list[low++]);
        swap(&list[low], &list[count - 1]);
        quick(list, low);
        list += low + 1, count -= low + 1;
    }
    insertion(list, count);
}

static void merge(int *list, int count) {
    if (count < 8) return insertion(list, count);
    int half = count / 2, left = 0, right = half, out = 0;
    merge(list, half), merge(list + half, count - half);
    while (left < half && right < count) spare[out++] = list[right] < list[left] ? list[right++] : list[left++];
    while (left < half) spare[out++] = list[left++];
    memcpy(list, spare, out * sizeof *list);
}

static void sink(int *list, int at, int count) {
    for (int child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && list[child + 1] > list[child]) child++;
        if (list[at] >= list[child]) break;
        swap(&list[at], &list[child]);
    }
}

static void heap(int *list, int count) {
    for (int at = count / 2; at--;) sink(list, at, count);
    while (--count) swap(list, list + count), sink(list, 0, count);
}

int main(void) {
    for (int at = 0; at < COUNT; at++) lists[0][at] = lists[1][at] = lists[2][at] = below(1 << 30);
    quick(lists[0], COUNT), merge(lists[1], COUNT), heap(lists[2], COUNT);
    unsigned sum = 0;
    for (int at = 0; at < COUNT; at++) sum = sum * 31 + lists[at % 3][at];
    printf("%u\n", sum);
}
