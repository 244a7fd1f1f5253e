//! A lending library, served from `contract.yaml`.

use std::process::ExitCode;
use std::time::Duration;

use mcpwright::Server;

mod library;
#[cfg(test)]
mod tests;

mod contract {
    mcpwright::include_contract!();
}

fn server() -> Server {
    let routes = contract::routes(library::Library::stocked());
    contract::server().with(routes.each(|route| route.timeout(Duration::from_secs(10))))
}

fn main() -> ExitCode {
    server().run()
}
