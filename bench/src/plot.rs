//! The follow rule's times, as a bar chart in SVG.

use crate::report::figure;
use crate::suite::{Results, Spread};
use crate::workload::Workload;

const WIDTH: f64 = 780.0;
const TOP: f64 = 64.0;
const LEFT: f64 = 240.0;
const ROW: f64 = 28.0;
const LONGEST_BAR: f64 = 460.0;
const STYLE: &str = "text { font: 13px system-ui, sans-serif; fill: #24292f; dominant-baseline: middle }
.title { font-size: 15px; font-weight: 600 } .note { fill: #57606a } .label { text-anchor: end }
.ours { fill: #e8833a } .peer { fill: #8da4bf } .native { fill: #57606a } line { stroke: #24292f }";

pub fn draw(results: &Results) -> String {
    let variants = results.variants();
    // On a scale that held the interpreted guests, every other bar would be a sliver.
    let to_scale = variants.iter().filter(|(variant, ..)| !variant.is_script());
    let most = to_scale.map(|(.., time)| time.high).fold(0.0, f64::max);
    let x = |time: f64| LEFT + LONGEST_BAR * (time / most).min(1.04);

    let bar = |(row, &(variant, label, Spread { low, median, high })): (usize, &(Workload, &str, Spread))| {
        let (y, end) = (TOP + ROW * (row as f64 + 0.5), x(high));
        let class = match variant {
            Workload::Native => "native",
            _ if variant.is_peer() => "peer",
            _ => "ours",
        };
        let mark = match median > most {
            true => format!(r#"<path d="M{:.1} {}h7l-8 22h-7z" fill="white"/>"#, end - 24.0, y - 11.0),
            false => format!(r#"<line x1="{:.1}" x2="{end:.1}" y1="{y}" y2="{y}"/>"#, x(low)),
        };
        format!(
            r#"<text class="label" x="{}" y="{y}">{label}</text>
<rect class="{class}" x="{LEFT}" y="{}" width="{:.1}" height="20" rx="2"/>{mark}
<text x="{:.1}" y="{y}">{}</text>
"#,
            LEFT - 10.0,
            y - 10.0,
            x(median) - LEFT,
            end + 6.0,
            figure(median),
        )
    };
    let bars: String = variants.iter().enumerate().map(bar).collect();
    let height = TOP + ROW * variants.len() as f64 + 16.0;
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" role="img">
<style>{STYLE}</style>
<rect width="100%" height="100%" rx="6" fill="white"/>
<text class="title" x="16" y="22">One follow rule over 10,000 pets, in nanoseconds a pet</text>
<text class="note" x="16" y="44">Shorter is better. Bars are medians, lines join the quartiles, and a broken bar is off the scale.</text>
{bars}</svg>
"#
    )
}
