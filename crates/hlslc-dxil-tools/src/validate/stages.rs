//! The properties of each stage's entry point.

use std::ops::RangeInclusive;

use hlslc_base::Stage;
use hlslc_bitcode::dx::tags;
use hlslc_interface::SystemValue;

use super::{Place, Validator};
use crate::shader::{Element, Entry, State};

pub(super) const ISOLINE: u32 = 1;
pub(super) const TRIANGLE: u32 = 2;
pub(super) const BROADCASTING: u32 = 1;
const COALESCING: u32 = 2;
pub(super) const THREAD_LAUNCH: u32 = 3;
pub(super) const LARGEST_PAYLOAD: u32 = 16384;

const POINT_LIST: u32 = 1;
const OUTPUT_LINES: u32 = 2;
const MOST_CONTROL_POINTS: u32 = 32;
const MOST_CONTROL_POINT_SCALARS: u64 = 3968;
const MOST_GEOMETRY_SCALARS: u64 = 1024;
const LARGEST_MESH: u64 = 32 << 10;
const LARGEST_MESH_WITH_PAYLOAD: u64 = 47 << 10;
const EMPTY_RECORD: u32 = 8;

fn check_range(place: Place, rule: &'static str, what: &str, value: u32, range: RangeInclusive<u32>) {
    if !range.contains(&value) {
        place.report(rule, format_args!("{what} is {value}, but must be from {} to {}", range.start(), range.end()));
    }
}

fn scalars(elements: &[Element]) -> u64 {
    elements.iter().map(Element::scalar_count).sum()
}

/// How many vertices a geometry shader gets.
pub(super) fn input_vertices(primitive: u32) -> Option<u32> {
    match primitive {
        1..=3 => Some(primitive),
        6 => Some(4),
        7 => Some(6),
        8..=39 => Some(primitive - 7),
        _ => None,
    }
}

impl Validator<'_> {
    pub(super) fn check_stage(&self, entry: &Entry) {
        let (place, state, stage) = (self.at(entry.function), &entry.state, entry.stage);
        let is_defined =
            |function: Option<_>| function.is_some_and(|id| !self.module.functions[id].body.blocks.is_empty());
        // A hull shader without a function passes its control points on.
        let passes_through = stage == Stage::Hull && entry.function.is_none();
        require!(
            place,
            passes_through || is_defined(entry.function),
            "META.ENTRYFUNCTION",
            "the entry point '{}' has no code",
            entry.name
        );
        let first_minor = match stage {
            Stage::Node => 8,
            Stage::Mesh | Stage::Amplification => 5,
            _ => 3 * u8::from(stage.is_ray_tracing()),
        };
        require!(
            place,
            self.at_least(first_minor),
            "SM.NAME",
            "a {} shader needs shader model 6.{first_minor}",
            stage.name()
        );
        require!(
            place,
            stage == Stage::Node || !state.has_node_properties,
            "META.COMPUTEWITHNODE",
            "a {} shader has the properties of a node",
            stage.name()
        );
        if stage.has_thread_groups() {
            check_thread_group(place, entry);
        }
        self.check_wave_size(place, entry);
        match stage {
            Stage::Geometry => check_geometry(place, entry),
            Stage::Hull => {
                require!(
                    place,
                    is_defined(state.patch_function),
                    "META.ENTRYFUNCTION",
                    "the patch constant function has no code"
                );
                require!(
                    place,
                    !passes_through || state.input_points == state.output_points,
                    "SM.HULLPASSTHRUCONTROLPOINTCOUNTMATCH",
                    "a hull shader without code must give as many control points as it gets"
                );
                check_hull(place, entry);
                check_domain(place, entry);
            }
            Stage::Domain => {
                check_range(
                    place,
                    "SM.DSINPUTCONTROLPOINTCOUNTRANGE",
                    "the number of control points",
                    state.input_points,
                    0..=MOST_CONTROL_POINTS,
                );
                check_domain(place, entry);
            }
            Stage::Mesh => check_mesh(place, entry),
            Stage::Amplification => {
                check_range(
                    place,
                    "SM.AMPLIFICATIONSHADERPAYLOADSIZE",
                    "the payload's size",
                    state.payload_size,
                    0..=LARGEST_PAYLOAD,
                );
            }
            Stage::Node => check_node(place, state),
            _ => {}
        }
    }

    fn check_wave_size(&self, place: Place, entry: &Entry) {
        let [(tag, node), ref others @ ..] = entry.state.wave_sizes[..] else { return };
        require!(place, others.is_empty(), "SM.WAVESIZETAGDUPLICATE", "the wave size is given twice");
        require!(
            place,
            matches!(entry.stage, Stage::Compute | Stage::Node),
            "SM.WAVESIZEONCOMPUTEORNODE",
            "only a compute or node shader can set its wave size"
        );
        let is_sound = if tag == tags::entry::WAVE_SIZE {
            require!(
                place,
                self.at_least(6) && !self.at_least(8),
                "SM.WAVESIZENEEDSSM66OR67",
                "only shader models 6.6 and 6.7 have this form of wave size"
            );
            require!(place, node.len() == 1, "SM.WAVESIZEEXPECTSONEPARAM", "a wave size is one number")
        } else {
            require!(
                place,
                self.at_least(8),
                "SM.WAVESIZERANGENEEDSSM68PLUS",
                "a range of wave sizes needs shader model 6.8"
            );
            require!(
                place,
                node.len() == 3,
                "SM.WAVESIZERANGEEXPECTSTHREEPARAMS",
                "a range of wave sizes is three numbers"
            )
        };
        if !is_sound
            || !require!(
                place,
                (0..node.len()).all(|index| node.word(index).is_ok()),
                "SM.WAVESIZENEEDSCONSTANTOPERANDS",
                "a wave size is not a constant"
            )
        {
            return;
        }
        let [least, most, preferred] = entry.state.wave_size();
        for size in [least, most, preferred].into_iter().filter(|&size| size != 0) {
            require!(
                place,
                size.is_power_of_two() && (4..=128).contains(&size),
                "SM.WAVESIZEVALUE",
                "the wave size {size} is not a power of two from 4 to 128"
            );
        }
        match (least, most) {
            (0, _) => require!(
                place,
                most | preferred == 0,
                "SM.WAVESIZEALLZEROWHENUNDEFINED",
                "a range of wave sizes has no minimum"
            ),
            (_, 0) => require!(
                place,
                preferred == 0,
                "SM.WAVESIZEMAXANDPREFERREDZEROWHENNORANGE",
                "a wave size is preferred, but there is no range"
            ),
            _ => {
                require!(
                    place,
                    least < most,
                    "SM.WAVESIZEMAXGREATERTHANMIN",
                    "the largest wave size, {most}, is not above the smallest"
                ) && require!(
                    place,
                    preferred == 0 || (least..=most).contains(&preferred),
                    "SM.WAVESIZEPREFERREDINRANGE",
                    "the preferred wave size, {preferred}, is outside its range"
                )
            }
        };
    }
}

