// hlslc -T vs_6_0
void main(out float4 position : SV_Position, out float2 spare : SPARE) {  // error: not every component of 'SV_Position'
    position.xyz = 1;
}
