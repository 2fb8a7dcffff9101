//! Which movement drives each of a mesh's blend shapes, and why the others are left alone.

mod choice;
mod control;
mod program;

pub use control::{Control, Response, Source, Verdict};
pub use program::Program;

use crate::vrm::Expression;

/// A mesh's shapes, then its expressions without the binds that miss the mesh.
pub fn controls(shapes: &[String], mut expressions: Vec<Expression>) -> Vec<Control> {
    expressions.iter_mut().for_each(|e| e.binds.retain(|bind| bind.0 < shapes.len()));
    expressions.retain(|expression| !expression.binds.is_empty());
    // A shape that the avatar also moves gradually looks right halfway, and need not snap.
    let mut is_gradual = vec![false; shapes.len()];
    for expression in expressions.iter().filter(|expression| !expression.is_binary) {
        expression.binds.iter().for_each(|bind| is_gradual[bind.0] = true);
    }
    for expression in &mut expressions {
        expression.is_binary &= !expression.binds.iter().all(|bind| is_gradual[bind.0]);
    }
    let control = |mix, is_expression| Control {
        mix,
        is_expression,
        source: Source::Automatic,
        response: Response::default(),
    };
    let shape = |(index, name): (usize, &String)| {
        control(
            Expression { name: name.clone(), binds: vec![(index, 1.0)], is_binary: false },
            false,
        )
    };
    let expressions = expressions.into_iter().map(|expression| control(expression, true));
    shapes.iter().enumerate().map(shape).chain(expressions).collect()
}

/// A verdict for each control.
pub fn judge(controls: &[Control]) -> Vec<Verdict> {
    let mut verdicts = choice::choose(controls);
    for (index, control) in controls.iter().enumerate().filter(|(_, c)| c.is_expression) {
        let Some(movement) = verdicts[index].movement() else { continue };
        for &(shape, _) in &control.mix.binds {
            if verdicts[shape].movement().is_none() && verdicts[shape] != Verdict::Off {
                verdicts[shape] = Verdict::Bound(index, movement);
            }
        }
    }
    verdicts
}
