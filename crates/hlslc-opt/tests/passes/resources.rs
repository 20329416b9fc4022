//! Handles, and loads from buffers.

use expect_test::expect;

use crate::check_module;

#[test]
fn a_copy_of_a_constant_buffer_is_read_in_place() {
    check_module(
        "struct Frame { f32, [f32; 100] }
         resource frame: ConstantBuffer<Frame>",
        "%h: ConstantBuffer<Frame> = resource _
         %p: *Frame = contents %h
         %all: Frame = load %p
         %v: *Frame = variable
         store %v, %all
         %m: *[f32; 100] = access %v, u32(1)
         %e: *f32 = access %m, %i
         %r: f32 = load %e
         store parameter(3), %r",
        "",
        expect![[r#"
            %0: i32 = load parameter(1)
            %1: ConstantBuffer<Frame> = resource _
            %2: *Frame = contents %1
            %3: *[f32; 100] = access %2, u32(1)
            %4: *f32 = access %3, %0
            %5: f32 = load %4
            store parameter(3), %5
        "#]],
    );
}

#[test]
fn an_element_of_a_nested_array_has_a_flat_index() {
    check_module(
        "resource a: Buffer<f32>
         resource b: Buffer<f32>
         resource many: [[Buffer<f32>; 4]; 3]",
        "%all: [[Buffer<f32>; 4]; 3] = resource u32(0) #2
         %row: [Buffer<f32>; 4] = extract %all #2
         %n: i32 = non_uniform %i
         %h: Buffer<f32> = index %row, %n
         %r: f32 = texel_load %h, i32(0), _, _
         store parameter(3), %r",
        "",
        expect![[r#"
            %0: i32 = load parameter(1)
            %1: u32 = convert %0
            %2: u32 = add %1, u32(8)
            %3: Buffer<f32> = resource %2 #2 !non_uniform
            %4: f32 = texel_load %3, i32(0), _, _
            store parameter(3), %4
        "#]],
    );
}

#[test]
fn a_choice_within_one_declaration_chooses_the_index() {
    check_module(
        "resource a: Buffer<f32>
         resource b: Buffer<f32>
         resource many: [[Buffer<f32>; 4]; 3]",
        "%p: Buffer<f32> = resource u32(1) #2
         %q: Buffer<f32> = resource u32(5) #2
         %h: Buffer<f32> = select %c, %p, %q
         %r: f32 = texel_load %h, i32(0), _, _
         store parameter(3), %r",
        "",
        expect![[r#"
            %0: bool = load parameter(0)
            %1: u32x2 = select %0, u32x2(0, 1), u32x2(0, 5)
            %2: u32 = extract %1 #1
            %3: Buffer<f32> = resource %2 #2
            %4: f32 = texel_load %3, i32(0), _, _
            store parameter(3), %4
        "#]],
    );
}

#[test]
fn a_choice_of_declarations_branches_around_the_use() {
    check_module(
        "resource a: Buffer<f32>
         resource b: Buffer<f32>
         resource many: [[Buffer<f32>; 4]; 3]",
        "%p: Buffer<f32> = resource _
         %q: Buffer<f32> = resource _ #1
         %h: Buffer<f32> = if ^0 %c { exit ^0 %p } { exit ^0 %q }
         %r: f32 = texel_load %h, i32(0), _, _
         store parameter(3), %r",
        "",
        expect![[r#"
            %0: bool = load parameter(0)
            %1: u32x2 = if ^0 %0 {
              exit ^0 u32x2(0, 0)
            } {
              exit ^0 u32x2(1, 0)
            }
            %2: u32 = extract %1
            %3: Buffer<f32> = resource _
            %4: Buffer<f32> = resource _ #1
            %5: f32 = switch ^1 %2 case 0 {
              %6: f32 = texel_load %3, i32(0), _, _
              exit ^1 %6
            } {
              %7: f32 = texel_load %4, i32(0), _, _
              exit ^1 %7
            }
            store parameter(3), %5
        "#]],
    );
}

#[test]
fn an_unassigned_resource_is_an_error() {
    check_module(
        "resource a: Buffer<f32>
         resource b: Buffer<f32>
         resource many: [[Buffer<f32>; 4]; 3]",
        "%v: *Buffer<f32> = variable
         %h: Buffer<f32> = load %v
         %r: f32 = texel_load %h, i32(0), _, _
         store parameter(3), %r",
        "",
        expect![[r#"
            this uses a resource that was never assigned
        "#]],
    );
}

#[test]
fn a_write_to_one_resource_may_change_another() {
    check_module(
        "resource a: RWBuffer<f32>
         resource b: RWBuffer<f32>",
        "%a: RWBuffer<f32> = resource _
         %b: RWBuffer<f32> = resource _ #1
         %first: f32 = texel_load %a, %i, _, _
         %same: f32 = texel_load %a, %i, _, _
         texel_store %b, %i, _, %same
         %h: f32 = texel_load %a, %i, _, _
         %r: f32 = add %first, %h
         store parameter(3), %r",
        "",
        expect![[r#"
            %0: i32 = load parameter(1)
            %1: RWBuffer<f32> = resource _
            %2: RWBuffer<f32> = resource _ #1
            %3: f32 = texel_load %1, %0, _, _
            texel_store %2, %0, _, %3
            %4: f32 = texel_load %1, %0, _, _
            %5: f32 = add %3, %4
            store parameter(3), %5
        "#]],
    );
}

#[test]
fn a_loop_is_unrolled_to_make_an_offset_constant() {
    check_module(
        "resource t: Texture2D<f32>",
        "%t: Texture2D<f32> = resource _
         %r: f32 = loop ^0 i32(0), %x (%n: i32, %sum: f32) {
           %done: bool = equal %n, i32(2)
           if ^1 %done { exit ^0 %sum } {}
           %offset: i32x2 = construct %n, %n
           %texel: f32 = texel_load %t, i32x2(4, 4), u32(0), %offset
           %power: f32 = pow %texel, %sum
           %new: f32 = atan2 %power, %sum
           continue ^0 %new
         } (%passed: f32) {
           %next: i32 = add %n, i32(1)
           repeat ^0 %next, %passed
         }
         store parameter(3), %r",
        "",
        expect![[r#"
            %0: f32 = load parameter(2)
            %1: Texture2D<f32> = resource _
            %2: f32 = texel_load %1, i32x2(4, 4), u32(0), i32x2(0, 0)
            %3: f32 = pow %2, %0
            %4: f32 = atan2 %3, %0
            %5: f32 = texel_load %1, i32x2(4, 4), u32(0), i32x2(1, 1)
            %6: f32 = pow %5, %4
            %7: f32 = atan2 %6, %4
            store parameter(3), %7
        "#]],
    );
}

#[test]
fn a_loop_that_waits_for_another_thread_stays_and_reads_again() {
    check_module(
        "resource flag: RWBuffer<bool>",
        "%h: RWBuffer<bool> = resource _
         %early: bool = texel_load %h, %i, _, _
         if ^0 %early { exit ^0 } {
           loop ^1 {
             %late: bool = texel_load %h, %i, _, _
             if ^2 %late { exit ^1 } {}
           } {}
         }",
        "",
        expect![[r#"
            %0: i32 = load parameter(1)
            %1: RWBuffer<bool> = resource _
            %2: bool = texel_load %1, %0, _, _
            if ^0 %2 {
              exit ^0
            } {
              loop ^1 {
                %3: bool = texel_load %1, %0, _, _
                if ^2 %3 {
                  exit ^1
                } {
                  exit ^2
                }
                continue ^1
              } {
                repeat ^1
              }
              exit ^0
            }
        "#]],
    );
}

#[test]
fn an_endless_loop_is_an_error() {
    check_module(
        "",
        "loop ^0 { store parameter(3), %x } {}",
        "",
        expect![[r#"
        this loop never ends
    "#]],
    );
}
