//! Turning deep exits into flags.

use expect_test::{Expect, expect};

use crate::{LOADS, PARAMETERS};

#[track_caller]
fn check(body: &str, expected: Expect) {
    let mut module =
        hlslc_ir::parse(&format!("{PARAMETERS} function @0 main() -> void {{\n{LOADS}\n{body}\n}}")).unwrap();
    let entry = module.entries[0].function;
    hlslc_opt::shallow_exits(&mut module.functions[entry]);
    hlslc_ir::verify(&module).unwrap();
    expected.assert_eq(&hlslc_ir::print_function(&module.types, &module.functions[entry]));
}

#[test]
fn an_exit_through_a_loop_carries_its_value_out() {
    check(
        "%r: f32 = block ^0 {
           loop ^1 {
             if ^2 %c { exit ^0 %x } {}
             if ^3 %c { exit ^1 } {}
           } {}
           exit ^0 f32(1)
         }
         store parameter(3), %r",
        expect![[r#"
            main() -> void {
              %0: bool = load parameter(0)
              %1: i32 = load parameter(1)
              %2: f32 = load parameter(2)
              %3: f32 = block ^0 {
                %4: bool, %5: f32 = loop ^1 {
                  if ^2 %0 {
                    exit ^1 bool(1), %2
                  } {
                    exit ^2
                  }
                  if ^3 %0 {
                    exit ^1 bool(0), undefined(f32)
                  } {
                    exit ^3
                  }
                  continue ^1
                } {
                  repeat ^1
                }
                if ^4 %4 {
                  exit ^0 %5
                } {
                  exit ^4
                }
                exit ^0 f32(1)
              }
              store parameter(3), %3
              return _
            }
        "#]],
    );
}

#[test]
fn a_switch_stops_a_break_but_not_a_continue() {
    check(
        "loop ^0 { switch ^1 %i case 1 { exit ^0 } case 2 { continue ^0 } {} } {}",
        expect![[r#"
        main() -> void {
          %0: bool = load parameter(0)
          %1: i32 = load parameter(1)
          %2: f32 = load parameter(2)
          loop ^0 {
            %3: bool = switch ^1 %1 case 1 {
              exit ^1 bool(1)
            } case 2 {
              continue ^0
            } {
              exit ^1 bool(0)
            }
            if ^2 %3 {
              exit ^0
            } {
              exit ^2
            }
            continue ^0
          } {
            repeat ^0
          }
          return _
        }
    "#]],
    );
}
