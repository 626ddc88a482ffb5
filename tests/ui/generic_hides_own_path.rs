type T = u8;

trait Step<A> {
    fn step<U>(&self, input: A, load: U) -> U;
}

#[tco::tco]
impl Step<T> for () {
    fn step<T>(&self, _: u8, load: T) -> T {
        load
    }
}

#[tco::tco]
impl Step<T> for u8 {
    fn step<r#T>(&self, _: u8, load: r#T) -> r#T {
        load
    }
}

#[tco::tco]
impl Step<fn(input: T)> for u16 {
    fn step<T>(&self, _: fn(u8), load: T) -> T {
        load
    }
}

macro_rules! byte {
    () => {
        T
    };
}

#[tco::tco]
impl Step<byte!()> for u32 {
    fn step<T>(&self, _: u8, load: T) -> T {
        load
    }
}

#[tco::tco]
impl Step<crate::T> for u64 {
    fn step<T>(&self, _: u8, load: T) -> T {
        load
    }
}

#[tco::tco]
impl Step<fn() -> T> for i8 {
    fn step<T>(&self, _: fn() -> crate::T, load: T) -> T {
        load
    }
}

fn main() {
    ().step(1, 2);
}
