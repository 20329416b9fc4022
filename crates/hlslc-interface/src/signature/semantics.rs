//! The system values, and what each means at each signature point.

use hlslc_base::ShaderModel;

/// A place where data enters or leaves a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SignaturePoint {
    VertexIn,
    VertexOut,
    /// A patch constant function's parameters, other than patches.
    PatchIn,
    /// A hull shader's parameters, other than its patch.
    HullIn,
    HullPointIn,
    HullPointOut,
    PatchOut,
    /// A domain shader's parameters, other than its patch.
    DomainIn,
    DomainPointIn,
    DomainOut,
    GeometryVertexIn,
    /// A geometry shader's parameters, other than its vertices.
    GeometryIn,
    GeometryOut,
    PixelIn,
    PixelOut,
    ComputeIn,
    MeshIn,
    MeshVertexOut,
    MeshPrimitiveOut,
    AmplificationIn,
}

/// One of a shader's three lists of elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SignatureKind {
    Input,
    Output,
    /// The patch constants of a hull or domain shader, or a mesh shader's values for each primitive.
    PatchOrPrimitive,
}

/// In the order of DXIL's semantic kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SystemValue {
    /// No system value: the application gives the semantic its meaning.
    Arbitrary,
    VertexId,
    InstanceId,
    Position,
    RenderTargetArrayIndex,
    ViewportArrayIndex,
    ClipDistance,
    CullDistance,
    OutputControlPointId,
    DomainLocation,
    PrimitiveId,
    GsInstanceId,
    SampleIndex,
    IsFrontFace,
    Coverage,
    InnerCoverage,
    Target,
    Depth,
    DepthLessEqual,
    DepthGreaterEqual,
    StencilRef,
    DispatchThreadId,
    GroupId,
    GroupIndex,
    GroupThreadId,
    TessFactor,
    InsideTessFactor,
    ViewId,
    Barycentrics,
    ShadingRate,
    CullPrimitive,
    StartVertexLocation,
    StartInstanceLocation,
}

/// How Direct3D treats an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpretation {
    Arbitrary,
    SystemValue,
    /// Made by the pipeline, and packed after all else.
    SystemGenerated,
    /// Read with an operation of its own, and listed in no signature.
    NotInSignature,
    /// Listed, but without a register.
    NotPacked,
    /// Read with an operation of its own, but listed without a register too.
    Shadow,
    Target,
    TessFactor,
    ClipCull,
}

/// The scalars that a system value may be declared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scalars {
    Any,
    Float,
    Integer,
    BoolOrInteger,
}

pub(super) struct Row {
    pub(super) value: SystemValue,
    pub(super) name: &'static str,
    pub(super) scalars: Scalars,
    pub(super) max_columns: u8,
    /// The first minor version of shader model 6 that has it, or 0 for every model.
    since: u8,
    meanings: &'static [(Interpretation, &'static [SignaturePoint])],
}

macro_rules! rows {
    ($(
        $value:ident $name:literal $scalars:ident $columns:literal $since:literal { $($meaning:ident: $points:expr),* }
    )*) => {
        &[$(Row {
            value: SystemValue::$value,
            name: $name,
            scalars: Scalars::$scalars,
            max_columns: $columns,
            since: $since,
            meanings: &[$((Interpretation::$meaning, $points)),*],
        }),*]
    };
}

use SignaturePoint::*;

/// The points that a vertex passes on its way from the vertex shader to the pixel shader.
const VERTEX: &[SignaturePoint] =
    &[VertexOut, HullPointIn, HullPointOut, DomainPointIn, DomainOut, GeometryVertexIn, GeometryOut, PixelIn];
/// The points where what steers the rasteriser is only data.
const PLAIN: &[SignaturePoint] = &[VertexIn, PatchOut, DomainIn];
const THREADS: &[SignaturePoint] = &[ComputeIn, MeshIn, AmplificationIn];

