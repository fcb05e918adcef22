/* Needs of the linker what a plain loop does not: atomics, threads, thread-local data and libm. */
#include <complex.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, STEPS = 1000 };

static atomic_long total;
static atomic_uchar seen;
static atomic_flag busy = ATOMIC_FLAG_INIT;
static _Atomic(int) largest;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local double own;
static double sum;
static int turns;
static jmp_buf way_out;

static void *work(void *argument) {
  int number = *(int *)argument;
  for (int step = 1; step <= STEPS; step++) {
    atomic_fetch_add(&total, step);
    own += sqrt(step) + sin(step) * cos(step) + log(step) + pow(step, 0.25) + floor(step / 3.0);
    int known = atomic_load(&largest);
    while (known < step && !atomic_compare_exchange_weak(&largest, &known, step)) {}
  }
  atomic_fetch_or(&seen, 1 << number);
  while (atomic_flag_test_and_set(&busy)) {}
  turns++;
  atomic_flag_clear(&busy);
  pthread_mutex_lock(&lock);
  sum += own;
  pthread_mutex_unlock(&lock);
  return NULL;
}

int main(int count, char **arguments) {
  pthread_t threads[THREADS];
  int numbers[THREADS];
  for (int at = 0; at < THREADS; at++) {
    numbers[at] = at;
    if (pthread_create(&threads[at], NULL, work, &numbers[at])) abort();
  }
  for (int at = 0; at < THREADS; at++) pthread_join(threads[at], NULL);
  if (!setjmp(way_out)) longjmp(way_out, 1);

  double complex turned = cexp(I * count) / (count + I);
  __int128 wide = ((__int128)total << 70) / (strlen(arguments[0]) ? 7 : count);
  printf("%ld %d %d %d %.2f %.3f %d\n", total, seen, largest, turns, sum, cabs(turned), (int)(wide >> 80));
  return 0;
}
