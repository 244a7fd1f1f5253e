//! Generates each contract in `contracts/`, and those that `MCPWRIGHT_CATALOGS` lists, with handlers
//! that echo. `MCPWRIGHT_SCHEMAS` lists bare schemas. Both are lists in the manner of `PATH`.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use mcpwright_codegen::{Ask, Generator, Method};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let here = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("contracts");
    println!("cargo::rerun-if-changed=contracts");
    let own = ["names", "objects", "references", "unions", "values"]
        .map(|name| here.join(format!("{name}.yaml")));
    let mut index = String::new();
    for path in own.into_iter().chain(listed("MCPWRIGHT_CATALOGS")) {
        let module = Generator::new().contract(&path).render()?;
        let name = module_name(&path);
        module.write(&out.join(format!("{name}.rs")))?;
        let methods: String = module.methods.iter().map(echoing).collect();
        write!(
            index,
            "mod {name} {{
                use mcpwright::prelude::*;
                pub mod contract {{ mcpwright::include_contract!({name:?}); }}
                impl contract::Handlers for crate::echo::Echo {{ {methods} }}
                #[test]
                fn loses_nothing() {{ crate::round_trip::check_contract({path:?}, contract::routes); }}
            }}\n"
        )?;
    }
    for path in std::iter::once(here.join("order.schema.json")).chain(listed("MCPWRIGHT_SCHEMAS")) {
        let module = Generator::new().contract(&path).types_only().render()?;
        let name = module_name(&path);
        module.write(&out.join(format!("{name}.rs")))?;
        let types = module
            .code
            .lines()
            .filter_map(|line| line.strip_prefix("    impl ")?.strip_suffix(" {"));
        let readers: String = types
            .filter(|name| !name.contains(' '))
            .map(|name| format!("({name:?}, |text| rewritten({name}::from_json(text))),"))
            .collect();
        write!(
            index,
            "mod {name} {{
                mcpwright::include_contract!({name:?});
                use crate::round_trip::{{check_definitions, rewritten}};
                #[test]
                fn loses_nothing() {{ check_definitions({path:?}, &[{readers}]); }}
            }}\n"
        )?;
    }
    fs::write(out.join("index.rs"), index)?;

    Generator::new()
        .contract("contracts/desk.yaml")
        .name("desk")
        .derive("PartialOrd")
        .replace_type("Priority", "crate::desk::Priority")
        .replace_format("ipv4", "std::net::Ipv4Addr")
        .ask(Ask::new("open_ticket", "style", "crate::desk::Style"))
        .ask(Ask::new("open_ticket", "approval", "mcpwright::Confirmed").after("style"))
        .generate()?;
    Ok(())
}

fn listed(variable: &str) -> Vec<PathBuf> {
    println!("cargo::rerun-if-env-changed={variable}");
    let paths = env::var_os(variable).unwrap_or_default();
    env::split_paths(&paths)
        .filter(|path| !path.as_os_str().is_empty())
        .collect()
}

fn module_name(path: &Path) -> String {
    let stem = path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let words: Vec<_> = stem
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    format!("from_{}", words.join("_"))
}

/// The stub that a user would get, with another body.
fn echoing(method: &Method) -> String {
    let (signature, _) = method.stub.split_once(" {\n").unwrap_or_default();
    let input = if signature.contains("_input:") {
        "&_input"
    } else {
        "&()"
    };
    let output = signature.rsplit("->").next().unwrap_or_default();
    let reply = if output.contains("contract::") {
        "self.output()"
    } else {
        "Ok(Default::default())"
    };
    format!("{signature} {{ self.keep({input}); {reply} }}\n")
}
