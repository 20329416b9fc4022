//! Draws `scene.hlsl`, which `build.rs` has compiled to SPIR-V, into the PNG that the first argument names.

use std::error::Error;
use std::fs::File;

use wgpu::util::DeviceExt;

/// A row must be a multiple of 256 bytes.
const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 640, height: 192, depth_or_array_layers: 1 };
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).unwrap_or("scene.png".into());
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let mut commands = device.create_command_encoder(&Default::default());
    let picture = draw(&device, &mut commands);
    let pixels = copy_out(&device, &mut commands, &picture);
    queue.submit([commands.finish()]);
    pixels.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;

    let mut encoder = png::Encoder::new(File::create(&path)?, SIZE.width, SIZE.height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::High);
    encoder.write_header()?.write_image_data(&pixels.get_mapped_range(..)?)?;
    println!("{} has drawn {path}", adapter.get_info().name);
    Ok(())
}

fn create_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = |spirv| {
        let source = wgpu::util::make_spirv(spirv);
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module(include_bytes!(concat!(env!("OUT_DIR"), "/cover.spv"))),
            entry_point: Some("cover"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module(include_bytes!(concat!(env!("OUT_DIR"), "/paint.spv"))),
            entry_point: Some("paint"),
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn draw(device: &wgpu::Device, commands: &mut wgpu::CommandEncoder) -> wgpu::Texture {
    let pipeline = create_pipeline(device);
    let view = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: &(SIZE.width as f32 / SIZE.height as f32).to_ne_bytes(),
        usage: wgpu::BufferUsages::UNIFORM,
    });
    // `register(b0)` is binding 0 of group 0.
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: view.as_entire_binding() }],
    });
    let picture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let mut pass = commands.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &picture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.draw(0..3, 0..1);
    picture
}

fn copy_out(device: &wgpu::Device, commands: &mut wgpu::CommandEncoder, picture: &wgpu::Texture) -> wgpu::Buffer {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (4 * SIZE.width * SIZE.height).into(),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE.width), ..Default::default() };
    commands.copy_texture_to_buffer(
        picture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        SIZE,
    );
    buffer
}
