// hlslc -T ps_6_0
row_major column_major float2x2 both;     // error: do not go together
unorm int count;                          // error: only a floating-point type
globallycoherent Texture2D readOnly;      // error: only a writable resource
float loose : packoffset(c1);             // error: only be used in a cbuffer
RWBuffer<float> misplaced : register(t0); // error: needs a 'u' register

struct Fields {
    uint none : 0;                        // error: at least one bit
    static uint lone : 1;                 // error: cannot be a bit-field
    float3 grid : SV_DispatchGrid;        // error: unsigned integers
};
void node(DispatchNodeInputRecord<Fields> input);

_Static_assert(std::is_same<uint, __decltype(1u + 1)>::value && !std::is_same<int, uint>::value, "");

float forgets(int x) {
    if (x > 0) return 1;
}                                         // error: without returning

float always(bool x) { if (x || true) return 1; }

float never_forgets(int x) {
    while (true) {
        switch (x++) { case 0: continue; case 1: break; default: return 1; }
    }
}

float2 cut(float4 v) { return v; }        // warning: implicit truncation

float beyond(float2 a[2]) { return a[2].x; } // warning: out of bounds
float guarded(float a[2]) { return 2 < 2 ? a[2] : 0; } // warning: out of bounds
