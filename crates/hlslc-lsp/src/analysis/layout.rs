//! Offsets, sizes and padding, under the rules of each kind of buffer that holds a struct.

use hlslc::editor;
use hlslc_base::{Format, HashSet, Span};
use hlslc_interface::{BufferLayout, LayoutRule, Layouts, Member, Origin, Placed, ResourceKind, Type, TypeId, Types};
use hlslc_ir::Module;
use hlslc_sema::editor::{Meaning, Referent};
use hlslc_sema::{BufferId, Storage, Ty, VariableId};

use super::Analysis;
use crate::contained;

const ROW: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Constants,
    /// Vulkan lays out a texture buffer and push constants otherwise.
    OtherConstants,
    Structured,
}

/// A struct in a kind of buffer.
#[derive(Clone, Copy)]
struct Use {
    holder: Holder,
    ty: TypeId,
    /// It is all of the buffer, or of an element.
    is_whole: bool,
}

impl Analysis {
    /// Lines of Markdown for a buffer, a struct, or a member of either.
    pub(crate) fn layout(&self, referent: Referent) -> Vec<String> {
        let lines = |describe: &dyn Fn(&Module) -> Vec<String>| self.declarations().map(describe).unwrap_or_default();
        match referent {
            Referent::Buffer(id) if self.first_untyped(Some(id)).is_none() => {
                lines(&|module| self.buffer_lines(module, self.program[id].span))
            }
            Referent::Declared(_, Meaning::Type(ty) | Meaning::Alias(ty))
                if let hlslc_sema::Type::Struct(id) = self.program[ty] =>
            {
                lines(&|module| self.struct_lines(module, &self.program[id].name, None))
            }
            Referent::Variable(id) => {
                let (span, name) = (self.program[id].span, self.name(self.program[id].name));
                match self.program[id].storage {
                    Storage::Field { .. } if let Some(owner) = self.owner_of_field(id) => {
                        lines(&|module| self.struct_lines(module, &self.program[owner].name, Some(name)))
                    }
                    Storage::Uniform { buffer } => {
                        let untyped = self.first_untyped(buffer);
                        let member = |module: &Module| {
                            self.uniform_line(module, span, name, untyped.is_none())
                                .filter(|_| untyped.is_none_or(|untyped| id < untyped))
                        };
                        lines(&|module| member(module).into_iter().chain(self.buffer_lines(module, span)).collect())
                    }
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        }
    }

    /// The first member of a buffer, or of the globals, that has an error for a type. Lowering leaves it out.
    fn first_untyped(&self, buffer: Option<BufferId>) -> Option<VariableId> {
        let is_untyped = |&id: &VariableId| {
            self.program[id].storage == Storage::Uniform { buffer } && self.program[id].ty.ty == Ty::ERROR
        };
        self.program.variables.ids().find(is_untyped)
    }

    /// Direct3D 9 has registers instead of offsets.
    fn declarations(&self) -> Option<&Module> {
        let lower = || {
            let options =
                editor::lowering_options(&self.unit.options).filter(|each| each.target.format != Format::D3d9)?;
            contained(|| hlslc_lower::declarations(self.compiled(), &self.parsed.names, &options)).ok()
        };
        self.declarations.get_or_init(lower).as_ref()
    }

    fn layouts(&self, module: &Module, holder: Holder) -> Layouts {
        let rule = match (module.target.format, holder) {
            (Format::Spirv, _) => editor::vulkan_options(&self.unit.options).layout_rule(holder == Holder::Constants),
            (_, Holder::Structured) => LayoutRule::Natural,
            _ => return Layouts::of_constants(module.target, &module.types, &module.resources),
        };
        Layouts::new(rule, &module.types, &module.resources)
    }

    /// Each buffer that has a struct or an element, with its origin and its place.
    fn buffers<'a>(&'a self, module: &'a Module) -> impl Iterator<Item = (Use, Origin, Span)> {
        let is_vulkan = module.target.format == Format::Spirv;
        let has_rows = !is_vulkan || editor::vulkan_options(&self.unit.options).layout == Some(BufferLayout::Direct3d);
        module.resources.values().filter_map(move |resource| {
            let ty = module.types.resource(resource.ty)?;
            let holder = match (ty.kind, resource.origin) {
                (ResourceKind::ConstantBuffer, Origin::PushConstant | Origin::ShaderRecord { .. }) => {
                    Holder::OtherConstants
                }
                (ResourceKind::TextureBuffer, _) if !has_rows => Holder::OtherConstants,
                (ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer, _) => Holder::Constants,
                (kind, _) => kind.is_structured().then_some(Holder::Structured)?,
            };
            Some((Use { holder, ty: ty.element, is_whole: true }, resource.origin, resource.span))
        })
    }

    fn buffer_lines(&self, module: &Module, span: Span) -> Vec<String> {
        let own = self.buffers(module).find(|&(_, origin, own)| own == span && origin != Origin::Globals);
        own.and_then(|(each, ..)| self.size_line(module, each)).into_iter().collect()
    }

    fn uniform_line(&self, module: &Module, span: Span, name: &str, is_complete: bool) -> Option<String> {
        let mut blocks = self.buffers(module).filter(|buffer| buffer.1 != Origin::Variable);
        let line = |(each, ..): (Use, _, _)| {
            let is_it = |member: &Member| member.span == span && member.name.ends_with(name);
            self.member_line(module, each, module.types.members(each.ty).iter().position(is_it)?, name, is_complete)
        };
        blocks.find_map(line)
    }

    /// For each kind of buffer that holds the struct, or for the two usual ones if none does.
    fn struct_lines(&self, module: &Module, name: &str, field: Option<&str>) -> Vec<String> {
        let types = &module.types;
        let is_it = |ty: TypeId| matches!(types[ty], Type::Struct(id) if types[id].name == name);
        let mut waiting: Vec<Use> = self.buffers(module).map(|buffer| buffer.0).collect();
        let (mut seen, mut uses) = (HashSet::default(), Vec::<Use>::new());
        while let Some(each) = waiting.pop() {
            let each = Use { ty: types.innermost(each.ty), ..each };
            if seen.insert((each.holder, each.ty, each.is_whole)) {
                waiting.extend(types.members(each.ty).iter().map(|member| Use {
                    ty: member.ty,
                    is_whole: false,
                    ..each
                }));
                uses.extend(is_it(each.ty).then_some(each));
            }
        }
        if let (true, Some(ty)) = (uses.is_empty(), types.ids().find(|&ty| is_it(ty))) {
            uses.extend([Holder::Constants, Holder::Structured].map(|holder| Use { holder, ty, is_whole: false }));
        }
        uses.sort_by_key(|each| (each.holder as u8, !each.is_whole));
        uses.dedup_by_key(|each| each.holder);
        let line = |each: Use| {
            let Some(field) = field else { return self.size_line(module, each) };
            let has_it =
                |member: &Member| member.name == field || member.bit_fields.iter().any(|bits| bits.name == field);
            self.member_line(module, each, types.members(each.ty).iter().rposition(has_it)?, field, true)
        };
        uses.into_iter().filter_map(line).collect()
    }

    fn size_line(&self, module: &Module, each: Use) -> Option<String> {
        is_known(&module.types, each.ty, &mut HashSet::default()).then_some(())?;
        let (mut layouts, whole) = (self.layouts(module, each.holder), Placed::new(each.ty, false));
        let (size, stride) = (layouts.size(&module.types, whole), layouts.stride(&module.types, whole));
        Some(match each.holder {
            Holder::Structured => format!("{}: stride {stride}", each.holder.title()),
            _ if size == stride => format!("{}: size {size}", each.holder.title()),
            _ => format!("{}: size {size}, or {stride} with the padding at its end", each.holder.title()),
        })
    }

    fn member_line(&self, module: &Module, each: Use, index: usize, name: &str, is_complete: bool) -> Option<String> {
        let (types, mut layouts) = (&module.types, self.layouts(module, each.holder));
        let members = types.members(each.ty);
        let mut seen = HashSet::default();
        let known = members.iter().take_while(|member| is_known(types, member.ty, &mut seen)).count();
        let (member, offsets) = (members[..known].get(index)?, layouts.offsets(types, each.ty).to_vec());
        let (offset, size) = (offsets[index], layouts.size(types, Placed::member(member)));
        types.resource(member.ty).is_none().then_some(())?;

        let mut line = format!("{}: offset {offset}", each.holder.title());
        if each.holder == Holder::Constants && each.is_whole && module.target.format != Format::Spirv && offset % 4 == 0
        {
            line += &format!(" (`c{}.{}`)", offset / ROW, ["x", "y", "z", "w"][(offset % ROW / 4) as usize]);
        }
        line += &format!(", size {size}");
        if matches!(types[member.ty], Type::Array { .. }) {
            line += &format!(", stride {}", layouts.step(types, Placed::member(member), 0).stride);
        }
        if let Some(bits) = member.bit_fields.iter().find(|bits| bits.name == name) {
            line += &format!(", bits {} to {}", bits.offset, bits.offset + bits.width - 1);
        }
        let whole = Placed::new(each.ty, false);
        let end = if each.is_whole { layouts.stride(types, whole) } else { layouts.size(types, whole) };
        let is_data = |pair: &(&u32, &Member)| types.resource(pair.1.ty).is_none();
        let next =
            offsets.iter().zip(members).filter(is_data).map(|pair| *pair.0).filter(|&other| other > offset).min();
        let padding = next.unwrap_or(end).saturating_sub(offset.saturating_add(size));
        if is_complete && (index + 1 < known || known == members.len()) {
            line += &format!(", padding {padding}");
        }
        Some(line)
    }
}

impl Holder {
    fn title(self) -> &'static str {
        match self {
            Holder::Constants => "In a constant buffer",
            Holder::OtherConstants => "In push constants, a shader record or a texture buffer",
            Holder::Structured => "In a structured buffer",
        }
    }
}

/// False if a part of it has an error for a type, so that its size would be wrong.
fn is_known(types: &Types, ty: TypeId, seen: &mut HashSet<TypeId>) -> bool {
    let ty = types.innermost(ty);
    ty != TypeId::VOID && (!seen.insert(ty) || types.members(ty).iter().all(|member| is_known(types, member.ty, seen)))
}
