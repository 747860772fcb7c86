//! The root device, and the queries of any device.

use std::sync::LazyLock;

use opencl_sys::*;
use spirloom::ImageType;

use super::info::Info;
use super::platform::{self, PLATFORM, Platform};
use super::pointer::{List, Out, Room};
use super::{publish, sub_device};
use crate::objects::device::{Device, MEMORY_SIZE, check_among, engine, has, max_allocation, sub_group_sizes};
use crate::objects::{Handle, Object, Ref, kernel, queue, shared};
use crate::settings::{IS_BIG_ENDIAN, SETTINGS};
use crate::{Result, ensure, system};

pub static ROOT: LazyLock<Ref<Device>> = LazyLock::new(|| {
    let root = Object::new(Device { parent: None, compute_units: SETTINGS.engine.threads(), partition: Vec::new() });
    publish(root.clone());
    root
});

/// Neither the driver nor the engine limits the number of a kernel's arguments of any kind.
const MANY_ARGUMENTS: cl_uint = 128;

// The queries of cl_ext_float_atomics, which `opencl-sys` lacks.
const CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT: cl_device_info = 0x4231;
const CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT: cl_device_info = 0x4232;
const CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT: cl_device_info = 0x4233;
/// Loads and stores, addition, and minimum and maximum: in global memory, and from bit 16 in local memory.
const FLOAT_ATOMICS: cl_device_fp_atomic_capabilities_ext = 0b111 | 0b111 << 16;

/// Looks up devices that must be among `allowed`, in a list that may be left out.
pub fn among(devices: List<Handle<Device>>, allowed: &[Ref<Device>]) -> Result<Vec<Ref<Device>>> {
    devices.optional(CL_INVALID_VALUE)?.into_iter().map(|device| one_of(device, allowed)).collect()
}

pub fn one_of(device: Handle<Device>, allowed: &[Ref<Device>]) -> Result<Ref<Device>> {
    let device = device.get()?;
    check_among(&device, allowed).map(|()| device)
}

/// The root device's references are not counted.
pub fn retain(device: Handle<Device>) -> Result {
    if device == ROOT.handle() { Ok(()) } else { device.retain() }
}

pub fn release(device: Handle<Device>) -> Result {
    if device == ROOT.handle() { Ok(()) } else { device.release() }
}

/// The device, if it is of one of these types.
pub fn of_type(types: cl_device_type) -> Result<Option<Handle<Device>>> {
    let known = CL_DEVICE_TYPE_DEFAULT
        | CL_DEVICE_TYPE_CPU
        | CL_DEVICE_TYPE_GPU
        | CL_DEVICE_TYPE_ACCELERATOR
        | CL_DEVICE_TYPE_CUSTOM;
    ensure(types == CL_DEVICE_TYPE_ALL || (types != 0 && types & !known == 0), CL_INVALID_DEVICE_TYPE)?;
    Ok((types & (CL_DEVICE_TYPE_DEFAULT | SETTINGS.device_type) != 0).then(|| ROOT.handle()))
}

pub fn ids(
    platform: Handle<Platform>,
    types: cl_device_type,
    devices: Room<Handle<Device>>,
    count: Out<cl_uint>,
) -> Result {
    platform::check_or_default(platform)?;
    platform::list_one(of_type(types)?, devices, count)
}

pub fn host_timer(device: Handle<Device>, host: Out<cl_ulong>) -> Result {
    both_timers(device, host, host)
}

pub fn both_timers(device: Handle<Device>, on_device: Out<cl_ulong>, on_host: Out<cl_ulong>) -> Result {
    device.get()?;
    ensure(!on_device.is_null() && !on_host.is_null(), CL_INVALID_VALUE)?;
    let now = system::now();
    on_device.set(now);
    on_host.set(now);
    Ok(())
}

