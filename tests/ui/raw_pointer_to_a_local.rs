use tco::tco;

#[tco]
fn coerced(at: *const u32, n: u32) -> bool {
    if n == 0 { at.is_null() } else { coerced(&n, n - 1) }
}

#[tco]
fn passed_on(n: u32) -> bool {
    coerced(&n, 0)
}

#[tco]
fn nested(at: Option<*const u32>, n: u32) {
    nested(Some(&raw const n), n + u32::from(at.is_none()))
}

struct Keeper(*const u8);

impl Keeper {
    fn copy_from(&mut self, source: *const u8) {
        self.0 = source;
    }
}

#[tco::tco]
fn kept_by_a_namesake(keeper: &mut Keeper) {
    let bytes = [0];
    keeper.copy_from(bytes.as_ptr());
    kept_by_a_namesake(keeper)
}

fn main() {}
