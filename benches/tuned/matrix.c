/* Solves a dense system by elimination, after a product that makes it regular. */
#include "random.h"

enum { N = 200 };
static double a[N][N], b[N][N], right[N], solution[N];

static double magnitude(double value) { return value < 0 ? -value : value; }

static void square(int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = i == j;
            for (int k = 0; k < n; k++) sum += a[i][k] * a[j][k];
            b[i][j] = sum;
        }
}

static void exchange(double *x, double *y, int n) {
    for (int at = 0; at < n; at++) {
        double kept = x[at];
        x[at] = y[at], y[at] = kept;
    }
}

static void eliminate(int n) {
    for (int column = 0; column < n; column++) {
        int pivot = column;
        for (int row = column + 1; row < n; row++)
            if (magnitude(b[row][column]) > magnitude(b[pivot][column])) pivot = row;
        exchange(b[column], b[pivot], n), exchange(right + column, right + pivot, 1);
        for (int row = column + 1; row < n; row++) {
            double factor = b[row][column] / b[column][column];
            for (int at = column; at < n; at++) b[row][at] -= factor * b[column][at];
            right[row] -= factor * right[column];
        }
    }
}

static void substitute(int n) {
    for (int row = n; row--;) {
        double rest = right[row];
        for (int at = row + 1; at < n; at++) rest -= b[row][at] * solution[at];
        solution[row] = rest / b[row][row];
    }
}

int main(int count, char **words) {
    int n = count > 1 ? atoi(words[1]) % N : N;
    double sum = 0;
    for (int round = 0; round < 12; round++) {
        for (int i = 0; i < n; i++) {
            right[i] = below(100);
            for (int j = 0; j < n; j++) a[i][j] = below(2001) / 1000.0 - 1;
        }
        square(n), eliminate(n), substitute(n);
        for (int i = 0; i < n; i++) sum += solution[i];
    }
    printf("%.4f\n", sum);
}
