use mcpwright::testing::Client;
use mcpwright::{IntoRoutes, Server, Value, json};

pub fn contract(routes: impl IntoRoutes) -> Value {
    Server::new("test", "1").with(routes).contract().unwrap()
}

pub async fn connect(routes: impl IntoRoutes) -> Client {
    Client::new(Server::new("test", "1").with(routes)).await
}

pub fn closed(properties: Value, required: &[&str]) -> Value {
    let mut schema =
        json!({"type": "object", "properties": properties, "additionalProperties": false});
    if !required.is_empty() {
        schema["required"] = json!(required);
    }
    schema
}

/// The schema of a parameter of this type.
macro_rules! input_of {
    ($ty:ty) => {{
        #[mcpwright::mcp_tool]
        fn take(_value: $ty) {}
        crate::support::contract(mcpwright::routes![take])["tools"][0]["inputSchema"]["properties"]
            ["_value"]
            .take()
    }};
}

/// The output schema of a tool that returns this type.
macro_rules! output_of {
    ($ty:ty) => {{
        #[mcpwright::mcp_tool]
        fn give() -> Result<$ty, &'static str> {
            Err("never called")
        }
        crate::support::contract(mcpwright::routes![give])["tools"][0]["outputSchema"].take()
    }};
}

pub(crate) use {input_of, output_of};
