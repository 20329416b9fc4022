//! A vertex and a pixel shader, which compile for every target.

use hlslc_shader::{Plain, Sampler, Texture2D, shader};

#[repr(C)]
struct Object {
    /// By columns.
    to_clip: [[f32; 4]; 4],
    tint: [f32; 4],
}

// SAFETY: any bits make a valid number.
unsafe impl Plain for Object {}

fn transform([a, b, c, d]: &[[f32; 4]; 4], [x, y, z]: [f32; 3]) -> [f32; 4] {
    core::array::from_fn(|row| a[row] * x + b[row] * y + c[row] * z + d[row])
}

shader! {
    #[vertex]
    fn vertex(
        #[input("POSITION")] position: [f32; 3],
        #[input("TEXCOORD0")] uv: [f32; 2],
        #[output("TEXCOORD0")] pixel_uv: &mut [f32; 2],
        #[output("SV_Position")] clip: &mut [f32; 4],
        #[constants("b0")] object: &Object,
    ) {
        *pixel_uv = uv;
        *clip = transform(&object.to_clip, position);
    }

    #[pixel]
    fn pixel(
        #[input("TEXCOORD0")] uv: [f32; 2],
        #[output("SV_Target")] color: &mut [f32; 4],
        #[constants("b0")] object: &Object,
        #[texture("t1")] albedo: Texture2D,
        #[sampler("s2")] filter: Sampler,
    ) {
        let texel = albedo.sample(filter, uv);
        *color = core::array::from_fn(|lane| texel[lane] * object.tint[lane]);
    }
}
