use std::ffi::CString;
use std::sync::Mutex;

use tco::tco;

#[tco]
fn locks(lock: &Mutex<()>, n: u32) -> u32 {
    let _guard = lock.lock();
    if n == 0 { 0 } else { locks(lock, n - 1) }
}

#[tco]
fn tries(lock: &Mutex<()>, n: u32) -> u32 {
    if let Ok(_held) = lock.try_lock() { tries(lock, n) } else { n }
}

#[tco]
fn reads(at: *const u8) -> bool {
    tco::tail!(<*const u8>::is_null(at))
}

#[tco]
fn from_a_string(text: String) -> bool {
    reads(text.as_bytes().as_ptr())
}

#[tco]
fn from_a_temporary() -> bool {
    reads(CString::default().as_ptr().cast())
}

#[tco]
fn from_a_reference(byte: u8) -> bool {
    let lent = &byte;
    reads(lent)
}

#[tco]
fn reassigned(mut at: *const u8, bytes: [u8; 2]) -> bool {
    assert!(at.is_null());
    at = bytes.as_ptr();
    reads(at.wrapping_add(1))
}

#[tco]
fn by_a_macro_and_a_cast(bytes: [u8; 2]) -> bool {
    reads(unsafe { (std::ptr::addr_of!(bytes) as *const u8).add(1) } as _)
}

fn main() {}
