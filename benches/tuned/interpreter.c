/* A stack machine that counts the steps of Collatz sequences. */
#include "random.h"

enum { PUSH, LOAD, STORE, ADD, SUB, MUL, HALVE, AND, LESS, EQUAL, JUMP, UNLESS, DUP, DROP, HALT };
static int code[128], length;

static int emit(int op, int argument) {
    code[length++] = op;
    code[length++] = argument;
    return length - 1;
}

static void increment(int slot) {
    emit(LOAD, slot), emit(PUSH, 1), emit(ADD, 0), emit(STORE, slot);
}

static void compile(int limit) {
    int outer = length;
    increment(0);
    emit(LOAD, 0), emit(STORE, 1);
    int inner = length;
    emit(PUSH, 1), emit(LOAD, 1), emit(LESS, 0);
    int done = emit(UNLESS, 0);
    increment(2);
    emit(LOAD, 1), emit(DUP, 0), emit(PUSH, 1), emit(AND, 0);
    int even = emit(UNLESS, 0);
    emit(PUSH, 3), emit(MUL, 0), emit(PUSH, 1), emit(ADD, 0);
    code[even] = length;
    emit(HALVE, 0), emit(STORE, 1), emit(JUMP, inner);
    code[done] = length;
    emit(LOAD, 0), emit(PUSH, limit), emit(EQUAL, 0), emit(UNLESS, outer), emit(HALT, 0);
}

static long run(void) {
    long stack[32], slots[4] = {0}, *top = stack;
    for (int at = 0;;) {
        int op = code[at], argument = code[at + 1];
        at += 2;
        switch (op) {
        case PUSH: *++top = argument; break;
        case LOAD: *++top = slots[argument]; break;
        case STORE: slots[argument] = *top--; break;
        case ADD: top--, *top += top[1]; break;
        case SUB: top--, *top -= top[1]; break;
        case MUL: top--, *top *= top[1]; break;
        case HALVE: *top /= 2; break;
        case AND: top--, *top &= top[1]; break;
        case LESS: top--, *top = *top < top[1]; break;
        case EQUAL: top--, *top = *top == top[1]; break;
        case JUMP: at = argument; break;
        case UNLESS: if (!*top--) at = argument; break;
        case DUP: top++, *top = top[-1]; break;
        case DROP: top--; break;
        case HALT: return slots[2];
        default: abort();
        }
    }
}

int main(void) {
    compile(18000);
    printf("%ld\n", run());
}
