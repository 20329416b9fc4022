// A copy of an array keeps its values, however lazily it is made.
#include "../put.hlsli"

groupshared uint tile[4];
static const uint primes[2][3] = { 2, 3, 5, 7, 11, 13 };

uint read_after_clearing(uint copy[4], uint index) {
    tile[index] = 0;
    return copy[index];
}

uint sum_while_clearing(uint copy[4]) {
    uint sum = 0;
    [loop] for (uint i = 0; i < hidden(3u); i++) {
        sum += copy[i];
        tile[i + 1] = 0;
    }
    return sum;
}

struct Stack {
    uint items[4];
    uint top;
    void push(uint item) { items[top++] = item; }
    uint pop() { return items[--top]; }
};

[numthreads(1, 1, 1)]
void main() {
    for (uint i = 0; i < 4; i++) tile[i] = primes[hidden(1u)][i % 3] + i;
    put(read_after_clearing(tile, hidden(3u)));  // = 10
    put(sum_while_clearing(tile));               // = 34

    Stack stack = (Stack)0;
    [loop] for (uint j = 0; j < hidden(3u); j++) stack.push(j + 5);
    Stack saved = stack;
    stack.pop();
    stack.push(99);
    put(saved.pop());                            // = 7
    put(stack.pop());                            // = 99

    uint2 wide[40] = (uint2[40])hidden(3u);
    wide[hidden(39u)] = 8;
    uint2 wider[40] = wide;
    wide[hidden(0u)] = 1;
    wider[hidden(1u)] = 2;
    put(wider[hidden(0u)].x + wider[hidden(39u)].y + wide[hidden(1u)].x);  // = 14

    uint2x2 grid = { 1, 2, 3, 4 };
    grid[hidden(1u)][hidden(0u)] = 9;
    put(grid[1]);                                // = 9 4
}
