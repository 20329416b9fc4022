// A wave operation on the way out of a loop sees only the threads that leave in the same round.
// targets: dxil spirv
#include "put.hlsli"

uint countOnReturn(uint key) {
    [loop] for (uint round = 0;; ++round) {
        if (round == key) return WaveActiveCountBits(true);
    }
}

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    uint key = thread == 3 ? 0 : 1 + hidden(0u), sum = 0;
    [loop] while (true) {
        if (WaveReadLaneFirst(key) == key) {
            sum = WaveActiveSum(thread + 1);
            break;
        }
    }
    Results[thread] = sum;                      // = 6 6 6 4
    Results[4 + thread] = countOnReturn(key);   // = 3 3 3 1
}
