use tco::tco;

#[tco]
mod imported {
    fn outer(n: u32) -> u32 {
        inner::step(n)
    }

    mod inner {
        use super::outer;

        pub fn step(n: u32) -> u32 {
            outer(n) + 1
        }
    }
}

#[tco]
mod absolute {
    pub fn first(n: u32) -> u32 {
        crate::absolute::second(n) + 1
    }

    pub fn second(n: u32) -> u32 {
        first(n)
    }
}

trait Measure {
    fn width(&self) -> u32;
    fn total(&self) -> u32;
}

#[tco]
impl Measure for u8 {
    fn width(&self) -> u32 {
        Measure::total(self) + 1
    }

    fn total(&self) -> u32 {
        self.width()
    }
}

#[tco]
mod by_type {
    struct Tree;

    fn by_path(tree: &Tree) -> u32 {
        Tree::size(tree) + 1
    }

    fn by_receiver(tree: Box<Tree>) -> u32 {
        tree.consume() + 1
    }

    impl Tree {
        fn size(&self) -> u32 {
            by_path(self)
        }

        fn consume(self: Box<Self>) -> u32 {
            by_receiver(self)
        }
    }
}

fn main() {}
