//! Direct3D 9 bytecode's constants, inputs and outputs.

use hlslc_container::ReadError;
pub use hlslc_d3dbc::Varying;
use hlslc_d3dbc::{ConstantTable, Interface};

use crate::Budget;
use crate::direct3d::{Member, Type, class};

pub struct Shader {
    pub is_pixel: bool,
    pub constants: Vec<Constant>,
    /// The inputs, and then the outputs.
    pub varyings: [Vec<Varying>; 2],
}

pub struct Constant {
    pub name: String,
    /// Booleans, integers, floats or samplers.
    pub set: usize,
    pub first: u32,
    pub count: u32,
    /// Its members' offsets are as in registers of floats, which have 16 bytes.
    pub ty: Type,
    pub default: Vec<u8>,
}

impl Shader {
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let Interface { is_pixel, table, varyings } = Interface::read(bytes)?;
        let (mut constants, mut budget) = (Vec::new(), Budget::default());
        if let Some(table) = table {
            for each in table.constants()? {
                budget.spend(each.name.len() + each.default.len(), 0)?;
                let (name, default, ty) =
                    (each.name.into(), each.default.into(), ty(table, each.ty, 0, &mut budget)?.0);
                constants.push(Constant {
                    name,
                    set: each.set,
                    first: each.first as u32,
                    count: each.count as u32,
                    ty,
                    default,
                });
            }
        }
        Ok(Self { is_pixel, constants, varyings })
    }
}

/// With the bytes that it takes.
fn ty(table: ConstantTable, record: u32, depth: usize, budget: &mut Budget) -> Result<(Type, u32), ReadError> {
    budget.spend(0, depth)?;
    let record = table.ty(record)?;
    let [class, scalar, rows, columns, count] = record.shape.map(|half| half as u32);
    let mut size = match class {
        class::STRUCT | class::OBJECT => 0,
        class::COLUMN_MAJOR => 16 * columns,
        _ => 16 * rows,
    };
    let mut members = Vec::new();
    for (name, inner) in record.members {
        let (ty, own_size) = ty(table, inner, depth + 1, budget)?;
        members.push(Member { name: budget.text(name)?, offset: size, ty, bit_fields: Vec::new() });
        size = size.saturating_add(own_size);
    }
    let elements = if count > 1 { count } else { 0 };
    Ok((Type { class, scalar, rows, columns, elements, members, ..Type::default() }, size.saturating_mul(count)))
}
