// hlslc -T ps_3_0
texture Diffuse < string Label = "Colour"; float2 Range = { 0, 1 }; >;
sampler2D Smooth = sampler_state { Texture = <Diffuse>; AddressU = clamp; MinFilter = linear; Border[1] = { 1, 2 }; };
sampler Pair[] = { sampler_state { MipFilter = None; }, sampler_state {} };
BlendState Blending { BlendEnable[0] = TRUE; WriteMask = RED | GREEN; };
single cbuffer Frame < int Rate = 1; > { float3 Tint; }

float4 shade(uniform float scale, float2 at : TEXCOORD) : COLOR { return scale * tex2D(Pair[1], at); }
PixelShader Shaders[2] = { compile ps_2_0 shade(1), CompileShader(ps_3_0, shade(Tint.x)) };

Technique Good < bool Hidden = false; > {
    Pass First { PixelShader = (Shaders[1]); VertexShader = NULL; SetDepthStencilState(Depth, 0); }
    pass { PixelShader = asm { ps_1_1 mov r0, v0 }; }
}
fxgroup Group { technique11 { pass {} } }

technique Bad {
    pass {
        PixelShader = compile ps_2_0 shade(1, 2); // error: one argument for each of its uniform parameters
        PixelShader = compile ps_7_0 shade(1); // error: 'ps_7_0' is not a profile
        PixelShader = compile ps_2_0 missing(); // error: undeclared identifier 'missing'
        SetBlendState(Blending); // error: too few arguments
        SetWeather(1); // error: not a function that sets a state
        Stage[1 + 1] = 2; // error: expected ']'
        Fog = Tint.w; // error: no member named 'w'
        7 = 8; // error: expected the name of a state
    }
}

sampler Three[3] { {}, {} }; // error: needs 3 blocks of states
float Number = sampler_state {}; // error: cannot initialise 'float'
float Noted < int Count; >; // error: an annotation needs a value
float Varying < float Low = Tint.x; >; // error: must be made of constants
float pass; // error: 'pass' is a keyword

float4 main() : COLOR {
    sampler local = sampler_state {}; // error: outside functions
    return NULL; // error: can only be a state's value
}
