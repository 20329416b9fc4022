// hlslc -T ps_5_0
Texture2D maps[4] : register(t126); // error: this needs 130 't' registers, and ps_5_0 has 128
float4 main() : SV_Target { return maps[3].Load(0); }

// hlslc -T ps_5_0
cbuffer Far : register(b14) { float4 color; }; // error: this needs 15 'b' registers, and ps_5_0 has 14
float4 main() : SV_Target { return color; }

// hlslc -T ps_5_0
RWBuffer<float> log : register(u1); // error: the render targets take the 'u' registers below u2
float4 main() : SV_Target1 { return log[0]; }

// hlslc -T ps_5_0
Texture2D maps[] : register(t0); // error: an unbounded array needs shader model 5.1
float4 main(uint i : I) : SV_Target { return maps[i].Load(0); }

// hlslc -T ps_4_0
Texture2D map;
SamplerState filter;
float4 main() : SV_Target {
    return map.Gather(filter, 0); // error: 'gather4', which needs shader model 4.1
}

// hlslc -T ps_4_0
TextureCubeArray skies; // error: an array of cubes needs shader model 4.1
SamplerState filter;
float4 main() : SV_Target { return skies.Sample(filter, 1); }

// hlslc -T ps_4_1
float4 main(uint covered : SV_Coverage) : SV_Target { return covered; } // error: needs shader model 5.0

// hlslc -T vs_4_0
float4 main(float4 many[17] : MANY) : SV_Position { return many[0]; } // error: this needs 17 input registers

// hlslc -T ps_5_0
float main(float4 position : SV_Position) : SV_DepthLessEqual { return position.z; } // error: must be 'centroid'

// hlslc -T cs_4_0
groupshared uint slots[8];
RWByteAddressBuffer output;
[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    slots[7 - i] = i; // error: a thread can write only the element of groupshared memory at its SV_GroupIndex
    GroupMemoryBarrierWithGroupSync();
    output.Store(4 * i, slots[i]);
}

// hlslc -T cs_5_0
groupshared uint slots[8193]; // error: this needs 32772 bytes of groupshared memory, and cs_5_0 has 32768
[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) { InterlockedAdd(slots[i], 1); }

// hlslc -T ps_5_1
Texture2D map : register(t1); // error: is not fully bound in the root signature
[RootSignature("DescriptorTable(SRV(t0))")]
float4 main() : SV_Target { return map.Load(0); }
