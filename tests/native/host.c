/* Runs one group of a compute shader that was built for this machine, with a thread for each of its own.
 *
 *     host LIBRARY ENTRY THREADS < u0, t1 and b2 > u0
 *
 * Each buffer has WORDS words. Waves have LANES lanes, which must all be active.
 */
#define _POSIX_C_SOURCE 200809L
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS = 512, MAX_THREADS = 64, LANES = 8, MAX_SHARED = 4 };

static _Alignas(16) uint32_t buffers[3][WORDS], shared[MAX_SHARED][WORDS];
static pthread_barrier_t barrier;
static void (*entry)(void);
static _Thread_local _Alignas(16) uint32_t id[4];
static _Thread_local int shared_count;

/* The library's other entry points are not run, but must link. */
void hlsl_vertex(void) { abort(); }
void hlsl_pixel(void) { abort(); }
void hlsl_texture_sample(void) { abort(); }

void hlsl_compute(uint32_t x, uint32_t y, uint32_t z) {}

/* With one row of one group, a thread's three kinds of number are the same. */
void *hlsl_declare(const char *type, const char *name, const char *place, uint32_t size) {
    if (strncmp(type, "in ", 3) == 0)
        return id;
    return strcmp(type, "groupshared") == 0 ? shared[shared_count++] : buffers[place[1] - '0'];
}

uint32_t hlsl_buffer_size(const void *buffer) { return sizeof buffers[0]; }
void hlsl_group_barrier(void) { pthread_barrier_wait(&barrier); }
void hlsl_device_barrier(void) { pthread_barrier_wait(&barrier); }

uint32_t hlsl_wave_lane_index(void) { return id[0] % LANES; }
uint32_t hlsl_wave_lane_count(void) { return LANES; }
bool hlsl_wave_is_first_lane(void) { return id[0] % LANES == 0; }

/* Folds the `x` of each of the first `count` lanes, as `v`, into `r`. */
#define FOLD(result, name, type, more, first, count, step) \
    result hlsl_wave_##name(type x more) {                 \
        static type all[MAX_THREADS];                      \
        all[id[0]] = x;                                    \
        pthread_barrier_wait(&barrier);                    \
        result r = first;                                  \
        for (uint32_t i = 0; i < (count); i++) {           \
            type v = all[id[0] / LANES * LANES + i];       \
            r = step;                                      \
        }                                                  \
        pthread_barrier_wait(&barrier);                    \
        return r;                                          \
    }
#define ONLY
#define AND_LANE , uint32_t lane
#define NUMBERS(type, suffix)                                     \
    FOLD(type, read_first##suffix, type, ONLY, 0, 1, v)           \
    FOLD(type, read_lane##suffix, type, AND_LANE, 0, lane + 1, v) \
    FOLD(type, sum##suffix, type, ONLY, 0, LANES, r + v)          \
    FOLD(type, min##suffix, type, ONLY, x, LANES, v < r ? v : r)  \
    FOLD(type, max##suffix, type, ONLY, x, LANES, v > r ? v : r)  \
    FOLD(type, prefix_sum##suffix, type, ONLY, 0, id[0] % LANES, r + v)
NUMBERS(float, _f32)
NUMBERS(int32_t, _i32)
NUMBERS(uint32_t, _u32)
FOLD(bool, any, bool, ONLY, false, LANES, r || v)
FOLD(bool, all, bool, ONLY, true, LANES, r && v)
FOLD(uint32_t, and_u32, uint32_t, ONLY, x, LANES, r & v)
FOLD(uint32_t, or_u32, uint32_t, ONLY, 0, LANES, r | v)
FOLD(uint32_t, xor_u32, uint32_t, ONLY, 0, LANES, r ^ v)

void hlsl_wave_ballot(uint32_t lanes[4], bool holds) {
    lanes[0] = hlsl_wave_or_u32((uint32_t)holds << id[0] % LANES);
    lanes[1] = lanes[2] = lanes[3] = 0;
}

static void *run(void *number) {
    id[0] = (uint32_t)(uintptr_t)number;
    entry();
    return NULL;
}

int main(int count, char **arguments) {
    void *library = count == 4 ? dlopen(arguments[1], RTLD_LAZY) : NULL;
    if (!library || !(entry = (void (*)(void))dlsym(library, arguments[2]))) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    if (fread(buffers, sizeof buffers, 1, stdin) != 1)
        return 1;
    uintptr_t thread_count = strtoul(arguments[3], NULL, 10);
    pthread_t threads[MAX_THREADS];
    pthread_barrier_init(&barrier, NULL, thread_count);
    for (uintptr_t i = 0; i < thread_count; i++)
        pthread_create(&threads[i], NULL, run, (void *)i);
    for (uintptr_t i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
    return fwrite(buffers[0], sizeof buffers[0], 1, stdout) != 1;
}
