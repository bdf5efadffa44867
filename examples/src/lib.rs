//! What the examples share: a way to draw their curves.

use plotters::prelude::*;
use std::{env, error::Error, ops::Range};

pub enum Series<'a> {
    Line(&'a str, Vec<(f64, f64)>),
    Dots(&'a str, Vec<(f64, f64)>),
}

const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115), RGBColor(204, 121, 167)];

/// Writes `name.svg` to the temporary directory, and prints where that is.
pub fn plot(
    name: &str,
    title: &str,
    axes: [&str; 2],
    series: &[Series],
) -> Result<(), Box<dyn Error>> {
    let path = env::temp_dir().join(name).with_extension("svg");
    let canvas = SVGBackend::new(&path, (720, 440)).into_drawing_area();
    canvas.fill(&WHITE)?;
    let points =
        series.iter().flat_map(|(Series::Line(_, points) | Series::Dots(_, points))| points);
    let (across, up) =
        (span(points.clone().map(|point| point.0)), span(points.map(|point| point.1)));
    // Room for the legend above the curves.
    let height = up.end - up.start;
    let mut chart = ChartBuilder::on(&canvas)
        .caption(title, ("sans-serif", 22))
        .margin(15)
        .x_label_area_size(45)
        .y_label_area_size(60)
        .build_cartesian_2d(across, up.start - 0.05 * height..up.end + 0.3 * height)?;
    let font = ("sans-serif", 15);
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(font)
        .x_desc(axes[0])
        .y_desc(axes[1])
        .draw()?;

    for (series, colour) in series.iter().zip(COLOURS.into_iter().cycle()) {
        let (stroke, dot) = (colour.stroke_width(2), move |at| Circle::new(at, 3, colour.filled()));
        match series {
            Series::Line(label, points) => chart
                .draw_series(LineSeries::new(points.clone(), stroke))?
                .label(*label)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], stroke)),
            Series::Dots(label, points) => chart
                .draw_series(points.iter().copied().map(dot))?
                .label(*label)
                .legend(move |(x, y)| Circle::new((x + 10, y), 3, colour.filled())),
        };
    }
    let mut legend = chart.configure_series_labels();
    legend
        .position(SeriesLabelPosition::UpperRight)
        .background_style(WHITE)
        .label_font(font)
        .draw()?;
    canvas.present()?;
    println!("plotted in {}", path.display());
    Ok(())
}

fn span(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    values.clone().fold(f64::INFINITY, f64::min)..values.fold(f64::NEG_INFINITY, f64::max)
}
