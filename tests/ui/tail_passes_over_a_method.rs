use tco::{tail, tco};

#[tco]
trait Label {
    fn label(&self) -> char;
}

struct Part;

impl Label for Part {
    fn label(&self) -> char {
        'p'
    }
}

impl Label for &mut Part {
    fn label(&self) -> char {
        'r'
    }
}

#[tco]
fn on_the_reference(part: &mut Part) -> char {
    tail!(part.label())
}

#[tco]
fn on_the_part(part: &mut Part) -> char {
    tail!((*part).label())
}

#[tco]
impl Part {
    fn label(_: &Self) -> char {
        'f'
    }

    fn on_self(&self) -> char {
        tail!(self.label())
    }
}

fn main() {}
