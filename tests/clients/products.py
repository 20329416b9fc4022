"""Has compushady compile and run a compute shader, and prints what it wrote and then the error of a bad one."""

import struct

from compushady import HEAP_READBACK, HEAP_UPLOAD, Buffer, Compute
from compushady.shaders import hlsl

SOURCE = """
struct Pair { int first, second; };
cbuffer Settings : register(b0) { int offset; }
StructuredBuffer<Pair> pairs : register(t0);
RWStructuredBuffer<int> results : register(u0);

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    results[id] = pairs[id].first * pairs[id].second + offset;
}
"""


def uploaded(numbers: list[int], stride: int = 0) -> Buffer:
    data = struct.pack(f"{len(numbers)}i", *numbers)
    staging, buffer = Buffer(len(data), HEAP_UPLOAD), Buffer(len(data), stride=stride)
    staging.upload(data)
    staging.copy_to(buffer)
    return buffer


def main() -> None:
    settings, pairs = uploaded([100, 0, 0, 0]), uploaded([1, 2, 3, 4, -5, 6, 7, 8], stride=8)
    results, readback = Buffer(16, stride=4), Buffer(16, HEAP_READBACK)
    Compute(hlsl.compile(SOURCE), cbv=[settings], srv=[pairs], uav=[results]).dispatch(2, 1, 1)
    results.copy_to(readback)
    print(*struct.unpack("4i", readback.readback()))
    try:
        hlsl.compile(SOURCE.replace("+ offset", "+ absent"))
    except ValueError as error:
        print(error)


main()
