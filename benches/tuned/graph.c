/* Shortest paths with a binary heap, and components by union and find. */
#include "random.h"

enum { NODES = 12000, EDGES = 6 * NODES };
static struct { int to, weight, next; } edges[EDGES + 1];
static struct entry { int distance, node; } queue[EDGES];
static int first[NODES], distances[NODES], parents[NODES], queued;

static void push(struct entry entry) {
    int at = queued++;
    for (; at && queue[(at - 1) / 2].distance > entry.distance; at = (at - 1) / 2) queue[at] = queue[(at - 1) / 2];
    queue[at] = entry;
}

static struct entry pop(void) {
    struct entry top = queue[0], last = queue[--queued];
    int at = 0;
    for (int child; (child = 2 * at + 1) < queued; at = child) {
        if (child + 1 < queued && queue[child + 1].distance < queue[child].distance) child++;
        if (queue[child].distance >= last.distance) break;
        queue[at] = queue[child];
    }
    queue[at] = last;
    return top;
}

static long reach(int source) {
    long sum = 0;
    for (int node = 0; node < NODES; node++) distances[node] = 1 << 30;
    for (push((struct entry){distances[source] = 0, source}); queued;) {
        struct entry near = pop();
        if (near.distance > distances[near.node]) continue;
        sum += near.distance;
        for (int edge = first[near.node]; edge; edge = edges[edge].next) {
            int to = edges[edge].to, distance = near.distance + edges[edge].weight;
            if (distance < distances[to]) push((struct entry){distances[to] = distance, to});
        }
    }
    return sum;
}

static int root(int node) { return parents[node] == node ? node : (parents[node] = root(parents[node])); }

static int components(int heaviest) {
    int count = NODES;
    for (int node = 0; node < NODES; node++) parents[node] = node;
    for (int node = 0; node < NODES; node++)
        for (int edge = first[node]; edge; edge = edges[edge].next) {
            if (edges[edge].weight > heaviest) continue;
            int ours = root(node), theirs = root(edges[edge].to);
            if (ours != theirs) parents[ours] = theirs, count--;
        }
    return count;
}

int main(void) {
    for (int edge = 1; edge <= EDGES; edge++) {
        int from = below(NODES);
        edges[edge].to = below(NODES), edges[edge].weight = 1 + below(100), edges[edge].next = first[from];
        first[from] = edge;
    }
    long sum = 0;
    for (int round = 0; round < 16; round++) sum += reach(below(NODES)) + components(round);
    printf("%ld\n", sum);
}
