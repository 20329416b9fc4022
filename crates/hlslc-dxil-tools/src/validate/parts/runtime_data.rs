//! A library's part RDAT: its tables of resources and functions.

use hlslc_base::{HashMap, Stage};
use hlslc_container::Part;

use super::{Matched, same};
use crate::runtime_data::{Function, RESOURCES, STRINGS, Sections};
use crate::validate::Validator;

impl Validator<'_> {
    pub(super) fn match_runtime_data(&self, part: Part) -> Matched {
        let sections = Sections::read(part)?;
        let (records, mut resources) = (sections.records(RESOURCES)?, self.shader.resources.iter().collect::<Vec<_>>());
        resources.sort_by_key(|resource| resource.order());
        same(part, "the number of resources", records.len(), resources.len())?;
        for (record, resource) in records.into_iter().zip(resources) {
            let [fields @ .., name, flags] = record.words::<8>(0)?;
            let (class, kind) = (resource.class as u32, resource.kind as u32);
            same(
                part,
                "a resource",
                fields,
                [class, kind, resource.id, resource.space, resource.register, resource.last_register()],
            )?;
            same(part, "a resource's name", sections.get(STRINGS).text(name)?, resource.name)?;
            let expected = [resource.is_coherent, resource.has_counter, resource.is_ordered];
            same(part, "a resource's flags", [1, 2, 4].map(|bit| flags & bit != 0), expected)?;
        }
        self.match_functions(part, &sections)
    }

    fn match_functions(&self, part: Part, sections: &Sections) -> Matched {
        let defined = self.module.functions.iter().filter(|(_, function)| !function.body.blocks.is_empty());
        let mut defined: HashMap<_, _> =
            defined.map(|(id, function)| (self.module.name_of(function.value), id)).collect();
        let records = sections.functions()?;
        same(part, "the number of functions", records.len(), defined.len())?;
        for Function { symbol: name, resources, record, .. } in records {
            let [_, _, _, imports, stage, payload_size, attributes_size] = record.words(0)?;

            let id =
                defined.remove(name).ok_or_else(|| part.damage(&format!("the module has no function '{name}'")))?;
            let entry = self.owner(id).filter(|entry| entry.function == Some(id));
            same(part, "a function's stage", stage, entry.map_or(Stage::Library, |entry| entry.stage) as u32)?;
            if let Some(state) = entry.filter(|entry| entry.stage.is_ray_tracing()).map(|entry| &entry.state) {
                same(
                    part,
                    "the sizes of a payload and attributes",
                    [payload_size, attributes_size],
                    [state.payload_size, state.attributes_size],
                )?;
            }
            if let Ok(lanes) = record.slice(44, 2) {
                let [least, most, _] = entry.map_or([0; 3], |entry| entry.state.wave_size());
                same(part, "a wave size", lanes, &[least as u8, most.max(least) as u8])?;
            }
            if resources.iter().any(|&index| index >= self.shader.resources.len()) {
                return Err(part.damage(&format!("'{name}' uses a resource that is not listed")));
            }
            sections.list(imports)?.try_for_each(|import| sections.get(STRINGS).text(import).map(drop))?;
        }
        Ok(())
    }
}
