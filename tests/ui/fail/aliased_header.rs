use mcpwright::prelude::*;

#[mcp_type]
struct Account {
    #[schema(header = "Tenant")]
    #[serde(alias = "organization")]
    tenant: String,
}

fn main() {}
