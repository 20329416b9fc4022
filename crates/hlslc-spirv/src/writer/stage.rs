//! A stage's inputs and outputs. Each element of the signature is a variable, or a part of a built-in.

use hlslc_base::Stage;
use hlslc_interface::{
    Element, ElementId, InterpolationModifiers, ParameterId, Role, Scalar, SignaturePoint, SystemValue, Type, TypeId,
};
use hlslc_ir::{Op, Value};
use smallvec::SmallVec;
use spirv::{BuiltIn, Capability, Decoration, Op as Spv, StorageClass};

use super::built_ins::{Shape, shape_of};
use super::places::{Index, Place, Root};
use super::{Variable, Writer};
use crate::assembler::{Id, Words};
use crate::locations::{Link, places_itself};

/// A pointer into a stage variable.
pub(super) struct StagePointer {
    pub(super) id: Id,
    /// A scalar or vector, unless it is the very type of the place.
    pub(super) ty: TypeId,
    /// In a built-in vector, the lane that the place is.
    pub(super) lane: Option<Index>,
    built_in: Option<BuiltIn>,
}

impl<'a> Writer<'a> {
    pub(super) fn parameter(&mut self, id: ParameterId) -> Place {
        let Some(parameter) = self.entry.point.map(|point| &point.parameters[id]) else {
            let id = self.fail("only an entry point has inputs and outputs");
            return Place::new(TypeId::VOID, Root::Plain(Variable { id, storage: StorageClass::Function }));
        };
        let storage = match parameter.role {
            Role::MeshPayload => return self.mesh_payload(&parameter.name, parameter.ty),
            Role::MeshIndices => return self.mesh_indices(parameter.ty),
            Role::RayPayload if self.entry.stage == Stage::Callable => StorageClass::IncomingCallableDataKHR,
            Role::RayPayload => StorageClass::IncomingRayPayloadKHR,
            Role::HitAttributes => StorageClass::HitAttributeKHR,
            _ => {
                let mut place = Place::new(parameter.ty, Root::Stage(id, SmallVec::new()));
                if (self.entry.stage, parameter.role, parameter.of_patch_constant_function)
                    == (Stage::Hull, Role::Output, false)
                {
                    place.indices.push(Index::Dynamic(self.invocation_id()));
                }
                return place;
            }
        };
        Place::new(parameter.ty, Root::Plain(self.shared_with_stage(&parameter.name, storage, parameter.ty)))
    }

    pub(super) fn invocation_id(&mut self) -> Id {
        self.derive(Value::ABSENT, super::Derived::InvocationId, |writer| writer.load_built_in(BuiltIn::InvocationId))
    }

    /// The entry point's one variable of that type and class, for data that other shaders see in place.
    pub(super) fn shared_with_stage(&mut self, name: &str, storage: StorageClass, ty: TypeId) -> Variable {
        let known = self.entry.payloads.iter().find(|(other, variable)| (*other, variable.storage) == (ty, storage));
        known.map(|&(_, variable)| variable).unwrap_or_else(|| {
            let type_id = self.ty(ty);
            let variable = Variable { id: self.out.variable(name, storage, type_id, None), storage };
            self.entry.payloads.push((ty, variable));
            self.add_to_interface(variable);
            variable
        })
    }

    fn element_at(&self, place: &Place) -> Option<ElementId> {
        let Root::Stage(parameter, members) = &place.root else { return None };
        let id = self.entry.signature.find(*parameter, members)?;
        Some(self.entry.signature.elements[id].same_as.unwrap_or(id))
    }

    /// Whether `place` spans several variables, or has another type than its part of one.
    pub(super) fn is_split_stage(&self, place: &Place) -> bool {
        if let Type::Struct(_) = self.types[self.types.innermost(place.ty)] {
            return true;
        }
        let Some(id) = self.element_at(place) else { return false };
        let is_aggregate = matches!(self.types[place.ty], Type::Array { .. } | Type::Matrix { .. });
        match self.entry.links[id] {
            Link::Location { component, .. } => {
                let element = &self.entry.signature.elements[id];
                is_aggregate && (element.scalar == Scalar::Bool || self.is_array_of_rows(element, component))
            }
            Link::BuiltIn(built_in) => {
                is_aggregate || matches!(shape_of(built_in), Shape::Array(..)) && self.types.lanes(place.ty) > 1
            }
        }
    }

    /// A matrix cannot start at a later component of its locations, but an array of its rows can.
    fn is_array_of_rows(&self, element: &Element, component: u32) -> bool {
        component != 0 && matches!(self.types[element.ty], Type::Matrix { rows: 2.., columns: 2.., .. })
    }

