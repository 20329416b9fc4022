//! Small modules in the IR's text, and the outline of the instructions that they become.

use hlslc_base::{Profile, Span, Stage};
use hlslc_bitcode::{Operation, ValueKind};
use hlslc_container::ShaderFlags;
use hlslc_interface::Semantic;

use super::*;

/// Each parameter's name is its semantic.
fn module(profile: &str, text: &str) -> Module {
    let mut module = hlslc_ir::parse(text).unwrap();
    module.target.profile = Profile::parse(profile).unwrap();
    module.target.native_16bit = false;
    let point = &mut module.entries[0].point;
    point.stage = module.target.profile.stage;
    point.properties.thread_group_size = (point.stage == Stage::Compute).then_some([8, 1, 1]);
    for parameter in point.parameters.values_mut() {
        parameter.varying.semantic = Some(Semantic { text: parameter.name.clone(), span: Span::NONE });
    }
    module
}

/// `expected` has a word for each instruction, and a `|` after each block.
fn check(profile: &str, text: &str, expected: &str) -> ShaderFlags {
    let (mut module, options) = (module(profile, text), Options::default());
    let program = translate(&mut module, &options).unwrap();
    let body = program.module.functions.values().find_map(|function| function.body.as_ref()).unwrap();
    let words = body.instructions.iter().map(|instruction| {
        let word = match (instruction.operation, body.operands[instruction.operands].first().map(|first| first.kind()))
        {
            (Operation::Call(_), Some(ValueKind::Function(callee))) => {
                program.module.names.text(program.module.functions[callee].name).replace("dx.op.", "")
            }
            (Operation::Binary { operator, .. }, _) => format!("{operator:?}"),
            (other, _) => format!("{other:?}").chars().take_while(char::is_ascii_alphabetic).collect(),
        };
        if instruction.operation.is_terminator() { word + " |" } else { word }
    });
    assert_eq!(words.collect::<Vec<_>>().join(" "), expected.split_whitespace().collect::<Vec<_>>().join(" "));
    program.module_flags()
}

#[test]
fn only_the_lanes_that_are_used_are_loaded() {
    let text = "
        struct Block { f32, f32x3, [f32x4; 2] }
        resource block: ConstantBuffer<Block>
        resource texture: Texture2D<f32x4>
        resource sampler: Sampler
        entry @0
          input UV: f32x4
          output SV_Target: f32
        function @0 main() -> void {
          %0: ConstantBuffer<Block> = resource _ #0
          %1: *Block = contents %0
          %2: Block = load %1
          %3: f32x3 = extract %2 #1
          %4: f32x2 = swizzle %3 #258
          %5: f32x4 = load parameter(0)
          %6: f32x2 = swizzle %5 #256
          %7: f32x2 = multiply %4, %6
          %8: Texture2D<f32x4> = resource _ #1
          %9: Sampler = resource _ #2
          %10: f32x4 = sample %8, %9, %7, _, _, _, _, _, _
          %11: f32 = extract %10 #3
          store parameter(1), %11
          return _
        }";
    let code = "cbufferLoadLegacy.f32 ExtractValue ExtractValue loadInput.f32 loadInput.f32 Mul Mul sample.f32
        ExtractValue storeOutput.f32 Return |";
    check("ps_6_0", text, &format!("{} {code}", "createHandle ".repeat(3)));
    check("ps_6_6", text, &format!("{} {code}", "createHandleFromBinding annotateHandle ".repeat(3)));
}

const LOOP: &str = "
    resource out: RWRawBuffer
    entry @0
      input SV_GroupIndex: u32
    function @0 main() -> void {
      %0: u32 = load parameter(0)
      %1: u32 = loop ^0 u32(0) (%2: u32) {
        %3: bool = equal %2, %0
        if ^1 %3 {
          %4: u32 = OPERATION %2
          exit ^0 %4
        } {
          exit ^1
        }
        continue ^0
      } {
        %5: u32 = add %2, u32(1)
        repeat ^0 %5
      }
      %6: RWRawBuffer = resource _ #0
      raw_store %6, _, u32(0), %1
      return _
    }";

#[test]
fn blocks_that_would_only_jump_are_skipped() {
    let expected = "createHandle flattenedThreadIdInGroup.i32 Branch | Phi Compare Branch |
        unary.i32 Branch | Add Branch | bufferStore.i32 Return |";
    assert_eq!(
        check("cs_6_0", &LOOP.replace("OPERATION", "reverse_bits"), expected),
        ShaderFlags::RAW_AND_STRUCTURED_BUFFERS
    );
}

