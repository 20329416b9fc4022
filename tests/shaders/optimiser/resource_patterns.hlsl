// hlslc -T ps_6_0
// Every way of holding a resource must come out as valid code, with each counter beside its own buffer.
struct Item { float4 color; };
RWStructuredBuffer<Item> Left, Right, Many[4];
AppendStructuredBuffer<Item> Queue, Overflow;
ConstantBuffer<Item> Tint, OtherTint;
RWByteAddressBuffer Bytes[2];
Texture2D Day, Night, Layers[3][2];
SamplerState Smooth, Sharp;

struct Sampled { Texture2D image; SamplerState filter; float4 at(float2 uv) { return image.Sample(filter, uv); } };
struct Sinks { RWStructuredBuffer<Item> counted; AppendStructuredBuffer<Item> queue; };
struct Everything { Sinks sinks; Sampled sources[2]; };

static RWStructuredBuffer<Item> current = Left;
static Sampled fallback = { Day, Smooth };

Sinks gather(bool second) {
    Sinks sinks = { Left, Queue };
    if (second) {
        sinks.counted = Right;
        sinks.queue = Overflow;
    }
    return sinks;
}

void pick(uint which, out RWStructuredBuffer<Item> buffer) {
    switch (which) {
    case 0: buffer = Left; break;
    case 1: buffer = Right; break;
    default: buffer = Many[which & 3]; break;
    }
}

void push(RWStructuredBuffer<Item> buffer, Item item) { buffer[buffer.IncrementCounter()] = item; }
float4 layer(Texture2D row[2], uint index, float2 uv) { return row[index].Sample(Sharp, uv); }

float4 main(float2 uv : UV, nointerpolation uint choice : CHOICE) : SV_Target {
    Everything all = { gather(false), fallback, Night, Sharp };
    Everything copy = all;
    Item item = { copy.sources[1].at(uv) + all.sources[choice & 1].at(uv) };

    push(current, item);
    current = Right;
    push(current, item);
    push(copy.sinks.counted, item);
    gather(true).queue.Append(item);
    gather(choice > 2).queue.Append(item);

    RWStructuredBuffer<Item> picked;
    pick(1, picked);
    push(picked, item);
    pick(choice, picked);
    push(picked, item);

    RWStructuredBuffer<Item> list[2] = { Many[3], Left };
    [unroll] for (uint i = 0; i < 2; i++) list[i].IncrementCounter();

    RWByteAddressBuffer bytes = Bytes[0];
    if (uv.x > 0.5) bytes = Bytes[NonUniformResourceIndex(choice & 1)];
    bytes.InterlockedAdd(0, 1);

    ConstantBuffer<Item> tint = Tint;
    if (choice == 7) tint = OtherTint;
    return tint.color + layer(Layers[choice % 3], 1, uv);
}
