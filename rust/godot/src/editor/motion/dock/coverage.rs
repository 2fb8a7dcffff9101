//! Two plots of what the clips cover, with what the character asks for drawn over them.

use crate::editor::common::canvas::{Canvas, Pen, area, rgba, texture};
use crate::motion::debug::{MATCHED, WANTED};
use glam::Vec2;
use godot::classes::ImageTexture;
use godot::global::HorizontalAlignment;
use godot::prelude::*;
use mien_motion::inspect::{Coverage, Demand, Density};
use std::f32::consts::PI;

const CELLS: usize = 45;
const CAPTION: f32 = 16.0;

fn shade(density: &Density) -> Option<Gd<ImageTexture>> {
    let most = (density.counts.iter().copied().max().unwrap_or(0) as f32 + 1.0).ln();
    let strength =
        |count: u32| if count == 0 { 0.0 } else { 0.2 + 0.8 * (count as f32 + 1.0).ln() / most };
    texture(
        density.side,
        &density
            .counts
            .iter()
            .map(|&count| rgba(MATCHED.with_alpha(strength(count))))
            .collect::<Vec<_>>(),
    )
}

fn frame(pen: &mut Pen, square: Rect2, title: &str, image: &Option<Gd<ImageTexture>>) {
    let (corner, middle) = (square.position, square.center());
    pen.centred([corner.x, corner.y - 4.0, square.size.x], title);
    pen.backdrop(square);
    pen.path(
        [Vector2::new(middle.x, corner.y), Vector2::new(middle.x, square.end().y)],
        pen.faint,
        1.0,
    );
    pen.image(square, image);
}

pub fn plot(canvas: &mut Canvas, coverage: &Coverage, demand: Demand) {
    let fastest = demand.speeds.into_iter().fold(1e-3, f32::max);
    // One very fast clip must not squeeze what is asked for into a dot.
    let speed = 1.2 * coverage.top_speed().max(fastest).min(1.3 * fastest);
    let turns: Vec<Vec<Vec2>> = demand
        .speeds
        .iter()
        .map(|&speed| demand.turn(speed, PI / 2.0))
        .chain([demand.turn(demand.speeds[0], 0.999 * PI)])
        .collect();
    let rate = 1.1 * turns.iter().flatten().map(|moment| moment.x).fold(1.0, f32::max);
    let images =
        [shade(&coverage.velocities(CELLS, speed)), shade(&coverage.turns(CELLS, rate, speed))];
    canvas.paint(move |pen| {
        let side = (pen.size.x / 2.0 - 6.0).min(pen.size.y - 2.0 * CAPTION);
        let [first, second] =
            [0.25, 0.75].map(|share| area(pen.size.x * share - side / 2.0, CAPTION, side, side));
        let (middle, bottom) = (first.center(), first.end().y);
        frame(pen, first, "Speed and direction", &images[0]);
        pen.path(
            [Vector2::new(first.position.x, middle.y), Vector2::new(first.end().x, middle.y)],
            pen.faint,
            1.0,
        );
        for asked in demand.speeds {
            let radius = asked / speed * side / 2.0;
            pen.ring(middle, radius, WANTED);
            pen.centred(
                [middle.x - 30.0, middle.y + radius + 11.0, 60.0],
                &format!("{asked:.1} m/s"),
            );
        }
        pen.left([first.position.x + 3.0, CAPTION + 12.0, side], "↑ forward");
        frame(pen, second, "Speed and turn rate", &images[1]);
        for (turn, sign) in turns.iter().flat_map(|turn| [(turn, 1.0), (turn, -1.0)]) {
            let point = |moment: &Vec2| {
                second.position
                    + Vector2::new(0.5 + sign * moment.x / (2.0 * rate), 1.0 - moment.y / speed)
                        * side
            };
            pen.path(turn.iter().map(point), WANTED, 1.5);
        }
        let edge = [second.position.x, bottom + 12.0, side];
        pen.left([edge[0] + 3.0, CAPTION + 12.0, side], &format!("{speed:.1} m/s"));
        pen.left(edge, &format!("{:.0}°/s left", rate.to_degrees()));
        pen.right(edge, "right");
        let key = [first.position.x, bottom + 12.0, side];
        pen.text(key, HorizontalAlignment::LEFT, "In the clips", MATCHED);
        pen.text(key, HorizontalAlignment::RIGHT, "Asked for", WANTED);
    });
}
