//! The one platform. Nothing here can fail for want of anything on the machine.

use opencl_sys::*;

use super::info::Info;
use super::pointer::{Opaque, Out, Room, Text};
use super::table;
use crate::objects::device::extensions;
use crate::objects::{Handle, Object};
use crate::{Result, ensure};

pub struct Platform;

pub static PLATFORM: Object<Platform> = Object::fixed(&table::DISPATCH, Platform);

pub const PROFILE: &str = "FULL_PROFILE";
pub const VERSION: cl_version = make_version(3, 0, 0);

pub fn version_text() -> String {
    let platform = spirloom::Platform::get();
    format!("OpenCL 3.0 {} {}", platform.name(), platform.version())
}

pub fn extension_names() -> Info {
    Info::text(extensions().collect::<Vec<_>>().join(" "))
}

pub fn extension_versions() -> Info {
    let major = |name| if name == "cl_khr_integer_dot_product" { 2 } else { 1 };
    Info::versioned(extensions().map(|name| (name, make_version(major(name), 0, 0))))
}

pub fn check(platform: Handle<Platform>) -> Result {
    ensure(platform == PLATFORM.handle(), CL_INVALID_PLATFORM)
}

/// Accepts null too, where the specification leaves its meaning to the driver.
pub fn check_or_default(platform: Handle<Platform>) -> Result {
    if platform.is_null() { Ok(()) } else { check(platform) }
}

/// Answers a request for a list of platforms or devices.
pub fn list_one<T>(only: Option<Handle<T>>, list: Room<Handle<T>>, count: Out<cl_uint>) -> Result {
    ensure(if list.is_null() { !count.is_null() } else { list.len() > 0 }, CL_INVALID_VALUE)?;
    count.set(only.is_some().into());
    list.fill([only.ok_or(CL_DEVICE_NOT_FOUND)?]);
    Ok(())
}

pub fn ids(platforms: Room<Handle<Platform>>, count: Out<cl_uint>) -> Result {
    list_one(Some(PLATFORM.handle()), platforms, count)
}

pub fn info(platform: Handle<Platform>, name: cl_platform_info) -> Result<Info> {
    check_or_default(platform)?;
    Ok(match name {
        CL_PLATFORM_PROFILE => Info::text(PROFILE),
        CL_PLATFORM_VERSION => Info::text(version_text()),
        CL_PLATFORM_NUMERIC_VERSION => Info::uint(VERSION),
        CL_PLATFORM_NAME => Info::text(spirloom::Platform::get().name()),
        CL_PLATFORM_VENDOR => Info::text(spirloom::Platform::get().vendor()),
        // They are those that all of its devices have.
        CL_PLATFORM_EXTENSIONS => extension_names(),
        CL_PLATFORM_EXTENSIONS_WITH_VERSION => extension_versions(),
        CL_PLATFORM_HOST_TIMER_RESOLUTION => Info::ulong(1),
        CL_PLATFORM_ICD_SUFFIX_KHR => Info::text("SPIRLOOM"),
        _ => return Err(CL_INVALID_VALUE),
    })
}

pub fn function_address(name: Text) -> Opaque {
    name.get().map(|name| table::extension_function(&name)).unwrap_or_default()
}

pub fn function_address_for(platform: Handle<Platform>, name: Text) -> Opaque {
    check(platform).map(|()| function_address(name)).unwrap_or_default()
}

/// The compiler keeps nothing between builds.
pub fn unload_compiler() -> Result {
    Ok(())
}
