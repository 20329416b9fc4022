//! The elements of signatures, and how they share registers.

use hlslc_base::{HashSet, Stage};
use hlslc_interface::{Interpolation, Interpretation, SignaturePoint, SystemValue};

use super::{Place, Validator};
use crate::shader::{Element, Entry};

const REGISTERS: u32 = 32;
const LONGEST_SEMANTIC: usize = 64;
const LAST_TARGET: u32 = 7;
const CONSTANT: u32 = Interpolation::Constant as u32;
const LAST_INTERPOLATION: u32 = 7;
const NO_PERSPECTIVE_CENTROID: u32 = 5;
const DEPTHS: [SystemValue; 3] = [SystemValue::Depth, SystemValue::DepthLessEqual, SystemValue::DepthGreaterEqual];

/// What the elements so far have made of a register.
#[derive(Clone, Copy, Default)]
struct Register {
    /// For each lane in use, the rank of its element: lanes must be in order of rank.
    ranks: [Option<u8>; 4],
    /// The interpolation, and whether values have 16 bits.
    format: Option<(u32, bool)>,
    /// Bits for whether an array goes on in the register above and below.
    indexing: u8,
    is_indexing_fixed: bool,
}

fn points(stage: Stage) -> &'static [SignaturePoint] {
    use SignaturePoint::*;
    match stage {
        Stage::Vertex => &[VertexIn, VertexOut],
        Stage::Hull => &[HullPointIn, HullPointOut, PatchOut],
        Stage::Domain => &[DomainPointIn, DomainOut, DomainIn],
        Stage::Geometry => &[GeometryVertexIn, GeometryOut],
        Stage::Pixel => &[PixelIn, PixelOut],
        Stage::Mesh => &[MeshIn, MeshVertexOut, MeshPrimitiveOut],
        _ => &[],
    }
}

