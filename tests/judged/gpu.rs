//! Runs a compute shader through Vulkan.

#![allow(unsafe_code)]

use std::sync::{LazyLock, Mutex};

use anyhow::{Context, Result};
use ash::vk;

use crate::judges::installed;

/// So that a shader that never ends fails its test.
const TIME_LIMIT_NANOSECONDS: u64 = 60_000_000_000;
/// Translated DXIL may read a uniform buffer up to its declared size.
const SMALLEST_BUFFER: usize = 4096;

#[derive(Clone)]
pub(crate) struct Buffer {
    pub binding: u32,
    pub descriptor: Descriptor,
    pub words: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Descriptor {
    Uniform,
    Storage,
    /// Read-only, with a word in each texel.
    Texels,
    WritableTexels,
}

impl Buffer {
    fn descriptor_type(&self) -> vk::DescriptorType {
        match self.descriptor {
            Descriptor::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
            Descriptor::Storage => vk::DescriptorType::STORAGE_BUFFER,
            Descriptor::Texels => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
            Descriptor::WritableTexels => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
        }
    }
}

pub(crate) struct Gpu {
    _loader: ash::Entry,
    pub device: ash::Device,
    pub host_memory: u32,
}

pub(crate) struct Allocation {
    pub buffer: vk::Buffer,
    view: vk::BufferView,
    memory: vk::DeviceMemory,
    words: *mut u32,
    range: u64,
}

// SAFETY: `open` keeps to Vulkan's rules of use.
pub(crate) static GPU: LazyLock<Mutex<Gpu>> =
    LazyLock::new(|| Mutex::new(unsafe { Gpu::open() }.expect("lavapipe starts")));

/// Dispatches one thread group of `main`, and returns the first buffer.
pub(crate) fn dispatch(module: &[u8], buffers: &[Buffer]) -> Result<Vec<u32>> {
    let code = ash::util::read_spv(&mut std::io::Cursor::new(module))?;
    // SAFETY: the module has been validated, and the lock keeps the queue to one thread.
    unsafe { GPU.lock().expect("no test panics on the GPU").dispatch(&code, buffers) }
}

impl Gpu {
    /// Turns on every feature that the device has.
    unsafe fn open() -> Result<Gpu> {
        unsafe {
            let loader = ash::Entry::load_from(installed("conda/lib/libvulkan.so.1"))?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance =
                loader.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let physical = *instance.enumerate_physical_devices()?.first().context("there is no Vulkan device")?;
            let (mut v11, mut v12, mut v13): (
                vk::PhysicalDeviceVulkan11Features<'_>,
                vk::PhysicalDeviceVulkan12Features<'_>,
                vk::PhysicalDeviceVulkan13Features<'_>,
            ) = Default::default();
            let mut features =
                vk::PhysicalDeviceFeatures2::default().push_next(&mut v11).push_next(&mut v12).push_next(&mut v13);
            instance.get_physical_device_features2(physical, &mut features);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let device = instance.create_device(
                physical,
                &vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features),
                None,
            )?;
            let wanted = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = instance.get_physical_device_memory_properties(physical);
            let host_memory =
                memory.memory_types_as_slice().iter().position(|kind| kind.property_flags.contains(wanted));
            Ok(Gpu {
                _loader: loader,
                device,
                host_memory: host_memory.context("the host cannot see the device's memory")? as u32,
            })
        }
    }

