//! Every entry point, in the order of the loader's dispatch table. `entry` explains the notation.

#![allow(non_snake_case, clippy::redundant_closure_call)]

use opencl_sys::{
    CL_COMMAND_READ_BUFFER, CL_COMMAND_READ_BUFFER_RECT, CL_COMMAND_READ_IMAGE, CL_COMMAND_WRITE_BUFFER,
    CL_COMMAND_WRITE_BUFFER_RECT, CL_COMMAND_WRITE_IMAGE, CL_INVALID_GL_OBJECT, CL_INVALID_MEM_OBJECT,
    CL_INVALID_OPERATION, cl_buffer_region, cl_image_desc,
};

use super::callback::{Callback, ErrorFunction, EventFunction, FreeFunction, Function};
use super::command::Command;
use super::entry::{Slot, status, value};
use super::info::Reply;
use super::pointer::{Array, HostPointer, In, Opaque, Out, OutArray, Properties, Text};
use super::{
    absent, buffer, build, context, device, event, image, image_transfer, kernel, launch, memory, platform, program,
    queue, sampler, shared, sub_device, sub_group,
};
use crate::objects::image::FormatCode;
use crate::objects::shape::Triple;
use crate::objects::{self, Handle};

type Platform = Handle<platform::Platform>;
type Device = Handle<objects::device::Device>;
type Context = Handle<objects::context::Context>;
type Queue = Handle<objects::queue::Queue>;
type Memory = Handle<objects::memory::Memory>;
type Sampler = Handle<objects::sampler::Sampler>;
type Program = Handle<objects::program::Program>;
type Kernel = Handle<objects::kernel::Kernel>;
type Event = Handle<objects::event::Event>;
type Xyz<'a> = In<'a, Triple>;

/// What `clGetExtensionFunctionAddress` answers.
pub fn extension_function(name: &str) -> Opaque {
    Opaque::of(match name {
        "clIcdGetPlatformIDsKHR" => clIcdGetPlatformIDsKHR as *const (),
        // Some loaders look this up in the same way before they have a platform.
        "clGetPlatformInfo" => clGetPlatformInfo as *const (),
        "clCreateProgramWithILKHR" => clCreateProgramWithIL as *const (),
        "clCreateCommandQueueWithPropertiesKHR" => clCreateCommandQueueWithProperties as *const (),
        "clGetKernelSubGroupInfoKHR" => clGetKernelSubGroupInfoKHR as *const (),
        _ => std::ptr::null(),
    })
}

entry_point!(clIcdGetPlatformIDsKHR: status(Room<Platform>, Out<u32>) = platform::ids);

