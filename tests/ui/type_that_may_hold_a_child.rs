#[tco::tco(grow)]
struct NonEmpty<T> {
    head: T,
    tail: Vec<T>,
}

enum Expr {
    Sequence(Box<NonEmpty<Expr>>),
}

// A build would evaluate this with the drop.
const _: () = <NonEmpty<Expr> as tco::__private::tree::DropsSafely>::PROOF;

fn main() {}
