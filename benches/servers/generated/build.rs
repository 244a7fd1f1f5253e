fn main() -> Result<(), mcpwright_codegen::Error> {
    mcpwright_codegen::Generator::new()
        .contract("contract.json")
        .generate()
}
