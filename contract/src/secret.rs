//! Which properties hold a secret, and so belong neither in a form nor in a header.

use serde_json::Value;

use crate::schema::types::type_names;

/// The keyword by which a schema says that a property only looks like a secret.
pub const NOT_SECRET: &str = "x-not-secret";

/// Runs of words that name a password, an API key, an access token or a payment credential.
const SECRETS: [&str; 27] = [
    "password",
    "passwd",
    "pwd",
    "passphrase",
    "passcode",
    "pass phrase",
    "pin",
    "secret",
    "credential",
    "token",
    "bearer",
    "jwt",
    "api key",
    "apikey",
    "access key",
    "private key",
    "ssh key",
    "card number",
    "credit card",
    "debit card",
    "cc number",
    "cvv",
    "cvc",
    "security code",
    "iban",
    "bank account",
    "seed phrase",
];
/// Words beside which "token" is a unit of text, not a credential.
const COUNTING: [&str; 8] = [
    "max", "min", "count", "limit", "budget", "usage", "page", "size",
];

/// Whether the property `name`, whose schema is `field`, is free text that is labelled as a secret.
pub fn looks_secret(name: &str, field: &Value) -> bool {
    // A switch or a choice among fixed values cannot hold one.
    let is_free_text = type_names(field)
        .any(|name| matches!(name, "string" | "integer" | "number"))
        && field["enum"].is_null()
        && field["oneOf"].is_null();
    let labels = [
        Some(name),
        field["title"].as_str(),
        field["description"].as_str(),
    ];
    // "APIToken" breaks before its last capital, and "APIkey" does not.
    let mut readings =
        (labels.into_iter().flatten()).flat_map(|label| [words(label, false), words(label, true)]);
    let is_named = readings.any(|words| {
        let has = |run: &str| {
            words.contains(&format!(" {run} "))
                || (run != "token" && words.contains(&format!(" {run}s ")))
        };
        SECRETS.iter().any(|secret| {
            has(secret) && !(*secret == "token" && COUNTING.iter().any(|word| has(word)))
        })
    });
    field[NOT_SECRET] != true && is_free_text && (is_named || field["format"] == "password")
}

/// Lower-case words with a space on each side, split at punctuation, digits and camel case.
fn words(label: &str, splits_acronyms: bool) -> String {
    let mut words = String::from(" ");
    let mut after_lower = false;
    let mut characters = label.chars().chain([' ']).peekable();
    while let Some(character) = characters.next() {
        let before_lower = characters.peek().is_some_and(|next| next.is_lowercase());
        let starts_word = after_lower || (splits_acronyms && before_lower);
        let is_break = !character.is_alphabetic() || (starts_word && character.is_uppercase());
        if is_break && !words.ends_with(' ') {
            words.push(' ');
        }
        words.extend(
            character
                .to_lowercase()
                .filter(|letter| letter.is_alphabetic()),
        );
        after_lower = character.is_lowercase();
    }
    words
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn secrets_are_told_from_ordinary_fields() {
        let text = json!({"type": "string"});
        for secret in [
            "password",
            "newPassword2",
            "api_key",
            "APIKey",
            "APIkey",
            "APIToken",
            "DBPassword",
            "PINs",
            "github-token",
            "cardNumber",
            "CVV",
            "client_secret",
            "credentials",
        ] {
            assert!(looks_secret(secret, &text), "{secret}");
        }
        for ordinary in [
            "name",
            "max_tokens",
            "token_limit",
            "secretary",
            "keyword",
            "shipping",
            "key",
        ] {
            assert!(!looks_secret(ordinary, &text), "{ordinary}");
        }
        assert!(looks_secret(
            "value",
            &json!({"type": "string", "description": "Your API key."})
        ));
        assert!(looks_secret(
            "password",
            &json!({"type": ["string", "null"]})
        ));
        assert!(!looks_secret("reset_password", &json!({"type": "boolean"})));
        assert!(!looks_secret(
            "token",
            &json!({"type": "string", NOT_SECRET: true})
        ));
    }
}
