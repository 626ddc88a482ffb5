use tco::{tail, tco};

#[tco]
trait Length {
    fn length(self) -> usize;
}

impl Length for &String {
    fn length(self) -> usize {
        self.len()
    }
}

#[tco]
fn measure(text: String) -> usize {
    tail!(text.length())
}

fn main() {
    measure(String::new());
}
