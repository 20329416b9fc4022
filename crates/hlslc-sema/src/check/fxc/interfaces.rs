//! What FXC asks of interfaces, and of the classes that implement them.

use hlslc_base::Diagnostic;

use crate::StructId;
use crate::check::Checker;

impl Checker<'_> {
    pub(in crate::check) fn check_interfaces(&mut self, id: StructId) {
        let (program, own) = (&*self.program, &self.program[id]);
        if !self.dialect().has_interface_values() {
            return;
        }
        if own.is_interface && !(own.fields.is_empty() && own.bases.is_empty() && own.interfaces.is_empty()) {
            return self.diagnostics.error(own.span, "an interface can have neither fields nor bases");
        }
        for &field in
            own.fields.iter().filter(|&&field| program.is_interface(program.types.innermost(program[field].ty.ty)))
        {
            self.diagnostics.error(program[field].span, "a field cannot be an interface");
        }
        for &method in own.interfaces.iter().flat_map(|&interface| &program[interface].methods) {
            if program.implementation(id, method).is_none() {
                let message = format!("'{}' does not implement '{}'", own.name, self.text(program[method].name));
                self.diagnostics.report(
                    Diagnostic::error(own.span, message).with_note(program[method].span, "its interface has it here"),
                );
            }
        }
    }
}