/// Each system value, in declaration order: its name, scalars, most columns, first model, and meanings.
const ROWS: &[Row] = rows! {
    Arbitrary "" Any 4 0 { Arbitrary: VERTEX, Arbitrary: PLAIN, Arbitrary: &[MeshVertexOut, MeshPrimitiveOut] }
    VertexId "SV_VertexID" Integer 1 0 { SystemValue: &[VertexIn] }
    InstanceId "SV_InstanceID" Integer 1 0 { SystemValue: &[VertexIn], Arbitrary: VERTEX }
    Position "SV_Position" Float 4 0 { SystemValue: VERTEX, SystemValue: &[MeshVertexOut], Arbitrary: PLAIN }
    RenderTargetArrayIndex "SV_RenderTargetArrayIndex" Integer 1 0 {
        SystemValue: VERTEX, SystemValue: &[MeshPrimitiveOut], Arbitrary: PLAIN
    }
    ViewportArrayIndex "SV_ViewportArrayIndex" Integer 1 0 {
        SystemValue: VERTEX, SystemValue: &[MeshPrimitiveOut], Arbitrary: PLAIN
    }
    ClipDistance "SV_ClipDistance" Float 4 0 { ClipCull: VERTEX, ClipCull: &[MeshVertexOut], Arbitrary: PLAIN }
    CullDistance "SV_CullDistance" Float 4 0 { ClipCull: VERTEX, ClipCull: &[MeshVertexOut], Arbitrary: PLAIN }
    OutputControlPointId "SV_OutputControlPointID" Integer 1 0 { NotInSignature: &[HullIn] }
    DomainLocation "SV_DomainLocation" Float 3 0 { NotInSignature: &[DomainIn] }
    PrimitiveId "SV_PrimitiveID" Integer 1 0 {
        NotInSignature: &[PatchIn, HullIn, DomainIn], Shadow: &[GeometryIn],
        SystemGenerated: &[GeometryOut, PixelIn], SystemValue: &[MeshPrimitiveOut]
    }
    GsInstanceId "SV_GSInstanceID" Integer 1 0 { NotInSignature: &[GeometryIn] }
    SampleIndex "SV_SampleIndex" Integer 1 0 { Shadow: &[PixelIn] }
    IsFrontFace "SV_IsFrontFace" BoolOrInteger 1 0 { SystemGenerated: &[GeometryOut, PixelIn] }
    Coverage "SV_Coverage" Integer 1 0 { NotInSignature: &[PixelIn], NotPacked: &[PixelOut] }
    InnerCoverage "SV_InnerCoverage" Integer 1 0 { NotInSignature: &[PixelIn] }
    Target "SV_Target" Any 4 0 { Target: &[PixelOut] }
    Depth "SV_Depth" Float 1 0 { NotPacked: &[PixelOut] }
    DepthLessEqual "SV_DepthLessEqual" Float 1 0 { NotPacked: &[PixelOut] }
    DepthGreaterEqual "SV_DepthGreaterEqual" Float 1 0 { NotPacked: &[PixelOut] }
    StencilRef "SV_StencilRef" Integer 1 0 { NotPacked: &[PixelOut] }
    DispatchThreadId "SV_DispatchThreadID" Integer 3 0 { NotInSignature: THREADS }
    GroupId "SV_GroupID" Integer 3 0 { NotInSignature: THREADS }
    GroupIndex "SV_GroupIndex" Integer 1 0 { NotInSignature: THREADS }
    GroupThreadId "SV_GroupThreadID" Integer 3 0 { NotInSignature: THREADS }
    TessFactor "SV_TessFactor" Float 1 0 { TessFactor: &[PatchOut, DomainIn] }
    InsideTessFactor "SV_InsideTessFactor" Float 1 0 { TessFactor: &[PatchOut, DomainIn] }
    ViewId "SV_ViewID" Integer 1 1 {
        NotInSignature: &[VertexIn, PatchIn, HullIn, DomainIn, GeometryIn, PixelIn, MeshIn]
    }
    Barycentrics "SV_Barycentrics" Float 3 1 { NotPacked: &[PixelIn] }
    ShadingRate "SV_ShadingRate" Integer 1 4 { SystemValue: VERTEX, SystemValue: &[MeshPrimitiveOut] }
    CullPrimitive "SV_CullPrimitive" BoolOrInteger 1 0 { NotInSignature: &[PixelIn], NotPacked: &[MeshPrimitiveOut] }
    StartVertexLocation "SV_StartVertexLocation" Integer 1 8 { NotInSignature: &[VertexIn] }
    StartInstanceLocation "SV_StartInstanceLocation" Integer 1 8 { NotInSignature: &[VertexIn] }
};

