//! Generates the weather server's contract.

fn main() -> Result<(), mcpwright_codegen::Error> {
    mcpwright_codegen::Generator::new()
        .contract("../../examples/weather.json")
        .generate()
}
