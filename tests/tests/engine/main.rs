//! The tape, the collector and the search for a method.

mod forward_memory;
mod hidden_methods;
mod memory_safety;
