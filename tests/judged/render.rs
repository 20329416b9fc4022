//! Draws one point into one pixel through Vulkan. The few small objects that this makes last until the process ends.

#![allow(unsafe_code)]

use anyhow::Result;
use ash::vk;

use crate::gpu::{Buffer, Descriptor, GPU, Gpu};

const FORMAT: vk::Format = vk::Format::R32G32B32A32_SFLOAT;
const TIME_LIMIT_NANOSECONDS: u64 = 60_000_000_000;
const WHOLE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

pub(crate) type Texel = [f32; 4];

pub(crate) enum Resource {
    Constants(Vec<u32>),
    /// Four rows of four texels.
    Texture(Box<[[Texel; 4]; 4]>),
    /// It takes the nearest texel.
    Sampler,
}

pub(crate) struct Scene {
    /// The vertex shader and the pixel shader, as SPIR-V.
    pub shaders: [Vec<u32>; 2],
    /// By location.
    pub attributes: Vec<Texel>,
    /// By binding.
    pub resources: Vec<Resource>,
}

struct Image {
    image: vk::Image,
    view: vk::ImageView,
    first_texel: *mut Texel,
}

pub(crate) fn draw(scene: &Scene) -> Result<Texel> {
    // SAFETY: the shaders have been validated, and the lock keeps the queue to one thread.
    unsafe { GPU.lock().expect("no test panics on the GPU").draw(scene) }
}

