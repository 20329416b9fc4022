//! Shortens the branches whose arms turn out empty, or nearly so, once copies have been coalesced.

use crate::dxbc::tokens::IF_NONZERO;
use crate::dxbc::tokens::opcode::*;
use crate::vec4::{Finished, Program};

pub(super) fn tidy(program: &mut Program) {
    let mut kept: Vec<Finished> = Vec::with_capacity(program.instructions.len());
    // The open loops and switches. Some translators know `breakc` only as a way out of a loop.
    let mut breakables = Vec::new();
    for instruction in program.instructions.drain(..) {
        match instruction.opcode.token {
            token @ (LOOP | SWITCH) => breakables.push(token),
            ENDLOOP | ENDSWITCH => _ = breakables.pop(),
            _ => {}
        }
        let before = |back: usize| kept.len().checked_sub(back).map(|at| kept[at].opcode.token & OPCODE_BITS);
        match (before(2), before(1), instruction.opcode.token) {
            (_, Some(BREAK | CONTINUE | RET), BREAK | CONTINUE | RET) => continue,
            (_, Some(IF), ELSE) => {
                kept.last_mut().into_iter().for_each(|test| test.opcode.token ^= IF_NONZERO);
                continue;
            }
            (_, Some(ELSE), ENDIF) | (_, Some(CONTINUE), ENDLOOP) => _ = kept.pop(),
            _ => {}
        }
        let closes = instruction.opcode.token == ENDIF;
        match &mut kept[..] {
            [.., test] if closes && test.opcode.token & OPCODE_BITS == IF => _ = kept.pop(),
            [.., test, jump]
                if closes
                    && test.opcode.token & OPCODE_BITS == IF
                    && (jump.opcode.token == RET || breakables.last() == Some(&LOOP))
                    && let Some(conditional) = conditional_form(jump.opcode.token) =>
            {
                test.opcode.token = test.opcode.token & !OPCODE_BITS | conditional;
                kept.pop();
            }
            _ => kept.push(instruction),
        }
    }
    program.instructions = kept;
}

fn conditional_form(jump: u32) -> Option<u32> {
    match jump {
        BREAK => Some(BREAKC),
        CONTINUE => Some(CONTINUEC),
        RET => Some(RETC),
        _ => None,
    }
}
