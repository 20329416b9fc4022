//! Promotion, and what stays in memory.

use expect_test::expect;

use crate::{check, check_module};

#[test]
fn a_callee_writes_a_static_in_a_loop() {
    check_module(
        "global private total: f32",
        "store global(0), %x
         %n: *i32 = variable
         store %n, i32(0)
         loop ^0 {
           %k: i32 = load %n
           %more: bool = less %k, %i
           if ^1 %more {} { exit ^0 }
           call #1
         } {
           %old: i32 = load %n
           %next: i32 = add %old, i32(1)
           store %n, %next
         }
         %r: f32 = load global(0)
         store parameter(3), %r",
        "function @1 f() -> void {
           %s: f32 = load global(0)
           %t: f32 = cos %s
           store global(0), %t
         }",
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
              %6: f32 = cos %3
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
fn a_callee_writes_one_member_in_a_loop() {
    check_module(
        "struct Pair { f32, f32 }",
        "%p: *Pair = variable
         store %p, Pair(1, 2)
         %n: *i32 = variable
         store %n, i32(0)
         loop ^0 {
           %k: i32 = load %n
           %more: bool = less %k, %i
           if ^1 %more {} { exit ^0 }
           call %p #1
         } {
           %old: i32 = load %n
           %next: i32 = add %old, i32(1)
           store %n, %next
         }
         %w: Pair = load %p
         %a: f32 = extract %w
         %b: f32 = extract %w #1
         %r: f32 = add %a, %b
         store parameter(3), %r",
        "function @1 f(%p: *Pair) -> void {
           %m: *f32 = access %p, u32(1)
           %s: f32 = load %m
           %t: f32 = cos %s
           store %m, %t
         }",
        expect![[r#"
            %0: i32 = load parameter(1)
            %1: f32 = loop ^0 f32(2), i32(0) (%2: f32, %3: i32) {
              %4: bool = greater %0, %3
              if ^1 %4 {
                exit ^1
              } {
                exit ^0 %2
              }
              %5: f32 = cos %2
              continue ^0 %5
            } (%6: f32) {
              %7: i32 = add %3, i32(1)
              repeat ^0 %6, %7
            }
            %8: f32 = add %1, f32(1)
            store parameter(3), %8
        "#]],
    );
}

#[test]
fn only_the_indexed_member_stays_in_memory() {
    check_module(
        "struct S { f32, [f32; 2] }",
        "%s: *S = variable
         store %s, S(5, (6, 7))
         %m: *[f32; 2] = access %s, u32(1)
         %e: *f32 = access %m, %i
         store %e, %x
         %w: S = load %s
         %a: f32 = extract %w
         %l: [f32; 2] = extract %w #1
         %b: f32 = extract %l
         %r: f32 = add %a, %b
         store parameter(3), %r",
        "",
        expect![[r#"
            %0: i32 = load parameter(1)
            %1: f32 = load parameter(2)
            %2: *[f32; 2] = variable
            store %2, [f32; 2](6, 7)
            %3: *f32 = access %2, %0
            store %3, %1
            %4: *f32 = access %2, u32(0)
            %5: f32 = load %4
            %6: f32 = add %5, f32(5)
            store parameter(3), %6
        "#]],
    );
}

#[test]
fn unrolling_promotes_an_array() {
    check(
        "%a: *[f32; 2] = variable
         %n: *i32 = variable
         store %n, i32(0)
         loop ^0 unroll {
           %k: i32 = load %n
           %more: bool = less %k, i32(2)
           if ^1 %more {} { exit ^0 }
           %e: *f32 = access %a, %k
           %f: f32 = convert %k
           store %e, %f
         } {
           %old: i32 = load %n
           %next: i32 = add %old, i32(1)
           store %n, %next
         }
         %p: *f32 = access %a, u32(1)
         %r: f32 = load %p
         store parameter(3), %r",
        expect![[r#"
            store parameter(3), f32(1)
        "#]],
    );
}

#[test]
fn a_constant_array_becomes_a_table() {
    check(
        "%a: *[f32; 2] = variable
         store %a, [f32; 2](1, 2)
         %p: *f32 = access %a, %i
         %r: f32 = load %p
         store parameter(3), %r",
        expect![[r#"
            global constant table0: [f32; 2] = 1065353216, 1073741824
            %0: i32 = load parameter(1)
            %1: *f32 = access global(0), %0
            %2: f32 = load %1
            store parameter(3), %2
        "#]],
    );
}

#[test]
fn a_lane_that_is_chosen_at_run_time_is_selected() {
    check(
        "%v: *f32x2 = variable
         store %v, f32x2(1, 2)
         %p: *f32 = access %v, %i
         store %p, %x
         %w: f32x2 = load %v
         %r: f32 = extract %w #1
         store parameter(3), %r",
        expect![[r#"
            %0: i32 = load parameter(1)
            %1: f32 = load parameter(2)
            %2: bool = equal %0, i32(1)
            %3: f32 = select %2, %1, f32(2)
            store parameter(3), %3
        "#]],
    );
}

#[test]
fn shared_memory_is_read_again_after_a_barrier() {
    check_module(
        "global shared s: f32",
        "store global(0), %x
         %a: f32 = load global(0)
         barrier #3
         %b: f32 = load global(0)
         %d: f32 = load global(0)
         %r: f32 = multiply_add %a, %b, %d
         store parameter(3), %r",
        "",
        expect![[r#"
            %0: f32 = load parameter(2)
            store global(0), %0
            barrier #3
            %1: f32 = load global(0)
            %2: f32 = multiply_add %0, %1, %1
            store parameter(3), %2
        "#]],
    );
}

#[test]
fn a_store_in_a_branch_is_not_forwarded() {
    check_module(
        "global shared s: f32",
        "%a: f32 = load global(0)
         if ^0 %c { store global(0), %x } {}
         %b: f32 = load global(0)
         %r: f32 = add %a, %b
         store parameter(3), %r",
        "",
        expect![[r#"
            %0: bool = load parameter(0)
            %1: f32 = load parameter(2)
            %2: f32 = load global(0)
            if ^0 %0 {
              store global(0), %1
              exit ^0
            } {
              exit ^0
            }
            %3: f32 = load global(0)
            %4: f32 = add %2, %3
            store parameter(3), %4
        "#]],
    );
}

#[test]
fn stores_that_nothing_sees_go() {
    check_module(
        "global shared unread: f32",
        "store global(0), %x
         store parameter(3), f32(1)
         store parameter(3), f32(2)",
        "",
        expect![[r#"
            store parameter(3), f32(2)
        "#]],
    );
}

#[test]
fn an_empty_struct_can_have_its_address_taken() {
    check_module(
        "struct Empty { }",
        "%v: *Empty = variable\n call_import %v",
        "",
        expect![[r#"
        %0: *Empty = variable
        call_import %0
    "#]],
    );
}

#[test]
fn a_copy_of_an_array_is_made_only_if_the_original_changes() {
    check_module(
        "global shared s: [f32; 4]",
        "%copy: *[f32; 4] = variable
         %all: [f32; 4] = load global(0)
         store %copy, %all
         %p: *f32 = access %copy, %i
         %a: f32 = load %p
         %second: *[f32; 4] = variable
         store %second, %all
         %e: *f32 = access global(0), u32(0)
         store %e, %a
         %q: *f32 = access %second, %i
         %b: f32 = load %q
         store parameter(3), %b",
        "",
        expect![[r#"
            %0: i32 = load parameter(1)
            %1: [f32; 4] = load global(0)
            %2: *f32 = access global(0), %0
            %3: f32 = load %2
            %4: *[f32; 4] = variable
            store %4, %1
            %5: *f32 = access global(0), u32(0)
            store %5, %3
            %6: *f32 = access %4, %0
            %7: f32 = load %6
            store parameter(3), %7
        "#]],
    );
}
