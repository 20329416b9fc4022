//! Pixel shaders for the example's scene, where t1 is 4 by 4 and holds (x, y, 7, 0.5), and uv is (0.375, 0.875).

#![no_std]

use hlslc_shader::{ComparisonSampler, Sampler, Texture2D, Texture2DArray, Texture3D, TextureCube, ddx, ddy, discard, shader};

shader! {
    #[pixel]
    fn texels(
        #[input("TEXCOORD0, centroid")] uv: [f32; 2],
        #[output("SV_Target")] color: &mut [f32; 4],
        #[texture("t1")] image: Texture2D,
        #[sampler("s2, space0")] filter: Sampler,
    ) {
        color[..2].copy_from_slice(&image.load([image.size(0)[0] - 2, 1], 0)[..2]);
        color[2] = image.sample_level(filter, [uv[1], uv[0]], 0.0)[0] + ddx(uv[0]) + ddy(uv[1]);
    }

    #[pixel]
    fn discards(#[input("TEXCOORD0")] uv: [f32; 2], #[output("SV_Target")] color: &mut [f32; 4]) {
        if uv[0] < uv[1] {
            discard();
        }
        *color = [1.0; 4];
    }

    /// This is only validated.
    #[pixel]
    fn shapes(
        #[input("TEXCOORD0")] at: [f32; 3],
        #[input("CELL, nointerpolation")] cell: [u32; 3],
        #[output("SV_Target")] color: &mut [f32; 3],
        #[texture("t0")] sky: TextureCube<[f32; 3]>,
        #[texture("t1")] shadows: Texture2DArray<f32>,
        #[texture("u4")] volume: Texture3D<[i32; 2]>,
        #[sampler("s2")] filter: Sampler,
        #[sampler("s3")] test: ComparisonSampler,
    ) {
        volume.store(volume.size(0).map(|extent| extent - 1), volume.load(cell, 0));
        let light = shadows.compare(test, [at[0], at[1], 2.0], at[2]);
        *color = sky.sample(filter, at).map(|lane| lane * light);
    }
}
