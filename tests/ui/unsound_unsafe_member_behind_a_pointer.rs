struct Port;

impl Port {
    fn load(self: Box<Self>, _: *const u8) -> u8 {
        0
    }
}

trait Device {
    fn probe(self, at: *const u8) -> u8;
    unsafe fn load(self, at: *const u8) -> u8;
}

#[tco::tco]
impl Device for Box<Port> {
    fn probe(self, at: *const u8) -> u8 {
        self.load(at)
    }

    unsafe fn load(self, at: *const u8) -> u8 {
        if at.is_null() { self.probe(&0) } else { unsafe { *at } }
    }
}

fn main() {}
