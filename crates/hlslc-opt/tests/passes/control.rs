//! Branches, loops and calls.

use expect_test::expect;

use crate::{check, check_module};

#[test]
fn a_cheap_branch_becomes_a_select() {
    check(
        "%v: *f32 = variable
         store %v, %x
         if ^0 %c {
           %y: f32 = add %x, f32(1)
           store %v, %y
         } {}
         %r: f32 = load %v
         store parameter(3), %r",
        expect![[r#"
            %0: bool = load parameter(0)
            %1: f32 = load parameter(2)
            %2: f32 = add %1, f32(1)
            %3: f32 = select %0, %2, %1
            store parameter(3), %3
        "#]],
    );
}

#[test]
fn a_branch_that_asks_to_stay_does() {
    check(
        "%v: *f32 = variable
         store %v, %x
         if ^0 %c branch {
           store %v, f32(2)
         } {}
         %r: f32 = load %v
         store parameter(3), %r",
        expect![[r#"
            %0: bool = load parameter(0)
            %1: f32 = load parameter(2)
            %2: f32 = if ^0 %0 branch {
              exit ^0 f32(2)
            } {
              exit ^0 %1
            }
            store parameter(3), %2
        "#]],
    );
}

#[test]
fn an_integer_division_is_not_speculated() {
    check(
        "%q: i32 = if ^0 %c {
           %d: i32 = divide i32(7), %i
           exit ^0 %d
         } { exit ^0 i32(0) }
         %r: f32 = convert %q
         store parameter(3), %r",
        expect![[r#"
            %0: bool = load parameter(0)
            %1: i32 = load parameter(1)
            %2: i32 = if ^0 %0 {
              %3: i32 = divide i32(7), %1
              exit ^0 %3
            } {
              exit ^0 i32(0)
            }
            %4: f32 = convert %2
            store parameter(3), %4
        "#]],
    );
}

#[test]
fn a_condition_is_known_inside_its_branch() {
    check(
        "if ^0 %c {
           if ^1 %c { store parameter(3), f32(1) } { store parameter(3), f32(2) }
         } {}",
        expect![[r#"
            %0: bool = load parameter(0)
            if ^0 %0 {
              store parameter(3), f32(1)
              exit ^0
            } {
              exit ^0
            }
        "#]],
    );
}

#[test]
fn a_constant_switch_keeps_its_case() {
    check(
        "switch ^0 i32(2) case 1 { store parameter(3), f32(1) } case 2, 3 { store parameter(3), f32(2) } {}",
        expect![[r#"
            store parameter(3), f32(2)
        "#]],
    );
}

#[test]
fn a_loop_carries_only_what_it_changes() {
    check(
        "%v: *f32 = variable
         store %v, %x
         %n: *i32 = variable
         store %n, i32(0)
         loop ^0 {
           %k: i32 = load %n
           %more: bool = less %k, %i
           if ^1 %more {} { exit ^0 }
           %s: f32 = load %v
           %t: f32 = sin %s
           store %v, %t
         } {
           %old: i32 = load %n
           %next: i32 = add %old, i32(1)
           store %n, %next
         }
         %r: f32 = load %v
         store parameter(3), %r",
        expect![[r#"
            %0: i32 = load parameter(1)
            %1: f32 = load parameter(2)
            %2: f32 = loop ^0 %1, i32(0) (%3: f32, %4: i32) {
              %5: bool = greater %0, %4
              if ^1 %5 {
                exit ^1
              } {
                exit ^0 %3
              }
              %6: f32 = sin %3
              continue ^0 %6
            } (%7: f32) {
              %8: i32 = add %4, i32(1)
              repeat ^0 %7, %8
            }
            store parameter(3), %2
        "#]],
    );
}

#[test]
fn unrolling_keeps_a_dynamic_break() {
    check(
        "%v: *f32 = variable
         store %v, %x
         %n: *i32 = variable
         store %n, i32(0)
         loop ^0 unroll {
           %k: i32 = load %n
           %more: bool = less %k, i32(2)
           if ^1 %more {} { exit ^0 }
           %s: f32 = load %v
           %t: f32 = sin %s
           store %v, %t
           %stop: bool = less %t, f32(0)
           if ^2 %stop { exit ^0 } {}
         } {
           %old: i32 = load %n
           %next: i32 = add %old, i32(1)
           store %n, %next
         }
         %r: f32 = load %v
         store parameter(3), %r",
        expect![[r#"
            %0: f32 = load parameter(2)
            %1: f32 = block ^0 {
              %2: f32 = sin %0
              %3: bool = less %2, f32(0)
              if ^1 %3 {
                exit ^0 %2
              } {
                exit ^1
              }
              %4: f32 = sin %2
              %5: bool = less %4, f32(0)
              if ^2 %5 {
                exit ^0 %4
              } {
                exit ^2
              }
              exit ^0 %4
            }
            store parameter(3), %1
        "#]],
    );
}

#[test]
fn a_short_loop_unrolls_unasked() {
    check(
        "%v: *f32 = variable
         store %v, %x
         %n: *i32 = variable
         store %n, i32(0)
         loop ^0 {
           %k: i32 = load %n
           %more: bool = less %k, i32(3)
           if ^1 %more {} { exit ^0 }
           %s: f32 = load %v
           %t: f32 = sin %s
           store %v, %t
         } {
           %old: i32 = load %n
           %next: i32 = add %old, i32(1)
           store %n, %next
         }
         %r: f32 = load %v
         store parameter(3), %r",
        expect![[r#"
            %0: f32 = load parameter(2)
            %1: f32 = sin %0
            %2: f32 = sin %1
            %3: f32 = sin %2
            store parameter(3), %3
        "#]],
    );
}

#[test]
fn a_count_cuts_a_loop_short() {
    check(
        "%v: *f32 = variable
         store %v, %x
         %n: *i32 = variable
         store %n, i32(0)
         loop ^0 unroll 1 {
           %k: i32 = load %n
           %more: bool = less %k, i32(9)
           if ^1 %more {} { exit ^0 }
           %s: f32 = load %v
           %t: f32 = sin %s
           store %v, %t
         } {
           %old: i32 = load %n
           %next: i32 = add %old, i32(1)
           store %n, %next
         }
         %r: f32 = load %v
         store parameter(3), %r",
        expect![[r#"
            %0: f32 = load parameter(2)
            %1: f32 = sin %0
            store parameter(3), %1
        "#]],
    );
}

#[test]
fn a_loop_with_no_bound_cannot_be_unrolled() {
    check(
        "%v: *f32 = variable
         store %v, %x
         %n: *i32 = variable
         store %n, i32(0)
         loop ^0 unroll {
           %k: i32 = load %n
           %more: bool = less %k, %i
           if ^1 %more {} { exit ^0 }
           %s: f32 = load %v
           %t: f32 = sin %s
           store %v, %t
         } {
           %old: i32 = load %n
           %next: i32 = add %old, i32(1)
           store %n, %next
         }
         %r: f32 = load %v
         store parameter(3), %r",
        expect![[r#"
            cannot unroll this loop: its number of iterations is too large or unknown; bound it with [unroll(n)], or use [loop]
        "#]],
    );
}

#[test]
fn a_loop_with_no_effect_goes() {
    check(
        "%v: *f32 = variable
         store %v, %x
         %n: *i32 = variable
         store %n, i32(0)
         loop ^0 {
           %k: i32 = load %n
           %more: bool = less %k, %i
           if ^1 %more {} { exit ^0 }
           %s: f32 = load %v
           %t: f32 = sin %s
           store %v, %t
         } {
           %old: i32 = load %n
           %next: i32 = add %old, i32(1)
           store %n, %next
         }
         store parameter(3), %x",
        expect![[r#"
            %0: f32 = load parameter(2)
            store parameter(3), %0
        "#]],
    );
}

#[test]
fn an_early_return_needs_no_block() {
    check_module(
        "",
        "%r: f32 = call %c, %x #1
         store parameter(3), %r",
        "function @1 f(%c: bool, %x: f32) -> f32 {
           if ^0 %c { return f32(0) } {}
           %y: f32 = sqrt %x
           return %y
         }",
        expect![[r#"
            %0: bool = load parameter(0)
            %1: f32 = load parameter(2)
            %2: f32 = sqrt %1
            %3: f32 = select %0, f32(0), %2
            store parameter(3), %3
        "#]],
    );
}

#[test]
fn a_return_from_a_loop_exits_a_block() {
    check_module(
        "",
        "%r: f32 = call %i, %x #1
         store parameter(3), %r",
        "function @1 f(%i: i32, %x: f32) -> f32 {
         %n: *i32 = variable
         store %n, i32(0)
         loop ^0 {
           %k: i32 = load %n
           %more: bool = less %k, %i
           if ^1 %more {} { exit ^0 }
           %f: f32 = convert %k
           %found: bool = greater %f, %x
           if ^2 %found { return %f } {}
         } {
           %old: i32 = load %n
           %next: i32 = add %old, i32(1)
           store %n, %next
         }
         return f32(-1)
         }",
        expect![[r#"
            %0: i32 = load parameter(1)
            %1: f32 = load parameter(2)
            %2: f32 = block ^0 {
              loop ^1 i32(0) (%3: i32) {
                %4: bool = greater %0, %3
                if ^2 %4 {
                  exit ^2
                } {
                  exit ^1
                }
                %5: f32 = convert %3
                %6: bool = less %1, %5
                if ^3 %6 {
                  exit ^0 %5
                } {
                  exit ^3
                }
                continue ^1
              } {
                %7: i32 = add %3, i32(1)
                repeat ^1 %7
              }
              exit ^0 f32(-1)
            }
            store parameter(3), %2
        "#]],
    );
}

#[test]
fn recursion_is_refused() {
    check_module(
        "",
        "call #1",
        "function @1 again() -> void { call #1 }",
        expect![[r#"
        'again' is recursive, which HLSL does not allow
    "#]],
    );
}

#[test]
fn wave_operations_are_neither_merged_nor_speculated() {
    check(
        "%a: f32 = wave_read_first %x
         %b: f32 = if ^0 %c {
           %w: f32 = wave_read_first %x
           exit ^0 %w
         } { exit ^0 %x }
         %r: f32 = add %a, %b
         store parameter(3), %r",
        expect![[r#"
            %0: bool = load parameter(0)
            %1: f32 = load parameter(2)
            %2: f32 = wave_read_first %1
            %3: f32 = if ^0 %0 {
              %4: f32 = wave_read_first %1
              exit ^0 %4
            } {
              exit ^0 %1
            }
            %5: f32 = add %2, %3
            store parameter(3), %5
        "#]],
    );
}

#[test]
fn a_stage_lacks_an_operation() {
    check(
        "discard %c",
        expect![[r#"
        discarding is not possible in a compute shader
    "#]],
    );
}

#[test]
fn what_both_arms_compute_is_hoisted() {
    check(
        "if ^0 %c {
           %a: f32 = sin %x
           store parameter(3), %a
         } {
           %b: f32 = sin %x
           %d: f32 = cos %b
           store parameter(3), %d
         }",
        expect![[r#"
            %0: bool = load parameter(0)
            %1: f32 = load parameter(2)
            %2: f32 = sin %1
            %3: f32 = cos %2
            %4: f32 = select %0, %2, %3
            store parameter(3), %4
        "#]],
    );
}

#[test]
fn every_user_of_one_value_is_shared_and_hoisted() {
    check(
        "if ^0 %c {
           %a: f32 = sin %x
           %b: f32 = cos %x
           %d: f32 = cos %x
           %e: f32 = add %a, %b
           %f: f32 = multiply %e, %d
           store parameter(3), %f
         } {
           %g: f32 = cos %x
           %h: f32 = sin %x
           %j: f32 = subtract %g, %h
           store parameter(3), %j
         }",
        expect![[r#"
            %0: bool = load parameter(0)
            %1: f32 = load parameter(2)
            %2: f32 = cos %1
            %3: f32 = sin %1
            %4: f32 = add %2, %3
            %5: f32 = multiply %2, %4
            %6: f32 = subtract %2, %3
            %7: f32 = select %0, %5, %6
            store parameter(3), %7
        "#]],
    );
}

#[test]
fn a_store_in_every_possible_case_is_made_once() {
    check(
        "%low: i32 = and %i, i32(1)
         switch ^0 %low case 0 { store parameter(3), f32(5) } case 1 { store parameter(3), %x } case 2 {} {}",
        expect![[r#"
            %0: i32 = load parameter(1)
            %1: f32 = load parameter(2)
            %2: i32 = and %0, i32(1)
            %3: f32 = switch ^0 %2 case 0 {
              exit ^0 f32(5)
            } case 1 {
              exit ^0 %1
            }
            store parameter(3), %3
        "#]],
    );
}