fn check_thread_group(place: Place, entry: &Entry) {
    let limits = if matches!(entry.stage, Stage::Mesh | Stage::Amplification) { [128; 3] } else { [1024, 1024, 64] };
    for ((size, limit), what) in entry.state.group_size.into_iter().zip(limits).zip(["width", "height", "depth"]) {
        check_range(place, "SM.THREADGROUPCHANNELRANGE", &format!("the thread group's {what}"), size, 1..=limit);
    }
    let threads = entry.state.group_size.into_iter().fold(1, u32::saturating_mul);
    require!(
        place,
        threads <= limits[0],
        "SM.MAXTHEADGROUP",
        "a group has {threads} threads, but may have at most {}",
        limits[0]
    );
}

fn check_geometry(place: Place, Entry { state, signatures, .. }: &Entry) {
    check_range(place, "SM.GSOUTPUTVERTEXCOUNTRANGE", "the number of vertices", state.max_vertices, 0..=1024);
    check_range(place, "SM.GSINSTANCECOUNTRANGE", "the number of instances", state.instances, 1..=32);
    require!(
        place,
        state.input_primitive == 0 || input_vertices(state.input_primitive).is_some(),
        "SM.GSVALIDINPUTPRIMITIVE",
        "the input primitive is unknown"
    );
    let is_known = matches!(state.output_primitive, 1 | 3 | 5);
    require!(place, is_known, "SM.GSVALIDOUTPUTPRIMITIVETOPOLOGY", "the output is not a list of points or a strip");
    let is_single = state.streams.count_ones() <= 1 || state.output_primitive == POINT_LIST;
    require!(place, is_single, "SM.MULTISTREAMMUSTBEPOINT", "with several streams, the output must be points");
    let total = scalars(&signatures[1]).saturating_mul(state.max_vertices.into());
    require!(
        place,
        total <= MOST_GEOMETRY_SCALARS,
        "SM.GSTOTALOUTPUTVERTEXDATARANGE",
        "all vertices have {total} scalars, but may have at most {MOST_GEOMETRY_SCALARS}"
    );
}

