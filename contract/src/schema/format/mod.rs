//! The standard values of `format`.

mod address;
mod template;
mod time;

use fluent_uri::{Iri, IriRef, Uri, UriRef};

macro_rules! formats {
    ($($variant:ident $name:literal $example:literal $check:expr,)*) => {
        /// A format that is asserted.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Format {
            $(#[doc = $name] $variant,)*
        }

        impl Format {
            pub(crate) fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub(crate) fn example(self) -> &'static str {
                match self { $(Self::$variant => $example,)* }
            }

            #[inline(never)]
            pub(crate) fn accepts(self, text: &str) -> bool {
                let check: fn(&str) -> bool = match self { $(Self::$variant => $check,)* };
                check(text)
            }
        }
    };
}

formats! {
    Date "date" "2030-01-31" time::is_date,
    DateTime "date-time" "2030-01-31T09:30:00Z" time::is_date_time,
    Time "time" "09:30:00Z" time::is_time,
    Duration "duration" "P1DT2H" time::is_duration,
    Email "email" "name@example.com" |text| text.is_ascii() && address::is_email(text),
    IdnEmail "idn-email" "name@example.com" address::is_email,
    Hostname "hostname" "example.com" |text| text.is_ascii() && address::is_hostname(text),
    IdnHostname "idn-hostname" "example.com" address::is_hostname,
    Ipv4 "ipv4" "192.0.2.1" address::is_ipv4,
    Ipv6 "ipv6" "2001:db8::1" address::is_ipv6,
    Uri "uri" "https://example.com/a" |text| Uri::parse(text).is_ok(),
    UriReference "uri-reference" "/a?b=c" |text| UriRef::parse(text).is_ok(),
    Iri "iri" "https://example.com/a" |text| Iri::parse(text).is_ok(),
    IriReference "iri-reference" "/a?b=c" |text| IriRef::parse(text).is_ok(),
    UriTemplate "uri-template" "/users/{id}" template::is_uri_template,
    Uuid "uuid" "123e4567-e89b-42d3-a456-426614174000" is_uuid,
    JsonPointer "json-pointer" "/a/0" is_json_pointer,
    RelativeJsonPointer "relative-json-pointer" "1/a" is_relative_json_pointer,
    Regex "regex" "^[a-z]+$" jsonschema_regex::is_valid_ecma_regex,
}

fn is_uuid(text: &str) -> bool {
    let fits = |(index, byte): (usize, u8)| match index {
        8 | 13 | 18 | 23 => byte == b'-',
        _ => byte.is_ascii_hexdigit(),
    };
    text.len() == 36 && text.bytes().enumerate().all(fits)
}

fn is_json_pointer(text: &str) -> bool {
    (text.is_empty() || text.starts_with('/'))
        && text
            .split('~')
            .skip(1)
            .all(|escaped| escaped.starts_with(['0', '1']))
}

fn is_relative_json_pointer(text: &str) -> bool {
    let (levels, rest) = leading_digits(text);
    let is_number = levels == "0" || levels.starts_with(|digit| digit != '0');
    is_number && (rest == "#" || is_json_pointer(rest))
}

fn leading_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

#[cfg(test)]
mod tests {
    use super::Format;
    use crate::constraint::STANDARD_FORMATS;

    #[test]
    fn every_standard_format_is_asserted_and_takes_its_example() {
        for name in STANDARD_FORMATS {
            let format = Format::named(name).expect(name);
            assert!(format.accepts(format.example()), "{name}");
        }
    }
}