pub fn info(device: Handle<Device>, name: cl_device_info) -> Result<Info> {
    let device = device.get()?;
    [identity, language, arithmetic, execution, memory, images, missing_features]
        .into_iter()
        .find_map(|topic| topic(name))
        .or_else(|| sub_device::info(&device, name))
        .ok_or(CL_INVALID_VALUE)
}

fn identity(name: cl_device_info) -> Option<Info> {
    Some(match name {
        CL_DEVICE_TYPE => Info::ulong(SETTINGS.device_type),
        CL_DEVICE_NAME => Info::text(engine().name()),
        CL_DEVICE_VENDOR => Info::text(spirloom::Platform::get().vendor()),
        // Khronos and PCI-SIG hand these out, and neither has.
        CL_DEVICE_VENDOR_ID => Info::uint(0),
        CL_DEVICE_PLATFORM => Info::handle(PLATFORM.handle()),
        CL_DEVICE_PROFILE => Info::text(platform::PROFILE),
        CL_DEVICE_VERSION => Info::text(platform::version_text()),
        CL_DEVICE_NUMERIC_VERSION => Info::uint(platform::VERSION),
        CL_DRIVER_VERSION => Info::text(env!("CARGO_PKG_VERSION")),
        // The required form, with a date that no submission has.
        CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED => Info::text("v0000-01-01-00"),
        CL_DEVICE_EXTENSIONS => platform::extension_names(),
        CL_DEVICE_EXTENSIONS_WITH_VERSION => platform::extension_versions(),
        CL_DEVICE_AVAILABLE => Info::flag(true),
        _ => return None,
    })
}