    unsafe fn dispatch(&self, code: &[u32], buffers: &[Buffer]) -> Result<Vec<u32>> {
        let device = &self.device;
        unsafe {
            let allocations = buffers.iter().map(|buffer| self.upload(buffer)).collect::<Result<Vec<_>>>()?;
            let (set_layout, pool, set) = self.describe(buffers, &allocations)?;
            let layout = device
                .create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&[set_layout]), None)?;
            let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(module)
                .name(c"main");
            let description = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
            let pipeline = device
                .create_compute_pipelines(vk::PipelineCache::null(), &[description], None)
                .map_err(|(_, error)| error)?[0];
            self.submit(pipeline, layout, set)?;
            let results = std::slice::from_raw_parts(allocations[0].words, buffers[0].words.len()).to_vec();
            device.destroy_pipeline(pipeline, None);
            device.destroy_shader_module(module, None);
            device.destroy_pipeline_layout(layout, None);
            device.destroy_descriptor_pool(pool, None);
            device.destroy_descriptor_set_layout(set_layout, None);
            for allocation in allocations {
                device.destroy_buffer_view(allocation.view, None);
                device.destroy_buffer(allocation.buffer, None);
                device.free_memory(allocation.memory, None);
            }
            Ok(results)
        }
    }

    pub(crate) unsafe fn upload(&self, contents: &Buffer) -> Result<Allocation> {
        let len = contents.words.len();
        let size = (len * 4).max(SMALLEST_BUFFER) as u64;
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER
            | vk::BufferUsageFlags::VERTEX_BUFFER
            | vk::BufferUsageFlags::UNIFORM_BUFFER
            | vk::BufferUsageFlags::STORAGE_TEXEL_BUFFER
            | vk::BufferUsageFlags::UNIFORM_TEXEL_BUFFER;
        unsafe {
            let buffer = self.device.create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None)?;
            let needed = self.device.get_buffer_memory_requirements(buffer).size;
            let request = vk::MemoryAllocateInfo::default().allocation_size(needed).memory_type_index(self.host_memory);
            let memory = self.device.allocate_memory(&request, None)?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            let words = self.device.map_memory(memory, 0, size, vk::MemoryMapFlags::empty())?.cast::<u32>();
            words.write_bytes(0, size as usize / 4);
            words.copy_from_nonoverlapping(contents.words.as_ptr(), len);
            let range = if contents.descriptor == Descriptor::Uniform { size } else { len as u64 * 4 };
            let texels = vk::BufferViewCreateInfo::default().buffer(buffer).format(vk::Format::R32_UINT).range(range);
            Ok(Allocation { buffer, view: self.device.create_buffer_view(&texels, None)?, memory, words, range })
        }
    }

    unsafe fn describe(
        &self,
        buffers: &[Buffer],
        allocations: &[Allocation],
    ) -> Result<(vk::DescriptorSetLayout, vk::DescriptorPool, vk::DescriptorSet)> {
        let binding = |buffer: &Buffer| {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(buffer.binding).descriptor_count(1);
            binding.descriptor_type(buffer.descriptor_type()).stage_flags(vk::ShaderStageFlags::COMPUTE)
        };
        let bindings: Vec<_> = buffers.iter().map(binding).collect();
        let sizes: Vec<_> = buffers
            .iter()
            .map(|buffer| vk::DescriptorPoolSize { ty: buffer.descriptor_type(), descriptor_count: 1 })
            .collect();
        unsafe {
            let layout = self.device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
                None,
            )?;
            let pool = self.device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
                None,
            )?;
            let set = self.device.allocate_descriptor_sets(
                &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&[layout]),
            )?[0];
            for (buffer, allocation) in buffers.iter().zip(allocations) {
                let whole =
                    [vk::DescriptorBufferInfo { buffer: allocation.buffer, offset: 0, range: allocation.range }];
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(buffer.binding);
                self.device.update_descriptor_sets(
                    &[write
                        .descriptor_type(buffer.descriptor_type())
                        .buffer_info(&whole)
                        .texel_buffer_view(&[allocation.view])],
                    &[],
                );
            }
            Ok((layout, pool, set))
        }
    }

    unsafe fn submit(&self, pipeline: vk::Pipeline, layout: vk::PipelineLayout, set: vk::DescriptorSet) -> Result<()> {
        let device = &self.device;
        unsafe {
            let pool = device.create_command_pool(&vk::CommandPoolCreateInfo::default(), None)?;
            let commands = device.allocate_command_buffers(
                &vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1),
            )?;
            device.begin_command_buffer(commands[0], &vk::CommandBufferBeginInfo::default())?;
            device.cmd_bind_pipeline(commands[0], vk::PipelineBindPoint::COMPUTE, pipeline);
            device.cmd_bind_descriptor_sets(commands[0], vk::PipelineBindPoint::COMPUTE, layout, 0, &[set], &[]);
            device.cmd_dispatch(commands[0], 1, 1, 1);
            device.end_command_buffer(commands[0])?;
            let fence = device.create_fence(&vk::FenceCreateInfo::default(), None)?;
            device.queue_submit(
                device.get_device_queue(0, 0),
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                fence,
            )?;
            device.wait_for_fences(&[fence], true, TIME_LIMIT_NANOSECONDS).context("the shader did not finish")?;
            device.destroy_fence(fence, None);
            device.destroy_command_pool(pool, None);
        }
        Ok(())
    }
}
