use tco::{tail, tco};

#[tco]
fn outer(n: u32) -> u32 {
    fn inner(n: u32) -> u32 {
        1 + inner(n - 1)
    }
    inner(n)
}

#[tco]
fn in_a_closure(n: u32) -> u32 {
    (0..n).map(|n| in_a_closure(n)).sum()
}

#[tco]
fn in_an_assertion(n: u32) -> u32 {
    assert!(n == 0 || return in_an_assertion(n - 1));
    7
}

#[tco]
fn swap<A: Copy, B: Copy>(a: A, b: B) {
    swap(b, a)
}

struct Link<'a>(Option<&'a Link<'a>>);

#[tco]
impl Link<'_> {
    const fn last(&self) -> &Self {
        let Some(next) = self.0 else { return self };
        next.last()
    }
}

#[tco]
trait Step {
    fn step(&self) -> u32;

    fn twice(&self) -> u32 {
        self.step()
    }
}

#[tco]
impl Step for Link<'_> {
    fn step(&self) -> u32 {
        (self as &dyn Step).step()
    }
}

#[tco]
fn on_a_provided_method(link: &Link) -> u32 {
    tail!(link.twice())
}

#[tco]
fn nested(n: u32) -> u32 {
    outer(return outer(return outer(return outer(return outer(n)))))
}

fn main() {}
