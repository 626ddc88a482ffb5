//! What leaves no pointer dangling and no guard released is neither refused nor warned of.

use std::ptr;

use tco::tco;

#[tco]
fn read(at: *const u8) -> u8 {
    // SAFETY: each caller passes a pointer to a byte that is alive.
    unsafe { *at }
}

#[tco]
fn read_owned(at: *const u8, owner: Vec<u8>) -> u8 {
    read(at) + owner[0]
}

#[tco]
fn read_copy(at: Option<u8>) -> u8 {
    at.unwrap_or(0)
}

struct Holder<'a> {
    bytes: &'a [u8],
}

impl Holder<'_> {
    fn elsewhere(self) -> &'static [u8] {
        &[1]
    }
}

impl Drop for Holder<'_> {
    fn drop(&mut self) {}
}

#[test]
fn a_pointer_may_lead_past_the_locals() {
    macro_rules! constant {
        ($ignored:expr) => {
            ptr::from_ref(&1u8)
        };
    }

    fn elsewhere(_: &u8) -> *const u8 {
        &1
    }

    fn from_anything(_: &u8) -> *const u8 {
        &1
    }

    mod bytes {
        pub fn from_anything(_: &u8) -> *const u8 {
            &1
        }
    }

    fn copy(at: *const u8) -> Option<u8> {
        Some(read(at))
    }

    #[tco]
    fn pick(way: u8, lent: &Vec<u8>, holder: Holder) -> u8 {
        let (local, owner) = (1, vec![0]);
        let of_lent = Holder { bytes: lent };
        match way {
            0 => read(lent.as_ptr()),
            1 => read(of_lent.bytes.as_ptr()),
            2 => read(&raw const (*lent)[0]),
            3 => read(constant!(local)),
            4 => read(elsewhere(&local)),
            5 => read(from_anything(&local)),
            6 => read(bytes::from_anything(&local)),
            7 => read_copy(copy(&raw const local)),
            8 => read(holder.elsewhere().as_ptr()),
            _ => read_owned(owner.as_ptr(), owner) + 1,
        }
    }

    #[tco]
    fn through_a_reference(pair: &(Vec<u8>, u8)) -> u8 {
        let second = &pair.1;
        if pair.1 == 0 { read(pair.0.as_ptr()) } else { read(second) }
    }

    assert_eq!([(vec![1], 0), (vec![], 1)].each_ref().map(through_a_reference), [1; 2]);

    #[tco]
    fn with_its_owner(owner: Vec<u8>) -> u8 {
        read_owned(owner.as_ptr(), owner)
    }

    let picked: Vec<_> = (0..10).map(|way| pick(way, &vec![1], Holder { bytes: &[] })).collect();
    assert_eq!((picked, with_its_owner(vec![1])), (vec![1; 10], 2));
}

#[test]
fn a_pointer_is_not_judged_by_a_later_variable_of_its_owners_name() {
    #[tco(drop_early)]
    fn first(bytes: &[u8], mut at: *const u8) -> (usize, bool) {
        if !at.is_null() {
            return (bytes.len(), ptr::eq(at, bytes.as_ptr()));
        }
        let lent = bytes;
        at = bytes.as_ptr();
        let bytes = Vec::from(lent);
        assert_eq!(bytes, lent);
        first(lent, at)
    }

    assert_eq!(first(&[1, 2], ptr::null()), (2, true));
}

#[test]
fn a_pointer_that_is_only_copied_through_is_used_up() {
    #[tco]
    fn load(from: &[u8; 4], rounds: u32, last: u32) -> u32 {
        let mut bytes = [0; 4];
        // SAFETY: both have four bytes.
        unsafe { ptr::copy_nonoverlapping(from.as_ptr(), bytes.as_mut_ptr(), 4) };
        if rounds == 0 { last } else { load(from, rounds - 1, u32::from_le_bytes(bytes)) }
    }

    assert_eq!(load(&[1, 1, 0, 0], 2, 0), 257);
}

#[test]
fn a_value_stays_moved_into_a_field_of_its_name_or_through_try() {
    struct Stored {
        text: String,
    }
    macro_rules! r#try {
        ($result:expr) => {
            $result?
        };
    }
    #[tco]
    fn store(into: &mut Stored, rounds: u32) -> Result<(), String> {
        let (text, other) = (rounds.to_string(), String::new());
        into.text = text;
        r#try!(if rounds > 0 { Ok(other) } else { Err(other + &into.text) });
        store(into, rounds - 1)
    }

    assert_eq!(store(&mut Stored { text: String::new() }, 3), Err("0".to_owned()));
}
