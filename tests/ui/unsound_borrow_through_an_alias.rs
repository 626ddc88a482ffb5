use tco::{tail, tco};

type Same<T> = T;

#[tco]
trait Length: Sized {
    fn length(self: Same<Self>) -> usize;
}

impl Length for &String {
    fn length(self) -> usize {
        self.len()
    }
}

#[tco]
fn self_is_a_reference(text: String) -> usize {
    tail!(text.length())
}

struct Text(String);
type Alias = Text;

#[tco]
impl Text {
    fn longer(self: &Alias, other: &str) -> usize {
        self.0.len().max(other.len())
    }
}

#[tco]
fn elision_skips_the_receiver(text: Text) -> usize {
    tail!(text.longer("other"))
}

fn main() {}
