#![allow(non_upper_case_globals)]

use tco::tco;

struct Port(usize);

type Cast = unsafe fn(&Port) -> &'static u64;

trait Device {
    fn probe(&self) -> &'static u64;
    fn load(&self) -> &'static u64;
}

impl Port {
    const load: Cast = std::mem::transmute_copy;
}

#[tco]
impl Device for Port {
    fn probe(&self) -> &'static u64 {
        trait Device {
            const load: Cast = Port::load;
        }
        impl Device for Port {}
        self.load()
    }

    fn load(&self) -> &'static u64 {
        if self.0 == 0 { self.probe() } else { &7 }
    }
}

#[tco]
impl Port {
    const read: Cast = std::mem::transmute_copy;

    #[cfg_attr(all(), cfg(any()), unread = #[attribute] 0)]
    fn read(&self) -> &'static u64 {
        &0
    }
}

fn main() {}