impl Validator<'_> {
    pub(super) fn check_signatures(&self, entry: &Entry) {
        let (place, points) = (self.at(entry.function), points(entry.stage));
        if entry.signatures[points.len()..].iter().any(|elements| !elements.is_empty()) {
            let rule = match entry.stage {
                stage if stage.is_ray_tracing() => "SM.RAYSHADERSIGNATURES",
                _ if points.is_empty() => "SM.CSNOSIGNATURES",
                _ => "SM.PATCHCONSTANTONLYFORHSDS",
            };
            place.report(rule, format_args!("there is a signature that a {} shader cannot have", entry.stage.name()));
        }
        for (elements, &point) in entry.signatures.iter().zip(points) {
            let mut registers = [[Register::default(); REGISTERS as usize]; 4];
            for (element, id) in elements.iter().zip(0..) {
                require!(
                    place,
                    element.id == id,
                    "META.WELLFORMED",
                    "'{}' has the number {}, not {id}",
                    element.name,
                    element.id
                );
                if let Some(meaning) = self.check_element(place, element, point) {
                    self.check_location(place, element, meaning, &mut registers[element.stream as usize]);
                }
            }
            for stream in 0..4 {
                check_stream(place, &elements.iter().filter(|element| element.stream == stream).collect::<Vec<_>>());
            }
        }
        if entry.stage == Stage::Pixel {
            check_depth(place, entry);
        }
    }

    /// Gives its meaning if it can go on to be placed.
    fn check_element(&self, place: Place, element: &Element, mut point: SignaturePoint) -> Option<Interpretation> {
        let Element { name, system_value: value, interpolation, component_type, stream, .. } = *element;
        if (point, value) == (SignaturePoint::GeometryVertexIn, SystemValue::PrimitiveId) {
            point = SignaturePoint::GeometryIn;
        }
        require!(
            place,
            (1..=LONGEST_SEMANTIC).contains(&name.len()),
            "META.SEMANTICLEN",
            "a semantic has {} characters, but must have 1 to {LONGEST_SEMANTIC}",
            name.len()
        );
        let is_named = value == SystemValue::Arbitrary || SystemValue::from_name(name) == Some(value);
        require!(place, is_named, "META.SEMAKINDMATCHESNAME", "'{name}' is declared as {}", value.name());
        require!(
            place,
            element.indices.len() == element.rows as usize,
            "META.WELLFORMED",
            "'{name}' does not have an index for each row"
        );
        require!(
            place,
            (1..=18).contains(&component_type),
            "META.SIGNATURECOMPTYPE",
            "'{name}' has an unknown type of component"
        );
        let is_float = (8..=16).contains(&component_type);
        let scalar = if is_float { 0 } else { 1 + usize::from(component_type == 1) };
        let is_wide = matches!(component_type, 6 | 7 | 10 | 15 | 16) && value != SystemValue::Arbitrary;
        let fits =
            value.allowed_scalars()[scalar] && !is_wide && (value != SystemValue::Position || element.columns == 4);
        require!(place, fits, "META.SEMANTICCOMPTYPE", "'{name}' does not have the type of its system value");

        require!(
            place,
            interpolation <= LAST_INTERPOLATION,
            "META.INTERPMODEVALID",
            "'{name}' has an unknown interpolation"
        );
        require!(
            place,
            is_float || interpolation <= CONSTANT,
            "META.INTEGERINTERPMODE",
            "'{name}' is an integer, so it cannot be interpolated"
        );
        let may_interpolate = point.is_interpolated() || point == SignaturePoint::GeometryIn;
        require!(
            place,
            may_interpolate || interpolation == 0,
            "SM.NOINTERPMODE",
            "'{name}' has an interpolation, but is {}",
            point.description()
        );
        let is_steady = point != SignaturePoint::MeshPrimitiveOut || interpolation <= CONSTANT;
        require!(
            place,
            is_steady,
            "SM.CONSTANTINTERPMODE",
            "'{name}' belongs to a primitive, so it cannot be interpolated"
        );

        let meaning = value.interpretation(point).filter(|&meaning| meaning != Interpretation::NotInSignature);
        let meaning = meaning.filter(|_| value.first_model().is_none_or(|model| self.at_least(model.minor)));
        if meaning.is_none() {
            let rule = if point == SignaturePoint::PixelOut { "SM.PSOUTPUTSEMANTIC" } else { "SM.SEMANTIC" };
            place.report(
                rule,
                format_args!("'{name}' cannot be listed as {} in this shader model", point.description()),
            );
        }
        check_system_value(place, element);
        let streams = if point == SignaturePoint::GeometryOut { 4 } else { 1 };
        meaning.filter(|_| {
            require!(
                place,
                stream < streams,
                "SM.STREAMINDEXRANGE",
                "'{name}' is in stream {stream}, which does not exist"
            )
        })
    }

    fn check_location(&self, place: Place, element: &Element, meaning: Interpretation, registers: &mut [Register]) {
        use Interpretation::*;
        let (&Element { name, rows, columns, .. }, is_packed) = (element, !matches!(meaning, NotPacked | Shadow));
        let Some((first, lane)) = element.location else {
            require!(place, !is_packed, "META.SEMANTICSHOULDBEALLOCATED", "'{name}' has no register");
            return;
        };
        let fits =
            first.saturating_add(rows) <= REGISTERS && lane.saturating_add(columns) <= 4 && rows.min(columns) > 0;
        if !require!(place, is_packed, "META.SEMANTICSHOULDNOTBEALLOCATED", "'{name}' cannot have a register")
            || !require!(
                place,
                fits,
                "META.SIGNATUREOUTOFRANGE",
                "'{name}' is not within {REGISTERS} registers of four lanes"
            )
        {
            return;
        }
        let rank = match meaning {
            Arbitrary | Target => 0,
            SystemGenerated => 2,
            _ => 1,
        };
        let is_single = matches!(meaning, SystemValue | SystemGenerated);
        let is_narrow = !self.has_minimum_precision() && matches!(element.component_type, 2 | 3 | 8 | 11 | 12);
        for (row, register) in (0..rows).zip(&mut registers[first as usize..]) {
            let (number, lanes) = (first + row, &mut register.ranks[lane as usize..(lane + columns) as usize]);
            require!(
                place,
                lanes.iter().all(Option::is_none),
                "META.SIGNATUREOVERLAP",
                "'{name}' overlaps another element in register {number}"
            );
            lanes.fill(Some(rank));
            require!(
                place,
                register.ranks.iter().flatten().is_sorted(),
                "META.SIGNATUREILLEGALCOMPONENTORDER",
                "in register {number}, system values must follow the others, and generated ones come last"
            );
            let format = *register.format.get_or_insert((element.interpolation, is_narrow));
            require!(
                place,
                format.0 == element.interpolation,
                "META.INTERPMODEINONEROW",
                "'{name}' is not interpolated like the rest of register {number}"
            );
            require!(
                place,
                format.1 == is_narrow,
                "META.SIGNATUREDATAWIDTH",
                "'{name}' is not as wide as the rest of register {number}"
            );
            let own = u8::from(row > 0) | u8::from(row + 1 < rows) << 1;
            let (both, fixes) = (own | register.indexing, is_single || meaning == TessFactor);
            let agrees = (!register.is_indexing_fixed || both == register.indexing) && (!fixes || both == own);
            require!(
                place,
                agrees,
                "META.SIGNATUREINDEXCONFLICT",
                "'{name}' cannot be indexed like the rest of register {number}"
            );
            (register.indexing, register.is_indexing_fixed) = (both, register.is_indexing_fixed || fixes);
        }
    }
}