#[test]
fn a_wave_operation_before_a_break_stays_in_its_loop() {
    let expected = "createHandle flattenedThreadIdInGroup.i32 Branch | Phi Compare Branch |
        waveReadLaneFirst.i32 Load Compare Branch | Branch | Branch | Add Branch | bufferStore.i32 Return |";
    let flags = check("cs_6_0", &LOOP.replace("OPERATION", "wave_read_first"), expected);
    assert!(flags.contains(ShaderFlags::WAVE_OPERATIONS));
}

#[test]
fn wide_numbers_travel_as_words_before_model_6_3() {
    let text = "
        resource data: RWStructuredBuffer<f64>
        entry @0
        function @0 main() -> void {
          %0: RWStructuredBuffer<f64> = resource _ #0
          %1: f64 = raw_load %0, u32(1), u32(0)
          %2: f64 = multiply %1, %1
          raw_store %0, u32(0), u32(0), %2
          return _
        }";
    let old = "createHandle bufferLoad.i32 ExtractValue ExtractValue makeDouble.f64 Mul
        splitDouble.f64 ExtractValue splitDouble.f64 ExtractValue bufferStore.i32 Return |";
    assert!(check("cs_6_0", text, old).contains(ShaderFlags::DOUBLES));
    check("cs_6_3", text, "createHandle rawBufferLoad.f64 ExtractValue Mul rawBufferStore.f64 Return |");
    let copy = text.replace("u32(0), %2", "u32(0), %1");
    check("cs_6_0", &copy, "createHandle bufferLoad.i32 ExtractValue ExtractValue bufferStore.i32 Return |");
}

#[test]
fn an_array_of_vectors_becomes_an_array_for_each_live_lane() {
    let text = "
        entry @0
          input INDEX: u32
          output OUT: f32
        function @0 main() -> void {
          %0: u32 = load parameter(0)
          %1: *[f32x2; 8] = variable
          %2: *f32x2 = access %1, u32(3)
          store %2, f32x2(1, 2)
          %3: *f32x2 = access %1, %0
          %4: f32x2 = load %3
          %5: f32 = extract %4 #1
          store parameter(1), %5
          return _
        }";
    check("vs_6_0", text, "Alloca loadInput.i32 ElementPointer Store ElementPointer Load storeOutput.f32 Return |");
}

#[test]
fn outputs_depend_on_the_inputs_that_reach_them_or_steer_them() {
    let text = "
        entry @0
          input A: f32x2
          input SV_ViewID: u32
          output B: f32x2
        function @0 main() -> void {
          %0: f32x2 = load parameter(0)
          %1: u32 = load parameter(1)
          %2: bool = equal %1, u32(0)
          %3: f32 = extract %0 #0
          %4: f32 = extract %0 #1
          %5: f32 = if ^0 %2 {
            exit ^0 %3
          } {
            exit ^0 f32(0)
          }
          %6: f32x2 = construct %4, %5
          store parameter(2), %6
          return _
        }";
    let (mut module, options) = (module("vs_6_1", text), Options::default());
    let program = translate(&mut module, &options).unwrap();
    let state = view_dependencies::ViewDependencies::of(program.ir, &program.interfaces[0])
        .serialize(&program.interfaces[0], true);
    // Two inputs and two outputs; then what the view, and each input, reaches.
    assert_eq!(state, [2, 2, 0b10, 0b10, 0b01]);
}

#[test]
fn an_operation_that_the_model_lacks_is_an_error() {
    let text = "
        global shared total: u64
        entry @0
        function @0 main() -> void {
          %0: u64 = atomic global(0), u64(1), _
          return _
        }";
    let error = write(&mut module("cs_6_5", text), &Options::default(), None).unwrap_err();
    assert_eq!(error.message, "a 64-bit atomic operation needs shader model 6.6, but the profile has 6.5");
}

#[test]
fn a_long_vector_stays_whole() {
    let text = "
        resource data: RWRawBuffer
        entry @0
        function @0 main() -> void {
          %0: RWRawBuffer = resource _ #0
          %1: f32x8 = raw_load %0, _, u32(0)
          %2: f32x8 = exp %1
          %3: f32 = extract %1 #6
          %4: f32x8 = insert %2, %3 #0
          raw_store %0, _, u32(0), %4
          return _
        }";
    let expected = "createHandleFromBinding annotateHandle rawBufferVectorLoad.v8f32 ExtractValue
        Mul unary.v8f32 ExtractElement InsertElement rawBufferVectorStore.v8f32 Return |";
    check("cs_6_9", text, expected);
}
