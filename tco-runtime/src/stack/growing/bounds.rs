//! Asks the system where a thread's own stack is.
//!
//! Where it does not say, the outermost annotated call moves to a segment at once.

/// The lowest address and the size.
#[cfg(any(target_os = "linux", target_os = "android"))]
pub fn of_this_thread() -> Option<(usize, usize)> {
    let mut attributes = core::mem::MaybeUninit::uninit();
    let (mut bottom, mut size) = (core::ptr::null_mut(), 0);
    // SAFETY: the call initialises the attributes of a live thread.
    if unsafe { libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) } != 0 {
        return None;
    }
    // SAFETY: the attributes are initialised, and both outputs are locals.
    let status = unsafe { libc::pthread_attr_getstack(attributes.as_ptr(), &mut bottom, &mut size) };
    // SAFETY: they are initialised, and not used again.
    unsafe { libc::pthread_attr_destroy(attributes.as_mut_ptr()) };
    (status == 0).then_some((bottom.addr(), size))
}

#[cfg(target_vendor = "apple")]
pub fn of_this_thread() -> Option<(usize, usize)> {
    // SAFETY: each call only reads the record of a live thread.
    let (top, size) = unsafe {
        let thread = libc::pthread_self();
        (libc::pthread_get_stackaddr_np(thread), libc::pthread_get_stacksize_np(thread))
    };
    Some((top.addr() - size, size))
}

#[cfg(windows)]
pub fn of_this_thread() -> Option<(usize, usize)> {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetCurrentThreadStackLimits(bottom: *mut usize, top: *mut usize);
    }
    let (mut bottom, mut top) = (0, 0);
    // SAFETY: both outputs are locals.
    unsafe { GetCurrentThreadStackLimits(&mut bottom, &mut top) };
    Some((bottom, top - bottom))
}

#[cfg(not(any(target_os = "linux", target_os = "android", target_vendor = "apple", windows)))]
pub fn of_this_thread() -> Option<(usize, usize)> {
    None
}
