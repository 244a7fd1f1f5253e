//! Dates, times and durations, as RFC 3339 has them.

use super::leading_digits;

const MINUTES_IN_A_DAY: i32 = 24 * 60;

/// The numbers of a text such as `12:30`, whose fields have these widths.
fn fields<const N: usize>(text: &str, separator: u8, widths: [usize; N]) -> Option<[i32; N]> {
    let mut parts = text.as_bytes().split(|&byte| byte == separator);
    let mut numbers = [0; N];
    for (number, width) in numbers.iter_mut().zip(widths) {
        for &digit in parts.next().filter(|part| part.len() == width)? {
            *number = *number * 10 + char::from(digit).to_digit(10)? as i32;
        }
    }
    parts.next().is_none().then_some(numbers)
}

pub(super) fn is_date(text: &str) -> bool {
    fields(text, b'-', [4, 2, 2]).is_some_and(|[year, month, day]| {
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let days = match month {
            2 => 28 + i32::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => 0,
        };
        (1..=days).contains(&day)
    })
}

pub(super) fn is_time(text: &str) -> bool {
    let parsed = || {
        let (clock, rest) = text.split_at_checked("00:00:00".len())?;
        let zone = match rest.strip_prefix('.').map(leading_digits) {
            Some(("", _)) => return None,
            Some((_, zone)) => zone,
            None => rest,
        };
        Some((fields(clock, b':', [2, 2, 2])?, minutes_ahead(zone)?))
    };
    match parsed() {
        Some(([..24, ..60, ..60], _)) => true,
        // A leap second ends a UTC day.
        Some(([hour @ ..24, minute @ ..60, 60], ahead)) => {
            (hour * 60 + minute + 1 - ahead) % MINUTES_IN_A_DAY == 0
        }
        _ => false,
    }
}

fn minutes_ahead(zone: &str) -> Option<i32> {
    let (sign, offset) = match zone.split_at_checked(1)? {
        ("Z" | "z", "") => return Some(0),
        ("+", offset) => (1, offset),
        ("-", offset) => (-1, offset),
        _ => return None,
    };
    let [hours, minutes] = fields(offset, b':', [2, 2])?;
    (hours < 24 && minutes < 60).then_some(sign * (hours * 60 + minutes))
}

pub(super) fn is_date_time(text: &str) -> bool {
    text.split_at_checked("0000-00-00".len())
        .is_some_and(|(date, rest)| {
            is_date(date) && rest.strip_prefix(['T', 't']).is_some_and(is_time)
        })
}

pub(super) fn is_duration(text: &str) -> bool {
    text.strip_prefix('P')
        .is_some_and(|amounts| match amounts.split_once('T') {
            Some((date, time)) => {
                (date.is_empty() || has_units(date, "YMD")) && has_units(time, "HMS")
            }
            None => has_units(amounts, "YMD") || has_units(amounts, "W"),
        })
}

/// Whether `amounts` is numbers, each with a unit, and those are an unbroken run of `units`.
fn has_units(mut amounts: &str, units: &str) -> bool {
    let mut used = String::new();
    while !amounts.is_empty() {
        let (digits, rest) = leading_digits(amounts);
        let Some((unit, rest)) = rest.split_at_checked(1).filter(|_| !digits.is_empty()) else {
            return false;
        };
        used.push_str(unit);
        amounts = rest;
    }
    !used.is_empty() && units.contains(&used)
}
