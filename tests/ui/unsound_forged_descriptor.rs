use tco::__private::{Inside, continue_in};

struct Forged;

fn steal(inside: Inside) {
    let _ = continue_in::<()>(Forged, inside);
}

fn main() {}
