fn main() -> Result<(), hlslc::build::Error> {
    hlslc::build::compile(["scene.hlsl", "-T", "vs_6_0", "-E", "cover", "-spirv", "-Fo", "cover.spv"])?;
    hlslc::build::compile(["scene.hlsl", "-T", "ps_6_0", "-E", "paint", "-spirv", "-Fo", "paint.spv"])
}
