// hlslc -T cs_6_0
// A type that doubles at each level must be measured, not walked.
struct S0 { float a, b, c, d; };
struct S1 { S0 a, b, c, d, e, f, g, h; };
struct S2 { S1 a, b, c, d, e, f, g, h; };
struct S3 { S2 a, b, c, d, e, f, g, h; };
struct S4 { S3 a, b, c, d, e, f, g, h; };
struct S5 { S4 a, b, c, d, e, f, g, h; };
struct S6 { S5 a, b, c, d, e, f, g, h; };
struct S7 { S6 a, b, c, d, e, f, g, h; };
struct S8 { S7 a, b, c, d, e, f, g, h; };
struct S9 { S8 a, b, c, d, e, f, g, h; };
struct S10 { S9 a, b, c, d, e, f, g, h; };
struct S11 { S10 a, b, c, d, e, f, g, h; };
struct S12 { S11 a, b, c, d, e, f, g, h; };

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    S12 huge = (S12)id;  // error: too large
}
