//! The numbers of a legend. Those of one scale are written alike.

/// Past this many decimals, or digits before the point, numbers take an exponent.
const MOST_DECIMALS: i32 = 9;
const MOST_DIGITS: i32 = 13;
/// Digits are grouped from here on, which leaves years alone.
const LEAST_GROUPED: f64 = 10_000.0;

/// `values` with as many decimals each. The largest has three digits, and on a `log` scale the smallest has two.
pub(crate) fn written_alike(values: &[f64], log: bool) -> Vec<String> {
    let place = |size: f64| size.log10().floor() as i32;
    let sizes = || values.iter().map(|value| value.abs()).filter(|size| *size > 0.0);
    let (Some(least), Some(most)) = (sizes().reduce(f64::min), sizes().reduce(f64::max)) else {
        return vec!["0".to_owned(); values.len()];
    };
    let gaps = values.array_windows().map(|[a, b]| (b / 2.0 - a / 2.0).abs()).filter(|gap| *gap > 0.0);
    let to_differ = gaps.reduce(f64::min).map_or(i32::MIN, |gap| -place(gap));
    // A small value may show as 0 on an even scale only if it is lost beside the largest.
    let for_least = if log {
        1 - place(least)
    } else if least > 1e-4 * most {
        -place(least)
    } else {
        0
    };
    let decimals = (2 - place(most)).max(for_least).max(to_differ).max(0);
    if decimals > MOST_DECIMALS || place(most) >= MOST_DIGITS {
        let digits = if log { 1 } else { (place(most) + to_differ.max(-place(most))).clamp(1, 16) } as usize;
        return values.iter().map(|value| format!("{value:.digits$e}")).collect();
    }
    let with = |decimals: i32| values.iter().map(move |value| format!("{value:.0$}", decimals as usize));
    let spare = |text: String| (text.len() - text.trim_end_matches('0').len()) as i32;
    let decimals = decimals - with(decimals).map(spare).min().unwrap_or(0).min(decimals);
    let finish = |text: String| {
        let digits = text.trim_start_matches('-');
        let sign = if digits.len() < text.len() && digits.contains(|it| !"0.".contains(it)) { "-" } else { "" };
        let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
        format!("{sign}{}{fraction}", if most >= LEAST_GROUPED { grouped(whole) } else { whole.to_owned() })
    };
    with(decimals).map(finish).collect()
}

fn grouped(digits: &str) -> String {
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `value`, or a number near it that has two digits.
pub(super) fn rounded_off(value: f64) -> f64 {
    crate::graph::round_to_digits(value, 2)
}
