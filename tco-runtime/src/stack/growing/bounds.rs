//! Asks the system where a thread's own stack is.
//!
//! Where it does not say, the outermost annotated call moves to a segment at once.

/// The lowest address and the size.
#[cfg(any(target_os = "linux", target_os = "android", target_os = "netbsd", target_os = "freebsd"))]
pub fn of_this_thread() -> Option<(usize, usize)> {
    #[cfg(not(target_os = "freebsd"))]
    use libc::pthread_getattr_np as read_attributes;
    #[cfg(target_os = "freebsd")]
    use libc::pthread_attr_get_np as read_attributes;

    let mut attributes = core::mem::MaybeUninit::uninit();
    let (mut bottom, mut size) = (core::ptr::null_mut(), 0);
    // SAFETY: FreeBSD fills attributes that are initialised; the others initialise them.
    if cfg!(target_os = "freebsd") && unsafe { libc::pthread_attr_init(attributes.as_mut_ptr()) } != 0 {
        return None;
    }
    // SAFETY: as above, and the thread is live.
    if unsafe { read_attributes(libc::pthread_self(), attributes.as_mut_ptr()) } != 0 {
        return None;
    }
    // SAFETY: the attributes are initialised, and both outputs are locals.
    let status = unsafe { libc::pthread_attr_getstack(attributes.as_ptr(), &mut bottom, &mut size) };
    // SAFETY: they are initialised, and not used again.
    unsafe { libc::pthread_attr_destroy(attributes.as_mut_ptr()) };
    let top = bottom.addr() + size;
    #[cfg(all(target_os = "linux", target_env = "musl"))]
    let size = size_of_the_main_thread().map_or(size, |limit| limit.max(size));
    (status == 0).then_some((top - size, size))
}

/// For the main thread, musl reports only the pages that are mapped so far.
#[cfg(all(target_os = "linux", target_env = "musl"))]
fn size_of_the_main_thread() -> Option<usize> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: two calls take no argument, and the output of the third is a local.
    let is_known = unsafe { libc::gettid() == libc::getpid() && libc::getrlimit(libc::RLIMIT_STACK, &mut limit) == 0 };
    // The arguments and the environment lie above the reported top, in at most a quarter of the limit.
    is_known.then(|| limit.rlim_cur.min(1 << 30) as usize / 4 * 3)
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

/// Windows reports the stack that is running, which may be a coroutine's. So it is asked as a thread starts.
#[cfg(windows)]
pub fn of_this_thread() -> Option<(usize, usize)> {
    use core::cell::Cell;

    /// The guard pages, and what std keeps for its handler of overflows.
    const UNUSABLE: usize = 32 << 10;
    const ATTACH: [u32; 2] = [1, 2];

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetCurrentThreadStackLimits(bottom: *mut usize, top: *mut usize);
    }
    unsafe extern "C" {
        /// The directory of callbacks, which the linker keeps only if it is used.
        static _tls_used: u8;
    }
    std::thread_local!(static BOUNDS: Cell<Option<(usize, usize)>> = const { Cell::new(None) });

    extern "system" fn on_thread_event(_: *mut (), event: u32, _: *mut ()) {
        if ATTACH.contains(&event) {
            let (mut bottom, mut top) = (0, 0);
            // SAFETY: both outputs are locals.
            unsafe { GetCurrentThreadStackLimits(&mut bottom, &mut top) };
            BOUNDS.set((top - bottom).checked_sub(UNUSABLE).map(|size| (top - size, size)));
        }
    }
    #[used]
    #[unsafe(link_section = ".CRT$XLC")]
    static CALLBACK: extern "system" fn(*mut (), u32, *mut ()) = on_thread_event;

    core::hint::black_box((&CALLBACK, &raw const _tls_used));
    BOUNDS.get()
}

#[cfg(not(any(target_os = "linux", target_os = "android", target_os = "netbsd", target_os = "freebsd", target_vendor = "apple", windows)))]
pub fn of_this_thread() -> Option<(usize, usize)> {
    None
}
