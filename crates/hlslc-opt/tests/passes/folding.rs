//! Identities, and `precise`.

use expect_test::expect;
use hlslc_ir::{Op, RayProperty};

use crate::{PARAMETERS, check};

#[test]
fn floats_fold_freely() {
    check(
        "%a: f32 = multiply %x, f32(0)
         %b: f32 = divide %x, f32(4)
         %d: f32 = multiply f32(3), %b
         %r: f32 = add %a, %d
         store parameter(3), %r",
        expect![[r#"
            %0: f32 = load parameter(2)
            %1: f32 = multiply %0, f32(0.75)
            store parameter(3), %1
        "#]],
    );
}

#[test]
fn what_feeds_a_precise_variable_is_left_alone() {
    check(
        "%a: f32 = multiply %x, f32(0)
         %b: f32 = add %a, f32(0)
         %v: *f32 = variable !precise
         store %v, %b
         %r: f32 = load %v
         store parameter(3), %r",
        expect![[r#"
            %0: f32 = load parameter(2) !precise
            %1: f32 = multiply %0, f32(0) !precise
            %2: f32 = add %1, f32(0) !precise
            store parameter(3), %2
        "#]],
    );
}

#[test]
fn a_test_for_nan_stays() {
    check(
        "%nan: bool = not_equal %x, %x
         %low: bool = less %x, f32(0)
         %high: bool = not %low
         %both: bool = and %nan, %high
         %r: f32 = convert %both
         store parameter(3), %r",
        expect![[r#"
            %0: f32 = load parameter(2)
            %1: bool = not_equal %0, %0
            %2: bool = less %0, f32(0)
            %3: bool = not %2
            %4: bool = and %1, %3
            %5: f32 = convert %4
            store parameter(3), %5
        "#]],
    );
}

#[test]
fn only_unsigned_division_becomes_a_shift() {
    check(
        "%u: u32 = convert %i
         %a: u32 = divide %u, u32(8)
         %b: i32 = divide %i, i32(8)
         %d: u32 = convert %b
         %e: u32 = add %a, %d
         %r: f32 = convert %e
         store parameter(3), %r",
        expect![[r#"
            %0: i32 = load parameter(1)
            %1: u32 = convert %0
            %2: u32 = shift_right %1, u32(3)
            %3: i32 = divide %0, i32(8)
            %4: u32 = convert %3
            %5: u32 = add %2, %4
            %6: f32 = convert %5
            store parameter(3), %6
        "#]],
    );
}

#[test]
fn a_narrowing_conversion_is_kept() {
    check(
        "%h: f16 = convert %x
         %d: f64 = convert %h
         %r: f32 = convert %d
         store parameter(3), %r",
        expect![[r#"
            %0: f32 = load parameter(2)
            %1: f16 = convert %0
            %2: f32 = convert %1
            store parameter(3), %2
        "#]],
    );
}

#[test]
fn a_dead_lane_takes_its_source_along() {
    check(
        "%s: f32 = sin %x
         %v: f32x2 = construct %x, %s
         %w: f32x2 = multiply %v, %v
         %r: f32 = extract %w
         store parameter(3), %r",
        expect![[r#"
            %0: f32 = load parameter(2)
            %1: f32x2 = construct %0, undefined(f32)
            %2: f32x2 = multiply %1, %1
            %3: f32 = extract %2
            store parameter(3), %3
        "#]],
    );
}

#[test]
fn constant_geometry_is_evaluated() {
    check(
        "%v: f32x3 = cross f32x3(3, 0, 0), f32x3(0, 4, 0)
         %r: f32 = length %v
         store parameter(3), %r",
        expect![[r#"
            store parameter(3), f32(12)
        "#]],
    );
}

#[test]
fn only_the_length_of_a_ray_is_read_again_after_a_write() {
    let reads = |property: RayProperty| {
        let read = format!("f32 = ray_value #{}", property as u32);
        let body = format!("%a: {read}\n store parameter(3), %a\n %b: {read}\n store parameter(3), %b");
        let mut module = hlslc_ir::parse(&format!("{PARAMETERS} function @0 main() -> void {{\n{body}\n}}")).unwrap();
        let function = module.functions.values().next().unwrap();
        let copy = hlslc_ir::rewrite(&mut module.types, function, |_, _| None);
        copy.instructions.values().filter(|instruction| instruction.op == Op::RayValue).count()
    };
    assert_eq!([RayProperty::TMin, RayProperty::T].map(reads), [1, 2]);
}

#[test]
fn a_choice_between_the_bits_of_floats_is_one_between_floats() {
    check(
        "%c: bool = less %x, f32(0)
         %a: u32 = bitcast %x
         %s: u32 = select %c, %a, u32(1073741824)
         %r: f32 = bitcast %s
         store parameter(3), %r",
        expect![[r#"
            %0: f32 = load parameter(2)
            %1: bool = less %0, f32(0)
            %2: f32 = select %1, %0, f32(2)
            store parameter(3), %2
        "#]],
    );
}

#[test]
fn a_double_s_words_are_those_that_made_it() {
    check(
        "%a: u32 = bitcast %x
         %d: f64 = make_double u32(5), %a
         %h: u32 = split_double %d #1
         %r: f32 = bitcast %h
         store parameter(3), %r",
        expect![[r#"
            %0: f32 = load parameter(2)
            store parameter(3), %0
        "#]],
    );
}