fn check_system_value(place: Place, element: &Element) {
    use SystemValue::*;
    let Element { name, rows, columns, interpolation, .. } = *element;
    let last_index = match element.system_value {
        Arbitrary | ClipDistance | CullDistance | TessFactor | InsideTessFactor => u32::MAX,
        Target => {
            require!(
                place,
                rows == 1,
                "SM.NOPSOUTPUTIDX",
                "'{name}' is an array, but render targets cannot be indexed"
            );
            if let Some((register, lane)) = element.location {
                require!(
                    place,
                    element.indices.first() == Some(&register),
                    "SM.PSTARGETINDEXMATCHESROW",
                    "'{name}' is not in the register of its index"
                );
                require!(place, lane == 0, "SM.PSTARGETCOL0", "'{name}' does not begin at the first lane");
            }
            LAST_TARGET
        }
        Barycentrics => {
            require!(place, columns == 3, "META.BARYCENTRICSFLOAT3", "'{name}' is not a float3");
            require!(
                place,
                interpolation != CONSTANT,
                "META.BARYCENTRICSINTERPOLATION",
                "'{name}' must be interpolated"
            );
            1
        }
        _ => {
            require!(place, rows == 1, "META.SYSTEMVALUEROWS", "'{name}' has {rows} rows, not one");
            0
        }
    };
    let is_in_range = element.indices.iter().all(|&index| index <= last_index);
    require!(place, is_in_range, "META.SEMANTICINDEXMAX", "the index of '{name}' is above {last_index}");
}

fn check_stream(place: Place, elements: &[&Element]) {
    use SystemValue::*;
    let (mut semantics, mut values) = (HashSet::default(), HashSet::default());
    for &&Element { name, system_value, ref indices, .. } in elements {
        let may_repeat = matches!(system_value, Arbitrary | Target | ClipDistance | CullDistance | Barycentrics);
        if require!(
            place,
            may_repeat || values.insert(system_value),
            "META.DUPLICATESYSVALUE",
            "'{name}' is listed twice"
        ) {
            let upper = name.get(..LONGEST_SEMANTIC).unwrap_or(name).to_ascii_uppercase();
            for &index in indices {
                require!(
                    place,
                    semantics.insert((upper.clone(), index)),
                    "META.NOSEMANTICOVERLAP",
                    "'{name}' has the index {index} twice"
                );
            }
        }
    }
    let of = |wanted: &'static [SystemValue]| elements.iter().filter(|element| wanted.contains(&element.system_value));
    let distances = || of(&[ClipDistance, CullDistance]);
    let scalars: u64 = distances().map(|element| element.scalar_count()).sum();
    require!(
        place,
        scalars <= 8,
        "META.CLIPCULLMAXCOMPONENTS",
        "there are {scalars} clip and cull distances, but at most 8 fit"
    );
    let registers = distances().filter_map(|element| Some((element.location?.0, element.rows)));
    let registers: HashSet<_> = registers.flat_map(|(first, rows)| first..first.saturating_add(rows)).collect();
    require!(
        place,
        registers.len() <= 2,
        "META.CLIPCULLMAXROWS",
        "clip and cull distances take more than two registers"
    );
    let perspectives: Vec<_> = of(&[Barycentrics]).map(|element| matches!(element.interpolation, 4 | 5 | 7)).collect();
    let are_distinct = matches!(perspectives[..], [] | [_] | [true, false] | [false, true]);
    require!(
        place,
        are_distinct,
        "META.BARYCENTRICSTWOPERSPECTIVES",
        "barycentrics can be listed once with perspective and once without"
    );
}

fn check_depth(place: Place, entry: &Entry) {
    let depths: Vec<_> = entry.signatures[1].iter().filter(|element| DEPTHS.contains(&element.system_value)).collect();
    require!(place, depths.len() <= 1, "SM.PSMULTIPLEDEPTHSEMANTIC", "a pixel has more than one depth");
    let position = entry.signatures[0].iter().find(|element| element.system_value == SystemValue::Position);
    if let (Some(position), Some(depth)) = (position, depths.first()) {
        let is_covered = position.interpolation == NO_PERSPECTIVE_CENTROID || runs_per_sample(entry);
        require!(
            place,
            depth.system_value == SystemValue::Depth || is_covered,
            "SM.PSCONSISTENTINTERP",
            "with '{}', the position must be interpolated at the centroid or the sample",
            depth.name
        );
    }
}

pub(super) fn writes_depth(entry: &Entry) -> bool {
    entry.signatures[1].iter().any(|element| DEPTHS.contains(&element.system_value))
}

pub(super) fn runs_per_sample(entry: &Entry) -> bool {
    entry.signatures[0].iter().any(|element| {
        element.interpolation >= Interpolation::LinearSample as u32 || element.system_value == SystemValue::SampleIndex
    })
}
