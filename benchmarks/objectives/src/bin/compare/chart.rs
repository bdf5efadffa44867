//! The results as a bar chart: a group for each eval, and in it a bar for each tool.

use crate::race::{Race, by_eval};
use crate::tool::Tool;

const TITLE: &str = "Derivative time over the fastest function's time. Lower is better; each eval has its own scale";
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLORS: [&str; 6] = ["#0072b2", "#e69f00", "#009e73", "#56b4e9", "#cc79a7", "#d55e00"];
const MARGIN: usize = 16;
const BAR_WIDTH: usize = 22;
const TALLEST_BAR: f64 = 140.0;
const BASELINE: f64 = 220.0;
const CHARACTER_WIDTH: usize = 7;

pub fn svg(races: &[Race], tools: &[Tool]) -> String {
    let costs: Vec<_> = (0..tools.len()).map(|t| by_eval(races, |race| race.cost(t))).collect();
    let highest = |group: usize| costs.iter().filter_map(|tool| tool[group].1).fold(0.0, f64::max);
    let group_width = tools.len() * BAR_WIDTH + MARGIN;
    let left = |group: usize| MARGIN + group * group_width;

    let mut shapes = vec![format!(r#"<text x="{MARGIN}" y="24" font-size="14">{TITLE}</text>"#)];
    let mut legend = MARGIN;
    for (index, (tool, color)) in tools.iter().zip(COLORS.iter().cycle()).enumerate() {
        let name = tool.name.replace('&', "&amp;").replace('<', "&lt;");
        shapes
            .push(format!(r#"<rect x="{legend}" y="38" width="11" height="11" fill="{color}"/>"#));
        shapes.push(format!(r#"<text x="{}" y="48">{name}</text>"#, legend + MARGIN));
        legend += 2 * MARGIN + CHARACTER_WIDTH * tool.name.len();

        for (group, (_, cost)) in costs[index].iter().enumerate() {
            let x = left(group) + index * BAR_WIDTH;
            shapes
                .extend(cost.map(|cost| bar(x, cost, TALLEST_BAR * cost / highest(group), color)));
        }
    }
    for (group, (eval, _)) in costs[0].iter().enumerate() {
        shapes.push(label(left(group) + tools.len() * BAR_WIDTH / 2, BASELINE + 18.0, 13, eval));
    }

    let width = left(costs[0].len()).max(legend).max(CHARACTER_WIDTH * TITLE.len() + MARGIN);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">
<rect width="{width}" height="{height}" fill="white"/>
{shapes}
</svg>
"#,
        height = BASELINE + 32.0,
        shapes = shapes.join("\n"),
    )
}

fn bar(x: usize, cost: f64, height: f64, color: &str) -> String {
    let (top, width, decimals) = (BASELINE - height, BAR_WIDTH - 2, usize::from(cost < 9.95));
    format!(r#"<rect x="{x}" y="{top:.1}" width="{width}" height="{height:.1}" fill="{color}"/>"#)
        + &label(x + width / 2, top - 4.0, 10, &format!("{cost:.decimals$}"))
}

fn label(x: usize, y: f64, size: u32, text: &str) -> String {
    format!(r#"<text x="{x}" y="{y:.1}" font-size="{size}" text-anchor="middle">{text}</text>"#)
}
