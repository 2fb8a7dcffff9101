//! The steps from a face's weights to one mesh's blend shapes.

use super::{Control, Response, Verdict};
use crate::movement::GAZE;
use crate::{Movement, Shape, Weights};

struct Step {
    movement: Movement,
    response: Response,
    is_binary: bool,
    /// An output's place, and its share.
    binds: Vec<(usize, f32)>,
}

#[derive(Default)]
pub struct Program {
    /// The driven blend shapes, by their index in the mesh.
    shapes: Vec<usize>,
    /// Most outputs are a shape's weight as it is. These come first.
    copies: Vec<Shape>,
    steps: Vec<Step>,
    has_gaze: bool,
}

impl Program {
    pub fn new(controls: &[Control], verdicts: &[Verdict]) -> Self {
        let driven = || controls.iter().zip(verdicts).filter_map(|(c, v)| Some((c, v.movement()?)));
        let mut program = Self::default();
        let mut rest = Vec::new();
        for (control, movement) in driven() {
            program.has_gaze |= GAZE.contains(movement.parts());
            match movement {
                Movement::Shape(shape)
                    if !control.is_expression && control.response == Response::default() =>
                {
                    program.shapes.push(control.mix.binds[0].0);
                    program.copies.push(shape);
                }
                _ => rest.push((control, movement)),
            }
        }
        for (control, movement) in rest {
            let binds = control.mix.binds.iter().filter(|bind| verdicts[bind.0] != Verdict::Off);
            let binds = binds.map(|&(shape, share)| (program.place(shape), share)).collect();
            let (response, is_binary) = (control.response.clone(), control.mix.is_binary);
            program.steps.push(Step { movement, response, is_binary, binds });
        }
        program
    }

    fn place(&mut self, shape: usize) -> usize {
        self.shapes.iter().position(|&known| known == shape).unwrap_or_else(|| {
            self.shapes.push(shape);
            self.shapes.len() - 1
        })
    }

    pub fn shapes(&self) -> &[usize] {
        &self.shapes
    }

    /// Whether it turns the eyes.
    pub fn has_gaze(&self) -> bool {
        self.has_gaze
    }

    /// Gives a value from 0 to 1 for each of [`Self::shapes`].
    pub fn run(&self, weights: &Weights, values: &mut Vec<f32>) {
        values.clear();
        values.extend(self.copies.iter().map(|&shape| weights[shape]));
        values.resize(self.shapes.len(), 0.0);
        for step in &self.steps {
            let weight = step.response.apply(step.movement.measure(weights));
            let weight = if step.is_binary { f32::from(weight > 0.5) } else { weight };
            for &(place, share) in &step.binds {
                values[place] = crate::as_weight(values[place] + weight * share);
            }
        }
    }
}