impl Gpu {
    unsafe fn draw(&self, scene: &Scene) -> Result<Texel> {
        let device = &self.device;
        unsafe {
            let target = self.image(&[[[f32::NAN; 4]]], vk::ImageUsageFlags::COLOR_ATTACHMENT)?;
            let mut images = vec![target.image];
            let (layout, set) = self.bind(&scene.resources, &mut images)?;
            let pipeline = self.pipeline(scene, layout)?;
            let words = scene.attributes.as_flattened().iter().map(|number| number.to_bits()).collect();
            let vertex = self.upload(&Buffer { binding: 0, descriptor: Descriptor::Storage, words })?.buffer;

            let pool = device.create_command_pool(&vk::CommandPoolCreateInfo::default(), None)?;
            let request = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&request)?;
            device.begin_command_buffer(commands[0], &vk::CommandBufferBeginInfo::default())?;
            let ready = |&image: &vk::Image| {
                let barrier = vk::ImageMemoryBarrier::default().image(image).subresource_range(WHOLE);
                barrier.old_layout(vk::ImageLayout::PREINITIALIZED).new_layout(vk::ImageLayout::GENERAL)
            };
            let (all, barriers) = (vk::PipelineStageFlags::ALL_COMMANDS, images.iter().map(ready).collect::<Vec<_>>());
            device.cmd_pipeline_barrier(commands[0], all, all, vk::DependencyFlags::empty(), &[], &[], &barriers);
            let colors =
                [vk::RenderingAttachmentInfo::default().image_view(target.view).image_layout(vk::ImageLayout::GENERAL)];
            let rendering = vk::RenderingInfo::default().render_area(pixel()).layer_count(1).color_attachments(&colors);
            device.cmd_begin_rendering(commands[0], &rendering);
            device.cmd_bind_pipeline(commands[0], vk::PipelineBindPoint::GRAPHICS, pipeline);
            device.cmd_bind_descriptor_sets(commands[0], vk::PipelineBindPoint::GRAPHICS, layout, 0, &[set], &[]);
            device.cmd_bind_vertex_buffers(commands[0], 0, &[vertex], &[0]);
            device.cmd_draw(commands[0], 1, 1, 0, 0);
            device.cmd_end_rendering(commands[0]);
            device.end_command_buffer(commands[0])?;
            let fence = device.create_fence(&vk::FenceCreateInfo::default(), None)?;
            device.queue_submit(
                device.get_device_queue(0, 0),
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                fence,
            )?;
            device.wait_for_fences(&[fence], true, TIME_LIMIT_NANOSECONDS)?;
            device.destroy_pipeline(pipeline, None);
            Ok(*target.first_texel)
        }
    }

    unsafe fn image<const SIZE: usize>(
        &self,
        rows: &[[Texel; SIZE]; SIZE],
        usage: vk::ImageUsageFlags,
    ) -> Result<Image> {
        let (device, size) = (&self.device, SIZE as u32);
        let description = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(FORMAT)
            .extent(vk::Extent3D { width: size, height: size, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .tiling(vk::ImageTiling::LINEAR)
            .usage(usage)
            .initial_layout(vk::ImageLayout::PREINITIALIZED);
        unsafe {
            let image = device.create_image(&description, None)?;
            let needed = device.get_image_memory_requirements(image).size;
            let request = vk::MemoryAllocateInfo::default().allocation_size(needed).memory_type_index(self.host_memory);
            let memory = device.allocate_memory(&request, None)?;
            device.bind_image_memory(image, memory, 0)?;
            let place = device
                .get_image_subresource_layout(image, vk::ImageSubresource::default().aspect_mask(WHOLE.aspect_mask));
            let start =
                device.map_memory(memory, 0, needed, vk::MemoryMapFlags::empty())?.byte_add(place.offset as usize);
            for (index, &row) in rows.iter().enumerate() {
                start.byte_add(index * place.row_pitch as usize).cast::<[Texel; SIZE]>().write(row);
            }
            let view = vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D);
            let view = device.create_image_view(&view.format(FORMAT).subresource_range(WHOLE), None)?;
            Ok(Image { image, view, first_texel: start.cast() })
        }
    }

    unsafe fn bind(
        &self,
        resources: &[Resource],
        images: &mut Vec<vk::Image>,
    ) -> Result<(vk::PipelineLayout, vk::DescriptorSet)> {
        let kind = |resource: &Resource| match resource {
            Resource::Constants(_) => vk::DescriptorType::UNIFORM_BUFFER,
            Resource::Texture(_) => vk::DescriptorType::SAMPLED_IMAGE,
            Resource::Sampler => vk::DescriptorType::SAMPLER,
        };
        let binding = |(resource, number)| {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(number).descriptor_count(1);
            binding.descriptor_type(kind(resource)).stage_flags(vk::ShaderStageFlags::ALL_GRAPHICS)
        };
        let bindings: Vec<_> = resources.iter().zip(0..).map(binding).collect();
        let sizes: Vec<_> =
            resources.iter().map(|each| vk::DescriptorPoolSize { ty: kind(each), descriptor_count: 1 }).collect();
        let device = &self.device;
        unsafe {
            let layouts = [device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
                None,
            )?];
            let pool = device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
                None,
            )?;
            let request = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            let set = device.allocate_descriptor_sets(&request)?[0];
            for (resource, binding) in resources.iter().zip(0..) {
                let write =
                    vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).descriptor_type(kind(resource));
                let (mut buffer, mut image) =
                    ([vk::DescriptorBufferInfo::default()], [vk::DescriptorImageInfo::default()]);
                match resource {
                    Resource::Constants(words) => {
                        let allocation =
                            self.upload(&Buffer { binding, descriptor: Descriptor::Uniform, words: words.clone() })?;
                        (buffer[0].buffer, buffer[0].range) = (allocation.buffer, vk::WHOLE_SIZE);
                    }
                    Resource::Texture(rows) => {
                        let texture = self.image(rows, vk::ImageUsageFlags::SAMPLED)?;
                        (image[0].image_view, image[0].image_layout) = (texture.view, vk::ImageLayout::GENERAL);
                        images.push(texture.image);
                    }
                    Resource::Sampler => {
                        image[0].sampler = device.create_sampler(&vk::SamplerCreateInfo::default(), None)?
                    }
                }
                device.update_descriptor_sets(&[write.buffer_info(&buffer).image_info(&image)], &[]);
            }
            Ok((
                device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts), None)?,
                set,
            ))
        }
    }

    unsafe fn pipeline(&self, scene: &Scene, layout: vk::PipelineLayout) -> Result<vk::Pipeline> {
        let mut stages = Vec::new();
        for (code, stage) in scene.shaders.iter().zip([vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT]) {
            let module =
                unsafe { self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None)? };
            stages.push(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"));
        }
        let attribute = |location: u32| vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format: FORMAT,
            offset: 16 * location,
        };
        let (attributes, buffers): (Vec<_>, _) =
            ((0..scene.attributes.len() as u32).map(attribute).collect(), [Default::default()]);
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let (viewports, scissors) = ([vk::Viewport::default().width(1.0).height(1.0).max_depth(1.0)], [pixel()]);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let points = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::POINT_LIST);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let writes = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
        let mut targets = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[FORMAT]);
        let description = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&points)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .layout(layout)
            .push_next(&mut targets);
        let pipelines =
            unsafe { self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[description], None) };
        Ok(pipelines.map_err(|(_, error)| error)?[0])
    }
}

fn pixel() -> vk::Rect2D {
    vk::Extent2D { width: 1, height: 1 }.into()
}