/// Direct3D 9's names for system values.
const LEGACY_NAMES: [(SignaturePoint, &str, SystemValue); 4] = [
    (VertexOut, "POSITION", SystemValue::Position),
    (PixelIn, "VPOS", SystemValue::Position),
    (PixelOut, "COLOR", SystemValue::Target),
    (PixelOut, "DEPTH", SystemValue::Depth),
];

impl SystemValue {
    /// `name` has no index. `None` if it starts with `SV_` but names no system value.
    pub fn from_name(name: &str) -> Option<Self> {
        if !name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_")) {
            return Some(Self::Arbitrary);
        }
        ROWS.iter().find(|row| row.name.eq_ignore_ascii_case(name)).map(|row| row.value)
    }

    /// By its number in DXIL.
    pub fn from_number(number: u32) -> Option<Self> {
        ROWS.get(number as usize).map(|row| row.value)
    }

    /// Whether it may be a float, an integer and a bool.
    pub fn allowed_scalars(self) -> [bool; 3] {
        let scalars = self.row().scalars;
        let is_float = matches!(scalars, Scalars::Any | Scalars::Float);
        [is_float, scalars != Scalars::Float, matches!(scalars, Scalars::Any | Scalars::BoolOrInteger)]
    }

    pub(super) fn names() -> impl Iterator<Item = &'static str> {
        ROWS.iter().map(|row| row.name)
    }

    pub(super) fn from_legacy_name(name: &str, point: SignaturePoint) -> Option<Self> {
        LEGACY_NAMES.iter().find(|row| row.0 == point && row.1.eq_ignore_ascii_case(name)).map(|row| row.2)
    }

    /// The usual spelling. Empty for [`Self::Arbitrary`].
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// `None` if it cannot be used there.
    pub fn interpretation(self, point: SignaturePoint) -> Option<Interpretation> {
        self.row().meanings.iter().find(|(_, points)| points.contains(&point)).map(|&(meaning, _)| meaning)
    }

    /// `None` if every model has it.
    pub fn first_model(self) -> Option<ShaderModel> {
        (self.row().since != 0).then(|| ShaderModel::new(6, self.row().since))
    }

    pub(super) fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }
}

impl SignaturePoint {
    /// The list that holds its elements, or would hold them if they were listed.
    pub fn kind(self) -> SignatureKind {
        match self {
            PatchOut | DomainIn | MeshPrimitiveOut => SignatureKind::PatchOrPrimitive,
            _ if self.is_input() => SignatureKind::Input,
            _ => SignatureKind::Output,
        }
    }

    pub fn is_input(self) -> bool {
        !matches!(
            self,
            VertexOut | HullPointOut | PatchOut | DomainOut | GeometryOut | PixelOut | MeshVertexOut | MeshPrimitiveOut
        )
    }

    /// Whether its elements have interpolation modes.
    pub fn is_interpolated(self) -> bool {
        VERTEX.contains(&self) || matches!(self, MeshVertexOut | MeshPrimitiveOut)
    }

    pub fn description(self) -> &'static str {
        match self {
            VertexIn => "a vertex shader's input",
            VertexOut => "a vertex shader's output",
            PatchIn => "a patch constant function's input",
            HullIn => "a hull shader's input outside its patch",
            HullPointIn => "a hull shader's input patch",
            HullPointOut => "a hull shader's output",
            PatchOut => "a patch constant function's output",
            DomainIn => "a domain shader's input outside its patch",
            DomainPointIn => "a domain shader's patch",
            DomainOut => "a domain shader's output",
            GeometryVertexIn => "a geometry shader's input vertex",
            GeometryIn => "a geometry shader's input outside its vertices",
            GeometryOut => "a geometry shader's output",
            PixelIn => "a pixel shader's input",
            PixelOut => "a pixel shader's output",
            ComputeIn => "a compute shader's input",
            MeshIn => "a mesh shader's input",
            MeshVertexOut => "a mesh shader's vertex",
            MeshPrimitiveOut => "a mesh shader's primitive",
            AmplificationIn => "an amplification shader's input",
        }
    }
}

#[test]
fn the_table_is_in_declaration_order() {
    assert!(ROWS.iter().enumerate().all(|(index, row)| row.value as usize == index));
    assert_eq!(ROWS.len(), SystemValue::StartInstanceLocation as usize + 1);
}
