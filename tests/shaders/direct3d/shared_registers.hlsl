// More than 16 rows, some with one name in one register: the validator expects its own order among those.
// targets: dxil
// hlslc -T vs_6_0

struct Output {
    float2 a : TEXCOORD0, b : TEXCOORD1, c : TEXCOORD2, d : TEXCOORD3, e : TEXCOORD4, f : TEXCOORD5;
    float2 g : TEXCOORD6, h : TEXCOORD7, i : TEXCOORD8, j : TEXCOORD9, k : TEXCOORD10, l : TEXCOORD11;
    float m : COLOR0, n : COLOR1, o : COLOR2, p : COLOR3, q : COLOR4, r : COLOR5;
    float4 position : SV_Position;
};

Output main() {
    return (Output)0;
}
