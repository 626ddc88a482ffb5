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

fn main() {
    ().step(1, 2);
}