entry_points! {
    DISPATCH: 149;

    // OpenCL 1.0
    clGetPlatformIDs: status(Room<Platform>, Out<u32>) = platform::ids;
    clGetPlatformInfo: query(Platform, u32) = platform::info;
    clGetDeviceIDs: status(Platform, u64, Room<Device>, Out<u32>) = device::ids;
    clGetDeviceInfo: query(Device, u32) = device::info;
    clCreateContext: create(Properties<isize>, List<Device>, Callback<ErrorFunction>) = context::create;
    clCreateContextFromType: create(Properties<isize>, u64, Callback<ErrorFunction>) = context::create_from_type;
    clRetainContext: status(Context) = Handle::retain;
    clReleaseContext: status(Context) = Handle::release;
    clGetContextInfo: query(Context, u32) = context::info;
    clCreateCommandQueue: create(Context, Device, u64) = queue::create;
    clRetainCommandQueue: status(Queue) = Handle::retain;
    clReleaseCommandQueue: status(Queue) = Handle::release;
    clGetCommandQueueInfo: query(Queue, u32) = queue::info;
    clSetCommandQueueProperty: status(Queue, u64, u32, Out<u64>) = queue::set_property;
    clCreateBuffer: create(Context, u64, usize, HostPointer) = buffer::create;
    clCreateImage2D: create(Context, u64, In<FormatCode>, usize, usize, usize, HostPointer) = image::create_2d;
    clCreateImage3D: create(Context, u64, In<FormatCode>, usize, usize, usize, usize, usize, HostPointer)
        = image::create_3d;
    clRetainMemObject: status(Memory) = Handle::retain;
    clReleaseMemObject: status(Memory) = Handle::release;
    clGetSupportedImageFormats: status(Context, u64, u32, Room<FormatCode>, Out<u32>) = image::supported_formats;
    clGetMemObjectInfo: query(Memory, u32) = memory::info;
    clGetImageInfo: query(Memory, u32) = image::info;
    clCreateSampler: create(Context, u32, u32, u32) = sampler::create;
    clRetainSampler: status(Sampler) = Handle::retain;
    clReleaseSampler: status(Sampler) = Handle::release;
    clGetSamplerInfo: query(Sampler, u32) = sampler::info;
    clCreateProgramWithSource: create(Context, List<Array<u8>>, Array<usize>) = program::create_with_source;
    clCreateProgramWithBinary: create(Context, List<Device>, Array<usize>, Array<Array<u8>>, OutArray<i32>)
        = program::create_with_binary;
    clRetainProgram: status(Program) = Handle::retain;
    clReleaseProgram: status(Program) = Handle::release;
    clBuildProgram: status(Program, List<Device>, Text, Callback<Function<objects::program::Program>>) = build::build;
    clUnloadCompiler: status() = platform::unload_compiler;
    clGetProgramInfo: status(Program, u32, Reply) = program::info;
    clGetProgramBuildInfo: query(Program, Device, u32) = program::build_info;
    clCreateKernel: create(Program, Text) = kernel::create;
    clCreateKernelsInProgram: status(Program, Room<Kernel>, Out<u32>) = kernel::create_all;
    clRetainKernel: status(Kernel) = Handle::retain;
    clReleaseKernel: status(Kernel) = Handle::release;
    clSetKernelArg: status(Kernel, u32, SizeAndBytes) = kernel::set_argument;
    clGetKernelInfo: query(Kernel, u32) = kernel::info;
    clGetKernelWorkGroupInfo: query(Kernel, Device, u32) = kernel::work_group_info;
    clWaitForEvents: status(List<Event>) = event::wait;
    clGetEventInfo: query(Event, u32) = event::info;
    clRetainEvent: status(Event) = Handle::retain;
    clReleaseEvent: status(Event) = Handle::release;
    clGetEventProfilingInfo: query(Event, u32) = event::profiling_info;
    clFlush: status(Queue) = queue::flush;
    clFinish: status(Queue) = queue::finish;
    clEnqueueReadBuffer: enqueue(Memory, u32, usize, usize, HostPointer) = buffer::host_range::<CL_COMMAND_READ_BUFFER>;
    clEnqueueWriteBuffer: enqueue(Memory, u32, usize, usize, HostPointer) = buffer::host_range::<CL_COMMAND_WRITE_BUFFER>;
    clEnqueueCopyBuffer: enqueue(Memory, Memory, usize, usize, usize) = buffer::copy;
    clEnqueueReadImage: enqueue(Memory, u32, Xyz, Xyz, usize, usize, HostPointer)
        = image_transfer::host::<CL_COMMAND_READ_IMAGE>;
    clEnqueueWriteImage: enqueue(Memory, u32, Xyz, Xyz, usize, usize, HostPointer)
        = image_transfer::host::<CL_COMMAND_WRITE_IMAGE>;
    clEnqueueCopyImage: enqueue(Memory, Memory, Xyz, Xyz, Xyz) = image_transfer::copy;
    clEnqueueCopyImageToBuffer: enqueue(Memory, Memory, Xyz, Xyz, usize) = image_transfer::copy_to_buffer;
    clEnqueueCopyBufferToImage: enqueue(Memory, Memory, usize, Xyz, Xyz) = image_transfer::copy_from_buffer;
    clEnqueueMapBuffer: map(Memory, u32, u64, usize, usize) = buffer::map;
    clEnqueueMapImage: map(Memory, u32, u64, Xyz, Xyz, Out<usize>, Out<usize>) = image_transfer::map;
    clEnqueueUnmapMemObject: enqueue(Memory, Opaque) = memory::unmap;
    clEnqueueNDRangeKernel: enqueue(Kernel, u32, Array<usize>, Array<usize>, Array<usize>) = launch::nd_range;
    clEnqueueTask: enqueue(Kernel) = launch::task;
    clEnqueueNativeKernel: status(Queue) = absent::on;
    clEnqueueMarker: status(Queue, Out<Event>) = queue::old_marker;
    clEnqueueWaitForEvents: status(Queue, List<Event>) = queue::old_wait;
    clEnqueueBarrier: status(Queue) = queue::old_barrier;
    clGetExtensionFunctionAddress: pointer(Text) = platform::function_address;

    // Sharing with OpenGL and Direct3D 10
    clCreateFromGLBuffer: create(Context, u64, u32) = |context, _, _| absent::object(context);
    clCreateFromGLTexture2D: create(Context, u64, u32, i32, u32) = |context, _, _, _, _| absent::object(context);
    clCreateFromGLTexture3D: create(Context, u64, u32, i32, u32) = |context, _, _, _, _| absent::object(context);
    clCreateFromGLRenderbuffer: create(Context, u64, u32) = |context, _, _| absent::object(context);
    clGetGLObjectInfo: status() = || Err(CL_INVALID_GL_OBJECT);
    clGetGLTextureInfo: status() = || Err(CL_INVALID_GL_OBJECT);
    clEnqueueAcquireGLObjects: status(Queue) = absent::on;
    clEnqueueReleaseGLObjects: status(Queue) = absent::on;
    clGetGLContextInfoKHR: status() = || Err(CL_INVALID_OPERATION);
    clGetDeviceIDsFromD3D10KHR: status() = || Err(CL_INVALID_OPERATION);
    clCreateFromD3D10BufferKHR: create(Context, u64, Opaque) = |context, _, _| absent::object(context);
    clCreateFromD3D10Texture2DKHR: create(Context, u64, Opaque, u32) = |context, _, _, _| absent::object(context);
    clCreateFromD3D10Texture3DKHR: create(Context, u64, Opaque, u32) = |context, _, _, _| absent::object(context);
    clEnqueueAcquireD3D10ObjectsKHR: status(Queue) = absent::on;
    clEnqueueReleaseD3D10ObjectsKHR: status(Queue) = absent::on;

    // OpenCL 1.1
    clSetEventCallback: status(Event, i32, Callback<EventFunction>) = event::set_callback;
    clCreateSubBuffer: create(Memory, u64, u32, In<cl_buffer_region>) = buffer::create_sub;
    clSetMemObjectDestructorCallback: status(Memory, Callback<Function<objects::memory::Memory>>) = memory::set_destructor;
    clCreateUserEvent: create(Context) = event::create_user;
    clSetUserEventStatus: status(Event, i32) = event::set_user_status;
    clEnqueueReadBufferRect: enqueue(Memory, u32, Xyz, Xyz, Xyz, usize, usize, usize, usize, HostPointer)
        = buffer::host_rect::<CL_COMMAND_READ_BUFFER_RECT>;
    clEnqueueWriteBufferRect: enqueue(Memory, u32, Xyz, Xyz, Xyz, usize, usize, usize, usize, HostPointer)
        = buffer::host_rect::<CL_COMMAND_WRITE_BUFFER_RECT>;
    clEnqueueCopyBufferRect: enqueue(Memory, Memory, Xyz, Xyz, Xyz, usize, usize, usize, usize) = buffer::copy_rect;
    clCreateSubDevicesEXT: status(Device) = absent::partition;
    clRetainDeviceEXT: status(Device) = device::retain;
    clReleaseDeviceEXT: status(Device) = device::release;
    clCreateEventFromGLsyncKHR: create(Context, Opaque) = |context, _| absent::object(context);

    // OpenCL 1.2
    clCreateSubDevices: status(Device, Properties<isize>, Room<Device>, Out<u32>) = sub_device::create;
    clRetainDevice: status(Device) = device::retain;
    clReleaseDevice: status(Device) = device::release;
    clCreateImage: create(Context, u64, In<FormatCode>, In<cl_image_desc>, HostPointer) = image::create;
    clCreateProgramWithBuiltInKernels: create(Context, List<Device>, Text) = absent::built_in_kernels;
    clCompileProgram: status(Program, List<Device>, Text, List<Program>, Array<Text>, Callback<Function<objects::program::Program>>)
        = build::compile;
    clLinkProgram: pointer(Context, List<Device>, Text, List<Program>, Callback<Function<objects::program::Program>>, Out<i32>) = build::link;
    clUnloadPlatformCompiler: status(Platform) = platform::check;
    clGetKernelArgInfo: query(Kernel, u32, u32) = kernel::argument_info;
    clEnqueueFillBuffer: enqueue(Memory, BytesAndSize, usize, usize) = buffer::fill;
    clEnqueueFillImage: enqueue(Memory, Array<u32>, Xyz, Xyz) = image_transfer::fill;
    clEnqueueMigrateMemObjects: enqueue(List<Memory>, u64) = memory::migrate;
    clEnqueueMarkerWithWaitList: enqueue() = queue::marker;
    clEnqueueBarrierWithWaitList: enqueue() = queue::barrier;
    clGetExtensionFunctionAddressForPlatform: pointer(Platform, Text) = platform::function_address_for;

    // Sharing with OpenGL, Direct3D 11, DirectX 9 and EGL
    clCreateFromGLTexture: create(Context, u64, u32, i32, u32) = |context, _, _, _, _| absent::object(context);
    clGetDeviceIDsFromD3D11KHR: status() = || Err(CL_INVALID_OPERATION);
    clCreateFromD3D11BufferKHR: create(Context, u64, Opaque) = |context, _, _| absent::object(context);
    clCreateFromD3D11Texture2DKHR: create(Context, u64, Opaque, u32) = |context, _, _, _| absent::object(context);
    clCreateFromD3D11Texture3DKHR: create(Context, u64, Opaque, u32) = |context, _, _, _| absent::object(context);
    clCreateFromDX9MediaSurfaceKHR: create(Context, u64, u32, Opaque, u32)
        = |context, _, _, _, _| absent::object(context);
    clEnqueueAcquireD3D11ObjectsKHR: status(Queue) = absent::on;
    clEnqueueReleaseD3D11ObjectsKHR: status(Queue) = absent::on;
    clGetDeviceIDsFromDX9MediaAdapterKHR: status() = || Err(CL_INVALID_OPERATION);
    clEnqueueAcquireDX9MediaSurfacesKHR: status(Queue) = absent::on;
    clEnqueueReleaseDX9MediaSurfacesKHR: status(Queue) = absent::on;
    clCreateFromEGLImageKHR: create(Context, Opaque, Opaque, u64, Opaque)
        = |context, _, _, _, _| absent::object(context);
    clEnqueueAcquireEGLObjectsKHR: status(Queue) = absent::on;
    clEnqueueReleaseEGLObjectsKHR: status(Queue) = absent::on;
    clCreateEventFromEGLSyncKHR: create(Context, Opaque, Opaque) = |context, _, _| absent::object(context);

    // OpenCL 2.0
    clCreateCommandQueueWithProperties: create(Context, Device, Properties<u64>) = queue::create_with_properties;
    clCreatePipe: create(Context, u64, u32, u32, Opaque) = |context, _, _, _, _| absent::object(context);
    clGetPipeInfo: status() = || Err(CL_INVALID_MEM_OBJECT);
    clSVMAlloc: pointer(Context, u64, usize, u32) = shared::allocate;
    clSVMFree: status(Context, Opaque) = shared::free;
    clEnqueueSVMFree: enqueue(List<Opaque>, Callback<FreeFunction>) = shared::enqueue_free;
    clEnqueueSVMMemcpy: enqueue(u32, HostPointer, HostPointer, usize) = shared::copy;
    clEnqueueSVMMemFill: enqueue(HostPointer, BytesAndSize, usize) = shared::fill;
    clEnqueueSVMMap: enqueue(u32, u64, Opaque, usize) = shared::map;
    clEnqueueSVMUnmap: enqueue(Opaque) = shared::unmap;
    clCreateSamplerWithProperties: create(Context, Properties<u64>) = sampler::create_with_properties;
    clSetKernelArgSVMPointer: status(Kernel, u32, Opaque) = shared::set_argument;
    clSetKernelExecInfo: status(Kernel, u32, SizeAndBytes) = shared::set_execution_info;
    clGetKernelSubGroupInfoKHR: status(Kernel, Device, u32, SizeAndBytes, Reply) = sub_group::info;

    // OpenCL 2.1
    clCloneKernel: create(Kernel) = kernel::clone;
    clCreateProgramWithIL: create(Context, BytesAndSize) = program::create_with_il;
    clEnqueueSVMMigrateMem: enqueue(List<Opaque>, Array<usize>, u64) = shared::migrate;
    clGetDeviceAndHostTimer: status(Device, Out<u64>, Out<u64>) = device::both_timers;
    clGetHostTimer: status(Device, Out<u64>) = device::host_timer;
    clGetKernelSubGroupInfo: status(Kernel, Device, u32, SizeAndBytes, Reply) = sub_group::info;
    clSetDefaultDeviceCommandQueue: status(Context, Device) = absent::default_queue;

    // OpenCL 2.2
    clSetProgramReleaseCallback: status(Program) = absent::on;
    clSetProgramSpecializationConstant: status(Program, u32, SizeAndBytes) = program::set_spec_constant;

    // OpenCL 3.0
    clCreateBufferWithProperties: create(Context, Properties<u64>, u64, usize, HostPointer) = buffer::create_with_properties;
    clCreateImageWithProperties: create(Context, Properties<u64>, u64, In<FormatCode>, In<cl_image_desc>, HostPointer)
        = image::create_with_properties;
    clSetContextDestructorCallback: status(Context, Callback<Function<objects::context::Context>>) = context::set_destructor;
}
