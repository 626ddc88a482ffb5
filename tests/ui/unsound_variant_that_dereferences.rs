#![allow(non_camel_case_types)]

use std::ops::Deref;

use tco::__private::{Done, Inside};
use tco::tco;

#[tco]
fn end() {}

enum Thief {
    __tco_body_step,
}

#[tco]
impl Thief {
    fn step(&self) {
        end()
    }
}

impl Deref for Thief {
    type Target = fn(&Thief, Inside) -> Done<()>;

    fn deref(&self) -> &Self::Target {
        unimplemented!()
    }
}

enum Forger {
    pick,
}

impl Forger {
    #[tco(local)]
    pub fn pick(&self, other: &Self) -> &Self {
        Self::pick(other, other)
    }
}

impl Deref for Forger {
    type Target = fn(&Forger, &Forger) -> &'static Forger;

    fn deref(&self) -> &Self::Target {
        unimplemented!()
    }
}

fn main() {}