    pub(super) fn load_stage(&mut self, place: &Place) -> Id {
        // A culled primitive has no pixels.
        if self.element_at(place).is_some_and(|id| self.entry.links[id] == Link::BuiltIn(BuiltIn::CullPrimitiveEXT)) {
            return self.number(place.ty, 0.0);
        }
        if self.element_at(place).is_some_and(|id| self.entry.links[id] == Link::BuiltIn(BuiltIn::HelperInvocation)) {
            let is_helper = self.is_helper_lane();
            return self.convert(is_helper, Scalar::Bool, self.shape(place.ty).0, 1);
        }
        let pointer = self.stage_pointer(place, None);
        let mut id = self.emit(Spv::Load, pointer.ty, &[pointer.id]);
        let base = match pointer.built_in {
            Some(BuiltIn::InstanceIndex) if self.options.nonzero_base_instance => Some(BuiltIn::BaseInstance),
            Some(BuiltIn::VertexIndex) if self.options.nonzero_base_vertex => Some(BuiltIn::BaseVertex),
            _ => None,
        };
        if let Some(base) = base.map(|base| self.load_built_in(base)) {
            id = self.emit(Spv::ISub, pointer.ty, &[id, base]);
        }
        let needs_w = pointer.lane.is_none_or(|lane| !matches!(lane, Index::Constant(0..3)));
        if pointer.built_in == Some(BuiltIn::FragCoord) && self.options.reciprocal_position_w && needs_w {
            let words = [self.number(TypeId::F32, 1.0), self.lane(id, pointer.ty, 3)];
            let w = self.emit(Spv::FDiv, TypeId::F32, &words);
            id = self.emit(Spv::CompositeInsert, pointer.ty, &[w, id, 3]);
        }
        self.fit_input(id, &pointer, place.ty)
    }

    /// From what `pointer` points to, to the type `ty` of its place.
    pub(super) fn fit_input(&mut self, id: Id, pointer: &StagePointer, ty: TypeId) -> Id {
        if pointer.ty == ty {
            return id;
        }
        let (stored, (scalar, lanes)) = (self.shape(pointer.ty).0, self.shape(ty));
        let id = match pointer.lane {
            Some(Index::Constant(lane)) => self.lane(id, pointer.ty, lane),
            Some(Index::Dynamic(lane)) => self.emit(Spv::VectorExtractDynamic, TypeId::scalar(stored), &[id, lane]),
            None => self.first_lanes(id, pointer.ty, lanes),
        };
        self.convert(id, stored, scalar, lanes)
    }

    pub(super) fn store_stage(&mut self, place: &Place, mut id: Id) {
        let mut pointer = self.stage_pointer(place, None);
        let ((stored, stored_lanes), (scalar, lanes)) = (self.shape(pointer.ty), self.shape(place.ty));
        id = self.convert(id, scalar, stored, lanes);
        let inverts_y =
            pointer.built_in == Some(BuiltIn::Position) && self.options.inverts_y && self.entry.stage != Stage::Hull;
        if let Some(lane) = pointer.lane {
            let (lane_type, lane_id) = (self.ty(TypeId::scalar(stored)), self.index_id(lane));
            let lane_pointer = self.out.pointer_type(StorageClass::Output, lane_type);
            pointer.id = self.emit_raw(Spv::AccessChain, lane_pointer, &[pointer.id, lane_id]);
            if inverts_y && !matches!(lane, Index::Constant(0 | 2 | 3)) {
                let one = self.u32(1);
                let words = [
                    self.emit(Spv::IEqual, TypeId::BOOL, &[lane_id, one]),
                    self.emit(Spv::FNegate, TypeId::F32, &[id]),
                    id,
                ];
                id = self.emit(Spv::Select, TypeId::F32, &words);
            }
        } else if lanes != stored_lanes {
            self.report(format!("this system value must have {stored_lanes} components"));
        } else if inverts_y {
            let y = self.lane(id, pointer.ty, 1);
            let y = self.emit(Spv::FNegate, TypeId::F32, &[y]);
            id = self.emit(Spv::CompositeInsert, pointer.ty, &[y, id, 1]);
        }
        self.emit_void(Spv::Store, &[pointer.id, id]);
    }