fn language(name: cl_device_info) -> Option<Info> {
    let spirv_versions = || {
        let ((major, oldest), (_, newest)) = engine().spirv_versions().into_inner();
        (oldest..=newest).map(move |minor| (cl_version::from(major), cl_version::from(minor)))
    };
    Some(match name {
        CL_DEVICE_COMPILER_AVAILABLE | CL_DEVICE_LINKER_AVAILABLE => Info::flag(true),
        CL_DEVICE_OPENCL_C_VERSION => Info::text("OpenCL C 1.2 Spirloom"),
        CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR => Info::uint(make_version(1, 2, 0)),
        CL_DEVICE_OPENCL_C_ALL_VERSIONS => Info::versioned(
            [(1, 0), (1, 1), (1, 2), (3, 0)].map(|(major, minor)| ("OpenCL C", make_version(major, minor, 0))),
        ),
        CL_DEVICE_OPENCL_C_FEATURES => Info::versioned(engine().features().map(|name| (name, platform::VERSION))),
        CL_DEVICE_IL_VERSION => {
            let names: Vec<_> = spirv_versions().map(|(major, minor)| format!("SPIR-V_{major}.{minor}")).collect();
            Info::text(names.join(" "))
        }
        CL_DEVICE_ILS_WITH_VERSION => {
            Info::versioned(spirv_versions().map(|(major, minor)| ("SPIR-V", make_version(major, minor, 0))))
        }
        CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT => Info::flag(has("__opencl_c_generic_address_space")),
        CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT => {
            Info::flag(has("__opencl_c_work_group_collective_functions"))
        }
        CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE | CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE => {
            Info::size(if has("__opencl_c_program_scope_global_variables") { 1 << 20 } else { 0 })
        }
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES => Info::ulong(atomic_capabilities()),
        CL_DEVICE_ATOMIC_FENCE_CAPABILITIES => Info::ulong(atomic_capabilities() | CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
        CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT => Info::ulong(FLOAT_ATOMICS),
        CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT => Info::ulong(if has("cl_khr_fp64") { FLOAT_ATOMICS } else { 0 }),
        CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT => Info::ulong(0),
        // With no limit, text is streamed, and this is the least that OpenCL allows.
        CL_DEVICE_PRINTF_BUFFER_SIZE if engine().printf_limit() == usize::MAX => Info::size(1 << 20),
        CL_DEVICE_PRINTF_BUFFER_SIZE => Info::size(engine().printf_limit()),
        _ => return None,
    })
}

fn atomic_capabilities() -> cl_device_atomic_capabilities {
    let optional = [
        ("__opencl_c_atomic_order_acq_rel", CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
        ("__opencl_c_atomic_order_seq_cst", CL_DEVICE_ATOMIC_ORDER_SEQ_CST),
        ("__opencl_c_atomic_scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE),
        ("__opencl_c_atomic_scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES),
    ];
    let required = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
    optional.into_iter().filter(|(feature, _)| has(feature)).fold(required, |all, (_, bit)| all | bit)
}

fn arithmetic(name: cl_device_info) -> Option<Info> {
    let ieee = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA;
    let has_type = match name {
        CL_DEVICE_SINGLE_FP_CONFIG => return Some(Info::ulong(ieee | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)),
        // OpenCL 1.2 clients expect the directed modes, which apply to conversions.
        CL_DEVICE_DOUBLE_FP_CONFIG => {
            return Some(Info::ulong(if has("cl_khr_fp64") {
                ieee | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF
            } else {
                0
            }));
        }
        CL_DEVICE_HALF_FP_CONFIG => return Some(Info::ulong(if has("cl_khr_fp16") { ieee } else { 0 })),
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR | CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR => true,
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT | CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT => true,
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT | CL_DEVICE_NATIVE_VECTOR_WIDTH_INT => true,
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG | CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG => true,
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT | CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT => true,
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF | CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF => has("cl_khr_fp16"),
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE | CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE => has("cl_khr_fp64"),
        _ => return None,
    };
    // The lanes of the CPU's vectors are work-items, as on a GPU. A program that is told of wider vectors packs its work into
    // fewer work-items, which is slower.
    Some(Info::uint(has_type.into()))
}

fn execution(name: cl_device_info) -> Option<Info> {
    Some(match name {
        // Nominal, since the host is never probed. Schedulers divide by it, so it is not 0.
        CL_DEVICE_MAX_CLOCK_FREQUENCY => Info::uint(1000),
        CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS => Info::uint(3),
        CL_DEVICE_MAX_WORK_GROUP_SIZE => Info::size(engine().max_work_group_size()),
        CL_DEVICE_MAX_WORK_ITEM_SIZES => Info::list(&[engine().max_work_group_size(); 3]),
        CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => Info::size(kernel::PREFERRED_GROUP_MULTIPLE),
        CL_DEVICE_MAX_PARAMETER_SIZE => Info::size(MANY_ARGUMENTS as usize * size_of::<cl_ulong>()),
        CL_DEVICE_EXECUTION_CAPABILITIES => Info::ulong(CL_EXEC_KERNEL),
        CL_DEVICE_QUEUE_ON_HOST_PROPERTIES => Info::ulong(queue::SUPPORTED_PROPERTIES),
        CL_DEVICE_PROFILING_TIMER_RESOLUTION => Info::size(1),
        CL_DEVICE_PREFERRED_INTEROP_USER_SYNC => Info::flag(true),
        CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT => Info::flag(true),
        CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR => Info::ulong(
            CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR | CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR,
        ),
        // Six flags, none of them set: no form is faster than its multiplications and additions.
        #[allow(non_upper_case_globals, reason = "the name is OpenCL's")]
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR
        | CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR => Info::list(&[CL_FALSE; 6]),
        CL_DEVICE_MAX_NUM_SUB_GROUPS => {
            Info::uint(engine().max_work_group_size().div_ceil(sub_group_sizes()[0]) as cl_uint)
        }
        CL_DEVICE_SUB_GROUP_SIZES_INTEL => Info::list(&sub_group_sizes()),
        CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS => Info::flag(true),
        _ => return None,
    })
}

fn memory(name: cl_device_info) -> Option<Info> {
    Some(match name {
        CL_DEVICE_ADDRESS_BITS => Info::uint(usize::BITS),
        CL_DEVICE_ENDIAN_LITTLE => Info::flag(!IS_BIG_ENDIAN),
        CL_DEVICE_HOST_UNIFIED_MEMORY => Info::flag(true),
        CL_DEVICE_SVM_CAPABILITIES => Info::ulong(shared::CAPABILITIES),
        CL_DEVICE_ERROR_CORRECTION_SUPPORT => Info::flag(false),
        CL_DEVICE_GLOBAL_MEM_SIZE => Info::ulong((*MEMORY_SIZE).min(max_allocation().saturating_mul(4))),
        CL_DEVICE_MAX_MEM_ALLOC_SIZE => Info::ulong(max_allocation()),
        CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE => Info::ulong(max_allocation().min(1 << 24)),
        CL_DEVICE_MAX_CONSTANT_ARGS => Info::uint(MANY_ARGUMENTS),
        CL_DEVICE_MEM_BASE_ADDR_ALIGN => Info::uint(system::ALIGNMENT as cl_uint * u8::BITS),
        CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE => Info::uint(system::ALIGNMENT as cl_uint),
        CL_DEVICE_LOCAL_MEM_TYPE => Info::uint(CL_GLOBAL),
        CL_DEVICE_LOCAL_MEM_SIZE => Info::ulong(engine().local_memory_size()),
        // Nominal, like the clock.
        CL_DEVICE_GLOBAL_MEM_CACHE_TYPE => Info::uint(CL_READ_WRITE_CACHE),
        CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE => Info::uint(64),
        CL_DEVICE_GLOBAL_MEM_CACHE_SIZE => Info::ulong(1 << 20),
        // 0 stands for each type's own size.
        CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT
        | CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT
        | CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT => Info::uint(0),
        _ => return None,
    })
}

fn images(name: cl_device_info) -> Option<Info> {
    let limit = |image_type, axis: usize| Info::size(engine().max_image_size(image_type)[axis]);
    Some(match name {
        CL_DEVICE_IMAGE_SUPPORT => Info::flag(true),
        CL_DEVICE_MAX_READ_IMAGE_ARGS | CL_DEVICE_MAX_WRITE_IMAGE_ARGS | CL_DEVICE_MAX_SAMPLERS => {
            Info::uint(MANY_ARGUMENTS)
        }
        CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS => Info::uint(MANY_ARGUMENTS),
        CL_DEVICE_IMAGE2D_MAX_WIDTH | CL_DEVICE_IMAGE2D_MAX_HEIGHT => limit(ImageType::Image2d, 0),
        CL_DEVICE_IMAGE3D_MAX_WIDTH | CL_DEVICE_IMAGE3D_MAX_HEIGHT | CL_DEVICE_IMAGE3D_MAX_DEPTH => {
            limit(ImageType::Image3d, 0)
        }
        CL_DEVICE_IMAGE_MAX_ARRAY_SIZE => limit(ImageType::Image1dArray, 1),
        CL_DEVICE_IMAGE_MAX_BUFFER_SIZE => limit(ImageType::Image1dBuffer, 0),
        CL_DEVICE_IMAGE_PITCH_ALIGNMENT | CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT => Info::uint(1),
        _ => return None,
    })
}

/// Built-in kernels, pipes and device-side queues.
fn missing_features(name: cl_device_info) -> Option<Info> {
    Some(match name {
        CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION => Info::list::<u8>(&[]),
        CL_DEVICE_BUILT_IN_KERNELS => Info::text(""),
        CL_DEVICE_PIPE_SUPPORT => Info::flag(false),
        CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES | CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES => Info::ulong(0),
        CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE
        | CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE
        | CL_DEVICE_MAX_ON_DEVICE_QUEUES
        | CL_DEVICE_MAX_ON_DEVICE_EVENTS
        | CL_DEVICE_MAX_PIPE_ARGS
        | CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS
        | CL_DEVICE_PIPE_MAX_PACKET_SIZE => Info::uint(0),
        _ => return None,
    })
}
