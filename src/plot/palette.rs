//! Every colour of a picture.

pub(super) const PAPER: &str = "#ffffff";
pub(super) const FLOOR: &str = "#f8fafc";
pub(super) const RULE: &str = "#dde3ea";
pub(super) const INK: &str = "#1f2937";
pub(super) const MUTED: &str = "#5b6676";
pub(super) const HAZARD: &str = "#d5dce6";
pub(super) const HAZARD_LINE: &str = "#9aa7b9";

/// The colour of the line with this number. The first few differ in common colour blindness too.
pub(super) fn line(number: usize) -> &'static str {
    const LINES: [&str; 8] =
        ["#1d6fd1", "#d9531e", "#12876f", "#a347ba", "#b58900", "#374151", "#e0569b", "#3aaed8"];
    LINES[number % LINES.len()]
}

/// The fill and the outline of the zone with this number.
pub(super) fn zone(number: usize) -> [&'static str; 2] {
    const ZONES: [[&str; 2]; 7] = [
        ["#fdeaa8", "#d4a72c"],
        ["#c5ecd0", "#4fae6d"],
        ["#fbd0d0", "#dd7272"],
        ["#e1d8fa", "#9b85dd"],
        ["#c6e9f5", "#55aac9"],
        ["#fddcbd", "#e0975a"],
        ["#e1eeb8", "#9bb449"],
    ];
    ZONES[number % ZONES.len()]
}
