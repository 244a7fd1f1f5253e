//! Rules about hosts and URLs that several parts share.

use std::net::IpAddr;

use http::Uri;

/// `host` has no port, and an IPv6 address is in brackets.
pub(crate) fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host
            .trim_matches(['[', ']'])
            .parse::<IpAddr>()
            .is_ok_and(|address| address.is_loopback())
}

/// HTTPS, or HTTP on loopback, with no user name or password.
pub(crate) fn is_secure_url(url: &str) -> bool {
    let Ok(url) = url.parse::<Uri>() else {
        return false;
    };
    url.authority()
        .filter(|authority| !authority.as_str().contains('@') && !authority.host().is_empty())
        .is_some_and(|authority| match url.scheme_str() {
            Some("https") => true,
            Some("http") => is_loopback(authority.host()),
            _ => false,
        })
}