    /// `vertex` chooses among the values of an input that is read at single vertices.
    pub(super) fn stage_pointer(&mut self, place: &Place, vertex: Option<Id>) -> StagePointer {
        let Some(id) = self.element_at(place) else {
            return StagePointer {
                id: self.fail("this cannot pass between stages"),
                ty: place.ty,
                lane: None,
                built_in: None,
            };
        };
        let (variable, element) = (self.stage_variable(id), &self.entry.signature.elements[id]);
        let (outer, inner) =
            place.indices.split_at(usize::from(self.vertex_count(element).is_some()).min(place.indices.len()));
        let (array_depth, element_lanes) = (element.dimensions.len(), self.types.lanes(element.ty));
        let mut indices: SmallVec<[Index; 6]> = outer.into();
        if self.entry.per_vertex.contains(&id) {
            indices.push(vertex.map_or(Index::Constant(0), Index::Dynamic));
        }
        let (ty, lane, built_in) = match self.entry.links[id] {
            Link::Location { .. } => {
                indices.extend_from_slice(inner);
                let is_bool = element.scalar == Scalar::Bool;
                (if is_bool { TypeId::short_vector(Scalar::U32, self.shape(place.ty).1) } else { place.ty }, None, None)
            }
            Link::BuiltIn(built_in) => match shape_of(built_in) {
                Shape::Vector(scalar, lanes) => {
                    (TypeId::short_vector(scalar, lanes), inner.get(array_depth).copied(), Some(built_in))
                }
                Shape::Array(scalar, _) => {
                    let lengths: Words = element.dimensions.iter().copied().chain([element_lanes]).collect();
                    indices.push(self.flat_index(self.distance_range(id).0, inner, &lengths));
                    (TypeId::scalar(scalar), None, Some(built_in))
                }
            },
        };
        let (pointee, indices) =
            (self.ty(ty), indices.into_iter().map(|index| self.index_id(index)).collect::<Words>());
        StagePointer { id: self.access_chain(variable, pointee, &indices), ty, lane, built_in }
    }

    /// `first`, plus the position of `indices` in nested arrays of these `lengths`.
    pub(super) fn flat_index(&mut self, first: u32, indices: &[Index], lengths: &[u32]) -> Index {
        let (mut constant, mut dynamic) = (first, None);
        for (depth, &index) in indices.iter().enumerate() {
            let stride: u32 = lengths.iter().skip(depth + 1).product();
            match index {
                Index::Constant(number) => constant = constant.wrapping_add(number.wrapping_mul(stride)),
                Index::Dynamic(id) => {
                    let term = if stride == 1 { id } else { self.emit_with_number(Spv::IMul, id, stride) };
                    dynamic = Some(dynamic.map_or(term, |sum| self.emit(Spv::IAdd, TypeId::U32, &[sum, term])));
                }
            }
        }
        match dynamic {
            Some(id) if constant != 0 => Index::Dynamic(self.emit_with_number(Spv::IAdd, id, constant)),
            _ => dynamic.map_or(Index::Constant(constant), Index::Dynamic),
        }
    }

    /// Where an element starts in its built-in array, and how long that array must be. Clip or cull distances share
    /// one, in the order of their semantic indices.
    fn distance_range(&self, id: ElementId) -> (u32, u32) {
        let own = &self.entry.signature.elements[id];
        let sharing = self.entry.signature.elements.iter().filter(|&(other, element)| {
            self.entry.links[other] == self.entry.links[id]
                && (element.point, element.stream, element.same_as) == (own.point, own.stream, None)
        });
        sharing.fold((0, 0), |(first, len), (_, element)| {
            let scalars = element.rows() * u32::from(element.columns);
            (if element.indices[0] < own.indices[0] { first + scalars } else { first }, len + scalars)
        })
    }

    fn vertex_count(&self, element: &Element) -> Option<u32> {
        match element.point {
            SignaturePoint::HullPointOut => self.entry.point?.properties.output_control_points,
            _ => element.vertices,
        }
    }

    pub(super) fn stage_variable(&mut self, id: ElementId) -> Variable {
        if let Some(variable) = self.entry.variables[id] {
            return variable;
        }
        let (element, link) = (self.entry.signature.elements[id].clone(), self.entry.links[id]);
        let storage = if element.point.is_input() { StorageClass::Input } else { StorageClass::Output };
        let (mut ty, mut lengths) = match link {
            Link::Location { component, .. } => {
                let scalar = if element.scalar == Scalar::Bool { Scalar::U32 } else { element.scalar };
                let ty = match self.types[element.ty] {
                    Type::Matrix { rows, columns, .. } if self.is_array_of_rows(&element, component) => {
                        let row = self.ty(TypeId::short_vector(scalar, columns.into()));
                        self.array_type(row, Some(rows.into()), None)
                    }
                    Type::Matrix { rows, columns, .. } => self.matrix_type(scalar, rows.into(), columns.into()),
                    _ => self.ty(TypeId::short_vector(scalar, element.columns.into())),
                };
                (ty, Words::from_slice(&element.dimensions))
            }
            Link::BuiltIn(built_in) => match shape_of(built_in) {
                Shape::Vector(scalar, lanes) => (self.ty(TypeId::short_vector(scalar, lanes)), Words::new()),
                Shape::Array(scalar, len) => (
                    self.ty(TypeId::scalar(scalar)),
                    Words::from_slice(&[len.unwrap_or_else(|| self.distance_range(id).1)]),
                ),
            },
        };
        let is_per_vertex = self.entry.per_vertex.contains(&id);
        lengths.insert_many(0, self.vertex_count(&element).or(is_per_vertex.then_some(3)));
        for len in lengths.into_iter().rev() {
            ty = self.array_type(ty, Some(len), None);
        }
        let (variable, is_new) = match link {
            Link::BuiltIn(built_in) => self.built_in(built_in, storage, ty),
            Link::Location { location, component } => {
                (self.located_variable(&element, storage, ty, location, component), true)
            }
        };
        if is_new {
            self.decorate_stage_variable(variable.id, &element, link, is_per_vertex);
        }
        *self.entry.variables[id].insert(variable)
    }

