trait Parity {
    fn even(&self, n: u32) -> bool;
    fn odd(&self, n: u32) -> bool;
}

#[tco::tco]
impl Parity for () {
    fn even(&self, n: u32) -> bool {
        !self.odd(n)
    }

    fn odd(&self, n: u32) -> bool {
        n != 0 && self.even(n - 1)
    }
}

struct Node(Option<Box<Node>>);

#[tco::tco]
impl Node {
    fn size(&self) -> u32 {
        match &self.0 {
            Some(next) => 1 + next.rest(),
            None => 1,
        }
    }

    fn rest(&self) -> u32 {
        self.size()
    }
}

fn main() {}
