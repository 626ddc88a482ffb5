use tco::__private::{Inside, continue_with};

struct Forged;

fn steal(inside: Inside) {
    let _ = continue_with::<()>(Forged, inside);
}

fn main() {}
