//! The contract crate, through its public interface.
