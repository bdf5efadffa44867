use crate::raw::{Lease, Ptr, Slot, assume};

#[test]
fn a_pointer_may_leave_its_buffer_and_come_back() {
    let mut values = [1.0, 2.0, 3.0];
    let first = Ptr::new(&mut values).part::<f64>(0);
    first.offset(-5).at(7).set(4.0);
    assert_eq!(first.slice(3), [1.0, 2.0, 4.0]);
}

#[test]
#[should_panic(expected = "internal error: an access to 8 bytes at offset 16 of a buffer of 16")]
fn a_read_past_the_end_panics() {
    Ptr::of(&[1.0, 2.0]).at(2).get();
}

#[test]
#[should_panic(expected = "internal error: an access to 8 bytes at offset -8 of a buffer of 8")]
fn a_write_before_the_start_panics_although_the_memory_exists() {
    let mut values = [1.0, 2.0];
    Ptr::new(&mut values).part::<f64>(8).limited(1).offset(-1).set(0.0);
}

#[test]
#[should_panic(expected = "internal error: an access to 24 bytes at offset 0 of a buffer of 16")]
fn a_run_that_is_too_long_panics() {
    let mut values = [0.0; 3];
    Ptr::new(&mut values).part::<f64>(0).copy_from(Ptr::of(&[1.0, 2.0]), 3);
}

#[test]
#[should_panic(expected = "internal error: an access to 8 bytes at offset 0 of a buffer of 0")]
fn zero_bytes_are_a_pointer_that_leads_nowhere() {
    let mut pointer = Ptr::of(&[1.0]);
    Ptr::new(&mut pointer).clear(1);
    pointer.get();
}

#[test]
#[should_panic(expected = "internal error: a misaligned access")]
fn a_misaligned_read_panics() {
    Ptr::of(&[1_u32, 2]).part::<u32>(1).get();
}

#[test]
#[should_panic(expected = "internal error: an access to a tape that is gone")]
fn an_exposed_pointer_keeps_its_life() {
    let lease = Lease::default();
    let exposed = Ptr::of(&[1.0]).during(lease.life()).expose();
    assert_eq!(exposed.pointer().part::<f64>(0).get(), 1.0);
    drop(lease);
    exposed.pointer().part::<f64>(0).get();
}

#[test]
#[should_panic(expected = "internal error: a read of a record that was never made")]
fn an_empty_slot_is_not_read() {
    Slot::<f64>::EMPTY.get();
}

#[test]
fn a_slot_grows_by_one_byte_unless_it_has_none() {
    assert_eq!(size_of::<Slot<(Slot<()>, [f64; 0])>>(), 0);
    assert_eq!(size_of::<Slot<Slot<f64>>>(), 10);
}

#[test]
#[should_panic(expected = "internal error: it is false")]
fn an_assumption_is_tested() {
    assume(false, "it is false");
}
