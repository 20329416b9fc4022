//! The attributes, and the arguments that each takes.

use hlslc_base::{List, Span};

use super::ExprId;

#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub kind: AttributeKind,
    /// Each is a `Constant` or a `String`.
    pub arguments: List<ExprId>,
    pub span: Span,
}

macro_rules! attributes {
    ($($kind:ident $name:literal $arguments:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum AttributeKind { $($kind),* }

        /// Each attribute's name in lower case, and its arguments: `i` is an integer, `f` a float, `s` a string and `n` a name.
        /// Those after `?` are optional.
        const ATTRIBUTES: &[(AttributeKind, &str, &str)] = &[$((AttributeKind::$kind, $name, $arguments)),*];
    };
}

attributes! {
    Unroll "unroll" "?i";
    Loop "loop" "";
    FastOpt "fastopt" "";
    AllowUavCondition "allow_uav_condition" "";
    Branch "branch" "";
    Flatten "flatten" "";
    ForceCase "forcecase" "";
    Call "call" "";

    Shader "shader" "s";
    NoInline "noinline" "";
    RootSignature "rootsignature" "s";
    NumThreads "numthreads" "iii";
    WaveSize "wavesize" "i?ii";
    WaveOpsIncludeHelperLanes "waveopsincludehelperlanes" "";
    EarlyDepthStencil "earlydepthstencil" "";
    MaxVertexCount "maxvertexcount" "i";
    Instance "instance" "i";
    Domain "domain" "s";
    Partitioning "partitioning" "s";
    OutputTopology "outputtopology" "s";
    OutputControlPoints "outputcontrolpoints" "i";
    PatchConstantFunc "patchconstantfunc" "s";
    MaxTessFactor "maxtessfactor" "f";
    ClipPlanes "clipplanes" "";
    RayPayload "raypayload" "";

    NodeLaunch "nodelaunch" "s";
    NodeIsProgramEntry "nodeisprogramentry" "";
    NodeId "nodeid" "s?i";
    NodeLocalRootArgumentsTableIndex "nodelocalrootargumentstableindex" "i";
    NodeShareInputOf "nodeshareinputof" "s?i";
    NodeDispatchGrid "nodedispatchgrid" "iii";
    NodeMaxDispatchGrid "nodemaxdispatchgrid" "iii";
    NodeMaxRecursionDepth "nodemaxrecursiondepth" "i";
    NodeTrackRwInputSharing "nodetrackrwinputsharing" "";
    NodeArraySize "nodearraysize" "i";
    MaxRecords "maxrecords" "i";
    MaxRecordsSharedWith "maxrecordssharedwith" "n";
    AllowSparseNodes "allowsparsenodes" "";
    UnboundedSparseNodes "unboundedsparsenodes" "";

    VkBinding "vk::binding" "i?i";
    VkCounterBinding "vk::counter_binding" "i";
    VkLocation "vk::location" "i";
    VkIndex "vk::index" "i";
    VkBuiltIn "vk::builtin" "s";
    VkOffset "vk::offset" "i";
    VkPushConstant "vk::push_constant" "";
    VkConstantId "vk::constant_id" "i";
    VkInputAttachmentIndex "vk::input_attachment_index" "i";
    VkImageFormat "vk::image_format" "s";
    VkCombinedImageSampler "vk::combinedimagesampler" "";
    VkShaderRecordExt "vk::shader_record_ext" "";
    VkShaderRecordNv "vk::shader_record_nv" "";
    VkCapability "vk::ext_capability" "i";
    VkExtension "vk::ext_extension" "s";
    VkInstruction "vk::ext_instruction" "i?s";
    VkTypeDefinition "vk::ext_type_def" "ii";
    VkReference "vk::ext_reference" "";
    VkLiteral "vk::ext_literal" "";
    VkDecorate "vk::ext_decorate" "i?iiii";
    VkDecorateId "vk::ext_decorate_id" "i?iiii";
    VkDecorateString "vk::ext_decorate_string" "is";
    VkStorageClass "vk::ext_storage_class" "i";
    VkBuiltInInput "vk::ext_builtin_input" "i";
    VkBuiltInOutput "vk::ext_builtin_output" "i";
    VkExecutionMode "vk::spvexecutionmode" "i";
    VkAliasedPointer "vk::aliased_pointer" "";
    VkPostDepthCoverage "vk::post_depth_coverage" "";
    VkEarlyAndLateTests "vk::early_and_late_tests" "";
    VkDepthUnchanged "vk::depth_unchanged" "";
    VkStencilRefUnchangedFront "vk::stencil_ref_unchanged_front" "";
    VkStencilRefGreaterEqualFront "vk::stencil_ref_greater_equal_front" "";
    VkStencilRefLessEqualFront "vk::stencil_ref_less_equal_front" "";
    VkStencilRefUnchangedBack "vk::stencil_ref_unchanged_back" "";
    VkStencilRefGreaterEqualBack "vk::stencil_ref_greater_equal_back" "";
    VkStencilRefLessEqualBack "vk::stencil_ref_less_equal_back" "";
}

impl AttributeKind {
    /// Attribute names ignore case.
    pub(crate) fn find(namespace: Option<&str>, name: &str) -> Option<AttributeKind> {
        let matches = |full: &str| match namespace {
            Some(namespace) => {
                full.split_once("::").is_some_and(|own| own.0 == namespace && own.1.eq_ignore_ascii_case(name))
            }
            None => full.eq_ignore_ascii_case(name),
        };
        ATTRIBUTES.iter().find(|row| matches(row.1)).map(|row| row.0)
    }

    pub fn all() -> impl Iterator<Item = AttributeKind> {
        ATTRIBUTES.iter().map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        ATTRIBUTES[self as usize].1
    }

    pub(crate) fn argument_pattern(self) -> &'static str {
        ATTRIBUTES[self as usize].2
    }
}
