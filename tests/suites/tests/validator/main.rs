//! The validator, against the JSON Schema Test Suite and the schemas of real servers.

mod official;
