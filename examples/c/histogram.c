/* Counts samples into bins by their logarithms. Each group counts in shared memory, and adds its counts at the end. */
#include <hlslc_shader.h>
#include <math.h>
#include <stdatomic.h>

enum { BINS = 16, THREADS = 64 };

struct Scale {
    float lowest;
    float bins_per_octave;
    uint samples_per_thread;
};

static uint bin_of(float sample, const struct Scale *scale) {
    float position = log2f(sample / scale->lowest) * scale->bins_per_octave;
    return (uint)fminf(fmaxf(position, 0), BINS - 1);
}

void histogram(void) {
    HLSL_COMPUTE(THREADS, 1, 1);
    HLSL_INPUT(uint3, id, SV_DispatchThreadID);
    HLSL_INPUT(uint, thread, SV_GroupIndex);
    HLSL_BUFFER(atomic_uint, bins, u0);
    HLSL_BUFFER(const float, samples, t1);
    HLSL_CONSTANTS(struct Scale, scale, b2);
    HLSL_SHARED(atomic_uint, counts, BINS);

    if (thread < BINS)
        counts[thread] = 0;
    hlsl_group_barrier();

    uint sample_count = hlsl_buffer_size(samples) / sizeof(float);
    for (uint i = 0; i < scale->samples_per_thread; i++) {
        uint index = id.x * scale->samples_per_thread + i;
        if (index < sample_count)
            counts[bin_of(samples[index], scale)] += 1;
    }
    hlsl_group_barrier();

    if (thread < BINS)
        bins[thread] += counts[thread];
}
