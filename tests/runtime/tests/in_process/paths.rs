#![cfg(unix)]

use std::os::unix::fs::symlink;

use mcpwright::Roots;
use mcpwright::path::join_within;

#[test]
fn containment_is_decided_after_normalising() {
    let folder = tempfile::tempdir().unwrap();
    let top = folder.path().canonicalize().unwrap();
    let root = top.join("my project");
    for made in ["my project/src", "my project-other", "outside/deep"] {
        std::fs::create_dir_all(top.join(made)).unwrap();
    }
    for (target, link) in [
        ("src", "inward"),
        ("../outside/deep", "outward"),
        ("../outside/unborn", "dangling"),
    ] {
        symlink(target, root.join(link)).unwrap();
    }
    symlink(&root, top.join("alias")).unwrap();
    let roots = Roots::from_iter([top.join("alias")]);
    let uri = |rest: &str| format!("file://{}/my%20project/{rest}", top.display());

    for inside in [
        "src/new/file.rs",
        "inward/new/file.rs",
        "unborn/../src/new/file.rs",
        &uri("src/%6Eew/file.rs"),
    ] {
        assert_eq!(
            roots.resolve(inside),
            Some(root.join("src/new/file.rs")),
            "{inside}"
        );
    }
    for outside in [
        "..",
        "../my project-other",
        "outward/file",
        "outward/../file",
        "unborn/../outward",
        "dangling",
        "/",
        &uri("%2e%2e/outside"),
        "file://host/share",
    ] {
        assert!(roots.resolve(outside).is_none(), "{outside}");
    }

    assert_eq!(
        join_within(&root, "inward/new.rs").unwrap(),
        root.join("src/new.rs")
    );
    for refused in [
        "src/../src",
        "/etc",
        "outward",
        "outward/new",
        "dangling",
        "a\0b",
    ] {
        assert!(join_within(&root, refused).is_err(), "{refused}");
    }
}
