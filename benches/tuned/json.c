/* Writes a random JSON document, and reads it by recursive descent. */
#include "random.h"

static char document[1 << 23], *end = document;
static const char *next;
static uint64_t sum;

static void put(const char *text) { while (*text) *end++ = *text++; }

static void write_string(void) {
    put("\"");
    for (int left = 2 + below(12); left--;) below(20) ? *end++ = 'a' + below(26) : (put("\\n"), 0);
    put("\"");
}

static void write_value(int depth) {
    int kind = depth > 7 ? below(3) : depth < 3 ? 3 + below(2) : below(5);
    if (kind == 0) return write_string();
    if (kind == 1) return put(below(2) ? "true" : "null");
    if (kind == 2) return (void)(end += sprintf(end, "%d", (int)below(2000000) - 1000000));
    put(kind == 3 ? "[" : "{");
    for (int left = 4 + below(6); left--; put(left ? ", " : "")) {
        if (kind == 4) write_string(), put(": ");
        write_value(depth + 1);
    }
    put(kind == 3 ? "]" : "}");
}

static int takes(char wanted) {
    while (*next == ' ' || *next == '\n' || *next == '\t') next++;
    return *next == wanted && next++;
}

static void expect(char wanted) {
    if (!takes(wanted)) fprintf(stderr, "no %c at %td\n", wanted, next - document), exit(1);
}

static void read_string(void) {
    for (; *next != '"'; next++) sum = sum * 33 + (*next != '\\' ? *next : *++next == 'n' ? '\n' : *next);
    next++;
}

static void read_value(void) {
    if (takes('"')) {
        read_string();
    } else if (takes('[')) {
        do read_value(); while (takes(','));
        expect(']');
    } else if (takes('{')) {
        do expect('"'), read_string(), expect(':'), read_value(); while (takes(','));
        expect('}');
    } else if (!strncmp(next, "true", 4) || !strncmp(next, "null", 4)) {
        sum += *next, next += 4;
    } else {
        long sign = takes('-') ? -1 : 1, number = 0;
        while (*next >= '0' && *next <= '9') number = number * 10 + *next++ - '0';
        sum += sign * number;
    }
}

int main(void) {
    write_value(0);
    for (long read = 0; read < 24000000; read += end - document) next = document, read_value();
    printf("%llu\n", (unsigned long long)sum);
}
