//! The files of a new crate.

mod folder;
mod origin;

use mcpwright_codegen::Generator;
use mcpwright_codegen::load::{self, Input};
use mcpwright_contract::model::{Contract, Definition, List};
use mcpwright_contract::schema::Validator;
use mcpwright_contract::schema::is_metaschema;
use mcpwright_contract::schema::walk::for_each_subschema;
use mcpwright_contract::text::printable;
use mcpwright_templates::Template;
use minijinja::{Environment, context};

pub use self::folder::Folder;
pub use self::origin::Origin;
use crate::outcome::Failure;
use crate::terminal;

/// Each file's path and content. With no inputs, those of the annotated starter.
pub fn files(
    folder: &Folder,
    name: &str,
    origin: &Origin,
    inputs: &[Input],
) -> Result<Vec<(String, Vec<u8>)>, Failure> {
    let (mut files, mut stubs) = (Vec::new(), Vec::new());
    let (mut features, mut codegen_features) = (Vec::new(), Vec::new());
    let mut test_subjects = context! {};
    if !inputs.is_empty() {
        let module = inputs
            .iter()
            .cloned()
            .fold(Generator::new(), Generator::contract)
            .render()?;
        terminal::report(&module.warnings);
        stubs = module
            .methods
            .into_iter()
            .map(|method| method.stub)
            .collect();
        let contract = load::contract(inputs)?.value;
        features.extend(has_tasks(&contract).then_some("tasks"));
        let mut members = contract.tools.iter().flat_map(Definition::values);
        codegen_features.extend(members.any(refers_to_metaschema).then_some("metaschemas"));
        features.extend(&codegen_features);
        test_subjects = subjects_for_tests(&contract);
        files.push(contract_file(inputs, &contract));
    }
    let values = context! {
        name,
        contract => files.first().map(|(path, _)| path.clone()),
        stubs,
        runtime => origin.dependency("", &features),
        codegen => origin.dependency("codegen", &codegen_features),
        rust_version => env!("CARGO_PKG_RUST_VERSION"),
        own_workspace => folder.is_inside_workspace(),
        ..test_subjects
    };
    let own = if inputs.is_empty() {
        mcpwright_templates::ANNOTATED
    } else {
        mcpwright_templates::FROM_CONTRACT
    };
    for Template { path, text } in mcpwright_templates::COMMON.iter().chain(own) {
        let content = Environment::new()
            .render_str(text, &values)
            .map_err(|error| Failure::new(format!("{path}: {error}")))?;
        files.push((
            (*path).to_owned(),
            format!("{}\n", content.trim_end()).into_bytes(),
        ));
    }
    Ok(files)
}

/// An entry to look for, and a tool that refuses a call with no arguments. Names are Rust literals.
fn subjects_for_tests(contract: &Contract) -> minijinja::Value {
    let name = |entry: &Definition| format!("{:?}", entry["name"].as_str().unwrap_or_default());
    let mut listed = List::ALL
        .into_iter()
        .zip(["tools", "resources", "templates", "prompts"]);
    let first = listed.find_map(|(list, method)| {
        Some(context! { method, name => name(contract.list(list).first()?) })
    });
    let demanding = contract.tools.iter().find_map(|tool| {
        let faults = Validator::new(&tool["inputSchema"])
            .ok()?
            .check_value(&serde_json::json!({}))
            .err()?;
        let pointer = faults.iter().next()?.pointer();
        let is_plain = pointer.len() < 100 && printable(pointer) == pointer;
        is_plain.then(|| context! { name => name(tool), pointer => format!("{pointer:?}") })
    });
    context! { first, demanding }
}

fn refers_to_metaschema(schema: &serde_json::Value) -> bool {
    // Bundling leaves no other reference that leads outside.
    let mut found = schema["$ref"].as_str().is_some_and(is_metaschema);
    for_each_subschema(schema, |_, child| found |= refers_to_metaschema(child));
    found
}

fn has_tasks(contract: &Contract) -> bool {
    let mut executions = contract
        .tools
        .iter()
        .filter_map(|tool| tool.get("execution"));
    executions.any(|execution| {
        matches!(
            execution["taskSupport"].as_str(),
            Some("optional" | "required")
        )
    })
}

/// The user's own file, with its comments, if it is sound and stands alone. Else the bundled contract.
fn contract_file(inputs: &[Input], contract: &Contract) -> (String, Vec<u8>) {
    let as_written = || {
        let [Input::Path(path)] = inputs else {
            return None;
        };
        // The name is written into Rust and Markdown.
        let is_plain = |extension: &&str| extension.chars().all(|c| c.is_ascii_alphanumeric());
        let name = format!("contract.{}", path.extension()?.to_str().filter(is_plain)?);
        let bytes = std::fs::read(path).ok()?;
        let copy = load::contract(&[Input::bytes(&name, bytes.clone())]).ok()?;
        (copy.value == *contract && copy.mends.is_empty() && copy.paths.is_empty())
            .then_some((name, bytes))
    };
    as_written().unwrap_or_else(|| {
        (
            "contract.json".to_owned(),
            format!("{:#}\n", contract.to_value()).into_bytes(),
        )
    })
}