fn check_hull(place: Place, Entry { state, signatures, .. }: &Entry) {
    let State { input_points, output_points, output_primitive, max_tess_factor, .. } = *state;
    check_range(
        place,
        "SM.HSINPUTCONTROLPOINTCOUNTRANGE",
        "the number of input control points",
        input_points,
        0..=MOST_CONTROL_POINTS,
    );
    check_range(
        place,
        "SM.OUTPUTCONTROLPOINTCOUNTRANGE",
        "the number of output control points",
        output_points,
        0..=MOST_CONTROL_POINTS,
    );
    require!(
        place,
        input_points > 0 || signatures[0].is_empty(),
        "SM.ZEROHSINPUTCONTROLPOINTWITHINPUT",
        "there are inputs, but no control points to hold them"
    );
    check_range(place, "META.TESSELLATORPARTITION", "the partitioning", state.partitioning, 1..=4);
    check_range(place, "META.TESSELLATOROUTPUTPRIMITIVE", "the output primitive", output_primitive, 1..=4);
    require!(
        place,
        (1.0..=64.0).contains(&max_tess_factor),
        "META.MAXTESSFACTOR",
        "the largest factor is {max_tess_factor}, but must be from 1 to 64"
    );
    if state.domain == ISOLINE {
        require!(
            place,
            output_primitive <= OUTPUT_LINES,
            "SM.ISOLINEOUTPUTPRIMITIVEMISMATCH",
            "isolines cannot become triangles"
        );
    } else {
        require!(
            place,
            output_primitive != OUTPUT_LINES,
            "SM.TRIOUTPUTPRIMITIVEMISMATCH",
            "only isolines can become lines"
        );
    }
    let total = scalars(&signatures[1]).saturating_mul(output_points.into());
    require!(
        place,
        total <= MOST_CONTROL_POINT_SCALARS,
        "SM.OUTPUTCONTROLPOINTSTOTALSCALARS",
        "all control points have {total} scalars, but may have at most {MOST_CONTROL_POINT_SCALARS}"
    );
}

fn check_domain(place: Place, entry: &Entry) {
    let Some(&(edges, inside)) = [(2, 0), (3, 1), (4, 2)].get(entry.state.domain.wrapping_sub(1) as usize) else {
        return place.report("SM.VALIDDOMAIN", format_args!("the domain is not isolines, triangles or quads"));
    };
    for (value, rows, rule) in [
        (SystemValue::TessFactor, edges, "SM.TESSFACTORSIZEMATCHDOMAIN"),
        (SystemValue::InsideTessFactor, inside, "SM.INSIDETESSFACTORSIZEMATCHDOMAIN"),
    ] {
        match entry.signatures[2].iter().find(|element| element.system_value == value) {
            Some(element) if (element.rows, element.columns) == (rows, 1) => {}
            Some(_) => {
                place.report(rule, format_args!("in this domain, {} is {rows} rows of one column", value.name()))
            }
            // A domain shader need not read them.
            None => {
                _ = require!(
                    place,
                    rows == 0 || entry.stage == Stage::Domain,
                    "SM.TESSFACTORFORDOMAIN",
                    "the patch constants lack {}",
                    value.name()
                )
            }
        }
    }
}

fn check_mesh(place: Place, Entry { state, signatures, .. }: &Entry) {
    check_range(place, "SM.MESHSHADERMAXVERTEXCOUNT", "the number of vertices", state.max_vertices, 0..=256);
    check_range(place, "SM.MESHSHADERMAXPRIMITIVECOUNT", "the number of primitives", state.max_primitives, 0..=256);
    check_range(place, "SM.MESHSHADERPAYLOADSIZE", "the payload's size", state.payload_size, 0..=LARGEST_PAYLOAD);
    let rows =
        |elements: &[Element]| elements.iter().filter(|each| each.location.is_some()).map(|each| each.rows).sum();
    let [vertex, primitive]: [u32; 2] =
        [1, 2].map(|kind| Element::register_count(&signatures[kind], 0).min(rows(&signatures[kind])));
    check_range(place, "SM.MESHVSIGROWCOUNT", "the number of a vertex's registers", vertex, 0..=32);
    check_range(place, "SM.MESHPSIGROWCOUNT", "the number of a primitive's registers", primitive, 0..=32);
    check_range(
        place,
        "SM.MESHTOTALSIGROWCOUNT",
        "the number of registers of a vertex and a primitive",
        vertex + primitive,
        0..=32,
    );
    // Room is set aside for 32 at a time.
    let size =
        |kind: usize, count: u32| scalars(&signatures[kind]).saturating_mul(4 * u64::from(count).next_multiple_of(32));
    let size = size(1, state.max_vertices).saturating_add(size(2, state.max_primitives));
    require!(
        place,
        size <= LARGEST_MESH,
        "SM.MESHSHADEROUTPUTSIZE",
        "the mesh takes {size} bytes, but may take at most {LARGEST_MESH}"
    );
    let size = size.saturating_add(state.payload_size.into());
    require!(
        place,
        size <= LARGEST_MESH_WITH_PAYLOAD,
        "SM.MESHSHADERINOUTSIZE",
        "the mesh and the payload take {size} bytes, but may take at most {LARGEST_MESH_WITH_PAYLOAD}"
    );
}

fn check_node(place: Place, state: &State) {
    check_range(place, "META.VALUERANGE", "the node's kind of launch", state.launch, BROADCASTING..=THREAD_LAUNCH);
    require!(place, state.node_inputs.len() <= 1, "DECL.MULTIPLENODEINPUTS", "a node has more than one input");
    for &flags in &state.node_inputs {
        // Whether the record belongs to a dispatch, a group or a thread.
        let launch = [COALESCING, THREAD_LAUNCH, COALESCING, BROADCASTING][flags as usize >> 5 & 3];
        let fits = flags & EMPTY_RECORD != 0 || launch == state.launch;
        require!(place, fits, "DECL.NODELAUNCHINPUTTYPE", "the node's input is for another kind of launch");
    }
}
