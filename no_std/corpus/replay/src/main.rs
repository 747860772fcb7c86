//! Reads cases and writes their outcomes, by whatever means the platform has.

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg_attr(target_os = "none", path = "platform/board.rs")]
#[cfg_attr(target_family = "wasm", path = "platform/wasm.rs")]
#[cfg_attr(unix, path = "platform/unix.rs")]
mod platform;

fn main() {
    let context = spirloom::Context::default();
    let mut channel = platform::Channel::open();
    while let Some(case) = replay::next_record::<replay::Case>(|bytes| channel.fill(bytes)) {
        #[cfg(all(target_os = "none", target_abi = "eabihf", feature = "builder"))]
        platform::check_memory_limit(&case.module);
        channel.send(&replay::framed(&replay::run(&context, case)));
    }
    #[cfg(feature = "builder")]
    {
        replay::byte_order::check(&context).expect("the check of byte order runs");
        replay::refusals::check(&context);
        for test in spirloom::self_test(&context) {
            assert!(test.passed(), "self-test {}: {}", test.name(), test.detail());
        }
    }
}
