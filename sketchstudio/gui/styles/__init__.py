"""The Styles view: how people draw each thing."""
