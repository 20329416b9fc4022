//! Casts that are assigned to, or passed as `out` arguments, although they change the base.

use hlslc_base::Format;

use crate::check::Checker;
use crate::{Category, ExprId, ExprKind};

impl Checker<'_> {
    /// The place under the casts of `target`, in the outermost cast's shape but with its own base. A value that goes
    /// there is converted to the type of `target` on the way.
    pub(in crate::check) fn place_under_casts(&mut self, target: ExprId, is_argument: bool) -> Option<ExprId> {
        if !self.dialect().assigns_to_casts() || self.program[target].category == Category::Place {
            return None;
        }
        let (_, shape) = self.program.numeric(self.ty(target))?;
        // All numbers are floats in Direct3D 9, so that any cast there leaves a place.
        let allowed = if self.options.target.format == Format::D3d9 { usize::MAX } else { usize::from(is_argument) };
        let mut place = target;
        for _ in 0..allowed {
            let ExprKind::Convert(inner) = self.program[place].kind else { break };
            self.program.numeric(self.ty(inner)).filter(|(_, whole)| whole.size() >= shape.size())?;
            place = inner;
        }
        let (base, _) =
            self.program.numeric(self.ty(place)).filter(|_| self.program[place].category == Category::Place)?;
        let ty = self.program.types.shaped(base, shape);
        self.converts(self.ty(place), ty).then(|| self.cast(place, ty, self.span(target)))
    }
}
