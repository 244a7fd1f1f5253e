//! Which names are legal.

const LONGEST_TOOL_NAME: usize = 128;

/// Checks a tool's name: 1 to 128 ASCII letters, digits, `_`, `-` and `.`.
///
/// ```
/// use mcpwright_contract::name::check_tool_name;
///
/// assert!(check_tool_name("files.read").is_ok());
/// assert!(check_tool_name("read file").is_err());
/// ```
pub fn check_tool_name(name: &str) -> Result<(), String> {
    let is_legal = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let problem = match name.chars().find(|&c| !is_legal(c)) {
        Some(illegal) => format!("cannot hold {illegal:?}"),
        None if name.is_empty() => "cannot be empty".to_owned(),
        None if name.len() > LONGEST_TOOL_NAME => format!("cannot have {} characters", name.len()),
        None => return Ok(()),
    };
    Err(format!(
        "a tool name {problem}; write 1 to {LONGEST_TOOL_NAME} ASCII letters, digits, `_`, `-` or `.`"
    ))
}

/// Checks the value of `x-mcp-header`, which must be an HTTP token.
pub fn check_header_name(name: &str) -> Result<(), String> {
    let is_legal = |c: char| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c);
    let problem = match name.chars().find(|&c| !is_legal(c)) {
        Some(illegal) => format!("cannot hold {illegal:?}"),
        None if name.is_empty() => "cannot be empty".to_owned(),
        None => return Ok(()),
    };
    Err(format!(
        "a header name {problem}; write ASCII letters, digits and `-`, as in \"Tenant-Id\""
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tool_names_have_1_to_128_plain_characters() {
        for name in ["a", "A-b_c.9", &"x".repeat(128)] {
            assert_eq!(check_tool_name(name), Ok(()));
        }
        for name in ["", "a b", "a/b", "é", "a\n", &"x".repeat(129)] {
            assert!(check_tool_name(name).is_err(), "{name:?}");
        }
    }

    #[test]
    fn header_names_are_http_tokens() {
        assert_eq!(check_header_name("Tenant-Id_2"), Ok(()));
        for name in ["", "a b", "a:b", "a\r\n", "é"] {
            assert!(check_header_name(name).is_err(), "{name:?}");
        }
    }
}
