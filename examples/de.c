/* The differential evolution of my_de.py, as a program. It asks for a whole generation at a time.
 *
 *   cc -O2 -o de examples/de.c
 *   evolvebench compare exec:./de de --problem bbob:3
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIM = 200, SIZE = 20 };
static int dim;
static long budget, seed;
static double lower[MAX_DIM], upper[MAX_DIM];

/* The client: copy these three functions. */

static int next_run(void) {
    if (scanf(" run %d %ld %ld", &dim, &budget, &seed) != 3) return 0;
    for (int j = 0; j < 2 * dim; j++)
        if (scanf("%lf", j < dim ? &lower[j] : &upper[j - dim]) != 1) return 0;
    return 1;
}

/* Returns 0 if the run has to stop. */
static int evaluate(int count, double x[][MAX_DIM], double values[]) {
    printf("batch %d\n", count);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < dim; j++) printf("%.17g%c", x[i][j], j + 1 < dim ? ' ' : '\n');
    fflush(stdout);
    for (int i = 0; i < count; i++) {
        char word[32];
        if (scanf("%31s", word) != 1 || strcmp(word, "stop") == 0) return 0;
        values[i] = strtod(word, NULL);
    }
    return 1;
}

static void end_run(void) {
    puts("done");
    fflush(stdout);
}

/* The optimizer. */

static uint64_t state;

static double uniform(void) { /* SplitMix64 */
    uint64_t z = state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return ((z ^ z >> 31) >> 11) * 0x1p-53;
}

static int other_than(int i, int j, int k) {
    for (;;) {
        int drawn = uniform() * SIZE;
        if (drawn != i && drawn != j && drawn != k) return drawn;
    }
}

static void optimize(void) {
    static double x[SIZE][MAX_DIM], trials[SIZE][MAX_DIM], values[SIZE], trial_values[SIZE];
    state = seed;
    for (int i = 0; i < SIZE; i++)
        for (int j = 0; j < dim; j++) x[i][j] = lower[j] + uniform() * (upper[j] - lower[j]);
    if (!evaluate(SIZE, x, values)) return;
    for (long left = budget - SIZE; left > 0; left -= SIZE) {
        int count = left < SIZE ? left : SIZE;
        for (int i = 0; i < count; i++) {
            int a = other_than(i, i, i), b = other_than(i, a, a), c = other_than(i, a, b), sure = uniform() * dim;
            for (int j = 0; j < dim; j++) {
                double y = j == sure || uniform() < 0.9 ? x[a][j] + 0.5 * (x[b][j] - x[c][j]) : x[i][j];
                trials[i][j] = y < lower[j] ? lower[j] : y > upper[j] ? upper[j] : y;
            }
        }
        if (!evaluate(count, trials, trial_values)) return;
        for (int i = 0; i < count; i++)
            if (trial_values[i] <= values[i]) {
                values[i] = trial_values[i];
                memcpy(x[i], trials[i], dim * sizeof(double));
            }
    }
}

int main(void) {
    while (next_run()) {
        optimize();
        end_run();
    }
}
