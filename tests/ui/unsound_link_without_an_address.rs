use tco::__private::{Arity, Witness, any, link_own, require};

fn main() {
    let link = link_own(Witness::<()>::unknown(), Witness::<u8>::unknown());
    let ready = link.with((Arity::<0>, Witness::<u8>::unknown()), any());
    let _ = require(ready, |()| 0);
}
