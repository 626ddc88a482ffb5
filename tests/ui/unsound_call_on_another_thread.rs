use std::marker::PhantomData;

use tco::__private::{Arity, Witness, by_address, require};

fn needs_send(_: impl Send) {}

fn callee() {}

fn main() {
    // SAFETY: `callee` is safe, and is given twice.
    let link = unsafe { by_address().link(Arity::<0>, callee, callee) };
    let ready = link.with((Arity::<0>, Witness::<()>::unknown()), link.stand_in(())());
    let token = PhantomData::<*const ()>;
    needs_send(require(ready, move |()| drop((token, String::new()))));
}