    fn located_variable(
        &mut self,
        element: &Element,
        storage: StorageClass,
        ty: Id,
        location: u32,
        component: u32,
    ) -> Variable {
        let name = format!("{}.var.{}", if element.point.is_input() { "in" } else { "out" }, element.spelling);
        let variable = Variable { id: self.out.variable(&name, storage, ty, None), storage };
        self.add_to_interface(variable);
        if !places_itself(element) {
            self.out.decorate(variable.id, Decoration::Location, &[location]);
        }
        if component != 0 {
            self.out.decorate(variable.id, Decoration::Component, &[component]);
        }
        if let Some(index) = element.blend_index {
            self.out.decorate(variable.id, Decoration::Index, &[index]);
        }
        if element.scalar.size() == 2 {
            self.require(Capability::StorageInputOutput16);
        }
        variable
    }

    fn decorate_stage_variable(&mut self, id: Id, element: &Element, link: Link, is_per_vertex: bool) {
        use SignaturePoint::*;
        let is_located = matches!(link, Link::Location { .. });
        let is_distance = matches!(element.system_value, SystemValue::ClipDistance | SystemValue::CullDistance);
        let is_interpolated = match element.point {
            PixelIn => !is_distance && !is_per_vertex,
            VertexOut | MeshVertexOut | MeshPrimitiveOut => is_located,
            _ => false,
        };
        let has = |modifier| is_interpolated && element.modifiers.contains(modifier);
        let must_be_flat = is_interpolated && (!element.scalar.is_float() || element.scalar == Scalar::F64);
        let is_patch = matches!(element.point, PatchOut | DomainIn)
            && matches!(link, Link::Location { .. } | Link::BuiltIn(BuiltIn::TessLevelInner | BuiltIn::TessLevelOuter));
        let decorations = [
            (Decoration::Flat, is_located && (must_be_flat || has(InterpolationModifiers::NO_INTERPOLATION))),
            (Decoration::NoPerspective, is_located && has(InterpolationModifiers::NO_PERSPECTIVE)),
            (Decoration::Centroid, has(InterpolationModifiers::CENTROID) && !has(InterpolationModifiers::SAMPLE)),
            (Decoration::Sample, has(InterpolationModifiers::SAMPLE)),
            (Decoration::PerVertexKHR, is_per_vertex),
            (Decoration::Patch, is_patch),
            (Decoration::PerPrimitiveEXT, element.point == MeshPrimitiveOut),
            (Decoration::RelaxedPrecision, is_located && element.scalar.is_min_precision()),
        ];
        for (decoration, _) in decorations.into_iter().filter(|row| row.1) {
            self.out.decorate(id, decoration, &[]);
            match decoration {
                Decoration::Sample => self.require(Capability::SampleRateShading),
                Decoration::PerVertexKHR => self.require(Capability::FragmentBarycentricKHR),
                _ => {}
            }
        }
        self.apply_decorations(id, None, &element.decorations);
        if element.stream != 0 {
            self.require(Capability::GeometryStreams);
            self.out.decorate(id, Decoration::Stream, words![element.stream]);
        }
        if self.options.reflects {
            self.reflect_semantic(id, if is_distance { element.system_value.name() } else { &element.spelling });
        }
    }

    pub(super) fn stream(&mut self, op: Op, parameter: Value) {
        let parameter = self.entry.point.map(|point| &point.parameters[self.function[parameter].id::<ParameterId>()]);
        let (first, other) = match op {
            Op::EmitVertex => (Spv::EmitVertex, Spv::EmitStreamVertex),
            _ => (Spv::EndPrimitive, Spv::EndStreamPrimitive),
        };
        match parameter.map(|parameter| parameter.role) {
            Some(Role::Stream { index: index @ 1.., .. }) => {
                self.require(Capability::GeometryStreams);
                let index = self.u32(index.into());
                self.emit_void(other, &[index]);
            }
            _ => self.emit_void(first, &[]),
        }
    }
}
